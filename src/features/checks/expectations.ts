import type { Expectation } from '../../core/agents/check-input.js';
import type { FlowNode } from '../../engine/flow/shape.js';
import type { Rule } from '../../engine/rules.js';
import type { Step } from '../../engine/steps.js';
import { fold } from '../../engine/text.js';
import type { Outcome } from '../../engine/turn-types.js';
import { joinReplies } from '../../sdk/message.js';
import { type Problem, problem } from '../../sdk/problem.js';

const QUOTED_CHARACTERS = 200;
/** The limits of an expectation's `contains`. */
const MAX_TEXTS = 20;
const PIECE = /.{1,500}/gu;

/** What one turn of a check did. */
export interface Observed extends Pick<Outcome, 'path' | 'status' | 'replies' | 'reason'> {
  steps: Step[];
  node: string | null;
}

/** The id of the last flow node that these steps passed. */
export function lastNode(steps: Step[]): string | undefined {
  return steps.findLast((step) => step.type === 'node')?.node;
}

/** Each way in which a turn differs from what a check expects. A turn that fails has one, whatever was expected. */
export function shortfalls({ path, node, contains, tool }: Expectation, turn: Observed): Problem[] {
  const { status, reason } = turn;
  const why = reason ? ' ({cause})' : '';
  const cause = reason?.message ?? null;
  const said = fold(turn.replies.flatMap(({ text, buttons }) => [text, ...buttons]).join('\n')).whole;
  const called = turn.steps.flatMap((step) => (step.type === 'tool' ? [step.name] : []));
  const reply = joinReplies(turn.replies)?.slice(0, QUOTED_CHARACTERS).toWellFormed() ?? null;

  const found: Problem[] = [];
  if (status !== 'success')
    found.push(problem('check_turn_failed', `the turn ended with {status}${why}`, { status, cause }));
  if (path && path !== turn.path) {
    const text = `expected the {expected} path, but it took {actual}${why}`;
    found.push(problem('check_wrong_path', text, { expected: path, actual: turn.path, cause }));
  }
  if (node && node !== turn.node) {
    const text = `expected to end at "{expected}", but it ${turn.node ? 'ended at "{actual}"' : 'was not in the flow'}`;
    found.push(problem('check_wrong_node', text, { expected: node, actual: turn.node }));
  }
  if (tool && !called.includes(tool)) {
    const text = `expected a call of {expected}, but it called ${called.length > 0 ? '{actual}' : 'no tool'}`;
    found.push(problem('check_tool_not_called', text, { expected: tool, actual: called }));
  }
  for (const expected of [contains ?? []].flat()) {
    if (said.includes(fold(expected).whole)) continue;
    const text = `expected "{expected}" in the reply, but ${reply ? 'it was "{actual}"' : 'there was none'}`;
    found.push(problem('check_text_missing', text, { expected, actual: reply }));
  }
  return found;
}

/** The texts that the business wrote in a node. */
function ownTexts(node: FlowNode): (string | undefined)[] {
  if ('texts' in node)
    return Object.values(node.texts ?? {}).flatMap((text) =>
      typeof text === 'string' ? text : [text.es, text.en],
    );
  return ['text' in node ? node.text : undefined, 'retry_text' in node ? node.retry_text : undefined];
}

/** The parts of these texts, between their variables, that the turn said. */
function fixedParts(texts: (string | undefined)[], replies: Observed['replies']): string[] {
  const said = replies.map(({ text }) => text).join('\n');
  const parts = texts
    .flatMap((text) => text?.replace(/\{\{[^{}]*\}\}/g, '\n').match(PIECE) ?? [])
    .map((part) => part.trim())
    .filter((part) => /[\p{L}\p{N}]/u.test(part) && said.includes(part));
  return [...new Set(parts)].slice(0, MAX_TEXTS);
}

/** Turns a real turn into a check's expectation, keeping what should be the same the next time. */
export function expectationOf(
  { path, replies, steps }: Pick<Observed, 'path' | 'replies' | 'steps'>,
  nodes: FlowNode[],
  rules: Rule[],
): Expectation {
  const tool = steps.findLast((step) => step.type === 'tool')?.name;
  const node = lastNode(steps);
  const passed = new Set(steps.map((step) => (step.type === 'node' ? step.node : undefined)));
  const response = rules[steps.find((step) => step.type === 'rule')?.index ?? -1]?.response.trim();
  // A model's words and a variable's value differ from one time to the next.
  const contains =
    response && !tool && !response.includes('{{')
      ? response.slice(0, QUOTED_CHARACTERS).toWellFormed()
      : fixedParts([response, ...nodes.filter(({ id }) => passed.has(id)).flatMap(ownTexts)], replies);
  return {
    path,
    ...(node ? { node } : {}),
    ...(tool ? { tool } : {}),
    ...(contains.length > 0 ? { contains } : {}),
  };
}
