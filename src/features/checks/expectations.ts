import type { Expectation } from '../../core/agents/check-input.js';
import type { Step } from '../../engine/steps.js';
import { fold } from '../../engine/text.js';
import type { Outcome } from '../../engine/turn-types.js';
import { joinReplies } from '../../sdk/message.js';

const QUOTED_CHARACTERS = 200;

export interface Observed extends Pick<Outcome, 'path' | 'status' | 'replies' | 'reason'> {
  steps: Step[];
  node: string | null;
}

export function lastNode(steps: Step[]): string | undefined {
  return steps.findLast((step) => step.type === 'node')?.node;
}

/** How a turn fell short, in words. A turn that fails does so whatever was expected of it. */
export function shortfalls({ path, node, contains, tool }: Expectation, turn: Observed): string[] {
  const why = turn.reason ? ` (${turn.reason.message})` : '';
  const said = fold(turn.replies.flatMap(({ text, buttons }) => [text, ...buttons]).join('\n')).whole;
  const called = turn.steps.flatMap((step) => (step.type === 'tool' ? [step.name] : []));
  const reply = joinReplies(turn.replies)?.slice(0, QUOTED_CHARACTERS).toWellFormed();
  return [
    turn.status !== 'success' && `the turn ended with ${turn.status}${why}`,
    path && path !== turn.path && `expected the ${path} path, but it took ${turn.path}${why}`,
    node &&
      node !== turn.node &&
      `expected to end at "${node}", but it ${turn.node ? `ended at "${turn.node}"` : 'was not in the flow'}`,
    tool &&
      !called.includes(tool) &&
      `expected a call of ${tool}, but it called ${called.join(', ') || 'no tool'}`,
    ...[contains ?? []]
      .flat()
      .map(
        (text) =>
          !said.includes(fold(text).whole) &&
          `expected "${text}" in the reply, but ${reply ? `it was "${reply}"` : 'there was none'}`,
      ),
  ].filter((shortfall) => typeof shortfall === 'string');
}

/** What a real turn did, as far as it should be the same the next time. */
export function expectationOf({
  path,
  replies,
  steps,
}: Pick<Observed, 'path' | 'replies' | 'steps'>): Expectation {
  const tool = steps.findLast((step) => step.type === 'tool')?.name;
  const node = lastNode(steps);
  // A model's words, and a flow's that quote variables, differ from one time to the next.
  const contains = path === 'rule' && !tool && replies[0]?.text.slice(0, QUOTED_CHARACTERS).toWellFormed();
  return { path, ...(node ? { node } : {}), ...(tool ? { tool } : {}), ...(contains ? { contains } : {}) };
}
