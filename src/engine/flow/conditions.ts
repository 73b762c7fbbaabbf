import type { RE2JS } from 're2js';
import { compileRegex, groupsIn } from '../regex.js';
import { compileTerm } from '../rules.js';
import { asText, valueAt } from '../template.js';
import { fold } from '../text.js';
import type { Condition, Edge, Operator } from './shape.js';
import type { Place } from './state.js';

type Comparison = Extract<Condition, { type: 'variable' | 'tool_result' }>;

const ISO_DATE = /^\d{4}-\d\d-\d\d(T|$)/;
/** As people type one, such as "¡18!", "$600" or "20 años". */
const NUMBER =
  /^[\s¡¿\p{Sc}]*([+-]?\d+(?:[.,]\d+)?)(?:[\s.!?\p{Sc}\p{ExtPict}\p{EMod}]|\ufe0f|\u20e3)*(?:(?<=\s)(?:años?|years?(?: old)?)[.!]*)?$/iu;
/** "1.500" and "1,500" are one thing in Spanish and another in English. */
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

/** Compiles each of a condition's values, once for as long as its flow is kept. */
function compiledValues<Compiled>(
  compile: (value: string) => Compiled,
): (condition: Comparison) => Compiled[] {
  const kept = new WeakMap<Comparison, Compiled[]>();
  return (condition) => {
    const compiled = kept.get(condition) ?? [condition.value ?? ''].flat().map(String).map(compile);
    kept.set(condition, compiled);
    return compiled;
  };
}

const exactTermsOf = compiledValues((value) => compileTerm('exact', value));
const regexesOf = compiledValues(compileRegex);

function matchingRegex(condition: Comparison, actual: unknown): RE2JS | undefined {
  const { whole } = fold(asText(actual));
  return regexesOf(condition).find((regex) => regex.test(whole));
}

export function asNumber(value: unknown): number {
  if (typeof value === 'number') return value;
  const digits = typeof value === 'string' ? NUMBER.exec(value)?.[1] : undefined;
  return digits === undefined || AMBIGUOUS.test(digits) ? Number.NaN : Number(digits.replace(',', '.'));
}

/** Whether anything can be greater or less than it. */
export function hasOrder(value: unknown): boolean {
  return difference(value, value) === 0;
}

/** NaN when the two have no order, which makes every comparison false. */
function difference(actual: unknown, wanted: unknown): number {
  const dates = [actual, wanted].every((value) => typeof value === 'string' && ISO_DATE.test(value));
  return dates
    ? Date.parse(String(actual)) - Date.parse(String(wanted))
    : asNumber(actual) - asNumber(wanted);
}

function compare(actual: unknown, operator: Operator, condition: Comparison): boolean {
  const exists = actual !== undefined && actual !== null && actual !== '';
  const wanted = [condition.value].flat();
  /** For each wanted value, whether the item is it. */
  const equals = (item: unknown): boolean[] => {
    const text = fold(asText(item));
    return exactTermsOf(condition).map((matches, index) =>
      typeof wanted[index] === 'number' ? asNumber(item) === wanted[index] : matches(text),
    );
  };
  switch (operator) {
    case 'exists':
      return exists;
    case 'not_exists':
      return !exists;
    case 'eq':
      return equals(actual).includes(true);
    case 'neq':
      return !compare(actual, 'eq', condition);
    case 'gt':
      return difference(actual, condition.value) > 0;
    case 'gte':
      return difference(actual, condition.value) >= 0;
    case 'lt':
      return difference(actual, condition.value) < 0;
    case 'lte':
      return difference(actual, condition.value) <= 0;
    case 'contains': {
      if (Array.isArray(actual)) {
        const items = actual.map(equals);
        return wanted.every((_, index) => items.some((item) => item[index]));
      }
      const text = fold(asText(actual));
      return exists && wanted.every((value) => compileTerm('contains', String(value))(text));
    }
    case 'matches':
      return exists && matchingRegex(condition, actual) !== undefined;
  }
}

export function operatorOf(condition: { operator?: Operator; value?: unknown }): Operator {
  return condition.operator ?? (condition.value === undefined ? 'exists' : 'eq');
}

/** False for the two kinds that variables do not decide. */
export function holds(
  condition: Condition,
  variables: Record<string, unknown>,
  results: Place['results'],
): boolean {
  if (condition.type === 'variable')
    return compare(valueAt(variables, condition.name), condition.operator, condition);
  if (condition.type !== 'tool_result') return false;
  const { tool: wanted, status, path, operator, value } = condition;
  return results.some(({ tool, ok, result }) => {
    if ((wanted ?? tool) !== tool || (status && ok !== (status === 'success'))) return false;
    if (!path && !operator && value === undefined) return true;
    return compare(path ? valueAt(result, path) : result, operatorOf(condition), condition);
  });
}

/** The variables that a condition sets when it is taken: the named groups of the regex that matched. */
export function captures(
  condition: Condition,
  variables: Record<string, unknown>,
): [string, string | null][] {
  if (condition.type !== 'variable' || condition.operator !== 'matches') return [];
  const actual = valueAt(variables, condition.name);
  const regex = matchingRegex(condition, actual);
  return regex ? groupsIn(regex, asText(actual)) : [];
}

/** Highest first, and as written among equals. */
export function byPriority(edges: Edge[] = []): Edge[] {
  return edges.toSorted((a, b) => (b.priority ?? 0) - (a.priority ?? 0));
}

export function describe(condition: Condition): string {
  const test = (subject: string, compared: Comparison): string =>
    [subject, operatorOf(compared), JSON.stringify(compared.value)].filter(Boolean).join(' ');
  switch (condition.type) {
    case 'always':
      return 'always';
    case 'llm_decision':
      return condition.description;
    case 'variable':
      return test(condition.name, condition);
    case 'tool_result': {
      const ran = `${condition.tool ?? 'a tool'} ${{ success: 'succeeded', error: 'failed', either: 'ran' }[condition.status ?? 'either']}`;
      const compares = condition.path || condition.operator || condition.value !== undefined;
      return compares ? `${ran}, and ${test(condition.path ?? 'its result', condition)}` : ran;
    }
  }
}
