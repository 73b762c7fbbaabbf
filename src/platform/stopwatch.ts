/** Measures a duration. Unlike `Date.now()`, it is not thrown off when the system's clock is set. */
export class Stopwatch {
  private readonly startedAt = performance.now();
  private stoppedMs = 0;
  private stoppedAt = 0;
  private stops = 0;

  /** Whole milliseconds since it was made. */
  get elapsedMs(): number {
    return Math.round(performance.now() - this.startedAt);
  }

  /** The same, less the time that it was stopped. */
  get runningMs(): number {
    return (this.stops > 0 ? this.stoppedAt : performance.now()) - this.startedAt - this.stoppedMs;
  }

  /** Several waits may overlap. */
  async stoppedDuring<Result>(wait: Promise<Result>): Promise<Result> {
    if (this.stops++ === 0) this.stoppedAt = performance.now();
    try {
      return await wait;
    } finally {
      if (--this.stops === 0) this.stoppedMs += performance.now() - this.stoppedAt;
    }
  }
}
