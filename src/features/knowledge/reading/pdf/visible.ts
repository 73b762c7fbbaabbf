import type { Drawing, Letter, Shape } from './drawing.js';
import { type Box, boxAround, commonest, grouped, type Point } from './geometry.js';

/** A shape that is no thicker than this is a line. */
const THIN = 2.5;
const TILE = 32;
/** Of the shapes that lie over one spot, only the topmost are looked at. */
const MAX_SHAPES_A_TILE = 200;

/** A straight line. One across is `at` a height, and one down is `at` a distance from the left. */
export interface Rule {
  at: number;
  from: number;
  to: number;
}

/** What a person sees on a page, turned so that most of it reads from left to right. */
export interface Sight {
  letters: Letter[];
  /** The text that runs in another direction. */
  turned: string;
  across: Rule[];
  down: Rule[];
  /** Its text is the unseen layer that text recognition puts over a scan. */
  recognised: boolean;
}

/** Leaves out letters that are drawn twice, covered, or the colour of their background, and marks the struck ones. */
export function sightOf(drawing: Drawing): Sight {
  const angle = commonest(drawing.letters.map((letter) => [letter.angle, 1]));
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  const upright = ([x, y]: Point): Point => [x * cos + y * sin, y * cos - x * sin];
  const shapes = drawing.shapes.map((shape) => ({
    ...shape,
    ...boxAround([upright([shape.left, shape.top]), upright([shape.right, shape.bottom])]),
  }));
  const all = drawing.letters;
  if (angle !== 0) for (const letter of all) [letter.x, letter.y] = upright([letter.x, letter.y]);
  const runsAlong = (letter: Letter): boolean => Math.abs(((letter.angle - angle + 540) % 360) - 180) <= 3;
  const painted = all.filter(({ colour }) => colour !== 'clear').length;
  const recognised = painted < all.length / 2 && shapes.some(({ kind }) => kind === 'picture');

  const shapesAt = indexed(shapes);
  const strikes = new Set<Shape>();
  const letters = withoutDoubles(
    all.filter(runsAlong).filter((letter) => {
      const { x, y, width, size, colour } = letter;
      const centre: Point = [x + width / 2, y - size * 0.3];
      const near = shapesAt(centre).filter(({ left, right }) => left <= centre[0] && right >= centre[0]);
      const strike = near.find((shape) => isStrike(shape, letter));
      if (strike) strikes.add(strike);
      letter.struck = Boolean(strike);
      if (colour === 'clear') return recognised;
      return isSeen(
        letter,
        near.filter(
          (shape) =>
            shape.kind !== 'line' && !isThin(shape) && shape.top <= centre[1] && shape.bottom >= centre[1],
        ),
      );
    }),
  );
  const turned = grouped(
    all.filter((letter) => !runsAlong(letter) && letter.colour !== 'clear'),
    (a, b) => Math.hypot(a.x - b.x, a.y - b.y) > b.width + b.size / 3,
  );
  const lines = shapes.filter(
    (shape) => shape.kind !== 'picture' && !strikes.has(shape) && shape.colour !== '#ffffff',
  );
  return {
    letters,
    recognised,
    turned: turned
      .map((word) => word.map(({ text }) => text).join(''))
      .join(' ')
      .replace(/\s+/g, ' ')
      .trim(),
    across: joined(
      lines
        .filter(isThin)
        .map(({ left, right, top, bottom }) => ({ at: (top + bottom) / 2, from: left, to: right })),
    ),
    down: joined(
      lines
        .filter(({ left, right }) => right - left <= THIN)
        .map(({ left, right, top, bottom }) => ({ at: (left + right) / 2, from: top, to: bottom })),
    ),
  };
}

const isThin = ({ top, bottom }: Box): boolean => bottom - top <= THIN;

/** A line through the middle of a letter, level or slanted, and not under it. */
function isStrike(shape: Shape, { y, size }: Letter): boolean {
  const height = (y - (shape.top + shape.bottom) / 2) / size;
  const [length, thickness] = [shape.right - shape.left, shape.bottom - shape.top];
  const fits = shape.kind === 'line' ? thickness < size * 1.3 : shape.kind === 'area' && thickness < size / 6;
  return fits && length > Math.max(thickness, size / 3) && height > 0.15 && height < 0.55;
}

function isSeen({ colour, order, y, size }: Letter, areas: Shape[]): boolean {
  const covers = (area: Shape): boolean =>
    area.order > order && area.top <= y - size * 0.6 && area.bottom >= y;
  if (areas.some((area) => area.colour && covers(area))) return false;
  const behind = areas.findLast((area) => area.order < order);
  // A picture that is drawn later may still lie behind, as a blend.
  const background = behind ? behind.colour : areas.length === 0 ? '#ffffff' : undefined;
  if (!colour || !background) return true;
  const channel = (hex: string, at: number): number => Number.parseInt(hex.slice(at, at + 2), 16);
  return [1, 3, 5].some((at) => Math.abs(channel(colour, at) - channel(background, at)) > 8);
}

/** Finds the shapes near a point, in the order of their drawing. */
function indexed(shapes: Shape[]): (point: Point) => Shape[] {
  const tiles = new Map<string, Shape[]>();
  const size = Math.max(TILE, ...boxSides(shapes).map((side) => side / 30));
  const tile = (value: number): number => Math.floor(value / size);
  for (const shape of shapes.toReversed())
    for (let x = tile(shape.left); x <= tile(shape.right); x++)
      for (let y = tile(shape.top - 8); y <= tile(shape.bottom + 8); y++) {
        const list = tiles.get(`${x}:${y}`) ?? [];
        if (list.length < MAX_SHAPES_A_TILE) list.unshift(shape);
        tiles.set(`${x}:${y}`, list);
      }
  return ([x, y]) => tiles.get(`${tile(x)}:${tile(y)}`) ?? [];
}

function boxSides(shapes: Shape[]): number[] {
  const { left, right, top, bottom } = boxAround(
    shapes.flatMap((shape): Point[] => [
      [shape.left, shape.top],
      [shape.right, shape.bottom],
    ]),
  );
  return [right - left, bottom - top];
}

/** Bold type and shadows are often made by drawing a text again, a little to one side. */
function withoutDoubles(letters: Letter[]): Letter[] {
  const seen = new Map<number, Letter[]>();
  return letters.filter((letter) => {
    const { text, x, y, width, size } = letter;
    const side = Math.max(1, Math.round(size));
    const key = (atX: number, atY: number): number =>
      (Math.floor(atX / side) * 8191 + Math.floor(atY / side)) | 0;
    const [reach, rise] = [Math.min(width * 0.45, side / 2), size * 0.2];
    const isSame = (other: Letter): boolean =>
      other.text === text &&
      Math.abs(other.size - size) < size / 10 &&
      Math.abs(other.x - x) < reach &&
      Math.abs(other.y - y) < rise;
    for (const atX of [x - reach, x + reach])
      for (const atY of [y - rise, y + rise]) {
        const first = seen.get(key(atX, atY))?.find(isSame);
        if (!first) continue;
        first.bold = true;
        return false;
      }
    if (!seen.get(key(x, y))?.push(letter)) seen.set(key(x, y), [letter]);
    return true;
  });
}

/** Makes one line of those that continue each other, or that are the two strokes of a double border. */
function joined(rules: Rule[]): Rule[] {
  const levels = grouped(
    rules.toSorted((a, b) => a.at - b.at),
    (rule, _, [first = rule]) => rule.at - first.at > THIN,
  );
  return levels.flatMap((level) => {
    const whole: Rule[] = [];
    const at = level[0]?.at ?? 0;
    for (const { from, to } of level.sort((a, b) => a.from - b.from)) {
      const last = whole.at(-1);
      if (last && from <= last.to + THIN) last.to = Math.max(last.to, to);
      else whole.push({ at, from, to });
    }
    return whole.filter(({ from, to }) => to - from > 6);
  });
}
