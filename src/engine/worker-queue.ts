import { Worker } from 'node:worker_threads';

/** Runs a file in a worker thread for each input, one at a time, and gives what the thread posts. */
export function workerQueue<Input, Output>(file: URL): (input: Input) => Promise<Output> {
  let last: Promise<unknown> = Promise.resolve();
  return (workerData) => {
    const running = last.then(
      () =>
        new Promise<Output>((resolve, reject) => {
          new Worker(file, { workerData, execArgv: [] }).once('message', resolve).once('error', reject);
        }),
    );
    // Whoever asked for it gets its error.
    last = running.then(
      () => {},
      () => {},
    );
    return running;
  };
}
