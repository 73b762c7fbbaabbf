/** A JSON Schema as it was read from a document. */
// biome-ignore lint/suspicious/noExplicitAny: every keyword has its own shape, and an absent one is undefined.
export type Schema = Record<string, any>;

/** `input` is what a caller sends, so it must not get narrower. `output` is what they read, so it must not get looser. */
export type Direction = 'input' | 'output';

const UPPER_LIMITS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];
const LOWER_LIMITS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];

/** What a `$ref` such as `#/$defs/edge` names in its document. */
export function resolve(schema: Schema, document: Schema): Schema {
  if (!schema.$ref) return schema;
  const { $ref, ...rest } = schema;
  const target = $ref
    .split('/')
    .slice(1)
    .reduce((part: Schema, key: string) => part[key], document);
  return Object.keys(rest).length > 0 ? { ...resolve(target, document), ...rest } : resolve(target, document);
}

/** The alternatives of a schema, each with one type at most and one value at most. */
function formsOf(given: Schema | boolean, document: Schema): Schema[] {
  if (typeof given === 'boolean') return given ? [{}] : [];
  const schema = resolve(given, document);
  const { anyOf, oneOf, allOf, enum: values, ...rest } = schema;
  const split = (parts: Schema[]) =>
    parts.flatMap((part) => formsOf(part, document).map((form) => ({ ...rest, ...form })));
  if (anyOf ?? oneOf) return split(anyOf ?? oneOf);
  if (allOf?.length === 1) return split(allOf);
  if (values) return split(values.map((value: unknown) => ({ const: value })));
  if (Array.isArray(schema.type)) return split(schema.type.map((type: string) => ({ type })));
  return [schema];
}

const hasType = (wide: Schema, narrow: Schema): boolean =>
  !wide.type || wide.type === narrow.type || (wide.type === 'number' && narrow.type === 'integer');

/** The changes from one schema to another that break a program. New optional inputs, outputs and values do not. */
export function schemaBreaks(
  direction: Direction,
  [released, today]: [Schema, Schema],
  path: string,
  documents: [Schema, Schema] = [released, today],
): string[] {
  const isInput = direction === 'input';
  /** The pairs that are being compared, so that a schema which holds itself comes to an end. */
  const open = new Set<string>();

  function compare(before: Schema | boolean, after: Schema | boolean, at: string): string[] {
    const pair = JSON.stringify([before, after]);
    if (open.has(pair)) return [];
    open.add(pair);
    const [was, is] = [formsOf(before, documents[0]), formsOf(after, documents[1])];
    const breaks = was.flatMap((form) => {
      const candidates = is.filter((other) => couldBe(form, other));
      if (candidates.length === 0)
        return isInput || form.type !== 'null' ? [`${at}: ${nameOf(form)} is gone`] : [];
      return candidates.map((other) => compareForms(form, other, at)).sort((a, b) => a.length - b.length)[0];
    });
    const strange = isInput ? [] : is.filter((form) => !was.some((old) => hasType(old, form)));
    open.delete(pair);
    return [...new Set([...breaks, ...strange.map(({ type }) => `${at}: may now be ${type ?? 'anything'}`)])];
  }

  function couldBe(was: Schema, is: Schema): boolean {
    if ('const' in is && (isInput || 'const' in was) && was.const !== is.const) return false;
    return isInput ? hasType(is, was) : hasType(was, is);
  }

  function compareForms(was: Schema, is: Schema, at: string): string[] {
    const breaks = isInput ? tighterLimits(was, is).map((keyword) => `${at}: ${keyword} changed`) : [];
    const [needed, had] = isInput ? [is, was] : [was, is];
    for (const key of needed.required ?? []) {
      if (!had.required?.includes(key))
        breaks.push(`${at}.${key}: ${isInput ? 'is now required' : 'may be absent'}`);
    }
    for (const [key, property] of Object.entries<Schema>(was.properties ?? {})) {
      const now = is.properties?.[key] ?? (isInput && !is.type ? true : undefined);
      breaks.push(...(now ? compare(property, now, `${at}.${key}`) : [`${at}.${key}: is gone`]));
    }
    for (const keyword of ['items', 'additionalProperties', 'propertyNames']) {
      const mayGainKeys = !isInput && was[keyword] === false;
      if ((keyword in was || keyword in is) && !mayGainKeys && (isInput || keyword in was))
        breaks.push(...compare(was[keyword] ?? true, is[keyword] ?? true, `${at}.*`));
    }
    return breaks;
  }

  return compare(released, today, path);
}

const nameOf = (form: Schema): string =>
  'const' in form ? JSON.stringify(form.const) : (form.type ?? 'any value');

/** The keywords under which an input that was taken is now refused, or means something else. */
function tighterLimits(was: Schema, is: Schema): string[] {
  const differs = (keyword: string) => JSON.stringify(was[keyword]) !== JSON.stringify(is[keyword]);
  return [
    ...UPPER_LIMITS.filter((keyword) => is[keyword] < (was[keyword] ?? Infinity)),
    ...LOWER_LIMITS.filter((keyword) => is[keyword] > (was[keyword] ?? -Infinity)),
    // Whether one of these takes all that another did cannot be told in general, so any change counts.
    ...['pattern', 'format', 'multipleOf', 'uniqueItems', 'prefixItems', 'allOf', 'not'].filter(
      (keyword) => keyword in is && differs(keyword),
    ),
    ...('default' in was && differs('default') ? ['default'] : []),
  ];
}
