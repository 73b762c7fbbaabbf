/** A decimal mark. */
export type Mark = 'point' | 'comma';

const SHAPES: Record<Mark, RegExp> = {
  point: /^(\d*|[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?(e[+-]?\d+)?$/i,
  comma: /^(\d*|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,(\d+))?(e[+-]?\d+)?$/i,
};
/** A currency symbol, such as `€` or `US$`. */
export const CURRENCY = /(?:US|MX|R)?\p{Sc}/u;

/** The number that a text stands for if this is its decimal mark. */
export function readAs(mark: Mark, text: string): number | undefined {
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

/** Each number that a typed text can stand for: none, one, or two as with 1.234. The gateway and the console read alike. */
export function readingsOf(text: string, decimal?: Mark | null): number[] {
  const readings = decimal ? [readAs(decimal, text)] : [readAs('point', text), readAs('comma', text)];
  return [...new Set(readings)].filter((reading) => reading !== undefined);
}

/** Writes a number so that it has one reading: 1.234 becomes 1.2340. */
export function unambiguousNumber(number: number): string {
  return /^-?[1-9]\d{0,2}\.\d{3}$/.test(String(number)) ? `${number}0` : String(number);
}
