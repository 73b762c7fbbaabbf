import { Pace, type Work } from '../engine/pace.js';
import type { Reply } from '../sdk/message.js';

type Fits = (text: string) => boolean;

/** Markup that a cut would break: a code fence, a table, a link, or bold, italic or code within a line. */
interface Span {
  start: number;
  /** The content, without the markup and spaces around it. A cut may fall only inside it. */
  bodyStart: number;
  bodyEnd: number;
  end: number;
  /** Ends the span in the part where it began. */
  close: string;
  /** These surround the rest of it in later parts, where it no longer stands inside a list item. */
  reopen: string;
  reclose: string;
}

/** Places to cut, best first: blocks, lines, sentences, words. A cut falls at the end of a match. */
const BOUNDARIES = [/\n[ \t\r]*\n/g, /\n/g, /[.!?…]["')\]*_]{0,3}\s|[。！？]/g, /[^\S\u00a0\u202f]/g];

const FENCE = /^([ \t]*(?:(?:[-+*]|\d{1,9}[.)]) +)?)(`{3,}(?=[^`]*$)|~{3,})[ \t]*([\w+#.-]{0,32})/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const INLINE_MARK = /\\.|\[([^[\]]+)(\]\([^\s()[\]]+\))|\*+|_+|`+|~~/g;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** A longer table header or link address, repeated in every part, would leave little room for the text. */
const MAX_REPEATED = 1000;

const graphemes = new Intl.Segmenter();

/** Splits a reply into parts that each fit one message. The buttons go with the last. */
export async function splitReply(reply: Reply, fits: Fits): Promise<Reply[]> {
  return fits(reply.text) ? [reply] : new Pace().run(partsOf(reply, fits));
}

/** Each call of `fits` formats a message, so it yields after each. */
function* partsOf(reply: Reply, fits: Fits): Work<Reply[]> {
  const text = reply.text.trim();
  const spans = (yield* findSpans(text)).filter(
    ({ reopen, close }) => reopen.length + close.length <= MAX_REPEATED,
  );
  const parts: string[] = [];
  let start = 0;
  let guess = 1024;

  while (start < text.length) {
    // The repeated markup may itself be what does not fit. If not even one character does, the rest goes
    // out whole and fails once, which is better than a message for every character.
    const part = (yield* nextPart(text, spans, start, guess, fits)) ??
      (yield* nextPart(text, [], start, guess, fits)) ?? { text: text.slice(start), end: text.length };

    if (part.text !== '') parts.push(part.text);
    guess = part.end - start;
    start = skipSpace(text, spans, part.end);
  }

  if (parts.length === 0) return [{ ...reply, text }];
  return parts.map((part, index) => ({
    text: part,
    buttons: index === parts.length - 1 ? reply.buttons : [],
  }));
}

function* nextPart(
  text: string,
  spans: Span[],
  start: number,
  guess: number,
  fits: Fits,
): Work<{ text: string; end: number } | null> {
  const partUpTo = (cut: number): { text: string; end: number } => {
    const end = safeCut(text, spans, cut);
    return { text: mended(text, spans, start, end), end };
  };
  const isAccepted = (part: { text: string }): boolean => part.text === '' || fits(part.text);

  const limit =
    start + (yield* longest(text.length - start, guess, (length) => isAccepted(partUpTo(start + length))));

  // A shorter text is not sure to fit, as cut markup may show as text, so each candidate is checked.
  for (const cut of cutsBefore(text, start, limit)) {
    const part = partUpTo(cut);
    if (part.end > start && isAccepted(part)) return part;
    yield;
  }
  return null;
}

/** Doubles, then bisects, so that the work for one part depends on its size and not on the whole reply's. */
function* longest(max: number, guess: number, isAccepted: (length: number) => boolean): Work<number> {
  let good = 0;
  let bad = max + 1;
  // The cut moves back to a boundary anyway, so the last few percent are not worth more calls.
  while (good < max && (bad > max || bad - good > 1 + good / 32)) {
    const length = bad > max ? Math.min(Math.max(guess, good * 2), max) : (good + bad) >> 1;
    if (isAccepted(length)) good = length;
    else bad = length;
    yield;
  }
  return good;
}

function* cutsBefore(text: string, start: number, limit: number): Generator<number> {
  if (limit < text.length) {
    // A fine boundary is not worth a tiny message, so the first third is not searched.
    const from = start + Math.floor((limit - start) / 3);
    const window = text.slice(from, limit + 2);
    for (const boundary of BOUNDARIES) {
      const last = [...window.matchAll(boundary)].findLast(
        (match) => from + match.index + match[0].trimEnd().length <= limit,
      );
      if (last) yield from + last.index + last[0].length;
    }

    const straddling = graphemes.segment(text.slice(start, limit + 2)).containing(limit - start);
    if (straddling) yield start + straddling.index;
  }
  yield limit;
}

/** Moves a cut out of a span's markup, and out of a surrogate pair. */
function safeCut(text: string, spans: Span[], wanted: number): number {
  const cut = (text.codePointAt(wanted - 1) ?? 0) > 0xffff ? wanted - 1 : wanted;
  const span = spanAround(spans, cut);
  if (!span) return cut;
  if (cut <= span.bodyStart) return span.start;
  return cut >= span.bodyEnd ? span.end : cut;
}

/** The text between two cuts, with the spans that they cross reopened and closed. Empty if it is blank. */
function mended(text: string, spans: Span[], start: number, end: number): string {
  const slice = (from: number, to: number): string => text.slice(from, to).trimEnd();
  if (slice(start, end) === '') return '';

  const first = spanAround(spans, start);
  const close = spanAround(spans, end)?.close ?? '';
  if (!first || start < first.bodyStart || start >= first.bodyEnd) return slice(start, end) + close;

  const resumed = first.reopen + slice(start, Math.min(end, first.bodyEnd)) + first.reclose;
  return end > first.end ? resumed + slice(first.end, end) + close : resumed;
}

function skipSpace(text: string, spans: Span[], cut: number): number {
  let next = cut;
  let lineStart = text[cut - 1] === '\n' ? cut : null;
  for (; /\s/.test(text.charAt(next)); next++) {
    if (text[next] === '\n') lineStart = next + 1;
  }
  // Indentation matters in code. Elsewhere, it could make the part's first line read as code.
  const inFence = spanAround(spans, next)?.reclose.startsWith('\n');
  return inFence ? (lineStart ?? next) : next;
}

/** Spans are in order and do not overlap. */
function spanAround(spans: Span[], position: number): Span | undefined {
  let low = 0;
  let high = spans.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((spans[middle]?.end ?? 0) <= position) low = middle + 1;
    else high = middle;
  }
  const span = spans[low];
  return span && span.start < position ? span : undefined;
}

function* findSpans(text: string): Work<Span[]> {
  const spans: Span[] = [];
  for (let start = 0; start < text.length; ) {
    const line = lineAt(text, start);
    const block = fenceAt(text, start, line) ?? tableAt(text, start, line);
    for (const span of block ? [block] : inlineSpans(line, start)) spans.push(span);
    start = (block?.end ?? start + line.length) + 1;
    yield;
  }
  return spans;
}

function lineAt(text: string, start: number): string {
  const end = text.indexOf('\n', start);
  return text.slice(start, end === -1 ? text.length : end);
}

function fenceAt(text: string, start: number, opening: string): Span | null {
  const [, lead = '', marker, language] = FENCE.exec(opening) ?? [];
  if (!marker) return null;

  const contentStart = Math.min(start + opening.length + 1, text.length);
  let contentEnd = contentStart;
  let end = text.length;
  while (contentEnd < text.length) {
    const line = lineAt(text, contentEnd);
    if (line.trim().startsWith(marker) && /^(`+|~+)$/.test(line.trim())) {
      end = contentEnd + line.length;
      break;
    }
    contentEnd += line.length + 1;
  }

  const content = text.slice(contentStart, contentEnd);
  return {
    start,
    bodyStart: contentStart + Math.max(content.search(/\S/), 0),
    bodyEnd: contentStart + content.trimEnd().length,
    end,
    close: `\n${' '.repeat(lead.length)}${marker}`,
    reopen: `${marker}${language}\n`,
    reclose: `\n${marker}`,
  };
}

/** Each part of a table gets its header, without which the rows would not read as a table. */
function tableAt(text: string, start: number, header: string): Span | null {
  if (!header.includes('|')) return null;
  const rule = lineAt(text, start + header.length + 1);
  if (!TABLE_RULE.test(rule)) return null;

  const reopen = `${header}\n${rule}\n`;
  const bodyStart = start + reopen.length;
  let end = bodyStart - 1;
  for (let row = lineAt(text, end + 1); row.includes('|'); row = lineAt(text, end + 1)) end += row.length + 1;
  return { start, bodyStart, bodyEnd: end, end, close: '', reopen, reclose: '' };
}

/** Only the outermost spans, and only those within one line: the usual case, found in one pass. */
function* inlineSpans(line: string, offset: number): Generator<Span> {
  const span = (start: number, end: number, reopen: string, close: string): Span => ({
    start: offset + start,
    bodyStart: offset + start + reopen.length,
    bodyEnd: offset + end - close.length,
    end: offset + end,
    close,
    reopen,
    reclose: close,
  });

  let open: { mark: string; index: number } | null = null;
  for (const { 0: mark, 2: linkEnd, index } of line.matchAll(INLINE_MARK)) {
    const end = index + mark.length;
    const before = line.charAt(index - 1);
    const after = line.charAt(end);

    if (open) {
      const inSnakeCase = mark.startsWith('_') && WORD_CHARACTER.test(after);
      if (mark !== open.mark || !/\S/.test(before) || inSnakeCase) continue;
      yield span(open.index, end, mark, mark);
      open = null;
    } else if (linkEnd) {
      yield span(index, end, '[', linkEnd);
    } else if (/^[*_`~]{1,3}$/.test(mark) && /\S/.test(after) && !WORD_CHARACTER.test(before)) {
      open = { mark, index };
    }
  }
}
