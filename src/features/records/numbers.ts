import { type Mark, readAs, readingsOf } from '../../sdk/typed-number.js';
import { type Notation, ValueError } from './notation.js';

/** Whether a written number has a decimal point or a decimal comma, if only one reading is possible. */
export function decimalMarkOf(text: string): Mark | undefined {
  const withPoint = readAs('point', text) !== undefined;
  if (withPoint === (readAs('comma', text) !== undefined)) return undefined;
  return withPoint ? 'point' : 'comma';
}

/** Parses a number as people write it. One that has two readings, such as 1.234, is refused unless `decimal` is set. */
export function readNumber(text: string, { decimal }: Notation): number {
  const [number, other] = readingsOf(text, decimal);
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
