import { type Problem, problem } from '../../sdk/problem.js';
import type { CompiledFlow } from './compile.js';
import { byPriority, conditionReason } from './conditions.js';
import type { NodeRunner } from './node-runner.js';
import { type Edge, type FlowNode, type GlobalNode, isAboutMessage, isLast } from './shape.js';
import type { Exit } from './stage.js';
import type { FlowPosition, FlowState } from './state.js';

/** `to` is a node's id, one of `SPECIAL_TARGETS`, or null for the end of the flow. */
export interface Move {
  to: string | null;
  reason: Problem;
}

async function firstWhere<Item>(
  items: Item[],
  test: (item: Item) => Promise<boolean>,
): Promise<Item | undefined> {
  for (const item of items) if (await test(item)) return item;
  return undefined;
}

/** Finds where one message goes next: along which edge, or to which global node. `walk.ts` goes there. */
export class Moves {
  /** Global nodes that this message has entered. None is entered twice. */
  readonly fired = new Set<string>();

  constructor(
    private readonly flow: CompiledFlow,
    private readonly state: FlowState,
    private readonly runner: NodeRunner,
  ) {}

  /** A global node whose condition has come true steps in before the move, which is made when it is over. */
  async interruption(next: Move | 'rested', { byMessage } = { byMessage: false }): Promise<Move | undefined> {
    const { state, runner } = this;
    const isTrue = (node: GlobalNode): Promise<boolean> =>
      runner.holds(node, node.global_condition, state.at);
    const latched: string[] = [];
    for (const node of this.flow.globals.filter(({ id }) => state.latched.includes(id))) {
      // A detour has tool results of its own, which say nothing of those at the node that was left.
      const away = node.global_condition.type === 'tool_result' && state.detour !== null;
      if (away || (await isTrue(node))) latched.push(node.id);
    }
    state.latched = latched;
    if (next !== 'rested' && this.flow.globals.some(({ id }) => id === next.to)) return undefined;

    const armed = this.openGlobals().filter((node) =>
      isAboutMessage(node.global_condition) ? byMessage : !latched.includes(node.id),
    );
    const global = await firstWhere(armed, isTrue);
    if (!global) return undefined;
    await runner.capture(global, global.global_condition);
    if (!isAboutMessage(global.global_condition)) state.latched.push(global.id);
    state.detour = { back: next === 'rested' ? state.at : next.to };
    const reason = conditionReason(global.global_condition);
    return { to: global.id, reason: { ...reason, message: `its global condition holds: ${reason.message}` } };
  }

  openGlobals(): GlobalNode[] {
    return this.state.detour ? [] : this.flow.globals.filter(({ id }) => !this.fired.has(id));
  }

  /** By priority, and without those that would start a global node's chain for a second time. */
  openEdges(node: FlowNode): Edge[] {
    return byPriority(node.edges).filter(({ to }) => this.state.detour || !this.fired.has(to));
  }

  /** The order of edges: those that variables decide, by priority; then the model's pick; then `always`. */
  async leave(node: FlowNode, place: FlowPosition, picked?: Exit): Promise<Move | undefined> {
    const edges = this.openEdges(node);
    const decided = await this.decide(node, edges, place);
    if (decided) return decided;
    if (picked) {
      const params = { exit: picked.name, description: picked.condition.description };
      return {
        to: picked.to,
        reason: problem('model_chose', 'the model chose "{exit}": {description}', params),
      };
    }
    const always = edges.find(({ condition }) => condition.type === 'always');
    if (always) return { to: always.to, reason: problem('always_edge', 'always') };
    const over = isLast(node) && (node.type !== 'prompt' || this.state.detour);
    return over ? { to: null, reason: problem('no_edges', 'it has no edges') } : undefined;
  }

  /** The move along the first of these edges whose condition holds. */
  async decide(node: FlowNode, edges: Edge[], place: FlowPosition): Promise<Move | undefined> {
    const edge = await firstWhere(edges, ({ condition }) => this.runner.holds(node, condition, place));
    if (!edge) return undefined;
    await this.runner.capture(node, edge.condition);
    return { to: edge.to, reason: conditionReason(edge.condition) };
  }
}
