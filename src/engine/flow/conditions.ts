import type { Problem } from '../../sdk/problem.js';
import type { MatchBudget } from '../budget.js';
import type { Work } from '../pace.js';
import { groupsIn, regexFinds } from '../regex/match.js';
import { type Term, termMatches } from '../rules.js';
import { asText, valueAt } from '../template.js';
import type { FoldedText } from '../text.js';
import type { Condition, Edge, Operator } from './shape.js';
import type { FlowPosition } from './state.js';

type Comparison = Extract<Condition, { type: 'variable' | 'tool_result' }>;

const ISO_DATE = /^\d{4}-\d\d-\d\d(T|$)/;
/** As people type one, such as "¡18!", "$600" or "20 años". */
const NUMBER =
  /^[\s¡¿\p{Sc}]*([+-]?\d+(?:[.,]\d+)?)(?:[\s.!?\p{Sc}\p{ExtPict}\p{EMod}]|\ufe0f|\u20e3)*(?:(?<=\s)(?:años?|years?(?: old)?)[.!]*)?$/iu;
/** "1.500" and "1,500" are one thing in Spanish and another in English. */
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

const keptTerms = new WeakMap<Comparison, Term[]>();

/** A condition's values, for as long as its flow is kept. */
function termsOf(condition: Comparison): Term[] {
  const terms =
    keptTerms.get(condition) ?? [condition.value ?? ''].flat().map((value) => ({ text: String(value) }));
  keptTerms.set(condition, terms);
  return terms;
}

function* foldValue(value: unknown, budget: MatchBudget): Work<FoldedText> {
  const text = asText(value);
  if (typeof value === 'object' && budget.spend(text.length)) yield;
  return yield* budget.fold(text);
}

function* matchingRegex(
  condition: Comparison,
  actual: unknown,
  budget: MatchBudget,
): Work<string | undefined> {
  const folded = yield* foldValue(actual, budget);
  for (const { text } of termsOf(condition)) if (yield* regexFinds(text, folded, budget)) return text;
  return undefined;
}

/** The indexes of the condition's values that the item is. */
function* equalValues(condition: Comparison, item: unknown, budget: MatchBudget): Work<number[]> {
  const wanted = [condition.value].flat();
  const folded = yield* foldValue(item, budget);
  const number = asNumber(item);
  const equal: number[] = [];
  for (const [index, term] of termsOf(condition).entries()) {
    const value = wanted[index];
    if (typeof value === 'number' ? number === value : yield* termMatches('exact', term, folded, budget))
      equal.push(index);
  }
  return equal;
}

function* containsAll(condition: Comparison, actual: unknown, budget: MatchBudget): Work<boolean> {
  const terms = termsOf(condition);
  if (Array.isArray(actual)) {
    const found = new Set<number>();
    for (const item of actual)
      for (const index of yield* equalValues(condition, item, budget)) found.add(index);
    return found.size === terms.length;
  }
  const folded = yield* foldValue(actual, budget);
  for (const term of terms) if (!(yield* termMatches('contains', term, folded, budget))) return false;
  return true;
}

/** Reads a number as people type one. NaN if it is none, or could mean two things. */
export function asNumber(value: unknown): number {
  if (typeof value === 'number') return value;
  const digits = typeof value === 'string' ? NUMBER.exec(value)?.[1] : undefined;
  return digits === undefined || AMBIGUOUS.test(digits) ? Number.NaN : Number(digits.replace(',', '.'));
}

/** Whether a value is a number or an ISO date, which `gt` and `lt` can compare. */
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

function* compare(
  actual: unknown,
  operator: Operator,
  condition: Comparison,
  budget: MatchBudget,
): Work<boolean> {
  const exists = actual !== undefined && actual !== null && actual !== '';
  switch (operator) {
    case 'exists':
      return exists;
    case 'not_exists':
      return !exists;
    case 'eq':
      return (yield* equalValues(condition, actual, budget)).length > 0;
    case 'neq':
      return (yield* equalValues(condition, actual, budget)).length === 0;
    case 'gt':
      return difference(actual, condition.value) > 0;
    case 'gte':
      return difference(actual, condition.value) >= 0;
    case 'lt':
      return difference(actual, condition.value) < 0;
    case 'lte':
      return difference(actual, condition.value) <= 0;
    case 'contains':
      return exists && (yield* containsAll(condition, actual, budget));
    case 'matches':
      return exists && (yield* matchingRegex(condition, actual, budget)) !== undefined;
  }
}

/** A condition's operator, or the default: `eq` with a value, and `exists` with none. */
export function operatorOf(condition: { operator?: Operator; value?: unknown }): Operator {
  return condition.operator ?? (condition.value === undefined ? 'exists' : 'eq');
}

/** Whether a `tool_result` condition looks into the result, and not only at how the call ended. */
export function comparesResult(condition: { path?: string; operator?: Operator; value?: unknown }): boolean {
  return Boolean(condition.path || condition.operator) || condition.value !== undefined;
}

/** Whether a condition on a variable or a tool's result is true. False for any other. */
export function* holds(
  condition: Condition,
  variables: Record<string, unknown>,
  results: FlowPosition['results'],
  budget: MatchBudget,
): Work<boolean> {
  if (condition.type === 'variable')
    return yield* compare(valueAt(variables, condition.name), condition.operator, condition, budget);
  if (condition.type !== 'tool_result') return false;
  const { tool: wanted, status, path } = condition;
  for (const { tool, ok, result } of results) {
    if ((wanted ?? tool) !== tool || (status && ok !== (status === 'success'))) continue;
    if (!comparesResult(condition)) return true;
    if (yield* compare(path ? valueAt(result, path) : result, operatorOf(condition), condition, budget))
      return true;
  }
  return false;
}

/** The variables that a condition sets when it is taken: the named groups of the regex that matched. */
export function* captures(
  condition: Condition,
  variables: Record<string, unknown>,
  budget: MatchBudget,
): Work<[string, string | null][]> {
  if (condition.type !== 'variable' || condition.operator !== 'matches') return [];
  const actual = valueAt(variables, condition.name);
  const pattern = yield* matchingRegex(condition, actual, budget);
  return pattern === undefined ? [] : yield* groupsIn(pattern, asText(actual), budget);
}

/** Sorts edges by priority, highest first, and as written among equals. */
export function byPriority<Ranked extends Pick<Edge, 'priority'>>(edges: Ranked[] = []): Ranked[] {
  return edges.toSorted((a, b) => (b.priority ?? 0) - (a.priority ?? 0));
}

/** A condition in a few English words, for a drawing or a run's steps. */
export function conditionText(condition: Condition): string {
  const test = (subject: string, compared: Comparison): string =>
    [subject, operatorOf(compared), JSON.stringify(compared.value)].filter(Boolean).join(' ');
  switch (condition.type) {
    case 'always':
      return 'always';
    case 'llm_decision':
      return condition.description;
    case 'timeout':
      return `silent for ${condition.minutes} min`;
    case 'intent':
      return `the intent is ${condition.name}`;
    case 'variable':
      return test(condition.name, condition);
    case 'tool_result': {
      const ran = `${condition.tool ?? 'a tool'} ${{ success: 'succeeded', error: 'failed', either: 'ran' }[condition.status ?? 'either']}`;
      return comparesResult(condition)
        ? `${ran}, and ${test(condition.path ?? 'its result', condition)}`
        : ran;
    }
  }
}

/** Why the flow took an edge whose condition held. */
export function conditionReason(condition: Condition): Problem {
  const message = conditionText(condition);
  if (condition.type === 'intent') return { code: 'intent_found', params: { name: condition.name }, message };
  if (condition.type !== 'variable') return { code: 'tool_result_held', params: {}, message };
  const params = { name: condition.name };
  return condition.operator === 'matches'
    ? { code: 'pattern_matched', params, message }
    : { code: 'variable_held', params, message };
}
