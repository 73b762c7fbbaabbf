const PLACEHOLDER = /\{\{\s*(\$?[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.:[\]-]*)\s*\}\}/gu;

/** The result of filling a template. */
export interface Filled {
  text: string;
  /** The fields that had no value, each once. They are rendered as nothing. */
  missing: string[];
}

/** The names in a template's `{{field}}` placeholders, each once, without the built-in ones. */
export function fieldsOf(template: string): string[] {
  return [...new Set(placeholdersOf(template))].filter((field) => !isBuiltIn(field));
}

/** The name in each placeholder, in order. */
export function placeholdersOf(template: string): string[] {
  return Array.from(template.matchAll(PLACEHOLDER), ([, field = '']) => field);
}

const isBuiltIn = (field: string): boolean => field.startsWith('$');

/** The field of a template that is one placeholder and nothing else. Such a template keeps its value's type. */
export function loneField(template: string): string | undefined {
  return /^\{\{[^{}]*\}\}$/.test(template) ? placeholdersOf(template)[0] : undefined;
}

/** Follows a path such as `booking.label` or `slots[0].label`, through the values' own keys only. */
export function valueAt(values: unknown, path: string): unknown {
  const child = (parent: unknown, key: string): unknown =>
    typeof parent === 'object' && parent !== null && Object.hasOwn(parent, key)
      ? Reflect.get(parent, key)
      : undefined;
  return (
    child(values, path) ??
    path
      .replace(/\[(\d+)\]/g, '.$1')
      .split('.')
      .reduce(child, values)
  );
}

/** A string as it is, and any other value as JSON. */
export function asText(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

/**
 * Fills every `{{field}}` in one pass, so a value that holds `{{…}}` stays text. A long value in many places
 * could outgrow memory, so filling stops soon after `maxLength`: a longer result is incomplete.
 */
export function fillTemplate(template: string, values: Record<string, unknown>, maxLength: number): Filled {
  const missing = new Set<string>();
  let added = 0;
  const text = template.replace(PLACEHOLDER, (placeholder, field: string) => {
    // Such as a price in braces, or a shared prompt's `$contact`, which is filled later, in each turn.
    if (isBuiltIn(field) && !Object.hasOwn(values, field.replace(/[.[].*/, ''))) return placeholder;
    const value = valueAt(values, field);
    if (value === undefined || value === null) {
      missing.add(field);
      return '';
    }
    const filling =
      added > maxLength ? '' : asText(isBuiltIn(field) && Array.isArray(value) ? value.join(', ') : value);
    added += filling.length;
    return filling;
  });
  return { text, missing: [...missing] };
}

/** Fills only the placeholders that start with `$`, in a text whose other braces are just text. */
export function fillBuiltIns(text: string, values: Record<string, unknown>): string {
  return text.replace(PLACEHOLDER, (placeholder, field: string) =>
    isBuiltIn(field) ? fillTemplate(placeholder, values, 0).text : placeholder,
  );
}

/** Puts what `fill` gives for a placeholder's name in its place, in one pass. */
export function replacePlaceholders(template: string, fill: (name: string) => string): string {
  return template.replace(PLACEHOLDER, (_placeholder, name: string) => fill(name));
}

const STRING_OR_PLACEHOLDER = new RegExp(String.raw`"(?:[^"\\]|\\.)*"?|${PLACEHOLDER.source}`, 'gsu');

/** Makes JSON of a template such as `{"count": {{count}}}`. */
export function quoteBarePlaceholders(template: string): string {
  return template.replace(STRING_OR_PLACEHOLDER, (found, name?: string) => (name ? `"{{${name}}}"` : found));
}

/** The texts in a JSON value, each of which may have placeholders. */
export function textsIn(given: unknown): string[] {
  if (typeof given === 'string') return [given];
  return typeof given === 'object' && given !== null ? Object.values(given).flatMap(textsIn) : [];
}

/** A copy of a JSON value, with what `change` gives in the place of each text. */
export function mapTexts(given: unknown, change: (text: string) => unknown): unknown {
  if (typeof given === 'string') return change(given);
  if (Array.isArray(given)) return given.map((item) => mapTexts(item, change));
  if (typeof given !== 'object' || given === null) return given;
  return Object.fromEntries(Object.entries(given).map(([key, item]) => [key, mapTexts(item, change)]));
}
