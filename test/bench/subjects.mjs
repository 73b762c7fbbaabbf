import { fileURLToPath } from 'node:url';
import { startChild } from './child.mjs';
import { Driver } from './driver.mjs';
import { startFakeModel } from './fake-model.mjs';
import { startFakeTelegram } from './fake-telegram.mjs';
import { createDatabase } from './postgres.mjs';
import { startRedis } from './redis.mjs';
import { startTurno } from './turno.mjs';
import { BOT_TOKEN, RULE } from './workload.mjs';

const SUBJECTS = {
  grammy: { label: 'grammY, no storage', start: peer('grammy') },
  chat: { label: 'Chat SDK, Redis', start: peer('chat'), redis: true },
  chatOnPostgres: { label: 'Chat SDK, PostgreSQL', start: peer('chat'), postgres: true },
  turno: { label: 'Turno, PostgreSQL and Redis', start: turno, postgres: true, redis: true },
  embedded: { label: 'Turno, embedded', start: turno },
};

/** Each subject has storage and fakes of its own, so a late or repeated reply is blamed on the one that sent it. */
export async function startSubject(scope, name) {
  const { label, start, postgres, redis } = SUBJECTS[name];
  const storage = {
    DATABASE_URL: postgres && (await createDatabase(scope)),
    REDIS_URL: redis && (await startRedis(scope)),
  };
  const telegram = await startFakeTelegram(scope, label);
  const model = await startFakeModel(scope);
  const driver = new Driver(scope, label, telegram);
  const running = await start(scope, storage, { telegram, model });
  await scope.waitFor(`${label} to call setWebhook`, () => telegram.webhook);
  return Object.assign(running, { label, driver, model, telegram, databaseUrl: storage.DATABASE_URL });
}

export async function startSubjects(scope, names) {
  const subjects = [];
  for (const name of names) subjects.push(await startSubject(scope, name));
  return subjects;
}

/** Gives each subject's results. The order turns with every round, so that none always follows the same one. */
export async function alternate(subjects, rounds, measure) {
  const results = subjects.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (let place = 0; place < subjects.length; place++) {
      const index = (round + place) % subjects.length;
      results[index].push(await measure(subjects[index]));
    }
  }
  return results;
}

function peer(name) {
  return (scope, storage, { telegram, model }) => ({
    child: startChild(scope, {
      name,
      command: process.execPath,
      args: [fileURLToPath(new URL(`peers/${name}.mjs`, import.meta.url))],
      folder: scope.folder(),
      env: { ...storage, API_ROOT: telegram.url, MODEL_URL: model.url },
    }),
  });
}

/** An agent with one rule, and the model for all else. */
async function turno(scope, storage, { telegram, model }) {
  const started = await startTurno(scope, {
    ...storage,
    TURNO_TELEGRAM_API_ROOT: telegram.url,
    OPENAI_BASE_URL: model.url,
    OPENAI_API_KEY: 'bench',
    TURNO_MODEL: 'bench',
  });
  await started.graphql(`mutation {
    createAgent(input: {
      name: "Bench"
      fallbackMode: LLM
      rules: [{ type: EXACT, pattern: ["${RULE.question}"], response: "${RULE.answer}" }]
    }) { id }
    connectTelegram(agent: "bench", botToken: "${BOT_TOKEN}") { id }
  }`);
  return started;
}
