import { performance } from 'node:perf_hooks';
import { setImmediate as nextRound, setTimeout as sleep } from 'node:timers/promises';

/** Idle time is saved up for this long at most, which is the size of a burst. */
const MOST_SAVED_MS = 1;
const MOST_OWED_MS = 20;
/** However busy the process is, those who wait are let through at this pace. */
const SLOWEST_MS = 25;

/** Lets work through one piece at a time, and only while the event loop is idle for half of the time. */
export class SpareTime {
  private line: Promise<void> = Promise.resolve();
  private savedMs = 0;
  private measured = performance.eventLoopUtilization();

  next(): Promise<void> {
    this.line = this.line.then(async () => {
      const latest = performance.now() + SLOWEST_MS;
      await nextRound();
      while (this.balance() < 0 && performance.now() < latest) await sleep(1);
    });
    return this.line;
  }

  private balance(): number {
    const [before, now] = [this.measured, performance.eventLoopUtilization()];
    const gainedMs = now.idle - before.idle - (now.active - before.active);
    this.measured = now;
    this.savedMs = Math.max(-MOST_OWED_MS, Math.min(MOST_SAVED_MS, this.savedMs + gainedMs));
    return this.savedMs;
  }
}
