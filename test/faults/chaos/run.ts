import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { createClient } from 'redis';
import { request } from 'undici';
import { onTestFinished } from 'vitest';
import { Client } from '../../support/client.js';
import { prepareFlood } from '../../support/flood.mjs';
import { eventually, ownWorld, ROOT_TOKEN } from '../../support/gateway.js';
import { onPostgres } from '../../support/machine.js';
import { makeReadOnly, makeWritable } from '../../support/read-only.js';
import { freePort } from '../../support/storage.js';
import { readAdminView, setUpBusiness } from './admin.js';
import type { Evidence } from './evidence.js';
import {
  BLOCKED_CHAT,
  type FaultKind,
  HUNG_CHAT,
  OPENING_MS,
  type PlannedFault,
  type PlannedMessage,
  planChats,
  planFaults,
  type Scenario,
} from './plan.js';
import { startFaultyProxy } from './proxy.js';
import { scriptModel, scriptTelegram } from './services.js';
import { Supervised } from './supervised.js';

export const BUILD = fileURLToPath(new URL('../../../dist', import.meta.url));
/** Shorter than a pause, so the first copy of a message can be stored long after the later ones. */
const WEBHOOK_TIMEOUT_MS = 5000;
/** With no progress for this long, what still waits is stranded, and the checker says so. */
const STRANDED_MS = 60_000;
const FLOOD = { products: 10_000, searchers: 40, askers: 40, importedRows: 200 };

/** Sends a scenario's traffic to two processes of a build, through its faults. Call it inside a test. */
export async function runChaos(scenario: Scenario, build = BUILD): Promise<Evidence> {
  const world = await ownWorld({ storage: 'servers', start: false });
  const proxy = await startFaultyProxy(world.database.url);
  const env = { ...world.env, PORT: '0', DATABASE_URL: proxy.url };
  const processes = [new Supervised(build, env), new Supervised(build, env)];
  const ended = new AbortController();
  onTestFinished(async () => {
    ended.abort();
    await Promise.all(processes.map((process) => process.close()));
    proxy.close();
  });
  await Promise.all(processes.map((process) => process.start()));

  const evidence = {
    chats: planChats(scenario),
    faults: [],
    deliveries: [],
    sent: [],
    prompts: [],
    floodAnswers: 0,
  };
  const active = new Set<FaultKind>();
  const bot = world.telegram.addBot();
  bot.block(BLOCKED_CHAT);
  scriptModel(world.provider, scenario, active, evidence);
  scriptTelegram(bot, active, evidence);
  const admin = new Client(processes[0], ROOT_TOKEN);
  await setUpBusiness(admin, bot, world.database.url, scenario.perChat);
  const flood = scenario.kinds.includes('flood') && (await prepareFlood(processes[0].url, ROOT_TOKEN, FLOOD));

  const start = Date.now();
  const wait = async (ms) => {
    await sleep(Math.max(0, ms));
    ended.signal.throwIfAborted();
  };
  const stage = {
    bot,
    processes,
    proxy,
    redis: world.redis,
    database: world.database,
    flood,
    active,
    evidence,
    wait,
  };
  // The clock stops until the opening is answered, or on a slow machine the faults would come all at once.
  const resumed = openingAnswered(evidence).then(() => Math.max(start, Date.now() - OPENING_MS));
  const until = async (at) => wait((at < OPENING_MS ? start : await resumed) + at - Date.now());
  await Promise.all([
    ...evidence.chats.map((messages) => converse(stage, messages, until)),
    inflictAll(stage, planFaults(scenario), until),
  ]);
  await settled(world.database.url);

  const crashes = processes.flatMap((process) => process.crashes);
  if (crashes.length > 0) throw new Error(`A process ended by itself:\n${crashes.join('\n\n')}`);
  return { ...evidence, admin: await readAdminView(admin) };
}

/** As Telegram does, a chat sends its next message once the last is acknowledged. Each is delivered twice. */
async function converse(stage, messages: PlannedMessage[], until) {
  const copies = [];
  for (const message of messages) {
    await until(message.at);
    const body = JSON.stringify(stage.bot.text(message.chat, message.text));
    const first = deliver(stage, message, body, message.process);
    const second = stage
      .wait(message.copyAfterMs)
      .then(() => deliver(stage, message, body, message.process + 1));
    copies.push(first, second);
    await Promise.race([first, second]);
  }
  await Promise.all(copies);
}

async function deliver({ bot, processes, evidence, wait }, { chat, number }, body, firstProcess) {
  const { pathname } = new URL(bot.webhook.url);
  const headers = {
    'content-type': 'application/json',
    'x-telegram-bot-api-secret-token': bot.webhook.secret,
  };
  for (let tries = 0; ; tries++) {
    const { url } = processes[(firstProcess + tries) % processes.length];
    if (url) {
      const from = Date.now();
      const status = await request(url + pathname, {
        method: 'POST',
        headers,
        body,
        headersTimeout: WEBHOOK_TIMEOUT_MS,
      })
        .then((response) => response.body.dump().then(() => response.statusCode))
        .catch(() => 0);
      evidence.deliveries.push({ chat, number, from, to: Date.now(), status });
      if (status === 200) return;
    }
    await wait(Math.min(tries * 200, 1000));
  }
}

/** If the hung chat is answered first, the opening has failed, which is the checker's to report. */
function openingAnswered({ chats, sent }: Evidence) {
  const opening = chats.flat().filter(({ chat, at }) => chat > BLOCKED_CHAT && at < OPENING_MS);
  return eventually(() => {
    const repliesTo = (chat) => sent.filter((reply) => reply.chat === chat).length;
    const waiting = opening.some(({ chat, number }) => repliesTo(chat) < number);
    if (waiting && repliesTo(HUNG_CHAT) === 0) throw new Error('The opening is not answered');
  }, 2 * STRANDED_MS);
}

/** Faults of different parts overlap. Those of one part take turns, so one process is always left. */
async function inflictAll(stage, faults: PlannedFault[], until) {
  const partOf = ({ kind }) => (['kill', 'pause'].includes(kind) ? 'process' : kind.split('-')[0]);
  await Promise.all(
    [...new Set(faults.map(partOf))].map(async (part) => {
      for (const fault of faults.filter((fault) => partOf(fault) === part)) {
        await until(fault.at);
        const from = Date.now();
        const held = await inflict(stage, fault);
        stage.evidence.faults.push({ kind: fault.kind, from, to: Date.now(), held });
      }
    }),
  );
}

/** Gives the time in which a fault that lasts was fully in force. */
async function inflict(
  { processes, proxy, redis, database, flood, active, evidence, wait },
  { kind, ms, process }: PlannedFault,
) {
  const victim = processes[process];
  const during = async (begin, end) => {
    await begin();
    const from = Date.now();
    await wait(ms);
    const to = Date.now();
    await end();
    return { from, to };
  };
  const tellRedis = async (...command) => {
    const client = await createClient({ url: redis.url }).connect();
    await client.sendCommand(command);
    client.destroy();
  };
  switch (kind) {
    case 'kill':
      await victim.kill();
      return victim.start();
    case 'pause':
      return during(
        () => victim.signal('SIGSTOP'),
        () => victim.signal('SIGCONT'),
      );
    case 'redis-kill':
      return during(redis.kill, redis.start);
    // As in a failover, no connection breaks. Two processes then believe in one lock, and only the fence is left.
    case 'redis-flush':
      return tellRedis('FLUSHALL');
    // It answers, and keeps its keys, but takes no writes.
    case 'redis-demote':
      return during(
        async () => tellRedis('REPLICAOF', '127.0.0.1', String(await freePort())),
        () => tellRedis('REPLICAOF', 'NO', 'ONE'),
      );
    case 'postgres-read-only':
      return during(
        () => makeReadOnly(database),
        () => makeWritable(database),
      );
    case 'flood': {
      const stop = new AbortController();
      let floods = [];
      return during(
        () => {
          floods = processes.flatMap(({ url }) => (url ? flood(url, stop.signal) : []));
        },
        async () => {
          stop.abort();
          for (const { searches, modelTurns, imports } of await Promise.all(floods))
            evidence.floodAnswers += searches + modelTurns + imports;
        },
      );
    }
    case 'postgres-cut':
      return during(proxy.cut, proxy.mend);
    case 'postgres-stall':
      return during(proxy.stall, proxy.mend);
    default:
      return during(
        () => active.add(kind),
        () => active.delete(kind),
      );
  }
}

/** This only says when to stop waiting. The checker is shown nothing from the database. */
async function settled(databaseUrl) {
  const count = 'select ((select count(*) from inbox) + (select count(*) from outbox))::int as waiting';
  let least = Number.POSITIVE_INFINITY;
  for (let progressAt = Date.now(); least > 0 && Date.now() - progressAt < STRANDED_MS; await sleep(500)) {
    const [{ waiting }] = await onPostgres(count, databaseUrl);
    if (waiting < least) [least, progressAt] = [waiting, Date.now()];
  }
}
