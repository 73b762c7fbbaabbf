import { RE2JS } from 're2js';
import { type Problem, problem } from '../../sdk/problem.js';
import { withoutAccents } from '../text.js';

/** Matching takes time in proportion to this size times the message's length. */
const MAX_PROGRAM_SIZE = 2000;
const CLASS_OR_OTHER = /\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\\.|[^[\\]+/gsu;
const FOLD_CASE = 1;

/** RE2's instructions. Each one above `NOP` takes a character. */
export const OP = { ALT: 1, ALT_MATCH: 2, CAPTURE: 3, EMPTY_WIDTH: 4, FAIL: 5, MATCH: 6, NOP: 7 } as const;

/**
 * A regex as RE2 compiles it, in flat arrays. re2js's own form takes 40 times the memory, and its matcher can be
 * neither interrupted nor told how much to keep, so only its compiler is used.
 */
export interface Program {
  start: number;
  ops: Uint8Array;
  outs: Uint16Array;
  /** For an instruction that takes a character, an index of `classes`. */
  args: Uint16Array;
  /** Each is a sorted list of first and last code points. */
  classes: Int32Array[];
  groups: [name: string, number: number][];
  /** It can match only at the start of a text. */
  anchored: boolean;
}

/** A program, or what is wrong with the pattern and what to do. */
export type Compiled = Program | Problem;

interface Instruction {
  op: number;
  out: number;
  arg: number;
  runes: Int32Array;
}

/** Compiles an admin's regex to run on folded text in linear time, blind to case and to accents. */
export function compileRegex(pattern: string): Compiled {
  let regex: RE2JS;
  try {
    regex = RE2JS.compile(foldPattern(pattern.normalize('NFC')), RE2JS.CASE_INSENSITIVE);
  } catch (error) {
    return explain(pattern, error);
  }
  if (regex.programSize() > MAX_PROGRAM_SIZE)
    return problem(
      'regex_too_complex',
      'the regex is too complex; use smaller repeat counts, or several rules',
    );

  const { prog } = regex.re2();
  const instructions: Instruction[] = prog.inst;
  const classes: Int32Array[] = [];
  const known = new Map<Int32Array | string, number>();
  const classOf = ({ runes, arg }: Instruction): number => {
    // The copies that a repeat makes share their list.
    const key = runes.length > 8 ? runes : `${arg} ${runes.join()}`;
    const index = known.get(key) ?? classes.push(rangesOf(runes, arg)) - 1;
    known.set(key, index);
    return index;
  };
  return {
    start: prog.start,
    ops: Uint8Array.from(instructions, ({ op }) => op),
    outs: Uint16Array.from(instructions, ({ out }) => out),
    args: Uint16Array.from(instructions, (one) => (one.op > OP.NOP ? classOf(one) : one.arg)),
    classes,
    groups: Object.entries(regex.namedGroups()),
    anchored: (prog.startCond() & 4) !== 0,
  };
}

const casesOf = new Map<number, Int32Array>();

function rangesOf(runes: Int32Array, flags: number): Int32Array {
  const [rune = 0] = runes;
  if (runes.length !== 1) return Int32Array.from(runes);
  if (!(flags & FOLD_CASE)) return Int32Array.of(rune, rune);
  let cases = casesOf.get(rune);
  if (!cases) {
    // re2js does not export its table of cases. A letter's cases are the gaps in the class of everything else.
    const { prog } = RE2JS.compile(`[^\\x{${rune.toString(16)}}]`, RE2JS.CASE_INSENSITIVE).re2();
    const others: number[] = [...prog.inst[prog.start].runes];
    cases = Int32Array.from(others.slice(1, -1), (end, index) => (index % 2 ? end - 1 : end + 1));
    casesOf.set(rune, cases);
  }
  return cases;
}

/** A class keeps its members and gains their plain forms: folding the ends of `[à-ú]` would change the range. */
function foldPattern(pattern: string): string {
  return pattern.replace(CLASS_OR_OTHER, (part) => {
    if (!part.startsWith('[')) return withoutAccents(part);
    const plain = new Set<string>();
    for (const [, from = '', to = from] of part.matchAll(/([\u00c0-\u1fff])(?:-([\u00c0-\u1fff]))?/g)) {
      for (let code = from.charCodeAt(0); code <= to.charCodeAt(0); code++) {
        const letter = String.fromCharCode(code);
        const bare = withoutAccents(letter);
        if (bare !== letter && /^\p{L}$/u.test(bare)) plain.add(bare);
      }
    }
    const members = part.slice(0, -1).replace(/(?<!\\)-$/, '\\-');
    return plain.size > 0 ? `${members}${[...plain].join('')}]` : part;
  });
}

function explain(pattern: string, error: unknown): Problem {
  if (/\(\?[=!]/.test(pattern))
    return problem('regex_lookahead', 'lookahead is not supported; use a contains rule');
  if (/\(\?<[=!]/.test(pattern))
    return problem('regex_lookbehind', 'lookbehind is not supported; use a contains rule');
  if (/\\[1-9]|\\k</.test(pattern))
    return problem('regex_backreference', 'backreferences are not supported; write the text out');
  const cause = error instanceof Error ? error.message.replace('error parsing regexp: ', '') : String(error);
  return problem('regex_invalid', 'not a valid regex: {cause}', { cause });
}
