import type { MarkedToken, Token, Tokens } from 'marked';
import { gapAfter, isVisible, known, lex, spacedBlocks } from '../../src/sdk/markdown.js';
import { escapeHtml, HtmlWriter, type Tag } from './html-writer.js';

/** A message as Telegram's HTML, and as plain text. */
export interface Formatted {
  html: string;
  /** What the reader sees, which is what Telegram's length limit counts. */
  text: string;
}

const MAY_HOLD_MARKUP = /[*_~`[\\#>|]|^[ \t]*[-+]|-:|:-/m;
/** A wider table would wrap on a phone, and lose its columns. */
const MAX_GRID_WIDTH = 48;

const BOLD: Tag = { open: '<b>', close: '</b>' };
const ITALIC: Tag = { open: '<i>', close: '</i>' };
const STRIKE: Tag = { open: '<s>', close: '</s>' };
const CODE: Tag = { open: '<code>', close: '</code>' };
const PRE: Tag = { open: '<pre>', close: '</pre>' };
const QUOTE: Tag = { open: '<blockquote>', close: '</blockquote>' };

/** Where in the document the text being written stands. */
interface Place {
  out: HtmlWriter;
  tags: Tag[];
  /** Starts each new line of a list item. */
  indent: string;
}

/** Turns Markdown into the few HTML tags that Telegram has. The result is never blank. */
export function formatMarkdown(source: string): Formatted {
  const markdown = source.toWellFormed().trim();
  const tokens = MAY_HOLD_MARKUP.test(markdown) ? lex(markdown) : null;

  if (tokens) {
    const out = new HtmlWriter();
    writeBlocks(tokens, { out, tags: [], indent: '' });
    if (isVisible(out.text)) return { html: out.finish(), text: out.text };
  }

  const text = isVisible(markdown) ? markdown : '…';
  return { html: escapeHtml(text), text };
}

function write(text: string, { out, tags, indent }: Place): void {
  out.write(indent ? text.replaceAll('\n', `\n${indent}`) : text, tags);
}

/** Telegram refuses a quote in a quote, and bold in bold adds nothing. */
function within(tag: Tag, place: Place): Place {
  return place.tags.includes(tag) ? place : { ...place, tags: [...place.tags, tag] };
}

function inLink({ tags }: Place): boolean {
  return tags.some((tag) => tag.close === '</a>');
}

/** Code cannot be bold, italic or struck through, so those pause around it. */
function writeCode(text: string, tag: Tag, { out, tags }: Place): void {
  out.write(text, tags.includes(QUOTE) ? [QUOTE, tag] : [tag]);
}

function writeBlocks(tokens: Token[], place: Place): void {
  for (const { gap, block } of spacedBlocks(tokens)) {
    write(gap, place);
    writeBlock(block, place);
  }
}

function writeBlock(token: MarkedToken, place: Place): void {
  switch (token.type) {
    case 'heading':
      writeInlines(token.tokens, within(BOLD, place));
      break;
    case 'paragraph':
      writeInlines(token.tokens, place);
      break;
    case 'blockquote':
      writeBlocks(token.tokens, within(QUOTE, place));
      break;
    case 'code':
      writeCodeBlock(token, place);
      break;
    case 'list':
      writeList(token, place);
      break;
    case 'table':
      writeTable(token, place);
      break;
    case 'hr':
      write('———', place);
      break;
    default:
      writeInline(token, place);
  }
}

function writeCodeBlock({ text, lang = '' }: Tokens.Code, place: Place): void {
  if (text !== '' && /^[\w+#.-]{1,32}$/.test(lang)) {
    writeCode(text, { open: `<pre><code class="language-${lang}">`, close: '</code></pre>' }, place);
  } else {
    // Words on the fence's own line that name no language are part of the message.
    writeCode([lang, text].filter(Boolean).join('\n'), PRE, place);
  }
}

function writeList(list: Tokens.List, place: Place): void {
  let gap = '';
  for (const item of list.items) {
    // Numbers stay as written: "2024. A good year" is not the start of a count.
    const written = /\d+[.)]|[-+*]/.exec(item.raw)?.[0] ?? '';
    const isEmpty = item.tokens.length === 0;
    write(gap + (list.ordered || isEmpty ? written : '•') + (isEmpty ? '' : ' '), place);
    writeBlocks(item.tokens, { ...place, indent: `${place.indent}   ` });
    gap = gapAfter(item);
  }
}

function writeTable(table: Tokens.Table, place: Place): void {
  const rows = [table.header, ...table.rows];
  const grid = gridOf(rows);
  if (grid !== null) {
    writeCode(grid, PRE, place);
    return;
  }

  for (const row of rows) {
    const isHeader = row === table.header;
    if (!isHeader) write('\n', place);
    for (const [column, cell] of row.entries()) {
      if (column > 0) write(' | ', place);
      writeInlines(cell.tokens, isHeader ? within(BOLD, place) : place);
    }
  }
}

/** The table in aligned columns, or null when it is too wide, or has links, which code cannot hold. */
function gridOf(rows: Tokens.TableCell[][]): string | null {
  const out = new HtmlWriter();
  const widths: number[] = [];
  const texts = rows.map((row) =>
    row.map((cell, column) => {
      out.text = '';
      writeInlines(cell.tokens, { out, tags: [], indent: '' });
      widths[column] = Math.max(widths[column] ?? 1, out.text.length);
      return out.text;
    }),
  );

  const rule = widths.map((width) => '-'.repeat(width)).join('-+-');
  if (rule.length > MAX_GRID_WIDTH || out.finish().includes('<a ')) return null;

  const lines = texts.map((row) => row.map((text, column) => text.padEnd(widths[column] ?? 0)).join(' | '));
  return lines
    .toSpliced(1, 0, rule)
    .map((line) => line.trimEnd())
    .join('\n');
}

function writeInlines(tokens: Token[], place: Place): void {
  for (const token of known(tokens)) writeInline(token, place);
}

function writeInline(token: MarkedToken, place: Place): void {
  switch (token.type) {
    case 'strong':
      writeInlines(token.tokens, within(BOLD, place));
      break;
    case 'em':
      writeInlines(token.tokens, within(ITALIC, place));
      break;
    case 'del':
      writeInlines(token.tokens, within(STRIKE, place));
      break;
    case 'codespan':
      if (inLink(place)) write(token.text, place);
      else writeCode(token.text, CODE, place);
      break;
    case 'link':
    case 'image':
      writeLink(token, place);
      break;
    case 'checkbox':
      write(token.checked ? '☑ ' : '☐ ', place);
      break;
    case 'br':
      write('\n', place);
      break;
    case 'escape':
      write(token.text, place);
      break;
    case 'text':
      if (token.tokens) writeInlines(token.tokens, place);
      else write(token.raw, place);
      break;
    default:
      write(token.raw, place);
  }
}

function writeLink(link: Tokens.Link | Tokens.Image, place: Place): void {
  const { href, text, tokens, raw } = link;

  if (link.type === 'link' && !raw.startsWith('[')) {
    // A bare address, which Telegram makes a link by itself.
    write(raw, place);
  } else if (inLink(place)) {
    writeInlines(tokens, place);
  } else if (/^https?:\/\//i.test(href) && URL.canParse(href)) {
    const open = `<a href="${escapeHtml(href).replaceAll('"', '&quot;')}">`;
    const linked = within({ open, close: '</a>' }, place);
    if (text.trim() === '') write(href, linked);
    else writeInlines(tokens, linked);
  } else {
    // Other schemes can run code or act in the app. The reader sees the address, and nothing hides it.
    writeInlines(tokens, place);
    const address = href.replace(/^(mailto|tel):/i, '');
    if (address !== '' && address !== text) write(` (${address})`, place);
  }
}
