import { type Problem, problem } from '../../sdk/problem.js';
import { answersNotice } from '../booking/dialogue.js';
import type { MatchBudget } from '../budget.js';
import { TurnFailure } from '../failure.js';
import type { ToolStep } from '../steps.js';
import type { Ports, Turn } from '../turn-types.js';
import { BOOKING_VARIABLE } from './booking-node.js';
import type { CompiledFlow, Timeout } from './compile.js';
import { type Move, Moves } from './moves.js';
import { NodeRunner } from './node-runner.js';
import { pressedButton } from './render.js';
import {
  type Ask,
  type Booking,
  END,
  type FlowNode,
  isAboutMessage,
  isAnyAnswer,
  isLast,
  isQuestion,
  RESTART,
  RETURN,
  type Shop,
  type Stage,
} from './shape.js';
import { SHOP_VARIABLE } from './shop-node.js';
import { exitsOf } from './stage.js';
import { abandonDetour } from './standing.js';
import type { FlowPosition, FlowState } from './state.js';

const MAX_HOPS = 50;

/** `unanswered`: no edge holds for this message, so the fallback answers it. */
type WalkResult = 'rested' | 'unanswered';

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
  private readonly moves: Moves;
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
    this.moves = new Moves(flow, turn.flow, runner);
  }

  async run(agreed: ToolStep[]): Promise<WalkResult> {
    const { state, turn, runner } = this;
    if (this.flow.readsModelAvailable) await runner.whyNoModel();

    let next: Move | WalkResult = turn.timeout ? this.timeOut(turn.timeout) : await this.arrive(agreed);
    for (;;) {
      if (next !== 'unanswered') next = (await this.moves.interruption(next)) ?? next;
      if (typeof next === 'string') break;
      next = await this.go(next);
    }

    if (next === 'rested' && turn.replies.length === 0) {
      if (runner.aside.trim()) turn.replies.push({ text: runner.aside, buttons: [] });
      else if (!turn.timeout)
        runner.warn(
          state.at?.node ?? this.flow.entry,
          problem('flow_silent', 'The flow said nothing in this turn.'),
        );
    }
    return next;
  }

  private timeOut({ to }: Timeout): Move {
    const { at } = this.state;
    if (at?.cart || at?.dialogue) this.state.setAside = at;
    this.spent = true;
    return { to, reason: problem('timeout_edge', 'its timeout edge leads here') };
  }

  private async arrive(agreed: ToolStep[]): Promise<Move | WalkResult> {
    const { state, flow, runner } = this;
    const { at } = state;
    const node = at && flow.nodes.get(at.node);
    if (flow.booking && answersNotice(this.turn)) {
      Object.assign(state, { at: null, detour: null, dropped: undefined, setAside: undefined });
      const move = {
        to: flow.booking,
        reason: problem('answers_notice', 'the message answers a reminder or an offer'),
      };
      return (await this.moves.interruption(move, { byMessage: true })) ?? move;
    }
    // A closing text that waited only for its timeout.
    if (node?.type === 'say' && node.edges?.length && isLast(node)) {
      abandonDetour(state);
      return this.arrive(agreed);
    }
    if (!at || !node) {
      Object.assign(state, { at: null, detour: null, setAside: undefined });
      this.entering = !state.dropped;
      delete state.dropped;
      const start = {
        to: flow.entry,
        reason: at
          ? problem('node_removed', '"{node}" is no longer in the flow', { node: at.node })
          : problem('flow_started', 'the flow starts here'),
      };
      return (await this.moves.interruption(start, { byMessage: true })) ?? start;
    }
    runner.choice = pressedButton(at.offers, this.turn.message.text)?.item;
    this.pass(node, problem('flow_resumed', 'the conversation was here'));
    if (agreed.length > 0) {
      for (const step of agreed) runner.keepResult(node, at, step);
      this.spent = true;
      return (await this.moves.leave(node, at)) ?? 'rested';
    }
    return (await this.moves.interruption('rested', { byMessage: true })) ?? this.takeMessage(node, at);
  }

  private async takeMessage(node: FlowNode, place: FlowPosition): Promise<Move | WalkResult> {
    if (node.type === 'prompt') return this.runStage(node, place);
    if (node.type === 'ask') return this.takeAnswer(node, place);
    if (node.type === 'booking' || node.type === 'shop') return this.attend(node, place, false);
    return (await this.moves.leave(node, place)) ?? 'unanswered';
  }

  /** A message that is no answer can still leave by an edge that looks for it, such as one for a "Back" button. */
  private async takeAnswer(node: Ask, place: FlowPosition): Promise<Move | WalkResult> {
    if (this.runner.keepAnswer(node, place)) {
      if (node.expects === 'consent') await this.runner.recordConsent(node);
      return (await this.moves.leave(node, place)) ?? 'unanswered';
    }
    const ways = this.moves
      .openEdges(node)
      .filter(({ condition }) => isAboutMessage(condition) && !isAnyAnswer(condition));
    const move = await this.moves.decide(node, ways, place);
    if (!move) this.runner.askAgain(node, place);
    return move ?? 'rested';
  }

  private async go({ to, reason }: Move): Promise<Move | WalkResult> {
    const { state, runner } = this;
    if (to === END || to === RESTART) {
      state.detour = null;
      if (to === END) return this.end();
      Object.assign(state, { at: null, variables: {}, setAside: undefined });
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
      this.moves.fired.add(node.id);
    }
    const place = this.placeAt(node);
    state.at = place;
    this.pass(node, reason);

    switch (node.type) {
      case 'prompt':
        return this.answered ? 'rested' : this.runStage(node, place);
      case 'answer':
        await runner.answer(node);
        break;
      case 'shop':
      case 'booking':
        return this.attend(node, place, reason.code !== 'flow_started' && reason.code !== 'answers_notice');
      case 'ask':
        place.offers = runner.offers(node);
        if (this.pressesFirstQuestion(place) && node.expects === 'choice' && runner.keepAnswer(node, place))
          break;
        runner.say(node, place);
        return 'rested';
      case 'say': {
        place.offers = runner.offers(node);
        const shortcut =
          isQuestion(node) && this.pressesFirstQuestion(place) && (await this.moves.leave(node, place));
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
    return (await this.moves.leave(node, place)) ?? 'rested';
  }

  /** A dialogue that was set aside asks its question again, since this message answered another. */
  private placeAt({ id }: FlowNode): FlowPosition {
    const { setAside } = this.state;
    if (setAside?.node !== id) return { node: id, results: [], offers: [] };
    this.state.setAside = undefined;
    this.spent = true;
    return setAside;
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
  private async attend(
    node: Booking | Shop,
    place: FlowPosition,
    byEdge: boolean,
  ): Promise<Move | WalkResult> {
    const { runner, state } = this;
    if (this.spent || (this.passedOn && this.answered)) {
      await runner.attend(node, place);
      return 'rested';
    }
    // A stage that has lost its model sends the message back unread.
    const sent = byEdge && !(this.passedOn && (await runner.whyNoModel()));
    let elsewhere: Move | undefined;
    const leadsElsewhere = async (): Promise<boolean> => {
      if (sent) return false;
      state.variables[node.type === 'shop' ? SHOP_VARIABLE : BOOKING_VARIABLE] = { outcome: 'other' };
      const move = await this.moves.decide(node, this.moves.openEdges(node), place);
      const needsModel = this.flow.nodes.get(move?.to ?? '')?.type === 'prompt';
      elsewhere = needsModel && (await runner.whyNoModel()) ? undefined : move;
      return elsewhere !== undefined;
    };
    const outcome = await runner.attend(node, place, { sent, leadsElsewhere });
    this.passedOn = elsewhere !== undefined;
    if (elsewhere) return elsewhere;
    this.spent = true;
    return (outcome && (await this.moves.leave(node, place))) || 'rested';
  }

  private async runStage(stage: Stage, place: FlowPosition): Promise<Move | WalkResult> {
    const lack = await this.runner.whyNoModel();
    const wayRound = async (): Promise<Move | undefined> =>
      stage.edges?.length ? this.moves.leave(stage, place) : undefined;
    const move = lack && (await wayRound());
    if (move) return move;
    // With no way round it, a provider that has been failing is still worth a try.
    if (lack && lack.code !== 'provider_error') {
      // A detour through a stage could otherwise never end.
      if (this.state.detour) abandonDetour(this.state);
      throw new TurnFailure(lack.code, lack.message);
    }
    const globals = this.moves.openGlobals();
    const edges = this.moves.openEdges(stage);
    const watched = [...edges.map((edge) => edge.condition), ...globals.map((node) => node.global_condition)];
    try {
      const picked = await this.runner.converse(stage, place, exitsOf(edges, globals), watched);
      return (!this.state.proposal && (await this.moves.leave(stage, place, picked))) || 'rested';
    } catch (error) {
      const instead =
        (this.flow.readsModelAvailable || this.passedOn) &&
        this.runner.loseModel(error) &&
        (await wayRound());
      if (instead) return instead;
      throw error;
    }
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
    if (node.type === 'booking' || node.type === 'shop') return this.attend(node, back, false);
    if (this.answered) return 'rested';
    // A step whose own edge led into the global node has had this message already.
    if (node.type !== 'prompt' && node.edges?.some(({ to }) => this.moves.fired.has(to))) return 'rested';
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
