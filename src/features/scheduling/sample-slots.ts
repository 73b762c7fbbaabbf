/** Its multiples, wrapped to between 0 and 1, never bunch up. */
const GOLDEN_RATIO = 0.618;

/** What is free on one day for one resource, in order. */
export interface FreeDay<Owner> {
  resource: Owner;
  day: number;
  starts: number[];
}

/**
 * Picks up to `limit` varied slots, for someone who has not said when they can come. Resources take turns, and so do
 * days; the time of day varies from pick to pick. The first pick is the first slot of the first day.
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
    const { resource, day, starts } = next;
    const share = ((days.indexOf(day) + picksOf(day)) * GOLDEN_RATIO) % 1;
    picks.push({ resource, day, starts: starts.splice(Math.floor(share * starts.length), 1) });
    for (const key of [resource, day]) taken.set(key, picksOf(key) + 1);
  }
  return picks;
}
