import type { MatchBudget } from '../budget.js';
import type { Work } from '../pace.js';
import type { FoldedText } from '../text.js';
import { Automaton, type Progress, readShared } from './automaton.js';
import type { Compiled, Program } from './compile.js';
import { cachedProgram, loadProgram } from './programs.js';
import { advance, EDGE, type Mark, type Threads } from './threads.js';

/** The largest regex reads a text of this length in about 10 ms. */
const SHORT_TEXT = 256;
const STEPS_AT_A_TIME = 400_000;

function usable(compiled: Compiled): Program {
  if ('code' in compiled) throw new Error(`A stored regex cannot be used: ${compiled.message}`);
  return compiled;
}

function readShort(compiled: Compiled, text: string, budget: MatchBudget): boolean {
  const { matched, steps } = readShared(usable(compiled), text);
  budget.charge(steps);
  return matched;
}

/** What `regexFinds` gives, at the same cost, if the text is short and the regex is compiled already. */
export function regexFindsAtOnce(
  pattern: string,
  { whole }: FoldedText,
  budget: MatchBudget,
): boolean | undefined {
  const compiled = whole.length <= SHORT_TEXT ? cachedProgram(pattern) : undefined;
  return compiled === undefined ? undefined : readShort(compiled, whole, budget);
}

/** Whether the regex is found in the text. */
export function* regexFinds(pattern: string, { whole }: FoldedText, budget: MatchBudget): Work<boolean> {
  if (budget.spend()) yield;
  const program = usable(yield* loadProgram(pattern));
  if (whole.length <= SHORT_TEXT) return readShort(program, whole, budget);
  let progress: Progress | undefined;
  for (;;) {
    const { result, steps } = readOn(program, whole, progress);
    if (budget.spend(steps)) yield;
    if (typeof result === 'boolean') return result;
    progress = result;
  }
}

/** Each stretch of a long text has an automaton of its own, so a match that waits for its turn holds no memory. */
function readOn(
  program: Program,
  text: string,
  from?: Progress,
): { result: boolean | Progress; steps: number } {
  const automaton = new Automaton(program);
  return { result: automaton.read(text, from, STEPS_AT_A_TIME), steps: automaton.steps };
}

/** What each named group takes of a text, spelt as the text has it. Null for a group that takes nothing. */
export function* groupsIn(
  pattern: string,
  text: string,
  budget: MatchBudget,
): Work<[name: string, part: string | null][]> {
  const program = usable(yield* loadProgram(pattern));
  if (program.groups.length === 0) return [];
  const match = yield* leftmostMatch(program, (yield* budget.fold(text)).whole, budget);
  if (match === undefined) return [];

  const places = new Map<number, number>();
  for (let mark = match; mark; mark = mark.earlier)
    if (!places.has(mark.slot)) places.set(mark.slot, mark.at);
  const characters = [...text];
  const groups: [string, string | null][] = [];
  for (const [name, group] of program.groups) {
    const [start = 0, end = 0] = [places.get(2 * group), places.get(2 * group + 1)];
    if (end <= start) groups.push([name, null]);
    else {
      const from = yield* unfoldedPlace(characters, start, budget);
      const to = yield* unfoldedPlace(characters, end, budget);
      groups.push([name, characters.slice(from, to).join('').trim()]);
    }
  }
  return groups;
}

function* leftmostMatch(program: Program, text: string, budget: MatchBudget): Work<Mark | null | undefined> {
  let threads: Threads = { pcs: [], marks: [] };
  let best: Mark | null | undefined;
  let before = EDGE;
  for (let at = 0; ; at += before > 0xffff ? 2 : 1) {
    if (best === undefined) {
      threads.pcs.push(program.start);
      threads.marks?.push(null);
    }
    const rune = text.codePointAt(at) ?? EDGE;
    const next = advance(program, threads, before, rune, at);
    if (next.match !== undefined) best = next.match;
    if (rune === EDGE || (best !== undefined && next.pcs.length === 0)) return best;
    if (budget.spend(10 + 2 * next.steps)) yield;
    threads = next;
    before = rune;
  }
}

/** Folding drops and joins characters, so a place is found as the longest start that folds to no more than `length`. */
function* unfoldedPlace(characters: string[], length: number, budget: MatchBudget): Work<number> {
  let [low, high] = [0, characters.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    const { whole } = yield* budget.fold(characters.slice(0, middle).join(''));
    if (whole.length <= length) low = middle;
    else high = middle - 1;
  }
  return low;
}
