import type { Config, Intent, Rule } from '../draft/config.js';
import { allNodes, type Condition, type FlowNode, withNodes } from '../draft/flow.js';
import { type Edits, same } from '../draft/merge.js';

const asks = (condition: Condition | undefined, name: string): condition is Condition =>
  condition?.type === 'intent' && condition.name === name;

export function answersIntent({ type, pattern }: Rule, name: string): boolean {
  return type === 'INTENT' && pattern.includes(name);
}

/** The nodes that have a condition on this intent. */
export function nodesFollowing({ flow }: Config, name: string): FlowNode[] {
  return (flow ? allNodes(flow) : []).filter(
    (node) => asks(node.global_condition, name) || node.edges?.some(({ condition }) => asks(condition, name)),
  );
}

function renamed({ rules, flow }: Config, from: string, to: string): Edits {
  const rename = (condition: Condition): Condition =>
    asks(condition, from) ? { type: 'intent', name: to } : condition;
  const inNode = (node: FlowNode): FlowNode => ({
    ...node,
    global_condition: node.global_condition && rename(node.global_condition),
    edges: node.edges?.map((edge) => ({ ...edge, condition: rename(edge.condition) })),
  });
  return {
    rules: rules.map((rule) =>
      answersIntent(rule, from)
        ? { ...rule, pattern: rule.pattern.with(rule.pattern.indexOf(from), to) }
        : rule,
    ),
    flow: flow && withNodes(flow, allNodes(flow).map(inNode)),
  };
}

/** Saves an intent that was `before`. Examples that others added meanwhile stay, and a new name reaches its uses. */
export function withIntent(config: Config, before: Intent, { name: typed, examples }: Intent): Edits {
  const { intents } = config;
  const name = typed.trim();
  const stored = intents.find((intent) => intent.name === before.name);
  if (!stored) {
    const isThere = intents.some((intent) => same(intent, { name, examples }));
    return { intents: isThere ? intents : [...intents, { name, examples }] };
  }
  const added = stored.examples.filter((text) => !before.examples.includes(text) && !examples.includes(text));
  return {
    intents: intents.with(intents.indexOf(stored), { name, examples: [...examples, ...added] }),
    ...(name === before.name ? {} : renamed(config, before.name, name)),
  };
}

/** Removes an intent, and the rules that answer nothing else. */
export function withoutIntent({ intents, rules }: Config, name: string): Edits {
  return {
    intents: intents.filter((intent) => intent.name !== name),
    rules: rules
      .map((rule) =>
        answersIntent(rule, name)
          ? { ...rule, pattern: rule.pattern.filter((other) => other !== name) }
          : rule,
      )
      .filter(({ pattern }) => pattern.length > 0),
  };
}
