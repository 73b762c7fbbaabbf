import { expect, test, vi } from 'vitest';
import { ReaderPool } from '../../../src/core/reading/reader-pool.js';
import { TurnoError } from '../../../src/platform/errors.js';

/** Code that the built reader runs first in its working thread. */
const reader = vi.hoisted(() => ({ preload: '' }));

vi.mock('node:child_process', async (original) => {
  const real = await original<typeof import('node:child_process')>();
  const built = new URL('../../../dist/src/core/reading/reader-process.js', import.meta.url);
  const fork = (_script, options) => {
    const code = `import { isMainThread } from 'node:worker_threads'; if (!isMainThread) { ${reader.preload} }`;
    const execArgv = ['--import', `data:text/javascript,${encodeURIComponent(code)}`];
    return real.fork(built, { ...options, execArgv });
  };
  return { ...real, fork };
});

function failureAfter(preload) {
  reader.preload = preload;
  const module = new URL('data:text/javascript,export const read = (text) => text');
  return new ReaderPool().run(module, 'Hola').catch((error) => error);
}

// The gateway logs an error that is no TurnoError, and tells the caller only that something went wrong.
test.for([
  ['an error in its thread', 'throw new Error("a library is missing")', /exit code 1.*a library is missing/s],
  [
    'a signal',
    'process.kill(process.pid, "SIGTERM"); await new Promise(() => setInterval(() => {}));',
    /SIGTERM/,
  ],
] as const)('a reader that ends by %s fails with that cause, for the log', async ([, preload, cause]) => {
  const error = await failureAfter(preload);
  expect(error).not.toBeInstanceOf(TurnoError);
  expect(error.message).toMatch(cause);
});

test('a reader that is killed, as for its memory, refuses the document', async () => {
  expect(await failureAfter('process.kill(process.pid, "SIGKILL")')).toMatchObject({
    code: 'too_large',
    problem: { code: 'reading_out_of_memory' },
  });
});
