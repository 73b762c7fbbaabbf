import { has, phrase, type Sentence } from './sentence.js';
import { counts } from './time/noise.js';

/** A figure's value. Three digits after a dot or a comma are thousands, and fewer are decimals. */
function figureIn(word: string): number {
  return Number(word.replace(/(?<!^0)[.,](?=\d{3}(?!\d))/g, '').replace(',', '.'));
}

const LEFT_OVER = phrase`
  \d\S*|mo\d+|quincena|(?:semana|week)(?! (?:del?|of|starting|commencing|beginning) )|oclock|pm|hs|quarter|y media|y cuarto|(?<=a )la una
  pascua|easter|(?<=D )santo|(?<=(?:del|el) )(?:feriado|puente|festivo)`;
/** What follows when the words before it no longer count: "dije 11 pero mejor 12". */
const TAKEN_BACK =
  /^(?: [a-z,]+){0,3} (?:mejor|digo|perdon|pero|asi que|entonces|but|so|actually|meant?|make (?:it|that))(?: [a-z,]+){0,4} [DT]|^ , T/;

/** Whether a number that no rule has read is plainly no part of the day or the time. */
function standsApart(figure: string, before: string, after: string): boolean {
  if (/[DTP] (?:\w{1,3} )?$/.test(before)) return false;
  if (figureIn(figure) > 31 && !/^[12]?\d[.,]?[0-5][05]$/.test(figure)) return true;
  if (counts(after.split(' ')[1] ?? '')) return true;
  // "Vamos 3, el sábado a las 9" has its day and its time without it.
  const others = before + after;
  const clause = `${before.split(/[,.?]/).at(-1)}${after.split(/[,.?]/)[0]}`;
  return (
    /D/.test(others) &&
    /[TP]/.test(others) &&
    (!/[DTP]| (?:o|or) /.test(clause) || /\b(?:para|for) $/.test(before))
  );
}

/** The figures that are left, and the numbers and words of time that leave the reading in doubt. */
export function leftOver(sentence: Sentence): { figures: string[]; unread: string[] } {
  const { rest } = sentence;
  const figures: string[] = [];
  const unread: string[] = [];
  for (const { 0: word, index: start } of rest.matchAll(LEFT_OVER)) {
    const end = start + word.length;
    const [before, after] = [rest.slice(Math.max(start - 120, 0), start), rest.slice(end, end + 120)];
    const isFigure = /^\d[\d.,]*$/.test(word);
    if (isFigure) figures.push(word);
    // "La 3ra vez" is an ordinal of something else.
    if (word.endsWith('th') && /^ [a-z]{3,}/.test(after) && !/^ (?:please|works|would)/.test(after)) continue;
    if (!TAKEN_BACK.test(after) && !(isFigure && standsApart(word, before, after)))
      unread.push(sentence.written({ start, end }));
  }
  return { figures, unread };
}

const ONE = phrase`un|una|uno|one|a single`;
const AMOUNTS: [RegExp, number][] = [
  [phrase`media docena|half a dozen`, 6],
  [phrase`docena|dozen`, 12],
  [phrase`media hora|half an hour`, 30],
  [phrase`un par|a couple|a pair`, 2],
];

/** A message's one number. "Una" is one only when a number was asked for. Hundreds in words are not read. */
export function numberOf({ text, rest }: Sentence, figures: string[], expected: boolean): number | null {
  const [figure] = figures;
  if (/hundred|cient[oa]s?\b|quinient/.test(text)) return null;
  if (figure === undefined)
    return AMOUNTS.find(([words]) => has(rest, words))?.[1] ?? (expected && has(rest, ONE) ? 1 : null);
  const value =
    figureIn(figure) * (/\d (?:mil|thousand)\b/.test(text) ? 1000 : 1) * (/^- \d/.test(text) ? -1 : 1);
  return figures.length === 1 && Number.isFinite(value) ? value : null;
}
