// Subjects take turns at one load, and are compared by their turns a second and their latency.
import { atLeast, atMost, summarize, whole } from '../report.mjs';
import { alternate, startSubjects } from '../subjects.mjs';
import { crowd, HISTORY_MESSAGES, MODEL, RULE } from '../workload.mjs';

const ROUNDS = 5;

export async function rules(scope) {
  const { figures, ...result } = await race(scope, ['turno', 'chat', 'grammy'], { turns: 6000 });
  const [turno, chat, grammy] = figures;
  return {
    ...result,
    method: `${result.method} Turno reaches ${whole((100 * turno.rate) / grammy.rate)}% of grammY.`,
    targets: [
      atLeast("Turns a second, to the SDK's", turno.rate / chat.rate, 3),
      atMost("p99, to the SDK's", turno.p99 / chat.p99, 1),
    ],
  };
}

export async function model(scope) {
  const chats = 400;
  const load = { exchange: MODEL, chats, turns: 2000, warmUp: chats * (HISTORY_MESSAGES / 2 + 1) };
  const { figures, ...result } = await race(scope, ['turno', 'chat'], load, (subject) => {
    subject.model.onRequest = (body, answer) => {
      // Turno's note of the time has the user's role, but is no earlier message.
      const history = body.match(/"role":"(user|assistant)"(?!,"content":"<server-note>)/g).length - 1;
      if (history !== HISTORY_MESSAGES)
        scope.fail(new Error(`${subject.label} showed the model ${history} earlier messages.`));
      answer();
    };
  });
  const [turno, chat] = figures;
  return { ...result, targets: [atLeast("Turns a second, to the SDK's", turno.rate / chat.rate, 1.5)] };
}

export async function alone(scope) {
  const { figures, ...result } = await race(scope, ['turno', 'chat'], {
    turns: 500,
    atOnce: 1,
    warmUp: 3000,
  });
  const [turno, chat] = figures;
  return { ...result, targets: [atMost("Median wait, to the SDK's", turno.p50 / chat.p50, 1.5)] };
}

export async function embedded(scope) {
  const { figures, ...result } = await race(scope, ['embedded', 'chatOnPostgres'], { turns: 2000 });
  const [turno, chat] = figures;
  return { ...result, targets: [atLeast("Turns a second, to the SDK's", turno.rate / chat.rate, 1)] };
}

/** The warm-up reaches every chat, so that no measured turn is the first of its conversation. */
async function race(scope, names, load, onceWarm = () => {}) {
  const { exchange = RULE, chats = 2000, turns, atOnce = 64, warmUp = turns } = load;
  const subjects = await startSubjects(scope, names);
  const customers = crowd(chats, exchange);

  for (const subject of subjects) {
    await subject.driver.run(customers, { turns: warmUp, atOnce: 64 });
    onceWarm(subject);
  }
  const measure = ({ driver }) => driver.run(customers, { turns, atOnce });
  // Code that runs once for a batch is still cold after a warm-up under load.
  if (atOnce === 1) await alternate(subjects, ROUNDS, measure);
  const figures = (await alternate(subjects, ROUNDS, measure)).map(summarize);

  return {
    figures,
    method: `${ROUNDS} rounds of ${whole(turns)} turns, ${atOnce} at once over ${whole(chats)} chats.`,
    columns: ['Subject', 'Turns a second', 'Range', 'p50 (ms)', 'p99 (ms)'],
    rows: figures.map(({ rate, range, p50, p99 }, index) => [
      subjects[index].label,
      whole(rate),
      range,
      p50.toFixed(1),
      p99.toFixed(1),
    ]),
  };
}
