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

  type Group = [Item, ...Item[]];
  const groups: Group[] = [];
  const holders = new Map<number, { group: Group; value: number }[]>();
  await eachPaced(described, ({ item, features }) => {
    // What most messages have counts for less, but a few messages say nothing of what is rare.
    const rarity = (place: number): number =>
      Math.sqrt(Math.log(2 + (items.length + 50) / ((counts.get(place) ?? 0) + 10)));
    const values = [...features].map(([place, amount]) => ({ place, value: amount * rarity(place) }));
    const length = Math.sqrt(values.reduce((sum, { value }) => sum + value * value, 0));
    const cosines = new Map<Group, number>();
    for (const { place, value } of values)
      for (const held of holders.get(place) ?? [])
        cosines.set(held.group, (cosines.get(held.group) ?? 0) + (held.value * value) / length);
    let best: { group?: Group; cosine: number } = { cosine: ALIKE };
    for (const [group, cosine] of cosines) if (cosine > best.cosine) best = { group, cosine };
    if (best.group) return void best.group.push(item);

    const group: Group = [item];
    groups.push(group);
    for (const { place, value } of values) {
      const list = holders.get(place) ?? [];
      if (list.length < MAX_GROUPS_A_FEATURE) list.push({ group, value: value / length });
      holders.set(place, list);
    }
  });
  return groups;
}
