import { fold } from '../text.js';
import { MONEY } from './topics.js';
import { bestLikeness, isNumber, subjectOf, tokensOf } from './words.js';

/** What stands between the cells of a table's row in a document's text. */
export const CELL_BREAK = ' | ';
const MAX_ROWS = 6;
const MAX_HEADING_LENGTH = 200;
const BARE_FIGURE = /^[\d.,% ]+$/;

/** The rows of tables that a question names, and how many of its words they have. */
export interface RowAnswer {
  text: string;
  shared: number;
}

interface Row {
  text: string;
  heading: string;
  /** The words of each cell that is no price. */
  names: string[][];
  /** The words of its columns' names and of its heading. */
  around: string[];
  priced: boolean;
}

function rowsOf(passage: string): Row[] {
  const lines = passage.split('\n');
  const [first = '', second] = lines;
  const isHeading =
    second &&
    first.length <= MAX_HEADING_LENGTH &&
    !first.includes(CELL_BREAK) &&
    !MONEY.test(fold(first).whole);
  const heading = isHeading ? first : '';
  return lines
    .filter((text) => text.includes(CELL_BREAK))
    .map((text) => {
      const cells = text.split(CELL_BREAK).map((cell) => {
        const [, label = '', value = cell] = /^(.*?): (.*)/.exec(cell) ?? [];
        const isPrice = BARE_FIGURE.test(value) || (value.length < 20 && MONEY.test(fold(value).whole));
        // A whole number may be a code or a size as well.
        return { label, isPrice, name: isPrice && !isNumber(value) ? [] : tokensOf(value) };
      });
      return {
        text,
        heading: heading.split(' › ').at(-1) ?? '',
        names: cells.map(({ name }) => name),
        around: tokensOf([heading, ...cells.map(({ label }) => label)].join(' ')),
        priced: cells.some(({ isPrice, label }) => isPrice || label) || MONEY.test(fold(text).whole),
      };
    });
}

/**
 * Quotes whole rows, so that each figure comes with what it is for. Where several fit as well, such as one item in
 * two sizes, it gives them all and picks none.
 */
export function rowsAnswering(
  passages: string[],
  question: string,
  asksPrice: boolean,
): RowAnswer | undefined {
  const words = subjectOf(question);
  const typed = tokensOf(question);
  const scored = passages.flatMap(rowsOf).flatMap((row) => {
    const fits = words.map((word) => bestLikeness(word, row.names.flat()));
    const named = words.filter((_, at) => fits[at]);
    const beside = words.filter((word, at) => !fits[at] && bestLikeness(word, row.around) > 0);
    const shared = named.length + beside.length;
    const enough = shared > words.length / 2 || (named.length >= 2 && shared >= words.length * 0.4);
    if (!enough || !named.some((word) => !isNumber(word) || word.length > 3) || (asksPrice && !row.priced))
      return [];
    // The question has all the words of a cell: "cleaning" means "Cleaning" sooner than "Deep cleaning".
    const whole = row.names.filter(
      (name) => name.length > 0 && name.every((word) => bestLikeness(word, typed) > 0),
    );
    const score =
      fits.reduce((sum, fit) => sum + fit, beside.length * 0.75) +
      Math.max(0, ...whole.map(({ length }) => length)) / 100;
    return { ...row, shared, score };
  });
  const top = Math.max(...scored.map(({ score }) => score));
  const best = scored.filter(({ score }) => score === top);
  const lines = best
    .slice(0, MAX_ROWS)
    .flatMap(({ heading, text }, at) =>
      heading && heading !== best[at - 1]?.heading ? [heading, text] : text,
    );
  return (
    best[0] && {
      text: [...lines, ...(best.length > MAX_ROWS ? ['…'] : [])].join('\n'),
      shared: best[0].shared,
    }
  );
}
