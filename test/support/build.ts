import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { missingPrograms } from './machine.js';

/** Gateways under test are real processes, run from the build. */
export default async function setup({ provide }) {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], { stdio: 'inherit' });
  for (const bundler of ['channels/web/build.mjs', 'src/console/build.mjs'])
    execFileSync(process.execPath, [bundler], { stdio: 'inherit' });

  const missing = await missingPrograms();
  if (process.env.CI && missing.length > 0) throw new Error(`CI needs ${missing.join(' and ')}.`);
  for (const name of missing) console.warn(`${name} was not found, so the tests that need it are skipped.`);

  const scratch = mkdtempSync(join(tmpdir(), 'turno-test-'));
  provide('missing', missing);
  provide('scratch', scratch);
  return () => rmSync(scratch, { recursive: true, force: true });
}
