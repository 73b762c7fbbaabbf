export type Point = [x: number, y: number];
export type Matrix = [number, number, number, number, number, number];

/** A stretch from left to right. */
export interface Extent {
  left: number;
  right: number;
}

export interface Box extends Extent {
  top: number;
  bottom: number;
}

export function pointAt([a, b, c, d, e, f]: Matrix, [x, y]: Point): Point {
  return [a * x + c * y + e, b * x + d * y + f];
}

/** The transform that does `inner` and then `outer`. */
export function multiply(outer: Matrix, [a, b, c, d, e, f]: Matrix): Matrix {
  const [p, q, r, s] = outer;
  return [p * a + r * b, q * a + s * b, p * c + r * d, q * c + s * d, ...pointAt(outer, [e, f])];
}

export function boxAround(points: Point[]): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const [x, y] of points) {
    [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
    [box.top, box.bottom] = [Math.min(box.top, y), Math.max(box.bottom, y)];
  }
  return box;
}

/** Inside out if they do not meet. */
export function intersection(a: Box, b: Box): Box {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

export function extentOf(items: Extent[]): Extent {
  return items.reduce(
    (all, { left, right }) => ({ left: Math.min(all.left, left), right: Math.max(all.right, right) }),
    { left: Infinity, right: -Infinity },
  );
}

/** How much two stretches share. Below zero, it is the gap between them. */
export const overlap = (a: Extent, b: Extent): number =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left);

export const middle = ({ left, right }: Extent): number => (left + right) / 2;

/** The value with the most weight in all. */
export function commonest(weighted: [value: number, weight: number][]): number {
  const totals = new Map<number, number>();
  for (const [value, weight] of weighted) totals.set(value, (totals.get(value) ?? 0) + weight);
  return [...totals].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0]?.[0] ?? 0;
}

/** Cuts a list wherever `parts` says that an item does not go with the group before it. */
export function grouped<Item>(
  items: Item[],
  parts: (item: Item, last: Item, group: Item[]) => boolean,
): Item[][] {
  const groups: Item[][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    const last = group?.at(-1);
    if (group && last !== undefined && !parts(item, last, group)) group.push(item);
    else groups.push([item]);
  }
  return groups;
}
