// A quiet tenant's customers ask what a rule answers, alone and then beside a tenant that floods the gateway.
import { setTimeout as sleep } from 'node:timers/promises';
import { request } from 'undici';
import { prepareFlood } from '../../support/flood.mjs';
import { query } from '../postgres.mjs';
import { atMost, median, quantile, whole } from '../report.mjs';
import { startSubject } from '../subjects.mjs';
import { crowd, RULE } from '../workload.mjs';

const FLOOD = { products: 100_000, searchers: 150, askers: 200, importedRows: 2000 };
const MODEL_MS = 500;
const ROUNDS = 3;
const ROUND_MS = 10_000;
/** The flood opens its connections in this same process, which would be timed with the quiet tenant's turns. */
const ONSET_MS = 2000;
/** Between one of the quiet tenant's messages and the next. */
const QUIET_MS = 50;

export async function neighbour(scope) {
  const turno = await startSubject(scope, 'turno');
  turno.model.onRequest = (_body, answer) => setTimeout(answer, MODEL_MS);
  const flood = await prepareFlood(turno.url, turno.token, FLOOD);
  await query(turno.databaseUrl, 'analyze');
  const customers = crowd(500, RULE);
  await turno.driver.run(customers, { turns: 1000, atOnce: 8 });
  await Promise.all([callApi(turno, sleep(ROUND_MS)), flood(turno.url, AbortSignal.timeout(ROUND_MS))]);

  const [alone, beside, floods] = [[], [], []];
  const round = async () => {
    const until = sleep(ROUND_MS);
    const [{ latencies }, api] = await Promise.all([
      turno.driver.run(customers, { atOnce: 1, until, pauseMs: QUIET_MS }),
      callApi(turno, until),
    ]);
    return { Telegram: latencies, API: api };
  };
  for (let count = 0; count < ROUNDS; count++) {
    // The rules that the imports set off would go on for minutes, into the quiet round.
    await query(turno.databaseUrl, 'delete from jobs');
    await sleep(2 * MODEL_MS);
    alone.push(await round());
    const stop = new AbortController();
    const flooding = flood(turno.url, stop.signal);
    await sleep(ONSET_MS);
    beside.push(await round());
    stop.abort();
    floods.push(await flooding);
  }

  const total = (kind) => whole(floods.reduce((sum, done) => sum + done[kind], 0));
  const ways = ['Telegram', 'API'].map((way) => ({
    way,
    waits: [alone, beside].map((rounds) => rounds.flatMap((waits) => waits[way])),
  }));
  return {
    method:
      `${ROUNDS} rounds of ${ROUND_MS / 1000} s each way. The other tenant has ${FLOOD.searchers} customers searching ${whole(FLOOD.products)} products, ` +
      `${FLOOD.askers} asking a ${MODEL_MS} ms model, and imports ${whole(FLOOD.importedRows)} rows with a model's rule, all without a pause. ` +
      `It got ${total('searches')} searches, ${total('modelTurns')} model turns and ${total('imports')} imports, and ${total('refused')} refusals.`,
    columns: ['A rule turn by', 'Alone, p50 (ms)', 'p99 (ms)', 'Beside the flood, p50 (ms)', 'p99 (ms)'],
    rows: ways.map(({ way, waits }) => [
      way,
      ...waits.flatMap((ms) => [median(ms).toFixed(1), quantile(ms, 0.99).toFixed(1)]),
    ]),
    targets: ways.map(({ way, waits: [quiet, busy] }) =>
      atMost(`The p99 by ${way}, to the p99 alone`, quantile(busy, 0.99) / quantile(quiet, 0.99), 3),
    ),
  };
}

async function callApi({ url, token }, until) {
  const waits = [];
  let over = false;
  until.then(() => {
    over = true;
  });
  while (!over) {
    const sentAt = performance.now();
    const response = await request(`${url}/api/tenants/default/agents/bench/run`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify({ message: RULE.question }),
    });
    const answer = await response.body.json();
    if (answer.response !== RULE.answer)
      throw new Error(`The quiet tenant was told ${JSON.stringify(answer)}.`);
    waits.push(performance.now() - sentAt);
    await sleep(QUIET_MS);
  }
  return waits;
}
