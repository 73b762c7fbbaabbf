import { verdictOn } from '../regex/programs.js';
import { fieldsOf } from '../template.js';
import { hasOrder, operatorOf } from './conditions.js';
import { type ConditionOutline, type NodeOutline, type Outline, outlineOf } from './outline.js';
import { exitName, isQuestion, MAX_VALUE_LENGTH, RETURN, variableName } from './shape.js';

export interface Finding {
  path: string;
  message: string;
}

type Report = (path: string, message: string) => void;

interface PlacedCondition {
  condition: ConditionOutline;
  path: string;
}

const MAX_REGEXES = 200;
const MAX_NAMED_GROUPS = 10;
const KEPT_BY_TURNO = ['reply', 'choice', 'model_available'];

function collect(check: (report: Report) => void): Finding[] {
  const findings: Finding[] = [];
  check((path, message) => findings.push({ path, message }));
  return findings;
}

/** Every fault of the graph. Faults of shape are `flowShape`'s to find. `tools` are the agent's. */
export function graphFaults(flow: unknown, tools: string[]): Finding[] {
  const outline = outlineOf(flow);
  const { entry, nodes } = outline;
  const byId = new Map(nodes.toReversed().map((node) => [node.id, node]));
  return collect((report) => {
    if (entry && byId.get(entry)?.global !== false) {
      report(
        'flow.entry_node_id',
        byId.has(entry)
          ? `"${entry}" is a global node; start at one of "nodes"`
          : `there is no node "${entry}"`,
      );
    }
    for (const node of nodes) {
      const first = byId.get(node.id);
      if (node.id && first !== node)
        report(`${node.path}.id`, `"${node.id}" is also the id of ${first?.path}`);
      checkNames(node, tools, report);
      checkEdges(node, outline, byId, report);
      for (const { condition, path } of conditionsOf(node)) checkCondition(condition, path, tools, report);
    }
    checkRegexes(nodes, tools, report);
    checkCycles(nodes, byId, report);
  });
}

function conditionsOf({ path, global_condition, edges }: NodeOutline): PlacedCondition[] {
  return [
    { condition: global_condition, path: `${path}.global_condition` },
    ...edges.map(({ condition }, index) => ({ condition, path: `${path}.edges[${index}].condition` })),
  ];
}

function checkTool(name: string | undefined, path: string, tools: string[], report: Report): void {
  if (!name || tools.includes(name)) return;
  const has = tools.length > 0 ? `it has ${tools.slice(0, 20).join(', ')}` : 'it has none';
  report(path, `the agent has no tool "${name}"; ${has}`);
}

function checkNames(node: NodeOutline, tools: string[], report: Report): void {
  checkTool(node.tool, `${node.path}.tool`, tools, report);
  for (const [index, name] of node.tools.entries())
    checkTool(name, `${node.path}.tools[${index}]`, tools, report);

  const written = [
    ...node.collect.map(({ name = '' }, index) => ({ name, path: `${node.path}.collect[${index}].name` })),
    ...Object.keys(node.variables).map((name) => ({ name, path: `${node.path}.variables.${name}` })),
  ];
  const seen = new Set<string>();
  for (const { name, path } of written) {
    if (KEPT_BY_TURNO.includes(name) || tools.includes(name))
      report(path, `Turno sets "${name}" itself; choose another name`);
    else if (name && seen.has(name)) report(path, `"${name}" is collected twice`);
    seen.add(name);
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
    if (edge.to && edge.to !== RETURN && !byId.has(edge.to))
      report(`${path}.to`, `there is no node "${edge.to}"`);
    if (type === 'always' && node.type === 'prompt') {
      report(
        `${path}.condition`,
        'a stage cannot have an always edge, which would end it after one answer; use llm_decision, tool_result or variable',
      );
    }
    if (type === 'llm_decision' && ['say', 'tool', 'set_variables'].includes(node.type)) {
      report(
        `${path}.condition`,
        `a ${node.type} node asks no model, so it cannot have an llm_decision edge; use variable, tool_result or always`,
      );
    }

    const name = exitName(edge);
    if (edge.id && ids.has(edge.id))
      report(`${path}.id`, `another edge of this node has the id "${edge.id}"`);
    else if (type === 'llm_decision' && (exits.get(name) ?? edge.to) !== edge.to) {
      report(
        `${path}.id`,
        `the model already has an exit "${name}" that leads elsewhere; give this edge another id`,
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
    report(`${path}.value`, 'a condition compares with a fixed value, so it cannot hold {{variables}}');
  } else if (value === undefined) {
    report(`${path}.value`, `${operator} needs a value`);
  } else if (/^[gl]te?$/.test(operator)) {
    if (!hasOrder(value)) report(`${path}.value`, `${operator} needs a number, or a date such as 2027-03-20`);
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

function checkRegexes(nodes: NodeOutline[], tools: string[], report: Report): void {
  const regexes = regexesIn(nodes);
  if (regexes.length > MAX_REGEXES) {
    report('flow', `has ${regexes.length} regexes, and may have ${MAX_REGEXES}; join some with |, or use eq`);
    return;
  }
  for (const { pattern, path } of regexes) {
    if (!isPattern(pattern)) continue;
    const { fault, groups } = verdictOn(pattern);
    if (fault) report(path, fault);
    checkGroups(groups, path, tools, report);
  }
}

function checkGroups(names: string[], path: string, tools: string[], report: Report): void {
  if (names.length > MAX_NAMED_GROUPS)
    report(path, `has ${names.length} named groups, and may have ${MAX_NAMED_GROUPS}`);
  for (const name of names) {
    if (KEPT_BY_TURNO.includes(name) || tools.includes(name) || !variableName.safeParse(name).success)
      report(path, `a group cannot set a variable named "${name}"; choose another name`);
  }
}

function checkCycles(nodes: NodeOutline[], byId: Map<string, NodeOutline>, report: Report): void {
  const done = new Set<NodeOutline>();
  const visit = (node: NodeOutline, trail: NodeOutline[]): void => {
    if (done.has(node) || node.type === 'prompt' || isQuestion(node)) return;
    const way = [...trail, node];
    for (const [index, { to, condition }] of node.edges.entries()) {
      const target = to && condition.type === 'always' ? byId.get(to) : undefined;
      if (target && way.includes(target)) {
        const cycle = [...way.slice(way.indexOf(target)), target].map(({ id }) => id).join(' → ');
        report(
          `${node.path}.edges[${index}]`,
          `these always edges form a cycle that never waits for the customer: ${cycle}`,
        );
      } else if (target) {
        visit(target, way);
      }
    }
    done.add(node);
  };
  for (const node of nodes) visit(node, []);
}

/** What is allowed, but is probably not meant. */
export function flowWarnings(flow: unknown): Finding[] {
  const { entry, nodes } = outlineOf(flow);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const reachedFrom = (starts: string[]): Set<string> => {
    const reached = new Set(starts);
    for (const id of reached) for (const { to } of byId.get(id)?.edges ?? []) reached.add(to);
    return reached;
  };
  const fromEntry = reachedFrom([entry ?? '']);
  const fromGlobals = reachedFrom(nodes.filter((node) => node.global).map(({ id }) => id));
  return collect((report) => {
    for (const { id, path, edges, tool, tools } of nodes) {
      const called = tool ? [tool] : tools;
      if (!fromEntry.has(id) && !fromGlobals.has(id))
        report(path, `"${id}" is unreachable: no edge leads to it from the entry node or a global node`);
      for (const [index, { to, condition }] of edges.entries()) {
        if (condition.type === 'tool_result' && !called.some((name) => name === (condition.tool ?? name))) {
          report(
            `${path}.edges[${index}].condition`,
            `it never holds: "${id}" does not call ${condition.tool ?? 'any tool'}; read an earlier result with a variable condition`,
          );
        }
        if (to === RETURN && !fromGlobals.has(id))
          report(`${path}.edges[${index}].to`, `no global node leads here, so ${RETURN} ends the flow`);
      }
    }
  });
}
