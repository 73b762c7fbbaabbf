// Many conversations wait on a slow model, while one customer keeps asking what a rule answers.
import { setTimeout as sleep } from 'node:timers/promises';
import { atMost, summarize, whole } from '../report.mjs';
import { alternate, startSubjects } from '../subjects.mjs';
import { crowd, MODEL, RULE } from '../workload.mjs';

const CONVERSATIONS = 2000;
const MODEL_MS = 2000;
const ROUNDS = 3;

export async function waiting(scope) {
  const subjects = await startSubjects(scope, ['turno', 'chat']);
  const slow = crowd(CONVERSATIONS, MODEL);
  const quick = crowd(500, RULE);
  for (const { driver } of subjects) await driver.run(quick, { turns: 2000, atOnce: 64 });

  const rounds = await alternate(subjects, ROUNDS, (subject) => wave(subject, slow, quick));
  const [turno, chat] = rounds.map((waves, index) => ({
    label: subjects[index].label,
    megabytes: subjects[index].child.peakMegabytes(),
    ...summarize(waves),
  }));

  return {
    method: `${ROUNDS} rounds. The model answers ${MODEL_MS / 1000} s after the last of ${whole(CONVERSATIONS)} conversations has asked it. Rule turns are timed meanwhile, one at a time.`,
    columns: ['Subject', 'Peak memory (MB)', 'Rule turn, p50 (ms)', 'p99 (ms)'],
    rows: [turno, chat].map(({ label, megabytes, p50, p99 }) => [
      label,
      whole(megabytes),
      p50.toFixed(1),
      p99.toFixed(1),
    ]),
    targets: [
      atMost('Peak memory, in MB', turno.megabytes, 500),
      atMost("A rule's median wait, to the SDK's", turno.p50 / chat.p50, 1.5),
    ],
  };
}

async function wave({ driver, model }, slow, quick) {
  const answers = [];
  const allWaiting = new Promise((resolve) => {
    model.onRequest = (_body, answer) => answers.push(answer) === CONVERSATIONS && resolve();
  });
  const answered = driver.run(slow, { turns: CONVERSATIONS, atOnce: CONVERSATIONS });
  await Promise.race([allWaiting, answered]);

  const until = sleep(MODEL_MS).then(() => {
    for (const answer of answers) answer();
  });
  const [ruleTurns] = await Promise.all([driver.run(quick, { atOnce: 1, until }), answered]);
  return ruleTurns;
}
