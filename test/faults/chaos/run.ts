import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Agent, request } from 'undici';
import { onTestFinished } from 'vitest';
import { Client } from '../../support/client.js';
import { prepareFlood } from '../../support/flood.mjs';
import { ownWorld, ROOT_TOKEN } from '../../support/gateway.js';
import { onPostgres } from '../../support/machine.js';
import { readAdminView } from './admin.js';
import { openBusiness } from './business.js';
import { STRANDED_MS, startClock } from './clock.js';
import { chatIn, type Evidence, type Sent } from './evidence.js';
import { inflictAll } from './faults.js';
import {
  BLOCKED_CHAT,
  type FaultKind,
  type PlannedMessage,
  planChats,
  planFaults,
  planPatients,
  type Scenario,
} from './plan.js';
import { startFaultyProxy } from './proxy.js';
import { scriptModel, startEventReceiver } from './services.js';
import { playStories } from './stories.js';
import { Supervised } from './supervised.js';

export const BUILD = fileURLToPath(new URL('../../../dist', import.meta.url));
/** Shorter than a pause, so the first copy of a message can be stored long after the later ones. */
const WEBHOOK_TIMEOUT_MS = 5000;
/** To each process. A service holds its further webhooks back, as Telegram does past `max_connections`. */
const dispatcher = new Agent({ connections: 100, headersTimeout: WEBHOOK_TIMEOUT_MS });
const FLOOD = { products: 10_000, searchers: 40, askers: 40, importedRows: 200 };

/**
 * The check makes a poisoned turn throw on every try, and inside a statement that it shares with others. The trigger
 * notes when each message was first marked as sent.
 */
const INSTRUMENTS = `
  alter table runs add check (replies::text not like '%poison%');
  alter table outgoing add column marked_at timestamptz;
  create function note_mark() returns trigger language plpgsql as
    'begin new.marked_at := clock_timestamp(); return new; end';
  create trigger note_mark before update on outgoing for each row
    when (new.sent_whole and not old.sent_whole) execute function note_mark()`;

/** Sends a scenario's traffic to two processes of a build, through its faults. Call it inside a test. */
export async function runChaos(scenario: Scenario, build = BUILD): Promise<Evidence> {
  const world = await ownWorld({
    storage: 'servers',
    start: false,
    env: { TURNO_ALLOW_PRIVATE_URLS: 'true' },
  });
  const proxy = await startFaultyProxy(world.database.url);
  const env = { ...world.env, PORT: '0', DATABASE_URL: proxy.url };
  const processes = [new Supervised(build, env), new Supervised(build, env)];
  const evidence = {
    chats: planChats(scenario),
    patients: [],
    faults: [],
    deliveries: [],
    sent: [],
    prompts: [],
    events: [],
    floodAnswers: 0,
  };
  const active = new Set<FaultKind>();
  const receiver = await startEventReceiver(active, evidence);
  const ended = new AbortController();
  onTestFinished(async () => {
    ended.abort();
    await Promise.all(processes.map((process) => process.close()));
    proxy.close();
    receiver.close();
  });
  await Promise.all(processes.map((process) => process.start()));
  await onPostgres(INSTRUMENTS, world.database.url);
  scriptModel(world.provider, scenario, active, evidence);

  const sentTo = new Map<number, Sent[]>();
  const took = (sent: Sent) => {
    evidence.sent.push(sent);
    sentTo.get(sent.chat)?.push(sent) ?? sentTo.set(sent.chat, [sent]);
  };
  const root = new Client(processes[0], ROOT_TOKEN);
  const businesses = [];
  for (let tenant = 0; tenant < scenario.tenants; tenant++) {
    const webhookUrl = `${receiver.url}/${tenant}`;
    businesses.push(await openBusiness({ world, root, active, took, webhookUrl, perChat: scenario.perChat }));
  }
  // One chat in four is on the Cloud API.
  const lineOf = (chat) => businesses[(chat >> 2) % scenario.tenants].countingLines[Number(chat % 4 === 1)];
  lineOf(BLOCKED_CHAT).block(BLOCKED_CHAT);
  const flood = scenario.kinds.includes('flood') && (await prepareFlood(processes[0].url, ROOT_TOKEN, FLOOD));

  const start = Date.now();
  const wait = async (ms) => {
    await sleep(Math.max(0, ms));
    ended.signal.throwIfAborted();
  };
  const copies = new Set();
  const { redis, database } = world;
  const stage = {
    ...{ processes, proxy, redis, database, flood, active, evidence, sentTo, start, wait },
    patients: scenario.patients,
    /** Posts a webhook twice, and resolves when one copy is acknowledged. */
    deliver(webhook, message) {
      const first = post(stage, webhook, message, message.process);
      const second = wait(message.copyAfterMs).then(() => post(stage, webhook, message, message.process + 1));
      const both = Promise.allSettled([first, second]).then(() => copies.delete(both));
      copies.add(both);
      return Promise.race([first, second]);
    },
  };
  const { until, stop } = startClock(evidence, sentTo, wait);
  onTestFinished(stop);
  /** As the services do, a chat sends its next message once the last is acknowledged. */
  const converse = async (messages: PlannedMessage[]) => {
    for (const message of messages) {
      await until(message.at);
      await stage.deliver(lineOf(message.chat).write(message.chat, { text: message.text }), message);
    }
  };
  const patients = planPatients(scenario);
  const patientsOf = (tenant) => patients.filter((patient) => patient.tenant === tenant);
  await Promise.all([
    ...evidence.chats.map(converse),
    ...businesses.map((business, tenant) => playStories(stage, business, patientsOf(tenant), until)),
    inflictAll(stage, planFaults(scenario), until),
  ]);
  await Promise.all(copies);
  await settled(database.url);

  const crashes = processes.flatMap((process) => process.crashes);
  if (crashes.length > 0) throw new Error(`A process ended by itself:\n${crashes.join('\n\n')}`);
  return { ...evidence, marks: await readMarks(database.url), admin: await readAdminView(businesses) };
}

async function post({ processes, evidence, wait }, { path, headers, body }, { chat, number }, firstProcess) {
  for (let tries = 0; ; tries++) {
    const { url } = processes[(firstProcess + tries) % processes.length];
    if (url) {
      const from = Date.now();
      const status = await request(url + path, {
        method: 'POST',
        headers,
        body,
        dispatcher,
      })
        .then((response) => response.body.dump().then(() => response.statusCode))
        .catch(() => 0);
      evidence.deliveries.push({ chat, number, from, to: Date.now(), status });
      if (status === 200) return;
    }
    await wait(Math.min(tries * 200, 1000));
  }
}

/** Waits until no message, reply, event, file or job is left to deal with. */
async function settled(databaseUrl) {
  const count = `select ((select count(*) from inbox) + (select count(*) from outbox)
    + (select count(*) from webhook_deliveries where status = 'pending' and attempts < 3)
    + (select count(*) from files where status = 'pending')
    + (select count(*) from jobs where run_at < now() + interval '10 s' and failed_at is null))::int as waiting`;
  let least = Number.POSITIVE_INFINITY;
  for (let progressAt = Date.now(); least > 0 && Date.now() - progressAt < STRANDED_MS; await sleep(500)) {
    const [{ waiting }] = await onPostgres(count, databaseUrl);
    if (waiting < least) [least, progressAt] = [waiting, Date.now()];
  }
}

async function readMarks(databaseUrl): Promise<Evidence['marks']> {
  const rows = await onPostgres(
    `select external_ref, service_ids, marked_at from outgoing join conversations on conversations.id = conversation_id
     where marked_at is not null`,
    databaseUrl,
  );
  return rows.map((row) => ({
    chat: chatIn(row.external_ref),
    ids: row.service_ids,
    at: row.marked_at.getTime(),
  }));
}
