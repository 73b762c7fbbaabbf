export const MAX_JSON_DEPTH = 32;

/** The text without what PostgreSQL refuses: NUL in any text, and half of a surrogate pair in JSON. */
export function storableText(text: string): string {
  return text.replaceAll('\0', '').toWellFormed();
}

/** At most `maxLength` UTF-16 units of a well-formed text, and never half of a pair. */
export function cutText(text: string, maxLength: number): string {
  const splitsPair = (text.codePointAt(maxLength - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? maxLength - 1 : maxLength);
}

/** A copy with every text made storable. Throws a `RangeError` for a value that is nested too deeply. */
export function storableJson(value: unknown, depth = 0): unknown {
  if (typeof value === 'string') return storableText(value);
  if (typeof value !== 'object' || value === null || value instanceof Date) return value;
  if (depth >= MAX_JSON_DEPTH)
    throw new RangeError(`The input is nested more than ${MAX_JSON_DEPTH} levels deep.`);
  if (Array.isArray(value)) return value.map((item) => storableJson(item, depth + 1));
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, item]) => item !== undefined)
      .map(([key, item]) => [storableText(key), storableJson(item, depth + 1)]),
  );
}
