import { fold } from '../text.js';
import { byPriority, comparesResult, operatorOf } from './conditions.js';
import type { ConditionOutline, NodeOutline } from './outline.js';
import { isAboutMessage, isAnyAnswer } from './shape.js';

type EdgeOutline = NodeOutline['edges'][number];

/** The operators that never hold for a variable with no value, unless they look for an empty text. */
const NEED_A_VALUE = ['exists', 'eq', 'gt', 'gte', 'lt', 'lte', 'contains', 'matches'];

/** A condition, with its values spelt as they are compared. */
interface Test extends ConditionOutline {
  values: Set<unknown>;
  /** It asks only how a tool ended. */
  bare: boolean;
}

function testOf(condition: ConditionOutline): Test {
  const operator = operatorOf(condition);
  const ignoresCase = operator === 'eq' || operator === 'contains';
  const values = [condition.value ?? []]
    .flat()
    .map((value) => (ignoresCase && typeof value === 'string' ? fold(value).whole || value : value));
  return { ...condition, operator, values: new Set(values), bare: !comparesResult(condition) };
}

const hasAll = (one: Test, other: Test): boolean => [...other.values].every((value) => one.values.has(value));

/** Whether `wide` is sure to hold whenever `narrow` does. Where that cannot be told, it is false. */
function covers(wide: Test, narrow: Test): boolean {
  if (isAnyAnswer(wide) && narrow.type === 'intent') return true;
  if (wide.type !== narrow.type || wide.name !== narrow.name) return false;
  if (wide.type === 'always' || wide.type === 'intent') return true;
  if (wide.type === 'tool_result') {
    if ((wide.tool ?? narrow.tool) !== narrow.tool || (wide.status ?? narrow.status) !== narrow.status)
      return false;
    if (wide.bare) return true;
    if (narrow.bare || wide.path !== narrow.path) return false;
  } else if (wide.type !== 'variable') return false;

  if (wide.operator === 'exists')
    return NEED_A_VALUE.includes(narrow.operator ?? '') && !narrow.values.has('');
  if (wide.operator !== narrow.operator) return false;
  if (wide.operator === 'eq' || wide.operator === 'matches') return hasAll(wide, narrow);
  return hasAll(narrow, wide);
}

/**
 * The edges of a node that are never taken, because one that is tried before always takes their messages. Each comes
 * with that other edge. `globals` are the ids of the global nodes.
 */
export function shadowedEdges(node: NodeOutline, globals: Set<string>): Map<EdgeOutline, EdgeOutline> {
  const tried = byPriority(node.edges).map((edge) => ({ edge, test: testOf(edge.condition) }));
  const shadowed = new Map<EdgeOutline, EdgeOutline>();
  for (const [index, { edge, test }] of tried.entries()) {
    const earlier = tried.slice(0, index).find(
      (other) =>
        // An edge to a global node is passed over once the message has been there.
        !globals.has(other.edge.to) &&
        // A question passes over "any answer" for a message that does not answer it.
        !(node.type === 'ask' && isAnyAnswer(other.test) && !isAnyAnswer(test) && isAboutMessage(test)) &&
        covers(other.test, test),
    );
    if (earlier) shadowed.set(edge, earlier.edge);
  }
  return shadowed;
}
