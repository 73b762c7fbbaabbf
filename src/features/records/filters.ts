import { z } from 'zod';
import type { Issue } from '../../sdk/problem.js';
import { boundsOfDay, hasTime, readDate } from './dates.js';
import { type Field, plainField, type Value } from './entity-input.js';
import { type Notation, ValueError } from './notation.js';
import { either, holding, type Wanted } from './search/terms.js';
import { isoTimeSql, type SqlParameters } from './sql.js';
import { comparable, foldedText, isBlank, isFolded, readValue, tryRead, unknownField } from './values.js';

export const OPERATORS = [
  'eq',
  'neq',
  'gt',
  'gte',
  'lt',
  'lte',
  'in',
  'contains',
  'mentions',
  'starts_with',
  'exists',
  'not_exists',
] as const;
export type Operator = (typeof OPERATORS)[number];

export const MAX_FILTERS = 20;
const MAX_CHOICES = 100;
const FEW_STEMS = 8;
const SMALL_WORDS = new Set(
  'con del hay las los para por que sin una unas uno unos and any are for have the with you'.split(' '),
);

export const filterInput = z.strictObject({
  field: z.string().max(100),
  op: z.enum(OPERATORS).default('eq'),
  value: z.unknown().optional(),
});
/** A test on one field of a record. */
export type Filter = z.infer<typeof filterInput>;

const OWN_COLUMNS = new Map([
  ['id', 'id::text'],
  ['created_at', isoTimeSql('created_at')],
  ['updated_at', isoTimeSql('updated_at')],
]);

/** The fields that records can be filtered and sorted by: the entity's own, the id and the two times. */
export function comparableFields(fields: Field[]): Field[] {
  const times = ['created_at', 'updated_at'].map((key) => plainField(key, 'datetime'));
  return [...fields, plainField('id', 'text'), ...times];
}

/**
 * Whether SQL compares the field as JSON. A cast to a number could run on another entity's row, and quote its text in
 * the error.
 */
export function isComparedAsJson({ type }: Field): boolean {
  return type === 'number' || type === 'boolean';
}

/** The SQL expression for a field's value, in the form in which it is compared and sorted. */
export function columnSql(field: Field, parameters: SqlParameters): string {
  const own = OWN_COLUMNS.get(field.key);
  if (own) return `(${own} collate "C")`;
  const key = parameters.add(field.key, 'text');
  return isComparedAsJson(field)
    ? `(data -> ${key})`
    : `((${isFolded(field) ? 'folded' : 'data'} ->> ${key}) collate "C")`;
}

/** Adds a value as a parameter of the type that `columnSql` gives, and returns its placeholder. */
export function valueSql(field: Field, value: Value, parameters: SqlParameters): string {
  return isComparedAsJson(field)
    ? parameters.add(JSON.stringify(value), 'jsonb')
    : parameters.add(String(value), 'text');
}

/** The least and the greatest stored value that equal what was given. They differ for a whole day. */
function boundsOf(field: Field, given: unknown, notation: Notation): [Value, Value] {
  if (isBlank(given))
    throw new ValueError('no_filter_value', 'is no value to compare with; use exists or not_exists');
  if (field.type === 'datetime' && typeof given === 'string' && !hasTime(given)) {
    return boundsOfDay(readDate(given, notation), notation.timezone ?? 'UTC');
  }
  const value = comparable(field, readValue(field, given, notation));
  return [value, value];
}

function fragmentOf(field: Field, given: unknown): string {
  if (!isFolded(field))
    throw new ValueError('not_searchable', 'cannot be looked for in a {type}; use eq, gte or lte', {
      type: field.type,
    });
  const text = isBlank(given) ? '' : String(readValue(plainField(field.key, 'text'), given, {}));
  const fragment = foldedText(field, text);
  if (!fragment) throw new ValueError('empty_search', 'has nothing to look for');
  return fragment;
}

/** The starts of a phrase's words, which may be plurals. They hold only letters and digits. */
function stemsOf(phrase: string): string[] {
  const words = (phrase.match(/[\p{L}\p{N}]{3,}/gu) ?? []).filter((word) => !SMALL_WORDS.has(word));
  return words.slice(0, MAX_CHOICES).map((word) => word.replace(/(?<=.{3})e?s$/, ''));
}

function filterSql(
  field: Field,
  { op, value }: Filter,
  notation: Notation,
  parameters: SqlParameters,
): string {
  const column = columnSql(field, parameters);
  const bound = (end: 0 | 1): string => valueSql(field, boundsOf(field, value, notation)[end], parameters);
  const equals = (given: unknown): string => {
    const ends = boundsOf(field, given, notation).map((end) => valueSql(field, end, parameters));
    return `${column} between ${ends.join(' and ')}`;
  };
  // It names the column, since PostgreSQL refuses a parameter that goes unused.
  const never = `(${column} is null and false)`;
  switch (op) {
    case 'eq':
      return equals(value);
    case 'neq':
      return `(${equals(value)}) is not true`;
    case 'gt':
      return `${column} > ${bound(1)}`;
    case 'gte':
      return `${column} >= ${bound(0)}`;
    case 'lt':
      return `${column} < ${bound(0)}`;
    case 'lte':
      return `${column} <= ${bound(1)}`;
    case 'in': {
      if (typeof value === 'string' && value.includes(','))
        throw new ValueError('not_a_list', 'must be a list, such as ["a", "b"]');
      const choices = [value].flat();
      if (choices.length > MAX_CHOICES)
        throw new ValueError('too_many_values', 'has over {maximum} values', { maximum: MAX_CHOICES });
      return `(${choices.map(equals).join(' or ') || never})`;
    }
    case 'contains':
      return `strpos(${column}, ${parameters.add(fragmentOf(field, value), 'text')}) > 0`;
    case 'mentions': {
      const stems = stemsOf(fragmentOf(field, value));
      if (stems.length === 0) return never;
      const startsAWord = `${column} ~ ${parameters.add(`(^|[^a-z0-9])(${stems.join('|')})`, 'text')}`;
      if (stems.length > FEW_STEMS) return startsAWord;
      // A plain search rules most records out at a fraction of the regex's cost.
      const anywhere = parameters.add(
        stems.map((stem) => `%${stem}%`),
        'text[]',
      );
      return `case when ${column} like any(${anywhere}) then ${startsAWord} else false end`;
    }
    case 'starts_with':
      return `starts_with(${column}, ${parameters.add(fragmentOf(field, value), 'text')})`;
    case 'exists':
    case 'not_exists': {
      const affirmed = isBlank(value) || readValue(plainField(field.key, 'boolean'), value, {});
      return `${column} is ${(op === 'exists') === affirmed ? 'not null' : 'null'}`;
    }
  }
}

/** What the search index has of each record that passes a valid filter. */
export function wantedBy(fields: Field[], { field: key, op, value }: Filter): Wanted {
  const field = fields.find((candidate) => candidate.key === key);
  if (!field || !isFolded(field)) return [];
  if (op === 'eq') return holding(String(boundsOf(field, value, {})[0]));
  if (op === 'mentions') return either(stemsOf(fragmentOf(field, value)).map(holding));
  return op === 'contains' || op === 'starts_with' ? holding(fragmentOf(field, value)) : [];
}

/** An SQL condition for each valid filter, and an issue for each other. The issues' paths start with `path`. */
export function filtersSql(
  fields: Field[],
  filters: Filter[],
  parameters: SqlParameters,
  { notation = {}, path = 'filters' }: { notation?: Notation; path?: string } = {},
): { conditions: string[]; issues: Issue[] } {
  const known = comparableFields(fields);
  const issues: Issue[] = [];
  const conditions = filters.flatMap((filter, index) => {
    const field = known.find(({ key }) => key === filter.field);
    if (!field) {
      issues.push(unknownField(`${path}[${index}].field`, known, `"${filter.field}"`));
      return [];
    }
    const read = (): string => filterSql(field, filter, notation, parameters);
    return tryRead(issues, `${path}[${index}].value`, filter.value, read) ?? [];
  });
  return { conditions, issues };
}
