// One broadcast to 100,000 Telegram customers, with its pace lifted, while other customers of the same bot talk to it.
import { setTimeout as sleep } from 'node:timers/promises';
import { query } from './postgres.mjs';
import { atMost, machine, median, quantile, report, whole } from './report.mjs';
import { inScope } from './scope.mjs';
import { startSubject } from './subjects.mjs';
import { crowd, RULE } from './workload.mjs';

const RECIPIENTS = Number(process.env.RECIPIENTS ?? 100_000);
const QUIET_MS = Number(process.env.QUIET_SECONDS ?? 30) * 1000;
/** Between one live message and the next. */
const PAUSE_MS = 20;

/** Their chats are numbered from 1, far below the live customers'. */
const FILL = `
  create temporary table made as
    select n::text as chat, gen_random_uuid() as id, tenant_id, agent_id, channels.id as channel_id
    from channels, generate_series(1, ${RECIPIENTS}) n;
  insert into contacts (id, tenant_id, external_type, sender, name) select id, tenant_id, 'telegram', chat, 'Ana' || chat from made;
  insert into identities (tenant_id, external_type, sender, contact_id) select tenant_id, 'telegram', chat, id from made;
  insert into conversations (id, tenant_id, agent_id, external_type, external_ref, audience, last_seq)
    select id, tenant_id, agent_id, 'telegram', chat, 'customer', 1 from made;
  insert into messages (id, tenant_id, conversation_id, seq, contact_id, channel_id, text, pressed_button, attachments, throttled)
    select id, tenant_id, id, 1, id, channel_id, 'hola', false, '[]', false from made;
  insert into consents (contact_id, tenant_id, granted) select id, tenant_id, true from made;
  analyze`;

const result = await inScope(async (scope) => {
  const turno = await startSubject(scope, 'turno');
  const { driver, telegram, child, graphql, databaseUrl } = turno;
  await query(databaseUrl, FILL);
  const [{ channel }] = (await graphql('{ broadcastLimits { channel } }')).broadcastLimits;
  await graphql(`mutation {
    setBroadcastLimits(channel: "${channel}", perSecond: 1000) { perSecond }
    createBroadcast(input: { agent: "bench", name: "Sale", text: "Hola {{name}}" }) { id }
  }`);
  const timed = async (selection) => {
    const start = performance.now();
    const { broadcast } = await graphql(`{ broadcast(broadcast: "Sale") { ${selection} } }`);
    return { ...broadcast, ms: performance.now() - start };
  };
  const counted = await timed('audience { reachable }');

  const got = new Uint8Array(RECIPIENTS + 1);
  /** The gateway's resident megabytes after each hundredth of the messages. */
  const memory = [];
  let sent = 0;
  const toDriver = telegram.onReply;
  telegram.onReply = (chat, text) => {
    if (chat > RECIPIENTS) return toDriver(chat, text);
    if (got[chat]++ || text !== `Hola Ana${chat}`)
      scope.fail(new Error(`Chat ${chat} got "${text}" ${got[chat]} times.`));
    if (++sent % Math.ceil(RECIPIENTS / 100) === 0) memory.push(child.megabytes());
  };

  const customers = crowd(500, RULE);
  const talk = async (until) =>
    (await driver.run(customers, { atOnce: 1, until, pauseMs: PAUSE_MS })).latencies;
  const allSent = async () => {
    while (sent < RECIPIENTS && !scope.signal.aborted) await sleep(100);
  };
  await driver.run(customers, { turns: 2000, atOnce: 8 });
  const before = await talk(sleep(QUIET_MS));
  const start = performance.now();
  await graphql('mutation { startBroadcast(broadcast: "Sale") { id } }');
  const during = await talk(allSent());
  const seconds = (performance.now() - start) / 1000;
  await scope.waitFor('the broadcast to be done', async () => (await timed('status')).status === 'DONE');
  const quiet = [...before, ...(await talk(sleep(QUIET_MS)))];

  const reported = await timed('results { sent }');
  if (counted.audience.reachable !== RECIPIENTS || reported.results.sent !== RECIPIENTS)
    throw new Error(`It counted ${counted.audience.reachable} and reported ${reported.results.sent}.`);
  const fifths = [0, 1, 2, 3, 4].map((fifth) => Math.max(...memory.slice(20 * fifth, 20 * fifth + 20)));
  return {
    method:
      `${whole(RECIPIENTS)} recipients in ${whole(seconds)} s (${whole(RECIPIENTS / seconds)} a second), each once. ` +
      `The count took ${whole(counted.ms)} ms, and the results ${whole(reported.ms)} ms. ` +
      `Most resident memory in each fifth of the sending: ${fifths.map(whole).join(', ')} MB. ${machine()}.`,
    columns: ['Live rule turns', 'Turns', 'p50 (ms)', 'p99 (ms)'],
    rows: Object.entries({ 'Before and after': quiet, 'During the broadcast': during }).map(([name, ms]) => [
      name,
      whole(ms.length),
      median(ms).toFixed(1),
      quantile(ms, 0.99).toFixed(1),
    ]),
    targets: [
      atMost("Live turns' p99, to their quiet one", quantile(during, 0.99) / quantile(quiet, 0.99), 3),
      atMost('Memory in the last fifth, to the first', fifths[4] / fifths[0], 1.2),
    ],
  };
});
console.log(report('broadcast', result));
if (result.targets.some(({ met }) => !met)) process.exitCode = 1;
