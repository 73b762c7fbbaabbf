import { storableJson } from '../sdk/storable.js';

/**
 * Parses JSON so that PostgreSQL can store every string and key. Undefined if it is not JSON, or is nested too
 * deeply.
 */
export function parseStorable(text: string): unknown {
  try {
    return storableJson(JSON.parse(text));
  } catch {
    return undefined;
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Whether a value says nothing. Some providers fill each unused field with one, such as `{ "name": "" }`. */
export function isFiller(value: unknown, depth = 4): boolean {
  if (typeof value !== 'object' || value === null) return !value;
  return depth > 0 && Object.values(value).every((inner) => isFiller(inner, depth - 1));
}
