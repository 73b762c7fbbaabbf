import { LRUCache } from 'lru-cache';
import type { Problem } from '../../sdk/problem.js';
import { Pace, type Work } from '../pace.js';
import { workerQueue } from '../worker-queue.js';
import { type Compiled, compileRegex } from './compile.js';

const MAX_KEPT_BYTES = 32 * 2 ** 20;
/** A range that reaches past the Latin letters. The compiler visits each of its members. */
const WIDE_RANGE = /-(?:[^\0-\u052f]|\\x\{)/gu;

/** What validation needs to know of a pattern. */
export interface PatternInfo {
  fault?: Problem;
  groups: string[];
}

/** For the whole process, by pattern, so that versions and agents share them. */
const programs = new LRUCache<string, Compiled>({
  maxSize: MAX_KEPT_BYTES,
  sizeCalculation: (compiled, pattern) =>
    1000 +
    2 * pattern.length +
    ('code' in compiled
      ? 0
      : compiled.classes.reduce((sum, { byteLength }) => sum + 200 + byteLength, 5 * compiled.ops.length)),
});
const inspected = new LRUCache<string, PatternInfo>({ max: 5000 });
const threads = new Map<string, Promise<Compiled>>();
const inWorker = workerQueue<string, Compiled>(new URL('./compile-thread.js', import.meta.url));

/** Whether compiling could take more than a few tens of milliseconds. Repeats multiply up to 1,000. */
function compilesSlowly(pattern: string): boolean {
  let copies = 1;
  for (const [, count] of pattern.matchAll(/(\d+),?\}/g)) copies *= Math.max(1, Number(count));
  return Math.min(copies, 1000) * pattern.length > 40_000 || (pattern.match(WIDE_RANGE)?.length ?? 0) > 4;
}

function compileInWorker(pattern: string): Promise<Compiled> {
  const compiling = threads.get(pattern) ?? inWorker(pattern).finally(() => threads.delete(pattern));
  threads.set(pattern, compiling);
  return compiling;
}

/** The compiled form of a pattern, if it is in the cache. */
export function cachedProgram(pattern: string): Compiled | undefined {
  return programs.get(pattern);
}

/** The compiled form of a pattern. One that is slow to compile goes to a worker thread. */
export function* loadProgram(pattern: string): Work<Compiled> {
  let compiled = programs.get(pattern);
  if (compiled) return compiled;
  if (compilesSlowly(pattern)) {
    yield compileInWorker(pattern).then((result) => {
      compiled = result;
    });
  }
  compiled ??= compileRegex(pattern);
  programs.set(pattern, compiled);
  yield;
  return compiled;
}

function cacheInfo(pattern: string, compiled: Compiled): PatternInfo {
  const info =
    'code' in compiled ? { fault: compiled, groups: [] } : { groups: compiled.groups.map(([name]) => name) };
  inspected.set(pattern, info);
  return info;
}

/** A pattern's fault, if any, and its named groups. It compiles at once what `precompilePatterns` has not. */
export function inspectPattern(pattern: string): PatternInfo {
  return inspected.get(pattern) ?? cacheInfo(pattern, compileRegex(pattern));
}

/** Compiles patterns a little at a time, ahead of a validation that cannot be interrupted. */
export function precompilePatterns(findPatterns: () => string[]): Promise<void> {
  function* compileAll(): Work<void> {
    const patterns = findPatterns();
    yield;
    for (const pattern of patterns)
      if (!inspected.get(pattern)) cacheInfo(pattern, yield* loadProgram(pattern));
  }
  return new Pace().run(compileAll());
}
