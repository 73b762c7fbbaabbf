import { pause } from '../platform/waiting.js';

/** A message whose turn began this often, and never ended, is set aside. */
export const MAX_TRIES = 3;
/** Shared among the suspects that wait, so that a crash with many turns in flight does not hold them up for long. */
const HEAD_START_MS = 30_000;

/**
 * Runs messages' last tries one after the other. A message that kills its process takes every turn in flight with it,
 * and those would be set aside too if they began together with it again.
 */
export class Suspects {
  private line: Promise<unknown> = Promise.resolve();
  private waiting = 0;

  run<Result>(turn: () => Promise<Result>): Promise<Result> {
    this.waiting += 1;
    const mine = this.line;
    const result = mine.then(turn);
    this.line = mine.then(async () => {
      const ended = new AbortController();
      const end = (): void => ended.abort();
      result.then(end, end);
      await pause(HEAD_START_MS / this.waiting--, ended.signal);
    });
    return result;
  }
}
