import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { CELL_BREAK } from '../../../../engine/lookup/rows.js';
import { type Block, flattened, isLayout, type Reading } from '../content/blocks.js';
import type { Doubts } from '../content/doubts.js';
import { hasMoney, isFigure } from '../content/figures.js';
import { TableBuilder } from '../content/grid.js';
import { plainText, type Span } from '../content/spans.js';
import { isCookieNotice, isFolded, isMenu, type Page, parsePage, startOf, wordsIn } from './page.js';
import { iconMark, isFormerPrice, nameFirst, pricedChoices, twoPricesIn, underTab } from './shop-markup.js';
import type { Look } from './styles.js';

const names = (list: string): Set<string> => new Set(list.split(' '));
const NOT_CONTENT = names(
  'head title script style noscript template svg iframe textarea datalist object video audio canvas',
);
const PARAGRAPHS = names('p ul ol pre blockquote');
const LINES = names(
  'div li dl dt dd details summary address figure figcaption caption header footer main nav section article aside form fieldset legend center hr tr td th',
);
/** What stays of a menu: an address, hours, a phone number or an email. */
const WORTH_KEEPING = /\d.*\d|\p{L}.* \d|@|\p{Sc}/u;
const GARBLED = /\S{0,20}(?:\ufffd|[ÃÂ][\u0080-\u00bf]|â‚¬)\S{0,20}/;
/** The most lines of one product's card. */
const CARD_LINES = 6;
const MAX_BOXED_LINES = 5000;

/** What an element takes from those around it. */
interface Context extends Pick<Span, 'raised'> {
  bold?: boolean;
  pre?: boolean;
  /** Its parent sets its children side by side, as a flex box does. */
  inRow?: boolean;
  inMenu?: boolean;
  inMargin?: boolean;
}

/** A page as a visitor sees it. With `links`, an absolute address follows its link's text. */
export function readHtml(html: string, doubts: Doubts, { links = false } = {}): Reading {
  const page = parsePage(html);
  const blocks = new PageReader(page, doubts, links).blocksOf(page.document.children, {});
  return { blocks, title: page.title };
}

class PageReader {
  private blocks: Block[] = [];
  /** The text since the last block. */
  private spans: Span[] = [];
  /** Whether any text that was not bold has been read since this was last reset. */
  private sawPlain = false;

  constructor(
    private readonly page: Page,
    private readonly doubts: Doubts,
    private readonly links: boolean,
  ) {}

  blocksOf(nodes: AnyNode[], context: Context): Block[] {
    this.endLine();
    const outer = this.blocks;
    const blocks: Block[] = [];
    this.blocks = blocks;
    for (const node of nodes) this.read(node, context);
    this.endLine();
    this.blocks = outer;
    return blocks;
  }

  private endLine(): void {
    if (this.spans.length === 0) return;
    const text = plainText(this.spans.splice(0), this.doubts);
    const garbled = /[\ufffdÃÂâ]/.test(text) && GARBLED.exec(text);
    if (garbled) this.doubts.add('garbled', garbled[0]);
    const prices = twoPricesIn(text);
    if (prices) this.doubts.add('prices', prices);
    if (text) this.blocks.push({ kind: 'line', text });
  }

  private put(blocks: Block[]): void {
    this.endLine();
    for (const block of blocks) this.blocks.push(block);
  }

  private read(node: AnyNode, context: Context): void {
    if (isText(node)) {
      this.sawPlain ||= !context.bold && /\S/.test(node.data);
      this.spans.push({
        text: context.pre ? node.data : node.data.replace(/\s+/g, ' '),
        raised: context.raised,
      });
    }
    const look = isTag(node) && this.lookIfShown(node);
    if (!look || !isTag(node)) return;
    const { name, attribs, children } = node;
    const inner = {
      ...context,
      bold: context.bold || look.bold,
      inRow: /flex|grid/.test(look.display ?? ''),
      pre: context.pre || name === 'pre',
      inMargin: context.inMargin || name === 'header' || name === 'footer',
    };
    const isBlock = look.display ? !/^inline|^contents/.test(look.display) : LINES.has(name);

    if (!context.inMenu && isMenu(node, inner.inMargin)) {
      const lines = flattened(this.blocksOf(children, { ...inner, inMenu: true }), this.doubts).split('\n');
      this.put(lines.filter((line) => WORTH_KEEPING.test(line)).map((text) => ({ kind: 'line', text })));
    } else if (name === 'br') this.spans.push({ text: '\n' });
    else if (name === 'select') for (const text of pricedChoices(node)) this.put([{ kind: 'line', text }]);
    else if (name === 'table' || /^(?:table|grid)$/.test(attribs.role ?? ''))
      this.put(this.tableOf(node, inner));
    else if (/^h[1-6]$/.test(name)) {
      const text = flattened(this.blocksOf(children, inner), this.doubts);
      // A price in large type belongs to the heading above it.
      if (text)
        this.put([
          isFigure(text) ? { kind: 'line', text } : { kind: 'heading', level: Number(name[1]), text },
        ]);
    } else if (this.isRaised(node, look)) {
      const isLink = [node, node.parent, ...children].some(
        (one) => one && isTag(one) && one.attribs.href?.startsWith('#'),
      );
      const raised = isLink && /^\s*\w+\s*$/.test(startOf(node)) ? 'note' : true;
      for (const child of children) this.read(child, { ...inner, raised });
    } else if (isBlock || PARAGRAPHS.has(name) || (context.inMenu && name === 'a')) {
      const blocks = asRows(nameFirst(node, this.blocksOf(children, inner)));
      this.put(underTab(node, shaped(name, blocks), this.page));
    } else this.readInline(node, inner, context.inRow);
  }

  private lookIfShown(element: Element): Look | undefined {
    if (NOT_CONTENT.has(element.name) || isCookieNotice(element)) return undefined;
    const look = this.page.styles.lookOf(element);
    if (look.hidden && !isFolded(element, this.page)) return undefined;
    return look.struck || isFormerPrice(element, this.page) ? undefined : look;
  }

  /** The end of the line so far. */
  private get before(): string {
    return this.spans
      .slice(-3)
      .map(({ text }) => text.slice(-20))
      .join('');
  }

  /** Cents are often set in small type and not raised. */
  private isRaised(element: Element, { raised, small }: Look): boolean {
    if (raised) return true;
    if (!/\d\p{Sc}?\s*$/u.test(this.before) || !/^\s*\d\d\s*\p{Sc}?\s*$/u.test(startOf(element)))
      return false;
    const inner = element.children.find(isTag);
    return small || (inner !== undefined && this.page.styles.lookOf(inner).small);
  }

  private readInline(element: Element, context: Context, inRow = false): void {
    const { name, attribs, children, prev } = element;
    const { before } = this;
    // A style sheet that was not read sets such parts apart. Joined, their digits would make another figure.
    const isPart = (node: AnyNode | null): boolean =>
      node !== null &&
      isTag(node) &&
      (node.attribs.class !== undefined || (node.name === 'span' && node.attributes.length === 0));
    const ownLook = inRow || isPart(element) || isPart(prev);
    if (
      inRow &&
      /\p{L}{2}\)?\s*$/u.test(before) &&
      /^\s*\S?\d/.test(startOf(element)) &&
      hasMoney(startOf(element))
    )
      this.spans.push({ text: CELL_BREAK });
    else if (ownLook && !context.raised && /[\p{L}\d\p{Sc}]$/u.test(before)) {
      const text = startOf(element);
      const digitsMeet = /\d$/.test(before) && /^\d/.test(text);
      if (digitsMeet) this.doubts.add('raised', `${before} ${text}`);
      if (
        digitsMeet ||
        (hasMoney(text) && !/\p{Sc}$/u.test(before)) ||
        (hasMoney(before) && /^\p{L}|^\p{Sc}\d|^\d/u.test(text))
      )
        this.spans.push({ text: ' ' });
    }
    const mark = iconMark(element);
    if (mark) this.spans.push({ text: mark });
    for (const child of children) this.read(child, context);
    const { href = '' } = attribs;
    if (this.links && name === 'a' && href.startsWith('http') && wordsIn(element) !== href)
      this.spans.push({ text: ` ${href}` });
  }

  private tableOf(table: Element, context: Context): Block[] {
    const builder = new TableBuilder();
    const contents: Block[][] = [];
    const loose: Block[] = [];
    const readGroup = (group: Element): void => {
      const parts = group.children.filter(isTag);
      const isRow = ({ name, attribs }: Element): boolean => name === 'tr' || attribs.role === 'row';
      for (const [index, part] of parts.entries()) {
        const look = this.page.styles.lookOf(part);
        // A hidden row still counts in the spans of the cells above it.
        if (isRow(part)) builder.startRow();
        if (look.hidden || look.struck) continue;
        if (isRow(part)) readRow(part, look, parts.length - index, group.name === 'thead');
        else if (/^t(?:head|body|foot)$/.test(part.name) || part.children.filter(isTag).some(isRow))
          readGroup(part);
        else for (const block of this.blocksOf([part], context)) loose.push(block);
      }
    };
    const readRow = (row: Element, { bold }: Look, rowsLeft: number, inHead: boolean): void => {
      for (const element of row.children.filter(isTag)) {
        const look = this.page.styles.lookOf(element);
        if (
          look.hidden &&
          (!look.display || look.display === 'none') &&
          !/visibility/.test(element.attribs.style ?? '')
        )
          continue;
        const { colspan = '', rowspan = '', role } = element.attribs;
        this.sawPlain = false;
        const shown = look.hidden || look.struck ? [] : element.children;
        const blocks = this.blocksOf(shown, { ...context, bold: bold || look.bold });
        contents.push(blocks);
        builder.add({
          text: '',
          // A span of 0 reaches the end of its group, and none goes past that.
          rows:
            rowspan === '0' ? rowsLeft : Math.min(Math.max(Number.parseInt(rowspan, 10) || 1, 1), rowsLeft),
          columns: Math.max(Number.parseInt(colspan, 10) || 1, 1),
          header: inHead || element.name === 'th' || role === 'columnheader',
          strong: !this.sawPlain,
        });
      }
    };
    readGroup(table);

    const { cells } = builder;
    if (
      isLayout(
        contents,
        cells.some(({ header }) => header),
      )
    )
      return [...loose, ...contents.flat()];
    for (const [index, cell] of cells.entries()) cell.text = flattened(contents[index] ?? [], this.doubts);
    const caption = flattened(loose, this.doubts);
    if (caption) cells.push({ text: caption, row: -1, column: 0, rows: 1, columns: 1, strong: true });
    return [{ kind: 'table', cells }];
  }
}

/** An element's blocks as its kind sets them: an item after a dash, and a paragraph or a list apart. */
function shaped(name: string, blocks: Block[]): Block[] {
  const [first] = blocks;
  if (name === 'li' && first && (first.kind === 'line' || first.kind === 'paragraph'))
    return [{ kind: 'line', text: `- ${first.text}` }, ...blocks.slice(1)];
  if (!PARAGRAPHS.has(name) || !first || !blocks.every(isPlain)) return blocks;
  return [{ kind: 'paragraph', text: blocks.map(({ text }) => text).join('\n') }];
}

const isPlain = (block: Block): block is Block & { text: string } =>
  block.kind === 'line' || block.kind === 'paragraph';

/** Many price lists are boxes, and no table. A price on a line of its own is put in one row with what it is for. */
function asRows(blocks: Block[]): Block[] {
  if (blocks.length > MAX_BOXED_LINES) return blocks;
  if (!blocks.every(isPlain) || blocks.some(({ text }) => text.includes(CELL_BREAK) || text.includes('\n')))
    return blocks;
  const shape = blocks.map(({ text }) => (isFigure(text) && hasMoney(text) ? '$' : 'a')).join('');
  // One card, or the same shape again and again.
  const [, card = ''] =
    (shape.length <= CARD_LINES && /^(a+\$+a*|\$a+)$/.exec(shape)) || /^(a{1,2}\$+)\1+$/.exec(shape) || [];
  if (!card) return blocks;
  return Array.from({ length: blocks.length / card.length }, (_, at) => ({
    kind: 'line',
    text: blocks
      .slice(at * card.length, (at + 1) * card.length)
      .map(({ text }) => text)
      .join(CELL_BREAK),
  }));
}
