import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build, transform } from 'esbuild';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** A style sheet goes into the script as a string, for the shadow root to adopt. */
const cssAsText = {
  name: 'css-as-text',
  setup({ onLoad }) {
    onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path), { loader: 'css', minify: true });
      return { contents: code, loader: 'text' };
    });
  },
};

await build({
  entryPoints: [here('widget/main.ts')],
  outfile: here('../../dist/channels/web/widget.js'),
  bundle: true,
  minify: true,
  format: 'iife',
  target: 'es2022',
  plugins: [cssAsText],
});
