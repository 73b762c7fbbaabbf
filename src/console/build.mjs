import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

await build({
  entryPoints: [here('app/main.tsx')],
  outfile: here('../../dist/src/console/assets/console.js'),
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
});
