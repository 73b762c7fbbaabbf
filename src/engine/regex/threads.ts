import { OP, type Program } from './compile.js';

/** Stands for a character before the text's start, or after its end. */
export const EDGE = -1;
/** The conditions of RE2's empty-width instructions. A folded text is one line. */
const AT = { START: 1 | 4, END: 2 | 8, BOUNDARY: 16, NO_BOUNDARY: 32 } as const;

/** Where a thread entered or left a group, latest first. */
export interface Mark {
  slot: number;
  at: number;
  earlier: Mark | null;
}

/** The instructions that wait for the next character, best first, and what each has marked if groups are wanted. */
export interface Threads {
  pcs: number[];
  marks?: (Mark | null)[];
}

/** The threads after one more character. */
export interface Advance extends Threads {
  /** The marks of a thread that matched before the character. The threads that were worse than it are dropped. */
  match: Mark | null | undefined;
  /** How many instructions it visited. */
  steps: number;
}

const visitedIn = new Float64Array(2 ** 12);
let round = 0;

/** Whether a code point is a word character, for `\b`. */
export function isWord(rune: number): boolean {
  const lower = rune | 32;
  return (lower >= 97 && lower <= 122) || (rune >= 48 && rune <= 57) || rune === 95;
}

function within(ranges: Int32Array, rune: number): boolean {
  let low = 0;
  let high = ranges.length >> 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rune < (ranges[2 * middle] ?? 0)) high = middle;
    else if (rune > (ranges[2 * middle + 1] ?? 0)) low = middle + 1;
    else return true;
  }
  return false;
}

/** Takes every thread over one character, as Pike's machine does. `at` is the character's place in the text. */
export function advance(program: Program, from: Threads, before: number, rune: number, at = 0): Advance {
  const { ops, outs, args, classes } = program;
  const holding =
    (before === EDGE ? AT.START : 0) |
    (rune === EDGE ? AT.END : 0) |
    (isWord(before) === isWord(rune) ? AT.NO_BOUNDARY : AT.BOUNDARY);
  const pcs: number[] = [];
  const marks: Threads['marks'] = from.marks && [];
  const forks: number[] = [];
  const forkMarks: (Mark | null)[] = [];
  const thisRound = ++round;
  let steps = 0;

  for (let thread = 0; thread < from.pcs.length; thread++) {
    let pc: number | undefined = from.pcs[thread];
    let mark = from.marks?.[thread] ?? null;
    while (pc !== undefined) {
      const op: number = visitedIn[pc] === thisRound ? OP.FAIL : (ops[pc] ?? OP.FAIL);
      const arg: number = args[pc] ?? 0;
      visitedIn[pc] = thisRound;
      pc = outs[pc] ?? 0;
      steps++;
      if (op > OP.NOP) {
        const ranges = classes[arg];
        if (ranges && within(ranges, rune)) {
          pcs.push(pc);
          marks?.push(mark);
        }
      } else if (op === OP.MATCH) {
        return { pcs, marks, match: mark, steps };
      } else if (op <= OP.ALT_MATCH) {
        forks.push(arg);
        if (marks) forkMarks.push(mark);
        continue;
      } else if (op === OP.CAPTURE) {
        if (marks && program.groups.some(([, group]) => group === arg >> 1))
          mark = { slot: arg, at, earlier: mark };
        continue;
      } else if (op === OP.NOP || (op === OP.EMPTY_WIDTH && (arg & ~holding) === 0)) {
        continue;
      }
      pc = forks.pop();
      if (marks) mark = forkMarks.pop() ?? null;
    }
  }
  return { pcs, marks, match: undefined, steps };
}
