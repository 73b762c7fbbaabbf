import { storableJson, storableText } from '../../../sdk/storable.js';

const EACH = '[]';
/** Keys joined by dots, with `[0]` for one item of a list and `[]` for each. JSONPath's `$.` and `[*]` pass too. */
export const PICK_PATH = /^(?:[^.[\]]+|\[(?:\d*|\*)\])(?:\.[^.[\]]+|\[(?:\d*|\*)\])*$/;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Puts quotes around the integers of a valid JSON text that a JavaScript number would round, such as a tracking code. */
export function quoteLongNumbers(json: string): string {
  if (!/\d{16}/.test(json)) return json;
  return json.replace(STRING_OR_NUMBER, (found) =>
    /^-?\d+$/.test(found) && !Number.isSafeInteger(Number(found)) ? `"${found}"` : found,
  );
}

/** A reply's body as JSON, or else as text. Null if it is empty. Throws a `RangeError` if it is nested too deeply. */
export function readReply(bytes: Buffer): unknown {
  const text = storableText(new TextDecoder().decode(bytes)).trim();
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    return text || null;
  }
  const exact = quoteLongNumbers(text);
  return storableJson(exact === text ? json : JSON.parse(exact));
}

/**
 * Keeps only these paths of a reply, starting from the part that they all share: `order.status` gives the status, and
 * with `order.total` it gives `{ status, total }`. Undefined if the reply has none of them.
 */
export function pickFrom(reply: unknown, paths: string[]): unknown {
  if (paths.length === 0) return reply;
  let steps = paths.map(stepsOf);
  let value = reply;
  for (;;) {
    const shared = steps[0]?.[0];
    if (shared === undefined || shared === EACH || steps.some(([first]) => first !== shared)) break;
    value = childOf(value, shared);
    steps = steps.map((path) => path.slice(1));
  }
  return prune(value, steps);
}

function stepsOf(path: string): string[] {
  const steps = path.replace(/^\$(?=[.[]|$)/, '').match(/\[\*?\]|[^.[\]]+/g) ?? [];
  return steps.map((step) => (step === '[*]' ? EACH : step));
}

function childOf(value: unknown, key: string): unknown {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, key)
    ? Reflect.get(value, key)
    : undefined;
}

function prune(value: unknown, paths: string[][]): unknown {
  if (paths.some((path) => path.length === 0)) return value;
  if (typeof value !== 'object' || value === null) return undefined;
  const isList = Array.isArray(value);
  const kept = Object.entries(value).flatMap(([key, child]) => {
    const below = paths
      .filter(([first]) => first === key || (isList && first === EACH))
      .map((path) => path.slice(1));
    const part = below.length > 0 ? prune(child, below) : undefined;
    return part === undefined ? [] : [[key, part] as const];
  });
  // An empty list is an answer: there are no orders.
  if (isList && value.length === 0 && paths.some(([first]) => first === EACH)) return [];
  if (kept.length === 0) return undefined;
  return isList ? kept.map(([, part]) => part) : Object.fromEntries(kept);
}
