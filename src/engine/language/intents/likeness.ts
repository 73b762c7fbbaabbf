import { eachPaced } from '../../pace.js';
import { type Features, featuresOf, wordsOf } from './features.js';

/** The cosine from which two messages count as asking the same. */
const ALIKE = 0.5;
/** A feature that this many groups have tells none apart, and comparing by it would take quadratic time. */
const MAX_GROUPS_A_FEATURE = 100;

/** Puts each item with the earlier one that it is most like, if any is like enough. So the first of a group stands for it. */
export async function groupAlike<Item extends { text: string }>(items: Item[]): Promise<[Item, ...Item[]][]> {
  const described: { item: Item; features: Features }[] = [];
  const counts = new Map<number, number>();
  await eachPaced(items, (item) => {
    const features = featuresOf(wordsOf(item.text.slice(0, 300)));
    for (const place of features.keys()) counts.set(place, (counts.get(place) ?? 0) + 1);
    described.push({ item, features });
  });

  const groups: [Item, ...Item[]][] = [];
  // Both name a group by its place in `groups`.
  const holders = new Map<number, { group: number; value: number }[]>();
  const cosines = new Float64Array(items.length);
  await eachPaced(described, ({ item, features }) => {
    // What most messages have counts for less, but a few messages say nothing of what is rare.
    const rarity = (place: number): number =>
      Math.sqrt(Math.log(2 + (items.length + 50) / ((counts.get(place) ?? 0) + 10)));
    const values = [...features].map(([place, amount]) => ({ place, value: amount * rarity(place) }));
    const length = Math.sqrt(values.reduce((sum, { value }) => sum + value * value, 0));
    cosines.fill(0, 0, groups.length);
    let best = { group: -1, cosine: ALIKE };
    for (const { place, value } of values)
      for (const { group, value: held } of holders.get(place) ?? []) {
        const cosine = (cosines[group] ?? 0) + (held * value) / length;
        cosines[group] = cosine;
        if (cosine > best.cosine) best = { group, cosine };
      }
    const alike = groups[best.group];
    if (alike) return void alike.push(item);

    const group = groups.push([item]) - 1;
    for (const { place, value } of values) {
      const list = holders.get(place) ?? [];
      if (list.length < MAX_GROUPS_A_FEATURE) list.push({ group, value: value / length });
      holders.set(place, list);
    }
  });
  return groups;
}
