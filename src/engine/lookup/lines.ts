import { fold } from '../text.js';
import { CELL_BREAK, rowsAnswering } from './rows.js';
import { ASKS_PRICE, MONEY, spelledOut, type Topic } from './topics.js';
import { bestLikeness, isNumber, subjectOf, tokensOf } from './words.js';

const MAX_ANSWER_LENGTH = 400;
/** A short capitalised word before a stop is an abbreviation, as in "Av." or "Dra." */
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:\p{Lu}\p{Ll}{0,2}|Avda|Blvd|Dpto|\d)\.(?<!\d\d\.)) +(?=[\p{Lu}¿¡])/u;

interface Line {
  text: string;
  folded: string;
  /** The heading or the question that it stands under. */
  lead: string;
  /** Lines of one paragraph have the same. */
  paragraph: number;
}

/** A heading, a question, or what introduces a list. */
function isLead(text: string): boolean {
  if (text.includes(CELL_BREAK)) return false;
  return (
    /[?:]$/.test(text) ||
    text.includes(' › ') ||
    (!/[\d.!:,@]|^[-*•]/.test(text) && text.split(' ').length <= 6)
  );
}

function linesOf(passages: string[]): Line[] {
  const lines: Line[] = [];
  let paragraph = 0;
  for (const passage of passages) {
    let lead = '';
    for (const block of passage.split(/\n\n+/)) {
      paragraph++;
      const texts = block
        .split('\n')
        .flatMap((line) => (line.includes(CELL_BREAK) ? line : line.trim().split(SENTENCE_END)));
      for (const [index, text] of texts.entries()) {
        const opens = index < texts.length - 1 || !passage.endsWith(block);
        if (isLead(text) && opens && (index === 0 || /[?:]$/.test(text))) {
          lead = text.split(' › ').at(-1) ?? '';
          paragraph++;
        } else if (text) lines.push({ text, folded: fold(text).whole, lead, paragraph });
      }
      // A question or a list ends with its paragraph. A heading goes on.
      if (/[?:]$/.test(lead) && lines.at(-1)?.lead === lead) lead = '';
    }
  }
  return lines;
}

function highest(lines: Line[], score: (line: Line) => number): Line | undefined {
  const scores = lines.map(score);
  const top = Math.max(0, ...scores);
  return top > 0 ? lines[scores.indexOf(top)] : undefined;
}

/** A line with those beside it that `belong` with it, as far as a short answer allows. */
function withNeighbours(lines: Line[], line: Line, belongs: (other: Line) => boolean): string[] {
  const taken = [line];
  const at = lines.indexOf(line);
  for (const step of [1, -1])
    for (let index = at + step; ; index += step) {
      const other = lines[index];
      if (other?.paragraph !== line.paragraph || !belongs(other)) break;
      if ([...taken, other].map(({ text }) => text).join().length > MAX_ANSWER_LENGTH) break;
      taken.splice(step > 0 ? taken.length : 0, 0, other);
    }
  return taken.map(({ text }) => text);
}

/** The lines of some passages that answer a question. None, unless they speak of its topic or have most of its words. */
export function answerIn(passages: string[], question: string, topics: Topic[]): string | undefined {
  const lines = linesOf(passages);
  const words = subjectOf(question).filter((word) => !isNumber(word));
  const sharedWith = (text: string): string[] => {
    const tokens = tokensOf(text);
    // Forms of one verb share their start, or differ by an English ending.
    const starts = new Set(tokens.map((token) => token.slice(0, 6)));
    const stems = new Set(tokens.map((token) => token.replace(/(?:(\w)\1|(\w))(?:ing|ed)$/, '$1$2')));
    return words.filter(
      (word) => bestLikeness(word, tokens) > 0 || starts.has(word.slice(0, 6)) || stems.has(word),
    );
  };
  const asksPrice = ASKS_PRICE.test(spelledOut(question));
  const priced = ({ folded }: Line): number => Number(asksPrice && MONEY.test(folded));

  const rows = topics.length === 0 || asksPrice ? rowsAnswering(passages, question, asksPrice) : undefined;
  if (rows && topics.length > 0) return rows.text;

  const answers = topics.slice(0, 2).flatMap(({ says, best }) => {
    const own = ({ folded }: Line): boolean => says.test(folded);
    const under = ({ lead }: Line): boolean => says.test(fold(lead).whole);
    const line = highest(lines, (one) => {
      // A row that has only the topic's word, as in a column "With insurance", prices something else.
      const isRow = one.text.includes(CELL_BREAK);
      if (isRow && asksPrice && sharedWith(`${one.lead} ${one.text}`).length <= words.length / 2) return 0;
      const base = 2 * Number(own(one)) + 1.5 * Number(under(one));
      return (
        base && base + sharedWith(one.text).length + 2 * priced(one) + Number(best?.test(one.folded) ?? 0)
      );
    });
    if (!line) return [];
    const anyOwn = own(line) && !/[?:]$/.test(line.lead);
    const texts = withNeighbours(lines, line, (other) => own(other) || (!anyOwn && under(other)));
    return anyOwn || !line.lead ? texts : [line.lead, ...texts];
  });
  if (answers.length > 0) return [...new Set(answers)].join('\n');

  const line = highest(lines, (one) => {
    // A row that the question does not name can only be found by its heading.
    if (one.text.includes(CELL_BREAK) && (rows || sharedWith(one.lead).length < words.length)) return 0;
    const shared = sharedWith(`${one.lead} ${one.text}`);
    const names = tokensOf(one.text.match(/(?<=. )\p{Lu}[\p{L}\d]+/gu)?.join(' ') ?? '');
    const enough =
      shared.length > words.length / 2 ||
      (shared.length >= 2 && shared.length >= words.length * 0.4) ||
      (words.length === 2 && !asksPrice && shared.some((word) => names.includes(word)));
    if (!enough || (asksPrice && !priced(one))) return 0;
    return shared.length + sharedWith(one.text).length / 2;
  });
  if (rows && (!line || rows.shared >= sharedWith(`${line.lead} ${line.text}`).length)) return rows.text;
  if (!line) return undefined;
  // What a heading or a question names is answered by all that stands under it.
  const byLead = sharedWith(line.lead).length >= sharedWith(line.text).length;
  return [...(byLead ? [line.lead] : []), ...withNeighbours(lines, line, () => byLead)].join('\n');
}
