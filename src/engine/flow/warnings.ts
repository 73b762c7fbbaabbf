import { type Issue, issueAt } from '../../sdk/problem.js';
import { outlineOf } from './outline.js';
import { shadowedEdges } from './shadowed.js';
import { RETURN } from './shape.js';

/** Finds what a flow is allowed to have but probably should not, such as an unreachable node. */
export function flowWarnings(flow: unknown): Issue[] {
  const { entry, nodes } = outlineOf(flow);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const reachedFrom = (starts: string[]): Set<string> => {
    const reached = new Set(starts);
    for (const id of reached) for (const { to } of byId.get(id)?.edges ?? []) reached.add(to);
    return reached;
  };
  const fromEntry = reachedFrom([entry ?? '']);
  const globals = new Set(nodes.filter((node) => node.global).map(({ id }) => id));
  const fromGlobals = reachedFrom([...globals]);
  const warnings: Issue[] = [];
  for (const node of nodes) {
    const { id, path, edges, tool, tools } = node;
    const called = tool ? [tool] : tools;
    if (!fromEntry.has(id) && !fromGlobals.has(id)) {
      const text = '"{node}" is unreachable: no edge leads to it from the entry node or a global node';
      warnings.push(issueAt(path, 'node_unreachable', text, { node: id }));
    }
    for (const [edge, earlier] of shadowedEdges(node, globals)) {
      const text =
        'it is never taken: the edge to "{other}" is tried first, and holds whenever this one does; give this one a higher priority';
      warnings.push(
        issueAt(`${path}.edges[${edges.indexOf(edge)}]`, 'edge_shadowed', text, { other: earlier.to }),
      );
    }
    for (const [index, { to, condition }] of edges.entries()) {
      const edge = `${path}.edges[${index}]`;
      if (condition.type === 'tool_result' && !called.some((name) => name === (condition.tool ?? name))) {
        const text = `it never holds: "{node}" does not call ${condition.tool === undefined ? 'any tool' : '{tool}'}; read an earlier result with a variable condition`;
        warnings.push(
          issueAt(`${edge}.condition`, 'tool_not_called', text, { node: id, tool: condition.tool ?? null }),
        );
      }
      if (to === RETURN && !fromGlobals.has(id))
        warnings.push(
          issueAt(`${edge}.to`, 'return_ends_flow', 'no global node leads here, so $return ends the flow'),
        );
    }
  }
  return warnings;
}
