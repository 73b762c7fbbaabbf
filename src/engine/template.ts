const PLACEHOLDER = /\{\{\s*([\p{L}\p{N}_][\p{L}\p{M}\p{N}_.:[\]-]*)\s*\}\}/gu;

/** The result of filling a template. */
export interface Filled {
  text: string;
  /** The fields that had no value, each once. They are rendered as nothing. */
  missing: string[];
}

/** The names in a template's `{{field}}` placeholders, each once. */
export function fieldsOf(template: string): string[] {
  return [...new Set(Array.from(template.matchAll(PLACEHOLDER), ([, field = '']) => field))];
}

/** The field of a template that is one placeholder and nothing else. Such a template keeps its value's type. */
export function loneField(template: string): string | undefined {
  return /^\{\{[^{}]*\}\}$/.test(template) ? fieldsOf(template)[0] : undefined;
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
  const text = template.replace(PLACEHOLDER, (_, field: string) => {
    const value = valueAt(values, field);
    if (value === undefined || value === null) {
      missing.add(field);
      return '';
    }
    const filling = added > maxLength ? '' : asText(value);
    added += filling.length;
    return filling;
  });
  return { text, missing: [...missing] };
}
