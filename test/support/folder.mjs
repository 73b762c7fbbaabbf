// Runs the tests of one folder, which is named as it is in the source or in test/. Further arguments go to Vitest.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';

const [folder, ...options] = process.argv.slice(2);
const tests = folder && join('test', relative('.', folder).replace(/^(src|test)(\/|$)/, ''), '/');
if (!tests || !existsSync(tests)) {
  console.error(
    `${tests ? `There is no ${tests}.` : 'No folder was named.'} Try: npm run test:folder src/features/records`,
  );
  process.exit(2);
}

const vitest = ['node_modules/vitest/vitest.mjs', 'run', tests, ...options];
process.exit(spawnSync(process.execPath, vitest, { stdio: 'inherit' }).status ?? 1);
