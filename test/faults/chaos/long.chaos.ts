import { writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { check } from './checker.js';
import { runChaos } from './run.js';
import { LONG } from './scenarios.js';

const total = {};
afterAll(() => console.log(total));

test.for(LONG)('the promises hold through $faults faults, with seed $seed', async (scenario) => {
  const evidence = await runChaos(scenario);
  const { broken, counts } = check(evidence);
  console.log(JSON.stringify({ seed: scenario.seed, ...counts }));
  if (Object.keys(broken).length > 0) {
    const file = join(tmpdir(), `turno-chaos-${scenario.seed}.json`);
    writeFileSync(file, JSON.stringify({ broken, ...evidence }));
    console.log(`What was broken, and the evidence, are in ${file}`);
  }
  for (const [name, count] of Object.entries(counts)) total[name] = (total[name] ?? 0) + count;
  expect(broken).toEqual({});
  expect(counts.acceptedWithoutRedis).toBeGreaterThan(0);
  expect(counts.refusedWithoutPostgres).toBeGreaterThan(0);
  // An apology ends a story, so a run in which most got one would prove little.
  expect(counts.patientsWhoGaveUp).toBeLessThan(counts.patients / 10);
});
