import type { Problem } from '../sdk/problem.js';

/** Puts the value at the start of a problem's message, as in `"abc" is not a number`, and into its params. */
export function aboutValue(value: unknown, { code, params, message }: Problem): Problem {
  const text = typeof value === 'string' ? shortened(value) : quoted(value);
  return { code, params: { ...params, value: text }, message: `${quoted(value)} ${message}` };
}

/** A value as JSON, cut short enough for a message. */
export function quoted(value: unknown): string {
  return shortened(JSON.stringify(value) ?? 'nothing');
}

function shortened(text: string): string {
  return text.length > 80 ? `${text.slice(0, 80).toWellFormed()}…` : text;
}
