import type { Doubts } from './doubts.js';
import { CURRENCY } from './figures.js';

/** A stretch of text that is set in one way. */
export interface Span {
  text: string;
  struck?: boolean;
  /** A `note` is known to be a footnote's mark. Whether other raised text is one depends on what it follows. */
  raised?: boolean | 'note';
}

/** How much of the text on either side decides what raised text means. */
const CONTEXT = 40;
const WHOLE_NUMBER = /(?<![\d.,])(?:\d{1,3}(?:([.,])\d{3})+|\d+)([.,]|\p{Sc})?$/u;
const ENDS_IN_CURRENCY = new RegExp(`${CURRENCY} ?$`, 'iu');
const STARTS_WITH_CURRENCY = new RegExp(`^ ?${CURRENCY}`, 'iu');

/**
 * Spans as plain text that means the same. Struck text goes, raised cents get their decimal mark, and a footnote's
 * mark is put in brackets, so that it adds no digit to a figure.
 */
export function plainText(spans: Span[], doubts: Doubts): string {
  const kept: Span[] = [];
  for (const { text, raised = false, struck } of spans) {
    const last = kept.at(-1);
    if (struck || !text) continue;
    if (last?.raised === raised && raised !== 'note') last.text += text;
    else kept.push({ text, raised });
  }
  const parts: string[] = [];
  let before = '';
  for (const [index, { text, raised }] of kept.entries()) {
    const after = tidy(kept[index + 1]?.text.slice(0, CONTEXT) ?? '');
    const mark = text.trim();
    let part = text;
    if (raised === 'note') part = ` [${mark}]${/^[\p{L}\d]/u.test(after) ? ' ' : ''}`;
    else if (raised && mark) {
      const cents = withCents(before, mark, after, doubts);
      // Cents take the place of the space or the sign that stood between them and their figure.
      if (cents?.replaces) parts.push((parts.pop() ?? '').trimEnd().replace(/\p{Sc}$/u, ''));
      part = cents?.text ?? text.replace(mark, () => lowered(before, mark, after));
      if (/\s$/.test(text) || (/\d$/.test(part) && /^\d/.test(after))) part += ' ';
    }
    parts.push(part);
    before = tidy(before + part.slice(-CONTEXT)).slice(-CONTEXT);
  }
  return parts
    .join('')
    .split('\n')
    .map((line) => tidy(line).trim())
    .filter(Boolean)
    .join('\n');
}

const tidy = (text: string): string => text.replace(/[\u200b\u00ad\ufeff]/g, '').replace(/\s+/g, ' ');

/** What to write for a raised `mark` that is the cents of the figure before it. */
function withCents(
  before: string,
  mark: string,
  after: string,
  doubts: Doubts,
): { text: string; replaces: boolean } | undefined {
  const [, lead = '', digits, trail = ''] = /^([.,'’]|\p{Sc})? ?(\d\d)( ?\p{Sc})?$/u.exec(mark) ?? [];
  const whole = WHOLE_NUMBER.exec(before.trimEnd());
  if (!digits || !whole) return undefined;
  const [, thousands, end = ''] = whole;
  const sign = /\p{Sc}/u.exec(end + lead + trail)?.[0];
  const signFirst = ENDS_IN_CURRENCY.test(before.slice(0, whole.index));
  const stated = /[.,]/.exec(end + lead)?.[0];
  const isMoney = sign || signFirst || STARTS_WITH_CURRENCY.test(after);
  const spaced = before.endsWith(' ');
  if (spaced && !isMoney) return undefined;
  const point = stated ?? (thousands === '.' || (!thousands && isMoney && !signFirst) ? ',' : '.');
  const text = `${end === point ? '' : point}${digits}${sign ? ` ${sign}` : ''}`;
  if (!stated && (!isMoney || spaced)) doubts.add('raised', before.trimEnd() + text);
  return { text, replaces: spaced || end === sign };
}

/** What to write for any other raised text. */
function lowered(before: string, mark: string, after: string): string {
  if (/^[23]$/.test(mark) && /(?<!\p{L})(?:[ckm]?m|ft|in)$/u.test(before)) return mark === '2' ? '²' : '³';
  if (/^[oa]$/.test(mark) && /(?:\d\.?|\b[Nn]\.?|\bM\.?)$/.test(before)) return mark === 'o' ? 'º' : 'ª';
  if (/^\d+$/.test(mark) && /^[/⁄]\d/.test(after)) return ` ${mark}`;
  const isMark = /^(?:\d[\d, ]*|[a-z])$/.test(mark) || (/^\d/.test(mark) && /[\d.,]$/.test(before));
  return isMark ? ` [${mark}]${/^[\p{L}\d]/u.test(after) ? ' ' : ''}` : mark;
}
