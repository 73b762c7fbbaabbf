import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { bundleGateway } from './bundle.js';
import { createDatabase, missingPrograms } from './machine.js';

/** What is kept from one run to the next. `npm ci` empties it. */
const CACHE = resolve('node_modules/.cache/turno');

const readJson = (file: string) => JSON.parse(readFileSync(file, 'utf8'));

function filesIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

/** A hash of the names and contents of these files. */
function fingerprint(files: string[]): string {
  const hash = createHash('sha1');
  for (const file of files.sort()) hash.update(resolve(file)).update(readFileSync(file));
  return hash.digest('hex');
}

/** Builds dist/ and the gateway's bundle, unless they were last built from the same files. Gives the bundle's path. */
async function build(): Promise<string> {
  const sources = fingerprint([
    'tsconfig.json',
    'package-lock.json',
    'test/support/bundle.ts',
    ...readJson('tsconfig.json').include.flatMap(filesIn),
    ...['test/support', 'test/fakes'].flatMap(filesIn).filter((file) => file.endsWith('.mjs')),
  ]);
  const bundles = join(CACHE, 'bundles');
  // Its name covers dist/ too, which another command may have written since.
  const bundle = (): string => join(bundles, `${sources}-${fingerprint(filesIn('dist'))}.cjs`);
  const last = bundle();
  if (existsSync(last)) return last;

  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], { stdio: 'inherit' });
  for (const bundler of ['channels/web/build.mjs', 'src/console/build.mjs'])
    execFileSync(process.execPath, [bundler], { stdio: 'inherit' });
  rmSync(bundles, { recursive: true, force: true });
  const [draft, built] = [join(bundles, 'draft'), bundle()];
  await bundleGateway(draft);
  renameSync(draft, built);
  return built;
}

/** A database with Turno's tables. A copy of it costs less than the migrations do. */
async function migratedDatabase(bundle: string) {
  const database = await createDatabase();
  const args = ['test/support/bundled-main.mjs', bundle, 'migrate', database.url];
  try {
    execFileSync(process.execPath, args, { stdio: 'inherit' });
  } catch (error) {
    await database.drop();
    throw error;
  }
  return database;
}

/** Gateways under test are real processes, run from the build. */
export default async function setup({ provide }) {
  const missing = await missingPrograms();
  if (process.env.CI && missing.length > 0) throw new Error(`CI needs ${missing.join(' and ')}.`);
  for (const name of missing) console.warn(`${name} was not found, so the tests that need it are skipped.`);

  mkdirSync(CACHE, { recursive: true });
  const pglite = readJson('node_modules/@electric-sql/pglite/package.json');
  const bundle = await build();
  const migrated = missing.includes('PostgreSQL') ? undefined : await migratedDatabase(bundle);
  const scratch = mkdtempSync(join(tmpdir(), 'turno-test-'));
  provide('bundle', bundle);
  provide('migratedDatabase', migrated?.name);
  provide('emptyDatabase', join(CACHE, `empty-database-${pglite.version}`));
  provide('missing', missing);
  provide('scratch', scratch);
  return async () => {
    rmSync(scratch, { recursive: true, force: true });
    await migrated?.drop();
  };
}
