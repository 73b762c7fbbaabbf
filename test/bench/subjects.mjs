import { fileURLToPath } from 'node:url';
import { startChild } from './child.mjs';
import { Driver } from './driver.mjs';
import { startFakeModel } from './fake-model.mjs';
import { startFakeTelegram } from './fake-telegram.mjs';
import { createDatabase } from './postgres.mjs';
import { startRedis } from './redis.mjs';
import { startTurno } from './turno.mjs';
import { BOT, BOT_TOKEN, DOCTORS, RULE } from './workload.mjs';

const SUBJECTS = {
  grammy: { label: 'grammY, no storage', start: peer('grammy') },
  chat: { label: 'Chat SDK, Redis', start: peer('chat'), redis: true },
  chatOnPostgres: { label: 'Chat SDK, PostgreSQL', start: peer('chat'), postgres: true },
  turno: { label: 'Turno, PostgreSQL and Redis', start: turno, postgres: true, redis: true },
  clinic: { label: 'Turno, booking', start: clinic, postgres: true, redis: true },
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
  await scope.waitFor(`${label} to call setWebhook`, () => telegram.webhooks.size > 0);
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

/** A booking node, and no model. `addClinic` makes a further tenant like the first. */
async function clinic(scope, storage, { telegram }) {
  const started = await startTurno(scope, { ...storage, TURNO_TELEGRAM_API_ROOT: telegram.url });
  const days = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'];
  const hours = days.map((weekday) => `{ weekday: ${weekday}, from: "09:00", to: "20:00" }`);
  const resources = DOCTORS.map(
    (name, index) =>
      `r${index}: createResource(input: { name: "${name}", timezone: "UTC", hours: [${hours}] }) { id }`,
  );
  const flow = { entry_node_id: 'desk', nodes: [{ id: 'desk', type: 'booking' }] };
  const setUp = (number, tenant) =>
    started.graphql(
      `mutation ($flow: JSON) {
        ${resources.join(' ')}
        createAgent(input: { name: "Bench", language: "es", timezone: "UTC", schedulesEnabled: true, flow: $flow }) { id }
        connectTelegram(agent: "bench", botToken: "${BOT_TOKEN.replace(BOT.id, BOT.id + number)}") { id }
      }`,
      { flow },
      tenant,
    );
  await setUp(0);
  return Object.assign(started, {
    async addClinic(number) {
      await started.graphql(`mutation { createTenant(slug: "clinic-${number}", name: "Clinic") { apiKey } }`);
      await setUp(number, `clinic-${number}`);
    },
  });
}
