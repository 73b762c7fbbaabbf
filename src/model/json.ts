import { storableJson } from '../sdk/storable.js';

/** Every string and key of the result is storable. Undefined when the text is not JSON, or is nested too deeply. */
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
