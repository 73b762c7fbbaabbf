// Checks the source against the rules on imports. `npm run lint` runs it.
import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { breaches } from './rules.mjs';

const paths = ['src', 'schema', 'channels', 'integrations', 'presets', 'migrations']
  .flatMap((root) =>
    readdirSync(root, { recursive: true }).map((path) => `${root}/${path.replaceAll(sep, '/')}`),
  )
  .filter((path) => /(?<!\.d)\.tsx?$/.test(path));

for (const breach of breaches(Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'utf8')])))) {
  console.error(breach);
  process.exitCode = 1;
}
