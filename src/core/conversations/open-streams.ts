/** One limit that a stream counts against. */
export interface StreamLimit {
  /** What the limit applies to, such as `key` or `visitor`. */
  scope: string;
  id: string;
  maximum: number;
}

/** Counts the streams that this process holds. */
export class OpenStreams {
  private readonly counts = new Map<string, number>();

  /** Counts a stream against every limit, or throws if one is reached. Call the returned function once, when it closes. */
  take(limits: StreamLimit[], refusal: (full: StreamLimit) => Error): () => void {
    const full = limits.find((limit) => (this.counts.get(keyOf(limit)) ?? 0) >= limit.maximum);
    if (full) throw refusal(full);
    this.add(limits, 1);
    return () => this.add(limits, -1);
  }

  private add(limits: StreamLimit[], change: number): void {
    for (const key of limits.map(keyOf)) {
      const count = (this.counts.get(key) ?? 0) + change;
      if (count > 0) this.counts.set(key, count);
      else this.counts.delete(key);
    }
  }
}

function keyOf({ scope, id }: StreamLimit): string {
  return `${scope} ${id}`;
}
