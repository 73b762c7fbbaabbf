import { type Notation, ValueError } from './notation.js';

type Mark = NonNullable<Notation['decimal']>;

const SHAPES: Record<Mark, RegExp> = {
  point: /^(\d*|[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?(e[+-]?\d+)?$/i,
  comma: /^(\d*|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,(\d+))?(e[+-]?\d+)?$/i,
};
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

/** The decimal mark that a number gives away, if it does. */
export function decimalMarkOf(text: string): Mark | undefined {
  const withPoint = readAs('point', text) !== undefined;
  if (withPoint === (readAs('comma', text) !== undefined)) return undefined;
  return withPoint ? 'point' : 'comma';
}

export function readNumber(text: string, { decimal }: Notation): number {
  const readings = decimal ? [readAs(decimal, text)] : [readAs('point', text), readAs('comma', text)];
  const [number, other] = [...new Set(readings)].filter((reading) => reading !== undefined);
  if (number === undefined) {
    const example = decimal === 'comma' ? '1234,5' : '1234.5';
    throw new ValueError(
      `is not a number${decimal ? ` with a decimal ${decimal}` : ''}; write it like ${example}`,
    );
  }
  if (other !== undefined) {
    const [small, large] = [number, other].sort((a, b) => Math.abs(a) - Math.abs(b));
    throw new ValueError(
      `can be ${large} or a number with three decimals; write ${large} or ${small?.toFixed(4)}`,
      'decimal',
    );
  }
  return number;
}

/** Text that `readNumber` reads back with no help: 1.234 becomes 1.2340. */
export function plainNumber(number: number): string {
  return /^-?[1-9]\d{0,2}\.\d{3}$/.test(String(number)) ? `${number}0` : String(number);
}
