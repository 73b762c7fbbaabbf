import { Archive } from '../../../core/reading/archive.js';
import { linksOf } from '../../../core/workbooks/workbook.js';
import { type Attributes, visitXml } from '../../../core/workbooks/xml.js';
import { CELL_BREAK } from '../../../engine/lookup/rows.js';
import { refusal } from '../../../platform/errors.js';
import { MAX_CHARACTERS, MAX_ELEMENTS } from '../limits.js';
import { tooMuchText } from '../prepare.js';
import { type Block, flattened, isLayout, type Reading } from './content/blocks.js';
import type { Doubts } from './content/doubts.js';
import { isPageNumber } from './content/figures.js';
import { type Cell, TableBuilder } from './content/grid.js';
import { plainText, type Span } from './content/spans.js';

/** Deleted and moved-away text, a second copy of a text box, and formatting as it was before a tracked change. */
const LEFT_OUT = /^(?:del|moveFrom|Fallback|rt|\w+PrChange)$/;
const MAX_LINE_IN_LIST = 80;
const TAB = /\t|\.{4,}|…{2,}/;

/** What a style, a paragraph or a run says of its text. */
interface Format {
  hidden?: boolean;
  struck?: boolean;
  raised?: boolean;
  bold?: boolean;
  /** From 1, for a heading. */
  level?: number;
  listed?: boolean;
}

/** The state of a table's cell, or of a whole part. */
interface Container {
  blocks: Block[];
  /** The table that lines with tabs are being added to. */
  tabbed?: TableBuilder;
  plain?: boolean;
  columns: number;
  continues?: boolean;
}

interface Table {
  builder: TableBuilder;
  contents: Map<Cell, Block[]>;
  /** The lowest cell of each column. */
  above: Cell[];
  row: { header?: boolean; deleted?: boolean };
}

/** A `.docx` as it is shown with its changes accepted: the headers, the body, the notes and the footers. */
export async function readWord(bytes: Uint8Array, doubts: Doubts): Promise<Reading> {
  const archive = await Archive.open(bytes);
  const main = (await linksOf(archive, '')).find(({ type }) => type === 'officeDocument')?.path;
  if (!main?.startsWith('word/'))
    throw refusal('invalid_input', 'not_word', 'The file is not a Word document. Save it as .docx.');
  const links = (await linksOf(archive, main)).filter(({ path }) => archive.has(path));
  const parts = (...types: string[]): string[] => [
    ...new Set(links.filter(({ type }) => types.includes(type)).map(({ path }) => path)),
  ];

  const [styles] = parts('styles');
  const reader = new WordReader(styles ? await readStyles(archive, styles) : new Map(), doubts);
  const read = async (paths: string[]): Promise<Block[]> => {
    for (const path of paths) await visitXml(archive, path, reader);
    return reader.take();
  };
  const body = await read([main, ...parts('footnotes', 'endnotes')]);
  // The first page and the others often have the same header, which is read once.
  const margin = async (type: string): Promise<Block[]> =>
    [...new Set(flattened(await read(parts(type)), doubts).split('\n'))]
      .map((line) =>
        line
          .split(CELL_BREAK)
          .filter((text) => !isPageNumber(text))
          .join(' · '),
      )
      .filter(Boolean)
      .map((text) => ({ kind: 'paragraph', text }));
  return { blocks: [...(await margin('header')), ...body, ...(await margin('footer'))] };
}

/** Notes in `format` what one element of a run's or a paragraph's properties says. */
function readProperty(format: Format, name: string, { 'w:val': value = '' }: Attributes): void {
  const on = !/^(?:0|false|off)$/.test(value);
  if (name === 'vanish') format.hidden = on;
  else if (name === 'strike' || name === 'dstrike')
    format.struck = on || (name === 'dstrike' && format.struck);
  else if (name === 'b') format.bold = on;
  else if (name === 'vertAlign')
    format.raised = value === 'superscript' || (value === 'baseline' && format.raised);
  // In half points. A smaller shift only lines text up.
  else if (name === 'position') format.raised = Number(value) >= 4;
  else if (name === 'outlineLvl') format.level = Number(value) < 9 ? Number(value) + 1 : undefined;
  else if (name === 'numId') format.listed = on;
}

async function readStyles(archive: Archive, path: string): Promise<Map<string, Format>> {
  const styles = new Map<string, Format>();
  const bases = new Map<string, string>();
  let id: string | undefined;
  await visitXml(archive, path, {
    open(name, attributes) {
      if (name === 'style') id = styles.size < MAX_ELEMENTS ? attributes['w:styleId'] : undefined;
      if (name === 'style' && id) styles.set(id, {});
      const format = id === undefined ? undefined : styles.get(id);
      const value = attributes['w:val'] ?? '';
      if (!format || id === undefined) return;
      if (name === 'basedOn') bases.set(id, value);
      // These names are in English whatever the language of Word.
      else if (name === 'name' && /^(?:title|heading \d)$/i.test(value))
        format.level = Number(value.at(-1)) || 1;
      else readProperty(format, name, attributes);
    },
  });
  const inherited = (style: string | undefined, depth: number): Format =>
    style === undefined || depth > 10
      ? {}
      : { ...inherited(bases.get(style), depth + 1), ...styles.get(style) };
  return new Map([...styles.keys()].map((style) => [style, inherited(style, 0)]));
}

class WordReader {
  private readonly containers: Container[] = [{ blocks: [], columns: 1 }];
  private readonly tables: Table[] = [];
  /** More than one inside a text box. */
  private readonly paragraphs: { format: Format; spans: Span[]; plain?: boolean }[] = [];
  private run: Format = {};
  private skipped = 0;
  /** Each note's number, by its kind and id. */
  private readonly notes = new Map<string, number>();
  private note = '';
  private characters = 0;
  private elements = 0;

  constructor(
    private readonly styles: Map<string, Format>,
    private readonly doubts: Doubts,
  ) {}

  /** The blocks that were read since the last call. */
  take(): Block[] {
    return this.containers.splice(0, Infinity, { blocks: [], columns: 1 })[0]?.blocks ?? [];
  }

  open(name: string, attributes: Attributes, parent: string | undefined): void {
    const [paragraph, container, table] = [
      this.paragraphs.at(-1),
      this.containers.at(-1),
      this.tables.at(-1),
    ];
    const value = attributes['w:val'] ?? '';
    const count = Math.max(Number.parseInt(value, 10) || 0, 0);
    const noteKey = `${name.slice(0, 3)}${attributes['w:id']}`;
    if (/^(?:ins|del|moveFrom)$/.test(name)) this.doubts.add('tracked');
    if (name === 'del' && parent === 'trPr' && table && !this.skipped) table.row.deleted = true;
    // A note whose mark is deleted or hidden is not shown.
    if (
      this.skipped ||
      LEFT_OUT.test(name) ||
      (/^(?:foot|end)note$/.test(name) && !this.notes.has(noteKey))
    ) {
      this.skipped++;
      return;
    }
    if (/^(?:p|tc)$/.test(name) && ++this.elements > MAX_ELEMENTS) throw tooMuchText();

    if (name === 'p') this.paragraphs.push({ format: {}, spans: [] });
    else if (name === 'r') this.run = { ...paragraph?.format };
    else if (name === 'pStyle' && paragraph) Object.assign(paragraph.format, this.styles.get(value));
    else if (name === 'rStyle') Object.assign(this.run, this.styles.get(value));
    else if (parent === 'rPr') readProperty(this.run, name, attributes);
    else if ((parent === 'pPr' || parent === 'numPr') && paragraph)
      readProperty(paragraph.format, name, attributes);
    else if (parent === 'r') this.readMark(name, noteKey, attributes);
    else if (/^(?:foot|end)note$/.test(name)) this.note = `[${this.notes.get(noteKey)}] `;
    else if (name === 'tbl')
      this.tables.push({ builder: new TableBuilder(), contents: new Map(), above: [], row: {} });
    else if (name === 'tc') this.containers.push({ blocks: [], columns: 1 });
    else if (name === 'gridSpan' && container) container.columns = count || 1;
    else if (name === 'vMerge' && container) container.continues = value !== 'restart';
    else if (name === 'tr' && table) {
      table.row = {};
      table.builder.startRow();
    } else if (name === 'tblHeader' && table) table.row.header = !/^(?:0|false)$/.test(value);
    else if (name === 'gridBefore' && count) table?.builder.add({ text: '', rows: 1, columns: count });
  }

  close(name: string, text: string): void {
    if (this.skipped) this.skipped--;
    else if (name === 't') this.write(text);
    else if (name === 'p') this.endParagraph();
    else if (name === 'tc') this.endCell();
    else if (name === 'tbl') this.endTable();
  }

  /** What a run holds beside text. */
  private readMark(name: string, noteKey: string, attributes: Attributes): void {
    if (name === 'tab' || name === 'ptab') this.write('\t');
    else if (name === 'br' || name === 'cr') this.write('\n');
    else if (name === 'noBreakHyphen') this.write('-');
    // The ticks and crosses of Wingdings.
    else if (name === 'sym') this.write(/F[CE]$/i.test(attributes['w:char'] ?? '') ? '✓' : ' ');
    else if (/^(?:foot|end)noteReference$/.test(name) && !this.run.hidden && !this.run.struck) {
      this.notes.set(noteKey, this.notes.size + 1);
      this.paragraphs.at(-1)?.spans.push({ text: String(this.notes.size), raised: 'note' });
    }
  }

  private write(text: string): void {
    const paragraph = this.paragraphs.at(-1);
    const { hidden, struck, raised, bold } = this.run;
    if (!paragraph || hidden) return;
    this.characters += text.length;
    if (this.characters > MAX_CHARACTERS) throw tooMuchText();
    paragraph.plain ||= !bold && /\S/.test(text);
    // A struck line keeps its tabs, so that what is left of it stays in its column.
    paragraph.spans.push(/^[\t\n]$/.test(text) ? { text } : { text, struck, raised });
  }

  private endParagraph(): void {
    const [paragraph, container] = [this.paragraphs.pop(), this.containers.at(-1)];
    if (!paragraph || !container) return;
    const { format, spans, plain } = paragraph;
    container.plain ||= plain;
    const text = this.note + plainText(spans, this.doubts);
    this.note = '';
    const lines = this.tables.length === 0 && !format.level ? tabbedLines(spans, this.doubts) : [];
    const isTabbed = lines.some((texts) => texts.filter(Boolean).length > 1);
    // A short line among lines with tabs is a section's name or an item's description.
    if (isTabbed || (container.tabbed && lines.length > 0 && text.length <= MAX_LINE_IN_LIST)) {
      if (!container.tabbed) {
        container.tabbed = new TableBuilder();
        container.blocks.push({ kind: 'table', cells: container.tabbed.cells });
      }
      for (const texts of lines) {
        container.tabbed.startRow();
        for (const cell of texts) container.tabbed.add({ text: cell, rows: 1, columns: 1, strong: !plain });
      }
      return;
    }
    if (!text) return;
    container.tabbed = undefined;
    if (format.level) container.blocks.push({ kind: 'heading', level: format.level, text });
    else
      container.blocks.push(
        format.listed ? { kind: 'line', text: `- ${text}` } : { kind: 'paragraph', text },
      );
  }

  private endCell(): void {
    const [container, table] = [this.containers.pop(), this.tables.at(-1)];
    if (!container || !table || table.row.deleted) return;
    const { blocks, columns, continues, plain } = container;
    const cell = table.builder.add({ text: '', rows: 1, columns, header: table.row.header, strong: !plain });
    const above = table.above[cell.column];
    if (continues && above) above.rows = cell.row - above.row + 1;
    else {
      table.above[cell.column] = cell;
      table.contents.set(cell, blocks);
    }
  }

  private endTable(): void {
    const [table, container] = [this.tables.pop(), this.containers.at(-1)];
    if (!table || !container) return;
    const { cells } = table.builder;
    const contents = [...table.contents.values()];
    container.tabbed = undefined;
    if (
      isLayout(
        contents,
        cells.some(({ header }) => header),
      )
    ) {
      for (const block of contents.flat()) container.blocks.push(block);
      return;
    }
    for (const [cell, blocks] of table.contents) cell.text = flattened(blocks, this.doubts);
    container.blocks.push({ kind: 'table', cells });
  }
}

/** A paragraph's lines, each as the texts between its tabs or rows of dots. Several tabs in a row count as one. */
function tabbedLines(spans: Span[], doubts: Doubts): string[][] {
  const lines: Span[][][] = [[[]]];
  for (const span of spans) {
    if (span.text === '\n') lines.push([[]]);
    else
      for (const [index, text] of span.text.split(TAB).entries()) {
        const line = lines.at(-1) ?? [];
        if (index > 0 && line.at(-1)?.some((part) => /\S/.test(part.text))) line.push([]);
        line.at(-1)?.push({ ...span, text });
      }
  }
  return lines
    .map((line) => line.map((cell) => plainText(cell, doubts)))
    .filter((texts) => texts.some(Boolean));
}
