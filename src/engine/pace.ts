/** How long paced work, all of it together, may hold the event loop before sockets and timers get a turn. */
const SLICE_MS = 5;
/** Work that has used this much is all alike, and takes turns, so that none of it waits for ever. */
const LONG_MS = 200;

/**
 * A computation that `Pace` runs in slices. It yields wherever it may be interrupted, and waits for any promise that
 * it yields.
 */
export type Work<Result> = Generator<Promise<unknown> | undefined, Result, void>;

let heldMs = 0;
let scheduled = false;
/** Least used first. */
const waiting: { rank: number; resume: () => void }[] = [];

function passOn(): void {
  if (heldMs < SLICE_MS) waiting.shift()?.resume();
  if (scheduled || waiting.length === 0) return;
  scheduled = true;
  setImmediate(() => {
    scheduled = false;
    heldMs = 0;
    passOn();
  });
}

/**
 * Runs the computations of one request in slices. The whole process shares one slice between two rounds of the event
 * loop, and whoever has used least goes first, so a hundred costly requests hold up a cheap one no more than one does.
 */
export class Pace {
  /** A request that is likely to be costly starts with a handicap. */
  constructor(private usedMs = 0) {}

  async run<Result>(work: Work<Result>): Promise<Result> {
    for (;;) {
      while (heldMs >= SLICE_MS) await this.place();
      const step = this.slice(work);
      if (step.done) return step.value;
      await step.value;
    }
  }

  private slice<Result>(work: Work<Result>): ReturnType<Work<Result>['next']> {
    const start = performance.now();
    try {
      for (;;) {
        const step = work.next();
        if (step.done || step.value || heldMs + performance.now() - start >= SLICE_MS) return step;
      }
    } finally {
      const ms = performance.now() - start;
      heldMs += ms;
      this.usedMs += ms;
      passOn();
    }
  }

  private place(): Promise<void> {
    const rank = Math.min(this.usedMs, LONG_MS);
    return new Promise((resume) => {
      waiting.splice(waiting.findLastIndex((other) => other.rank <= rank) + 1, 0, { rank, resume });
      passOn();
    });
  }
}

/** Goes through a long list, and lets other work run meanwhile. */
export function eachPaced<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
  function* all(): Work<void> {
    for (const item of items) {
      visit(item);
      yield;
    }
  }
  return new Pace().run(all());
}
