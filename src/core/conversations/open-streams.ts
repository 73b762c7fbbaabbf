/** One limit that a stream counts against. */
export interface Share {
  /** What a refusal calls its holder, such as `key` or `visitor`. */
  of: string;
  id: string;
  most: number;
}

/** Counts the streams that this process holds. */
export class OpenStreams {
  private readonly counts = new Map<string, number>();

  /** Takes a place in every share, or in none if one is full. Returns what gives them back; call it once. */
  take(shares: Share[], refusal: (full: Share) => Error): () => void {
    const full = shares.find((share) => (this.counts.get(keyOf(share)) ?? 0) >= share.most);
    if (full) throw refusal(full);
    this.add(shares, 1);
    return () => this.add(shares, -1);
  }

  private add(shares: Share[], change: number): void {
    for (const key of shares.map(keyOf)) {
      const count = (this.counts.get(key) ?? 0) + change;
      if (count > 0) this.counts.set(key, count);
      else this.counts.delete(key);
    }
  }
}

function keyOf({ of, id }: Share): string {
  return `${of} ${id}`;
}
