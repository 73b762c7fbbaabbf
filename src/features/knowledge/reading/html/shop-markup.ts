import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import type { Block } from '../content/blocks.js';
import { hasMoney, isFigure } from '../content/figures.js';
import { type Page, startOf } from './page.js';

// What shop themes say with a linked style sheet or a script, neither of which is read.

const ORIGINAL = /original[-_]?price|price[-_]+original/i;
const REGULAR = /(?:^|\s)(?:regular|list)[-_]?price(?:\s|$)/i;
const DISCOUNT = /[-−] ?\d{1,2} ?%/;
const TWO_PRICES =
  /\p{Sc} ?\d[\d.,]{0,15} (?:-\d\d?% )?\p{Sc} ?\d[\d.,]*|\d[\d.,]{0,15} ?\p{Sc} (?:-\d\d?% )?\d[\d.,]{0,15} ?\p{Sc}/u;
const TICK = /(?:^|\s)(?:fa|bi|icon|glyphicon)-(?:circle-)?(?:check|ok\b)/;
const CROSS = /(?:^|\s)(?:fa|bi|icon|glyphicon)-(?:circle-)?(?:times|xmark|x|close|remove)\b/;
const CARD = /card|product|item/i;
/** The most lines that a card has above its name, and how long each is. */
const BADGES = 3;
const BADGE_LENGTH = 40;

/** The visible text of the first few of these nodes. */
function shownStart(nodes: AnyNode[], { styles }: Page): string {
  let text = '';
  const waiting = nodes.slice(0, 20);
  for (let steps = 0; steps < 60; steps++) {
    const node = waiting.shift();
    if (node && isText(node)) text += node.data.slice(0, 200);
    else if (node && isTag(node) && !styles.lookOf(node).hidden)
      waiting.unshift(...node.children.slice(0, 20));
  }
  return text.replace(/\s+/g, ' ').trim();
}

/** Some themes give these names to a product's only price too, so it is a former one only if another follows it. */
export function isFormerPrice(element: Element, page: Page): boolean {
  const names = element.attribs.class ?? '';
  const isOriginal = ORIGINAL.test(names);
  if (!isOriginal && !REGULAR.test(names)) return false;
  const following: AnyNode[] = [];
  for (let node = element.next; node && following.length < 20; node = node.next) following.push(node);

  const rest = shownStart(following, page).replace(DISCOUNT, '').trim();
  // "4,20 €/kg" and "Shipping 5 €" replace no price.
  const isPrice = isOriginal ? /^\p{Sc}? ?\d/u.test(rest) : isFigure(rest);
  return isPrice && hasMoney(rest) && !rest.includes('/') && isFigure(shownStart([element], page));
}

/** Two prices of a line with no word between them, of which a visitor may see one struck out. */
export const twoPricesIn = (line: string): string | undefined => TWO_PRICES.exec(line)?.[0];

/** The choices of a drop-down list that name a price, such as a product's sizes. */
export function pricedChoices(list: Element): string[] {
  return list.children
    .filter(isTag)
    .flatMap((child) => (child.name === 'optgroup' ? child.children : child))
    .map((option) => (isTag(option) ? option.children : []).filter(isText))
    .map((texts) =>
      texts
        .map(({ data }) => data)
        .join('')
        .replace(/\s+/g, ' ')
        .trim(),
    )
    .filter(hasMoney);
}

/** The tick or the cross that an icon draws in a cell or a list's item, where it says what is included. */
export function iconMark({ attribs, children, parent }: Element): string | undefined {
  const holder = [parent, parent?.parent].some(
    (node) => node && isTag(node) && /^(?:td|li)$/.test(node.name),
  );
  const isControl = parent !== null && isTag(parent) && /^(?:a|button)$/.test(parent.name);
  if (children.length > 0 || !holder || isControl) return undefined;
  const names = attribs.class ?? '';
  return TICK.test(names) ? '✓ ' : CROSS.test(names) ? '✗ ' : undefined;
}

/** A card's blocks with its name first. A price or a badge above the name would pass for the last product's. */
export function nameFirst({ name, attribs }: Element, blocks: Block[]): Block[] {
  if (name !== 'li' && name !== 'article' && !CARD.test(attribs.class ?? '')) return blocks;
  const at = blocks.slice(0, BADGES + 1).findIndex(({ kind }) => kind === 'heading');
  const [heading, above, below] = [blocks[at], blocks.slice(0, at), blocks.slice(at + 1)];
  const isCard =
    heading &&
    above.every((block) => block.kind !== 'table' && block.text.length <= BADGE_LENGTH) &&
    !below.some(({ kind }) => kind === 'heading');
  return isCard ? [heading, ...above, ...below] : blocks;
}

/** A tab's blocks, marked with its name, which may be all that tells a month's prices from a year's. */
export function underTab({ attribs }: Element, blocks: Block[], { controls }: Page): Block[] {
  const isTab = attribs.role === 'tabpanel' || /\btab-pane\b/.test(attribs.class ?? '');
  const control = isTab && controls.get(attribs.id ?? '');
  const label = control && startOf(control).trim();
  if (!label || blocks.length === 0) return blocks;
  const marked = blocks.map((block) =>
    block.kind === 'heading' ? { ...block, text: `${block.text} (${label})` } : block,
  );
  return blocks[0]?.kind === 'heading' ? marked : [{ kind: 'paragraph', text: `${label}:` }, ...marked];
}
