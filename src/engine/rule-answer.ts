import { attachedTo } from './attached.js';
import type { MatchBudget } from './budget.js';
import { customerVariables } from './contact.js';
import { TurnFailure } from './failure.js';
import { Renderer } from './flow/render.js';
import { skipsRules } from './flow/standing.js';
import { endIfHandedOff } from './handoff.js';
import { throwIfTimedOut } from './model-loop.js';
import { firstMatch } from './rules.js';
import { failureOf, type ToolStep } from './steps.js';
import { fillBuiltIns } from './template.js';
import type { Outcome, Ports, Turn } from './turn-types.js';

/** The index of the rule that answers this text, or -1. */
export function ruleFor(
  { agent, flow }: Pick<Turn, 'agent' | 'flow'>,
  text: string,
  budget: MatchBudget,
): Promise<number> {
  if (!text.trim() || (agent.flow && skipsRules(agent.flow, flow, text))) return Promise.resolve(-1);
  return firstMatch(agent.rules, text, budget, agent.intents);
}

/** Answers the turn with the first rule that matches, calling its tool if it has one. Null if none matches. */
export async function answerByRule(turn: Turn, ports: Ports, budget: MatchBudget): Promise<Outcome | null> {
  const { agent, message, trace } = turn;
  const index = await ruleFor(turn, message.text, budget);
  const rule = agent.rules[index];
  if (!rule) return null;
  trace.note({ type: 'rule', index });

  const { action } = rule;
  let text = rule.response;
  let results: Record<string, unknown> = {};
  if (action?.type === 'tool') {
    const input = new Renderer({ ...customerVariables(turn), reply: message.text }).value(
      action.arguments ?? {},
    );
    const step = await trace.step<ToolStep>('tool', () => ports.runTool({ name: action.tool, input }));
    endIfHandedOff(step);
    if (!step.ok) {
      throwIfTimedOut(ports);
      // The rule's own response would say that it was done.
      throw new TurnFailure('tool_error', failureOf(step));
    }
    results = { ...customerVariables(turn), reply: message.text, [action.tool]: step.result };
    text = new Renderer(results).text(text);
  } else if (text.includes('{{')) text = fillBuiltIns(text, customerVariables(turn));
  const attached = attachedTo(rule, (name) => new Renderer(results).text(name));
  return {
    path: 'rule',
    status: 'success',
    replies: text.trim() ? [{ text, buttons: rule.buttons ?? [], ...attached }] : [],
    handoff: action?.type === 'handoff' ? { reason: `rules[${index}] matched.` } : undefined,
  };
}
