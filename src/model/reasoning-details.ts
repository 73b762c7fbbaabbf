import { isFiller, isObject } from './json.js';

type Detail = Record<string, unknown>;

/** The field that a stream sends in pieces, for each type of block that has one. */
const GROWING_FIELD = new Map<unknown, string>([
  ['reasoning.text', 'text'],
  ['reasoning.summary', 'summary'],
]);

/** The blocks of OpenRouter's `reasoning_details`, which hold the signatures that its upstream wants back. */
export function readDetails(given: unknown): Detail[] {
  return Array.isArray(given) ? given.filter(isObject).filter((detail) => !isFiller(detail)) : [];
}

/** Adds a streamed piece. A signature covers the whole text of its block, so the pieces must be joined again. */
export function addDetail(details: Detail[], piece: Detail): void {
  const last = details.at(-1);
  const field = GROWING_FIELD.get(piece.type);
  if (!field || !last || last.type !== piece.type || last.index !== piece.index) {
    details.push({ ...piece });
    return;
  }
  const joined = [last[field], piece[field]].filter((part) => typeof part === 'string').join('');
  const filled = Object.entries(piece).filter(([, value]) => !isFiller(value));
  details[details.length - 1] = { ...last, ...Object.fromEntries(filled), [field]: joined };
}
