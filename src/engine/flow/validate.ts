import { type Issue, issueAt, type Worded } from '../../sdk/problem.js';
import { BOOKING_TEXTS, SAID_IN_FULL } from '../booking/texts.js';
import { inspectPattern } from '../regex/programs.js';
import { fieldsOf } from '../template.js';
import { hasOrder, operatorOf } from './conditions.js';
import { type ConditionOutline, type NodeOutline, type Outline, outlineOf } from './outline.js';
import { exitName, isQuestion, MAX_VALUE_LENGTH, RESTART, SPECIAL_TARGETS, variableName } from './shape.js';
import { SHOP_TOOLS } from './shop-node.js';

type Report = <Text extends string>(path: string, ...worded: Worded<Text>) => void;

interface PlacedCondition {
  condition: ConditionOutline;
  path: string;
}

const MAX_REGEXES = 200;
const MAX_NAMED_GROUPS = 10;
const RESERVED_VARIABLES = ['reply', 'choice', 'model_available'];

/** Every fault of the graph. Faults of shape are `flowShape`'s to find. `tools` and `intents` are the agent's. */
export function graphFaults(flow: unknown, tools: string[], intents: string[] = []): Issue[] {
  const outline = outlineOf(flow);
  const { entry, nodes } = outline;
  const byId = new Map(nodes.toReversed().map((node) => [node.id, node]));
  const faults: Issue[] = [];
  const report: Report = <Text extends string>(path: string, ...worded: Worded<Text>) =>
    faults.push(issueAt<Text>(path, ...worded));
  if (entry && !byId.has(entry))
    report('flow.entry_node_id', 'unknown_node', 'there is no node "{node}"', { node: entry });
  else if (entry && byId.get(entry)?.global)
    report('flow.entry_node_id', 'entry_is_global', '"{node}" is a global node; start at one of "nodes"', {
      node: entry,
    });
  for (const node of nodes) {
    const first = byId.get(node.id);
    if (node.id && first && first !== node)
      report(`${node.path}.id`, 'duplicate_node_id', '"{node}" is also the id of {other}', {
        node: node.id,
        other: first.path,
      });
    checkNames(node, tools, report);
    if (node.type === 'booking') checkBooking(node, tools, report);
    if (node.type === 'shop')
      for (const tool of SHOP_TOOLS) checkTool(tool, `${node.path}.type`, tools, report);
    checkEdges(node, outline, byId, report);
    for (const { condition, path } of conditionsOf(node)) {
      const { type, name } = condition;
      if (type === 'intent' && name && !intents.includes(name))
        report(`${path}.name`, 'unknown_intent', 'the agent has no intent "{name}"', { name });
      checkCondition(condition, path, tools, report);
    }
  }
  checkRegexes(nodes, tools, report, faults);
  checkCycles(outline, byId, report);
  return faults;
}

function conditionsOf({ path, global_condition, edges }: NodeOutline): PlacedCondition[] {
  return [
    { condition: global_condition, path: `${path}.global_condition` },
    ...edges.map(({ condition }, index) => ({ condition, path: `${path}.edges[${index}].condition` })),
  ];
}

function checkTool(name: string | undefined, path: string, tools: string[], report: Report): void {
  if (!name || tools.includes(name)) return;
  const text = `the agent has no tool "{tool}"; it has ${tools.length > 0 ? '{tools}' : 'none'}`;
  report(path, 'tool_not_allowed', text, { tool: name, tools: tools.slice(0, 20) });
}

function checkNames(node: NodeOutline, tools: string[], report: Report): void {
  checkTool(node.tool, `${node.path}.tool`, tools, report);
  for (const [index, name] of node.tools.entries())
    checkTool(name, `${node.path}.tools[${index}]`, tools, report);

  if (node.expects === 'choice' && ![node.buttons ?? []].flat().length)
    report(
      `${node.path}.buttons`,
      'choice_without_buttons',
      'a question that expects a choice needs buttons',
    );

  const written = [
    ...node.collect.map(({ name = '' }, index) => ({ name, path: `${node.path}.collect[${index}].name` })),
    ...(node.variable ? [{ name: node.variable, path: `${node.path}.variable` }] : []),
    ...Object.keys(node.variables).map((name) => ({ name, path: `${node.path}.variables.${name}` })),
  ];
  const seen = new Set<string>();
  for (const { name, path } of written) {
    if (RESERVED_VARIABLES.includes(name) || tools.includes(name))
      report(path, 'reserved_variable', 'Turno sets "{name}" itself; choose another name', { name });
    else if (name && seen.has(name)) report(path, 'collected_twice', '"{name}" is collected twice', { name });
    seen.add(name);
  }
}

function checkBooking({ path, texts }: NodeOutline, tools: string[], report: Report): void {
  if (!tools.includes('create_booking'))
    report(
      `${path}.type`,
      'booking_needs_diary',
      'a booking node needs schedules_enabled, and create_booking among the tools',
    );
  for (const name of SAID_IN_FULL) {
    const own = texts[name];
    for (const text of typeof own === 'object' ? Object.values(own ?? {}) : [own]) {
      const lacking =
        typeof text === 'string' &&
        fieldsOf(BOOKING_TEXTS[name].en).find((field) => !fieldsOf(text).includes(field));
      if (lacking)
        report(
          `${path}.texts.${name}`,
          'text_lacks_field',
          'must hold {placeholder}, so that the customer reads it in full',
          { placeholder: `{{${lacking}}}` },
        );
    }
  }
}

function checkEdges(
  node: NodeOutline,
  { nodes }: Outline,
  byId: Map<string, NodeOutline>,
  report: Report,
): void {
  const pickable = nodes.filter((other) => other.global_condition.type === 'llm_decision');
  const exits = new Map(pickable.map(({ id }) => [id, id]));
  const ids = new Set<string>();
  for (const [index, edge] of node.edges.entries()) {
    const path = `${node.path}.edges[${index}]`;
    const { type } = edge.condition;
    if (edge.to && !SPECIAL_TARGETS.includes(edge.to) && !byId.has(edge.to))
      report(`${path}.to`, 'unknown_node', 'there is no node "{node}"', { node: edge.to });
    if (type === 'always' && node.type === 'prompt') {
      report(
        `${path}.condition`,
        'always_from_stage',
        'a stage cannot have an always edge, which would end it after one answer; use llm_decision, tool_result or variable',
      );
    }
    if (
      type === 'llm_decision' &&
      ['say', 'ask', 'answer', 'booking', 'shop', 'tool', 'set_variables'].includes(node.type)
    ) {
      report(
        `${path}.condition`,
        'decision_without_model',
        'a {type} node asks no model, so it cannot have an llm_decision edge; use variable, tool_result or always',
        { type: node.type },
      );
    }
    if (type === 'timeout' && ['answer', 'tool', 'set_variables'].includes(node.type))
      report(
        `${path}.condition`,
        'timeout_without_waiting',
        'this node does not wait for the customer, so it cannot have a timeout edge; put the edge on the question or text after it',
      );

    const name = exitName(edge);
    if (edge.id && ids.has(edge.id))
      report(`${path}.id`, 'duplicate_edge_id', 'another edge of this node has the id "{id}"', {
        id: edge.id,
      });
    else if (type === 'llm_decision' && (exits.get(name) ?? edge.to) !== edge.to) {
      report(
        `${path}.id`,
        'duplicate_exit',
        'the model already has an exit "{name}" that leads elsewhere; give this edge another id',
        { name },
      );
    }
    if (edge.id) ids.add(edge.id);
    if (type === 'llm_decision') exits.set(name, edge.to);
  }
}

function checkCondition(condition: ConditionOutline, path: string, tools: string[], report: Report): void {
  if (condition.type === 'tool_result') checkTool(condition.tool, `${path}.tool`, tools, report);
  else if (condition.type !== 'variable') return;

  const { value } = condition;
  const operator = operatorOf(condition);
  if (operator === 'exists' || operator === 'not_exists') return;
  if (
    operator !== 'matches' &&
    [value].flat().some((item) => typeof item === 'string' && fieldsOf(item).length > 0)
  ) {
    report(
      `${path}.value`,
      'variable_in_condition',
      'a condition compares with a fixed value, so it cannot hold {{variables}}',
    );
  } else if (value === undefined) {
    report(`${path}.value`, 'value_required', '{operator} needs a value', { operator });
  } else if (/^[gl]te?$/.test(operator) && !hasOrder(value)) {
    report(`${path}.value`, 'not_number_or_date', '{operator} needs a number, or a date such as 2027-03-20', {
      operator,
    });
  }
}

function regexesIn(nodes: NodeOutline[]): { pattern: unknown; path: string }[] {
  return nodes
    .flatMap(conditionsOf)
    .flatMap(({ condition: { operator, value = [] }, path }) =>
      operator === 'matches' ? [value].flat().map((pattern) => ({ pattern, path: `${path}.value` })) : [],
    );
}

/** Any other value is a fault of shape. */
function isPattern(value: unknown): value is string {
  return typeof value === 'string' && value.length <= MAX_VALUE_LENGTH;
}

/** The regexes that `graphFaults` would compile. */
export function patternsOfFlow(flow: unknown): string[] {
  const regexes = regexesIn(outlineOf(flow).nodes);
  return regexes.length > MAX_REGEXES ? [] : regexes.map(({ pattern }) => pattern).filter(isPattern);
}

function checkRegexes(nodes: NodeOutline[], tools: string[], report: Report, faults: Issue[]): void {
  const regexes = regexesIn(nodes);
  if (regexes.length > MAX_REGEXES) {
    report(
      'flow',
      'too_many_regexes',
      'has {count} regexes, and may have {maximum}; join some with |, or use eq',
      { count: regexes.length, maximum: MAX_REGEXES },
    );
    return;
  }
  for (const { pattern, path } of regexes) {
    if (!isPattern(pattern)) continue;
    const { fault, groups } = inspectPattern(pattern);
    if (fault) faults.push({ path, ...fault });
    checkGroups(groups, path, tools, report);
  }
}

function checkGroups(names: string[], path: string, tools: string[], report: Report): void {
  if (names.length > MAX_NAMED_GROUPS)
    report(path, 'too_many_groups', 'has {count} named groups, and may have {maximum}', {
      count: names.length,
      maximum: MAX_NAMED_GROUPS,
    });
  for (const name of names) {
    if (RESERVED_VARIABLES.includes(name) || tools.includes(name) || !variableName.safeParse(name).success)
      report(path, 'reserved_variable', 'a group cannot set a variable named "{name}"; choose another name', {
        name,
      });
  }
}

function checkCycles({ entry = '', nodes }: Outline, byId: Map<string, NodeOutline>, report: Report): void {
  const done = new Set<NodeOutline>();
  const visit = (node: NodeOutline, trail: NodeOutline[]): void => {
    if (done.has(node) || ['prompt', 'booking', 'shop'].includes(node.type) || isQuestion(node)) return;
    const way = [...trail, node];
    for (const [index, { to, condition }] of node.edges.entries()) {
      const target = to && condition.type === 'always' ? byId.get(to === RESTART ? entry : to) : undefined;
      if (target && way.includes(target)) {
        const cycle = [...way.slice(way.indexOf(target)), target].map(({ id }) => id).join(' → ');
        report(
          `${node.path}.edges[${index}]`,
          'endless_cycle',
          'these always edges form a cycle that never waits for the customer: {cycle}',
          { cycle },
        );
      } else if (target) {
        visit(target, way);
      }
    }
    done.add(node);
  };
  for (const node of nodes) visit(node, []);
}
