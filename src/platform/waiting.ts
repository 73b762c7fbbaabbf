import { setTimeout as sleep } from 'node:timers/promises';

/** Sleeps, and returns early once the signal fires. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => {});
}

/** Stops waiting for the work once the signal fires. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason);
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
  });
}

/** 1 s after the first failure, doubling up to a minute. */
export function backoffMs(failures: number): number {
  return Math.min(60_000, 1000 * 2 ** (failures - 1));
}

/**
 * Runs a chore now and then again after each pause, never twice at once. Only the first failure of a
 * series is reported, so that an outage does not flood the log. Returns what stops it.
 */
export function repeat(
  everyMs: number,
  chore: (signal: AbortSignal) => Promise<void>,
  onFailure: (error: unknown) => void,
): () => Promise<void> {
  const stop = new AbortController();
  const running = (async () => {
    let failing = false;
    while (!stop.signal.aborted) {
      try {
        await chore(stop.signal);
        failing = false;
      } catch (error) {
        if (!failing) onFailure(error);
        failing = true;
      }
      await pause(everyMs, stop.signal);
    }
  })();
  return async () => {
    stop.abort();
    await running;
  };
}
