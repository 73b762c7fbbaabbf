// A process that reads files, one at a time. A thread does the work, so that this one can watch it.

import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { codeOf, TurnoError } from '../../platform/errors.js';

const MAX_MEMORY_MIB = 768;

/** What the gateway asks of a reader process: to call the `read` of the module at this URL. */
export interface Task {
  module: string;
  input: unknown;
}

/** The reply to a task. Any other error crashes the process, whose stderr the gateway then logs. */
export type Outcome = { result: unknown } | { refused: ReturnType<TurnoError['toJSON']> };

if (isMainThread) {
  // Told of a limit, V8 collects its garbage before that alone has filled the memory.
  const resourceLimits = { maxOldGenerationSizeMb: MAX_MEMORY_MIB - 128 };
  const worker = new Worker(new URL(import.meta.url), { resourceLimits });
  const die = (): void => void process.kill(process.pid, 'SIGKILL');
  process.on('message', (task) => worker.postMessage(task)).on('disconnect', die);
  worker.on('message', (outcome) =>
    process.send?.({ ...outcome, heldMib: process.memoryUsage.rss() / 2 ** 20 }),
  );
  worker.on('error', (error) => {
    if (codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY') die();
    else throw error;
  });
  // A heap limit would miss the buffers that a small compressed stream can unpack into.
  setInterval(() => process.memoryUsage.rss() > MAX_MEMORY_MIB * 2 ** 20 && die(), 25);
} else {
  parentPort?.on('message', async (task: Task) => parentPort?.postMessage(await outcomeOf(task)));
}

async function outcomeOf({ module, input }: Task): Promise<Outcome> {
  try {
    return { result: await (await import(module)).read(input) };
  } catch (error) {
    if (error instanceof TurnoError) return { refused: error.toJSON() };
    throw error;
  }
}
