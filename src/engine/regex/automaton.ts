import type { Program } from './compile.js';
import { advance, EDGE, isWord } from './threads.js';

const MAX_SHARED_BYTES = 32 * 2 ** 20;
const STATE_BYTES = 1300;
const MOVE_BYTES = 100;
/** What working out a move and keeping it costs, beside the instructions that it visits. */
const NEW_MOVE_STEPS = 60;

/** The threads that are alive at some place of a text, and the moves from there that have been worked out. */
export interface State {
  pcs: number[];
  /** Any character that is like the last one read, as far as `^` and `\b` can tell. */
  before: number;
  ascii: (Move | undefined)[];
  others: Map<number, Move> | undefined;
}

interface Move {
  /** A boolean settles whether the regex matches. */
  to: State | boolean;
  steps: number;
}

/** How far an automaton has read a text. */
export interface Progress {
  state: Pick<State, 'pcs' | 'before'>;
  at: number;
}

/** A DFA that is built as texts need it. */
export class Automaton {
  bytes = 0;
  /** What the last `read` cost, had no move been known; and what it did cost. */
  plainSteps = 0;
  steps = 0;
  private readonly states = new Map<string, State>();
  private readonly first: State;

  constructor(private readonly program: Program) {
    this.first = this.stateOf([program.start], EDGE);
  }

  /** Reads until it knows whether the regex matches, or until it has taken `maxSteps`. */
  read(text: string, from?: Progress, maxSteps = 2 ** 30 - 1): boolean | Progress {
    let state = from ? this.stateOf(from.state.pcs, from.state.before) : this.first;
    let at = from?.at ?? 0;
    let plainSteps = 0;
    let steps = 0;
    let matched: boolean | undefined;
    while (steps++ < maxSteps) {
      let rune = at < text.length ? text.charCodeAt(at) : EDGE;
      if (rune >= 0xd800) rune = text.codePointAt(at) ?? EDGE;
      let move = rune < 127 ? state.ascii[rune + 1] : state.others?.get(rune);
      if (move === undefined) {
        move = this.learn(state, rune);
        steps += move.steps + NEW_MOVE_STEPS;
      }
      plainSteps += move.steps;
      if (typeof move.to === 'boolean') {
        matched = move.to;
        break;
      }
      state = move.to;
      at += rune > 0xffff ? 2 : 1;
    }
    this.plainSteps = plainSteps;
    this.steps = steps;
    return matched ?? { state: { pcs: state.pcs, before: state.before }, at };
  }

  private learn(state: State, rune: number): Move {
    const { pcs, match, steps } = advance(this.program, state, state.before, rune);
    if (!this.program.anchored) pcs.push(this.program.start);
    const settled = match !== undefined || rune === EDGE || pcs.length === 0;
    const move = { to: settled ? match !== undefined : this.stateOf(pcs, isWord(rune) ? 97 : 32), steps };
    if (rune < 127) state.ascii[rune + 1] = move;
    else state.others = (state.others ?? new Map()).set(rune, move);
    this.bytes += MOVE_BYTES;
    return move;
  }

  private stateOf(pcs: number[], before: number): State {
    const key = String.fromCharCode(before, ...pcs);
    let state = this.states.get(key);
    if (!state) {
      state = { pcs, before, ascii: new Array(128), others: undefined };
      this.states.set(key, state);
      this.bytes += STATE_BYTES + 14 * pcs.length;
    }
    return state;
  }
}

let shared = new WeakMap<Program, Automaton>();
let sharedBytes = 0;

/**
 * Matches a short text with an automaton that the whole process shares. All of them are forgotten when they outgrow
 * their room. The steps reported do not depend on what was known, so every process counts alike.
 */
export function readShared(program: Program, text: string): { matched: boolean; steps: number } {
  if (sharedBytes > MAX_SHARED_BYTES) [shared, sharedBytes] = [new WeakMap(), 0];
  let automaton = shared.get(program);
  const before = automaton?.bytes ?? 0;
  if (!automaton) {
    automaton = new Automaton(program);
    shared.set(program, automaton);
  }
  const matched = automaton.read(text) === true;
  sharedBytes += automaton.bytes - before;
  return { matched, steps: automaton.plainSteps };
}
