import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'esbuild';

/** Knex names a driver for each kind of database, and these are not installed. */
const OTHER_DRIVERS = [
  'better-sqlite3',
  'libsql',
  'mariadb',
  'mysql',
  'mysql2',
  'oracledb',
  'pg-native',
  'pg-query-stream',
  'sqlite3',
  'tedious',
];

const ENTRIES = `
  export const probed = () => import('./probed-main.mjs');
  export const migrate = () => import('./migrate-main.mjs');
  export const cli = () => import('../fakes/baileys-socket.mjs').then(() => import('../../dist/src/main.js'));`;

/** Each module still finds the files beside it in dist/, and imports for real the packages that it loads on demand. */
const asInDist: Plugin = {
  name: 'as-in-dist',
  setup({ onLoad }) {
    onLoad({ filter: /\.m?js$/ }, async ({ path }) => {
      if (path.includes('node_modules')) return undefined;
      const contents = (await readFile(path, 'utf8'))
        .replaceAll('import.meta.url', JSON.stringify(pathToFileURL(path).href))
        // A script cannot await at its top level, so it hands the promise to bundled-main.mjs.
        .replace(/^await (?=program\.parseAsync|main\(\))/m, 'export const started = ')
        .replaceAll(/\bimport\((?='[^.])/g, 'importPackage(');
      return { contents };
    });
  },
};

/**
 * Writes those entry points and all that they import as one script, for bundled-main.mjs. Loading 3,000
 * modules one by one is most of what a gateway's start costs.
 */
export async function bundleGateway(outfile: string): Promise<void> {
  await build({
    stdin: { contents: ENTRIES, resolveDir: 'test/support' },
    outfile,
    bundle: true,
    platform: 'node',
    format: 'cjs',
    // Without this, esbuild picks some packages' files for bundlers, and not the ones that Node loads.
    conditions: [],
    keepNames: true,
    // These two read files from their own folders.
    external: [...OTHER_DRIVERS, 'libpg-query', 'jiti'],
    banner: { js: `(function (module, require, importPackage) { 'use strict';` },
    footer: { js: '})' },
    plugins: [asInDist],
    logLevel: 'error',
    // A package that asks where it is belongs in `external`.
    logOverride: { 'empty-import-meta': 'error' },
  });
}
