/** PostgreSQL refuses NUL in text and JSON, and lone surrogates in JSON. */
export function storable(text: string): string {
  return text.replaceAll('\0', '').toWellFormed();
}

/** Every string and key of the result is storable. Undefined when the text is not JSON. */
export function parseStorable(text: string): unknown {
  try {
    return JSON.parse(text, (_key, value: unknown) => {
      if (typeof value === 'string') return storable(value);
      if (!isObject(value)) return value;
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [storable(key), item]));
    });
  } catch {
    return undefined;
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
