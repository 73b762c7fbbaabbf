// How the work on a message that repeats itself grows with its length: a long one's time over a short one's.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_READ, read } from '../../../src/engine/language/read.js';
import { deskAfter, filled, QUESTIONS, UNITS } from '../../engine/booking/repeats.js';
import { context, repeated } from '../../engine/language/random-messages.js';
import { CLINIC } from '../../engine/language/summary.js';

/** Eight times the text would cost 64 times as much if the work were quadratic. */
const [SHORT, TARGET] = [MAX_READ / 8, 24];
const ROUNDS = 7;

interface Trial {
  name: string;
  /** Gets ready for a text of some length, and gives the work to be timed. */
  prepare(length: number): Promise<() => unknown>;
}

/** The two lengths take turns, and each one's best round counts. */
async function growthOf({ name, prepare }: Trial, length: number) {
  const best = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
  for (let round = 0; round < ROUNDS; round++)
    for (const [at, size] of [SHORT, length].entries()) {
      const work = await prepare(size);
      const start = performance.now();
      await work();
      best[at] = Math.min(best[at], performance.now() - start);
    }
  return { name, ms: best[1], ratio: best[1] / best[0] };
}

async function report(title: string, trials: Trial[], length: number) {
  const results = [];
  for (const trial of trials) results.push(await growthOf(trial, length));
  const [worst] = results.sort((a, b) => b.ratio - a.ratio);
  const middle = results[results.length >> 1].ratio.toFixed(1);
  const slowest = Math.max(...results.map(({ ms }) => ms)).toFixed(0);
  console.log(
    `${title}, ${length} characters: of ${trials.length} texts, the median ratio is ${middle}, and the worst ${worst.ratio.toFixed(1)} (${worst.name}). The slowest takes ${slowest} ms.`,
  );
  expect(worst.ratio).toBeLessThan(TARGET);
}

test.each([MAX_READ, 16_384])('the reader, at %i characters', async (length) => {
  const cases = fc.sample(fc.tuple(repeated, context), { seed: 20, numRuns: 100 });
  const trials = cases.map(([unit, given]) => ({
    name: JSON.stringify(unit),
    prepare: async (size: number) => () => read(''.padEnd(size, unit), { ...CLINIC, ...given }),
  }));
  await report('The reader', trials, length);
});

test("the booking node's turn", async () => {
  const trials = QUESTIONS.flatMap(([question, before]) =>
    UNITS.map((unit) => ({
      name: `"${unit}" at ${question}`,
      async prepare(size: number) {
        const desk = await deskAfter(before);
        return () => desk.send(filled(unit, size));
      },
    })),
  );
  await report("The booking node's turn", trials, MAX_READ);
});
