import { type Problem, problem } from '../../sdk/problem.js';
import { answersNotice } from '../booking/dialogue.js';
import type { MatchBudget } from '../budget.js';
import { TurnFailure } from '../failure.js';
import type { ToolStep } from '../steps.js';
import type { Ports, Turn } from '../turn-types.js';
import { BOOKING_VARIABLE } from './booking-node.js';
import type { CompiledFlow } from './compile.js';
import { byPriority, conditionReason } from './conditions.js';
import { NodeRunner } from './node-runner.js';
import { pressedButton } from './render.js';
import {
  type Ask,
  type Booking,
  type Edge,
  END,
  type FlowNode,
  type GlobalNode,
  isAboutMessage,
  isQuestion,
  RESTART,
  RETURN,
  type Stage,
} from './shape.js';
import { type Exit, exitsOf } from './stage.js';
import { abandonDetour } from './standing.js';
import type { FlowPosition, FlowState } from './state.js';

const MAX_HOPS = 50;

/** `to` is a node's id, one of `SPECIAL_TARGETS`, or null for the end of the flow. */
interface Move {
  to: string | null;
  reason: Problem;
}

/** `unanswered`: no edge holds for this message, so the fallback answers it. */
type WalkResult = 'rested' | 'unanswered';

async function firstWhere<Item>(
  items: Item[],
  test: (item: Item) => Promise<boolean>,
): Promise<Item | undefined> {
  for (const item of items) if (await test(item)) return item;
  return undefined;
}

/**
 * Takes one message through the flow. It changes `turn.flow` and adds to `turn.replies` as it goes. `agreed`
 * are the writes that the stage proposed and this message said yes to: the stage then only follows their results.
 */
export function walkFlow(
  flow: CompiledFlow,
  turn: Turn,
  ports: Ports,
  budget: MatchBudget,
  agreed: ToolStep[] = [],
): Promise<WalkResult> {
  return new Walk(flow, turn, new NodeRunner(turn, ports, budget)).run(agreed);
}

class Walk {
  private readonly state: FlowState;
  /** Global runner that this message has entered. None is entered twice. */
  private readonly fired = new Set<string>();
  /** The message entered the flow, and may answer the first question that it meets. */
  private entering = false;
  /** The message has had its answer, so a booking node must not take it for a request. */
  private spent = false;
  /** A booking node has let the message go to another node, which may lead back to it. */
  private passedOn = false;
  private hops = 0;

  constructor(
    private readonly flow: CompiledFlow,
    private readonly turn: Turn,
    private readonly runner: NodeRunner,
  ) {
    this.state = turn.flow;
  }

  async run(agreed: ToolStep[]): Promise<WalkResult> {
    const { state, turn, runner } = this;
    if (this.flow.readsModelAvailable) await runner.whyNoModel();

    let next = await this.arrive(agreed);
    for (;;) {
      if (next !== 'unanswered') next = (await this.interruption(next)) ?? next;
      if (typeof next === 'string') break;
      next = await this.go(next);
    }

    if (next === 'rested' && turn.replies.length === 0) {
      if (runner.aside.trim()) turn.replies.push({ text: runner.aside, buttons: [] });
      else
        runner.warn(
          state.at?.node ?? this.flow.entry,
          problem('flow_silent', 'The flow said nothing in this turn.'),
        );
    }
    return next;
  }

  private async arrive(agreed: ToolStep[]): Promise<Move | WalkResult> {
    const { state, flow, runner } = this;
    const { at } = state;
    const node = at && flow.nodes.get(at.node);
    if (flow.booking && answersNotice(this.turn)) {
      Object.assign(state, { at: null, detour: null, dropped: undefined });
      const move = {
        to: flow.booking,
        reason: problem('answers_notice', 'the message answers a reminder or an offer'),
      };
      return (await this.interruption(move, { byMessage: true })) ?? move;
    }
    if (!at || !node) {
      Object.assign(state, { at: null, detour: null });
      this.entering = !state.dropped;
      delete state.dropped;
      const start = {
        to: flow.entry,
        reason: at
          ? problem('node_removed', '"{node}" is no longer in the flow', { node: at.node })
          : problem('flow_started', 'the flow starts here'),
      };
      return (await this.interruption(start, { byMessage: true })) ?? start;
    }
    runner.choice = pressedButton(at.offers, this.turn.message.text)?.item;
    this.pass(node, problem('flow_resumed', 'the conversation was here'));
    if (agreed.length > 0) {
      for (const step of agreed) runner.keepResult(node, at, step);
      this.spent = true;
      return (await this.leave(node, at)) ?? 'rested';
    }
    return (await this.interruption('rested', { byMessage: true })) ?? this.takeMessage(node, at);
  }

  private async takeMessage(node: FlowNode, place: FlowPosition): Promise<Move | WalkResult> {
    if (node.type === 'prompt') return this.runStage(node, place);
    if (node.type === 'ask') return this.takeAnswer(node, place);
    if (node.type === 'booking') return this.book(node, place, false);
    return (await this.leave(node, place)) ?? 'unanswered';
  }

  /** A message that is no answer can still leave by an edge that looks for it, such as one for a "Back" button. */
  private async takeAnswer(node: Ask, place: FlowPosition): Promise<Move | WalkResult> {
    if (this.runner.keepAnswer(node, place)) return (await this.leave(node, place)) ?? 'unanswered';
    const ways = this.openEdges(node).filter(
      ({ condition }) =>
        isAboutMessage(condition) &&
        !(condition.type === 'variable' && condition.name === 'reply' && condition.operator === 'exists'),
    );
    const move = await this.decide(node, ways, place);
    if (!move) this.runner.askAgain(node, place);
    return move ?? 'rested';
  }

  /** A global node whose condition has come true steps in before the move, which is made when it is over. */
  private async interruption(
    next: Move | 'rested',
    { byMessage } = { byMessage: false },
  ): Promise<Move | undefined> {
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

  private openGlobals(): GlobalNode[] {
    return this.state.detour ? [] : this.flow.globals.filter(({ id }) => !this.fired.has(id));
  }

  /** By priority, and without those that would start a global node's chain for a second time. */
  private openEdges(node: FlowNode): Edge[] {
    return byPriority(node.edges).filter(({ to }) => this.state.detour || !this.fired.has(to));
  }

  private async go({ to, reason }: Move): Promise<Move | WalkResult> {
    const { state, runner } = this;
    if (to === END || to === RESTART) {
      state.detour = null;
      if (to === END) return this.end();
      Object.assign(state, { at: null, variables: {} });
      this.entering = false;
      this.spent = true;
      return { to: this.flow.entry, reason: problem('flow_restarted', 'the flow starts over') };
    }
    const node = to === null ? undefined : this.flow.nodes.get(to);
    if (!node) return state.detour ? this.goBack(state.detour.back) : this.end();

    if (++this.hops > MAX_HOPS) {
      // Staying in the cycle would meet every later message with it, and its texts are noise.
      Object.assign(state, { at: null, detour: null });
      this.turn.replies.length = 0;
      throw new TurnFailure('max_steps', `The flow passed ${MAX_HOPS} nodes in one turn without waiting.`);
    }
    if ('global_condition' in node) {
      state.detour ??= { back: state.at };
      this.fired.add(node.id);
    }
    const place: FlowPosition = { node: node.id, results: [], offers: [] };
    state.at = place;
    this.pass(node, reason);

    switch (node.type) {
      case 'prompt':
        return this.answered ? 'rested' : this.runStage(node, place);
      case 'booking':
        return this.book(node, place, reason.code !== 'flow_started' && reason.code !== 'answers_notice');
      case 'ask':
        place.offers = runner.offers(node);
        if (this.pressesFirstQuestion(place) && node.expects === 'choice' && runner.keepAnswer(node, place))
          break;
        runner.say(node, place);
        return 'rested';
      case 'say': {
        place.offers = runner.offers(node);
        const shortcut =
          isQuestion(node) && this.pressesFirstQuestion(place) && (await this.leave(node, place));
        if (shortcut) return shortcut;
        runner.say(node, place);
        if (isQuestion(node)) return 'rested';
        break;
      }
      case 'tool':
        await runner.callTool(node, place);
        break;
      case 'set_variables':
        runner.setVariables(node);
        break;
    }
    return (await this.leave(node, place)) ?? 'rested';
  }

  /** Whether the message that entered the flow is one of its first question's buttons. */
  private pressesFirstQuestion(place: FlowPosition): boolean {
    const offer =
      this.entering && !this.state.detour ? pressedButton(place.offers, this.turn.message.text) : undefined;
    this.entering = false;
    if (offer) this.runner.choice = offer.item;
    return offer !== undefined;
  }

  /**
   * Its edges are tried when a dialogue ends. A message that is about something else leaves only by an edge that holds
   * for the outcome `other`, and not for a stage while there is no model. Otherwise the node answers it.
   */
  private async book(node: Booking, place: FlowPosition, sent: boolean): Promise<Move | WalkResult> {
    const { runner, state } = this;
    if (this.spent || (this.passedOn && this.answered)) {
      await runner.book(node, place);
      return 'rested';
    }
    let elsewhere: Move | undefined;
    const leadsElsewhere = async (): Promise<boolean> => {
      if (sent) return false;
      state.variables[BOOKING_VARIABLE] = { outcome: 'other' };
      const move = await this.decide(node, this.openEdges(node), place);
      const needsModel = this.flow.nodes.get(move?.to ?? '')?.type === 'prompt';
      elsewhere = needsModel && (await runner.whyNoModel()) ? undefined : move;
      return elsewhere !== undefined;
    };
    const outcome = await runner.book(node, place, { sent, leadsElsewhere });
    this.passedOn = elsewhere !== undefined;
    if (elsewhere) return elsewhere;
    this.spent = true;
    return (outcome && (await this.leave(node, place))) || 'rested';
  }

  private async runStage(stage: Stage, place: FlowPosition): Promise<Move | WalkResult> {
    const lack = await this.runner.whyNoModel();
    const wayRound = async (): Promise<Move | undefined> =>
      stage.edges?.length ? this.leave(stage, place) : undefined;
    const move = lack && (await wayRound());
    if (move) return move;
    // With no way round it, a provider that has been failing is still worth a try.
    if (lack && lack.code !== 'provider_error') {
      // A detour through a stage could otherwise never end.
      if (this.state.detour) abandonDetour(this.state);
      throw new TurnFailure(lack.code, lack.message);
    }
    const globals = this.openGlobals();
    const edges = this.openEdges(stage);
    const watched = [...edges.map((edge) => edge.condition), ...globals.map((node) => node.global_condition)];
    try {
      const picked = await this.runner.converse(stage, place, exitsOf(edges, globals), watched);
      return (!this.state.proposal && (await this.leave(stage, place, picked))) || 'rested';
    } catch (error) {
      const instead = this.flow.readsModelAvailable && this.runner.loseModel(error) && (await wayRound());
      if (instead) return instead;
      throw error;
    }
  }

  /** The order of edges: those that variables decide, by priority; then the model's pick; then `always`. */
  private async leave(node: FlowNode, place: FlowPosition, picked?: Exit): Promise<Move | undefined> {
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
    const over = !node.edges?.length && (node.type !== 'prompt' || this.state.detour);
    return over ? { to: null, reason: problem('no_edges', 'it has no edges') } : undefined;
  }

  /** The move along the first of these edges whose condition holds. */
  private async decide(node: FlowNode, edges: Edge[], place: FlowPosition): Promise<Move | undefined> {
    const edge = await firstWhere(edges, ({ condition }) => this.runner.holds(node, condition, place));
    if (!edge) return undefined;
    await this.runner.capture(node, edge.condition);
    return { to: edge.to, reason: conditionReason(edge.condition) };
  }

  private async goBack(back: FlowPosition | string | null): Promise<Move | WalkResult> {
    const { state, runner, flow } = this;
    const reason = problem('back_from_global', 'back from a global node');
    state.detour = null;
    this.spent ||= this.answered;
    if (back === null || back === RETURN) return this.end();
    if (back === END || back === RESTART) return { to: back, reason };
    const node = flow.nodes.get(typeof back === 'string' ? back : back.node);
    if (!node)
      return {
        to: flow.entry,
        reason: problem(
          'back_to_removed_node',
          'back from a global node, to a node that is no longer in the flow',
        ),
      };
    if (typeof back === 'string' || isQuestion(node)) return { to: node.id, reason };

    state.at = back;
    this.pass(node, reason);
    if (node.type === 'booking') return this.book(node, back, false);
    if (this.answered) return 'rested';
    // A step whose own edge led into the global node has had this message already.
    if (node.type !== 'prompt' && node.edges?.some(({ to }) => this.fired.has(to))) return 'rested';
    runner.aside = '';
    return this.takeMessage(node, back);
  }

  private end(): WalkResult {
    this.state.at = null;
    return 'rested';
  }

  private get answered(): boolean {
    return this.turn.replies.length > 0;
  }

  private pass(node: FlowNode, { code, params, message }: Problem): void {
    this.turn.trace.note({ type: 'node', node: node.id, reason: message, problem: { code, params } });
  }
}
