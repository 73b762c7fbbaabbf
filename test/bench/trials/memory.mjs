// Resident memory, over a long run and at rest.
import { setTimeout as sleep } from 'node:timers/promises';
import { atMost, median, whole } from '../report.mjs';
import { startSubject, startSubjects } from '../subjects.mjs';
import { crowd, MODEL, RULE } from '../workload.mjs';

const STAGES = 20;
const RULE_TURNS = 9000;
const MODEL_TURNS = 1000;
/** The heap's size swings with each collection, so quarters are compared by their medians. */
const QUARTER = STAGES / 4;
const REST_MS = 30_000;

export async function memory(scope) {
  const turno = await startSubject(scope, 'turno');
  const samples = [];
  for (let stage = 0; stage < STAGES; stage++) {
    // New customers each time, so that anything kept for a conversation shows.
    await turno.driver.run(crowd(RULE_TURNS / 3, RULE), { turns: RULE_TURNS, atOnce: 64 });
    await turno.driver.run(crowd(MODEL_TURNS / 4, MODEL), { turns: MODEL_TURNS, atOnce: 64 });
    samples.push(turno.child.megabytes());
  }

  const quarters = [0, 1, 2, 3].map((index) => median(samples.slice(index * QUARTER, (index + 1) * QUARTER)));
  const turnsIn = (stages) => whole(stages * (RULE_TURNS + MODEL_TURNS));
  return {
    method: `${turnsIn(STAGES)} turns, a tenth of them by the model, from customers who keep changing. Memory is read every ${turnsIn(1)}.`,
    columns: ['Up to turn', 'Median memory (MB)'],
    rows: quarters.map((megabytes, index) => [turnsIn((index + 1) * QUARTER), whole(megabytes)]),
    targets: [atMost('The last quarter, to the first', quarters[3] / quarters[0], 1.1)],
  };
}

export async function idle(scope) {
  const subjects = await startSubjects(scope, ['turno', 'embedded', 'chat']);
  const [turno, embedded] = subjects;
  const customers = crowd(100, RULE);
  for (const { driver } of subjects) await driver.run(customers, { turns: 100, atOnce: 1 });
  await embedded.restart();
  await sleep(REST_MS, undefined, { signal: scope.signal });

  return {
    method: `After 100 turns and ${REST_MS / 1000} s of rest. The embedded one is restarted before the rest.`,
    columns: ['Subject', 'Memory (MB)'],
    rows: subjects.map(({ label, child }) => [label, whole(child.megabytes())]),
    targets: [
      atMost('On servers, in MB', turno.child.megabytes(), 200),
      atMost('Embedded, in MB', embedded.child.megabytes(), 600),
    ],
  };
}
