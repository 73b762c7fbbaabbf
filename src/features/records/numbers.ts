import { type Notation, ValueError } from './notation.js';

type Mark = NonNullable<Notation['decimal']>;

const SHAPES: Record<Mark, RegExp> = {
  point: /^(\d*|[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?(e[+-]?\d+)?$/i,
  comma: /^(\d*|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,(\d+))?(e[+-]?\d+)?$/i,
};
/** A currency symbol, such as `€` or `US$`. */
export const CURRENCY = /(?:US|MX|R)?\p{Sc}/u;

function readAs(mark: Mark, text: string): number | undefined {
  const bare = text
    .replace(CURRENCY, '')
    .replace(/\s/g, ' ')
    .replace(/[−–]/, '-')
    .replaceAll('’', "'")
    .trim();
  // Accountants write a debt in brackets, or with the sign at its end.
  const negative = /^-(.+)$|^\((.+)\)$|^(.+)-$/.exec(bare)?.slice(1).find(Boolean);
  const [, whole, fraction, exponent = ''] =
    SHAPES[mark].exec((negative ?? bare.replace(/^\+/, '')).trim()) ?? [];
  if (!whole && !fraction) return undefined;
  const size = Number(`${whole?.replace(/\D/g, '')}.${fraction ?? 0}${exponent}`);
  return negative ? 0 - size : size;
}

/** Whether a written number has a decimal point or a decimal comma, if only one reading is possible. */
export function decimalMarkOf(text: string): Mark | undefined {
  const withPoint = readAs('point', text) !== undefined;
  if (withPoint === (readAs('comma', text) !== undefined)) return undefined;
  return withPoint ? 'point' : 'comma';
}

/** Parses a number as people write it. One that has two readings, such as 1.234, is refused unless `decimal` is set. */
export function readNumber(text: string, { decimal }: Notation): number {
  const readings = decimal ? [readAs(decimal, text)] : [readAs('point', text), readAs('comma', text)];
  const [number, other] = [...new Set(readings)].filter((reading) => reading !== undefined);
  if (number === undefined) {
    const example = decimal === 'comma' ? '1234,5' : '1234.5';
    const mark = decimal ? ` with a decimal ${decimal}` : '';
    throw new ValueError('not_a_number', `is not a number${mark}; write it like {example}`, { example });
  }
  if (other !== undefined) {
    const [small = 0, large = 0] = [number, other].sort((a, b) => Math.abs(a) - Math.abs(b));
    const params = { large, small: small.toFixed(4) };
    throw new ValueError(
      'ambiguous_number',
      'can be {large} or a number with three decimals; write {large} or {small}',
      params,
    );
  }
  return number;
}

/** Writes a number so that `readNumber` reads it back with no options: 1.234 becomes 1.2340. */
export function unambiguousNumber(number: number): string {
  return /^-?[1-9]\d{0,2}\.\d{3}$/.test(String(number)) ? `${number}0` : String(number);
}
