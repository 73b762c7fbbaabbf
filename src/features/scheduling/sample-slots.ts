/** Its multiples, wrapped to between 0 and 1, never bunch up. */
const GOLDEN_RATIO = 0.618;

/** What is free on one day for one resource, in order. */
export interface FreeDay<Owner> {
  resource: Owner;
  day: number;
  starts: number[];
  /** Those of `starts` that would leave a gap too short for any service. */
  wasteful: Set<number>;
}

/**
 * Picks up to `limit` varied slots, for someone who has not said when they can come. Resources take turns, and so do
 * days; the time of day varies from pick to pick. A day's wasteful slots are picked only when it has no others.
 */
export function sampleSlots<Owner>(free: FreeDay<Owner>[], limit: number): FreeDay<Owner>[] {
  const days = [...new Set(free.map(({ day }) => day))].sort((one, other) => one - other);
  const left = free
    .map((group) => ({ ...group, starts: [...group.starts] }))
    .sort((one, other) => one.day - other.day || (one.starts[0] ?? 0) - (other.starts[0] ?? 0));
  const taken = new Map<Owner | number, number>();
  const picksOf = (key: Owner | number): number => taken.get(key) ?? 0;
  const picks: FreeDay<Owner>[] = [];

  while (picks.length < limit) {
    let next: FreeDay<Owner> | undefined;
    for (const group of left) {
      if (group.starts.length === 0) continue;
      const lead = next
        ? picksOf(next.resource) - picksOf(group.resource) || picksOf(next.day) - picksOf(group.day)
        : 1;
      if (lead > 0) next = group;
    }
    if (!next) break;
    const { resource, day, starts, wasteful } = next;
    const tidy = starts.filter((start) => !wasteful.has(start));
    const pool = tidy.length > 0 ? tidy : starts;
    const share = ((days.indexOf(day) + picksOf(day)) * GOLDEN_RATIO) % 1;
    const picked = pool[Math.floor(share * pool.length)];
    picks.push({ ...next, starts: starts.filter((start) => start === picked) });
    next.starts = starts.filter((start) => start !== picked);
    for (const key of [resource, day]) taken.set(key, picksOf(key) + 1);
  }
  return picks;
}
