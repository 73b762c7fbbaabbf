// Two Turnos that differ only in how many messages they have stored.
import { query } from '../postgres.mjs';
import { atLeast, median, summarize, whole } from '../report.mjs';
import { alternate, startSubjects } from '../subjects.mjs';
import { crowd, MODEL, RULE } from '../workload.mjs';

const SIZES = [100_000, 1_000_000];
const ROUNDS = 7;
const PAGES_A_ROUND = 20;

/** The filters that match nothing are the hard ones: without an index, they read every row to say so. */
const LISTS = {
  messages: 'id text contact { name }',
  'messages(throttled: true)': 'id',
  runs: 'id inputMessage outputMessage agent { name } contact { name }',
  'runs(agent: "bench")': 'id inputMessage',
  'runs(status: TIMEOUT)': 'id',
  'runs(path: HUMAN)': 'id',
  sessions: 'id turnCount contact { name }',
  contacts: 'id name',
  conversations: 'id externalRef session { id }',
  'conversations(handedOff: true)': 'id',
  failedDeliveries: 'id',
};

export async function history(scope) {
  const subjects = await startSubjects(scope, ['turno', 'turno']);
  const loads = {
    'Rule turns': { customers: crowd(2000, RULE), turns: 4000, atOnce: 64 },
    'Model turns': { customers: crowd(500, MODEL), turns: 1000, atOnce: 64 },
  };
  for (const [index, { databaseUrl }] of subjects.entries()) await store(databaseUrl, SIZES[index]);

  const rates = {};
  for (const [name, { customers, ...load }] of Object.entries(loads)) {
    const measure = ({ driver }) => driver.run(customers, load);
    await alternate(subjects, 1, measure);
    rates[name] = (await alternate(subjects, ROUNDS, measure)).map((rounds) => summarize(rounds).rate);
  }
  for (const [list, fields] of Object.entries(LISTS)) {
    const measure = async ({ graphql }) => {
      const started = performance.now();
      await graphql(`{ ${list} { nodes { ${fields} } pageInfo { hasNextPage } } }`);
      return 1000 / (performance.now() - started);
    };
    rates[`\`${list}\``] = (await alternate(subjects, ROUNDS * PAGES_A_ROUND, measure)).map(median);
  }

  const shares = Object.values(rates).map(([small, large]) => large / small);
  return {
    method: `Turns, and first pages of lists, a second. The stored messages span 90 days, with a run for each and a conversation for every ten.`,
    columns: ['Stored messages', ...SIZES.map(whole), 'Ratio'],
    rows: Object.entries(rates).map(([name, pair], index) => [
      name,
      ...pair.map(whole),
      shares[index].toFixed(2),
    ]),
    targets: [atLeast('The lowest ratio', Math.min(...shares), 0.8)],
  };
}

/** Writes the rows that past turns would have left. */
async function store(databaseUrl, messages) {
  const chats = messages / 10;
  await query(
    databaseUrl,
    `create temporary table chat as
       select gen_random_uuid() as id, number::text as sender, tenant_id, agent_id, channels.id as channel_id,
         now() - interval '90 days' * (1 - number / ${chats}.0) - interval '1 day' as at
       from channels, generate_series(1, ${chats}) number;
     create temporary table turn as
       select chat.*, seq, gen_random_uuid() as message_id, at + seq * interval '10 s' as said_at
       from chat, generate_series(1, 10) seq order by said_at;

     insert into contacts (id, tenant_id, external_type, sender, name, created_at)
       select id, tenant_id, 'telegram', sender, 'Ana', at from chat;
     insert into identities (contact_id, tenant_id, external_type, sender, name, minute_started_at, created_at)
       select id, tenant_id, 'telegram', sender, 'Ana', at, at from chat;
     insert into conversations (id, tenant_id, agent_id, external_type, external_ref, audience, last_seq, session_id, created_at)
       select id, tenant_id, agent_id, 'telegram', sender, 'customer', 10, id, at from chat;
     insert into sessions (id, tenant_id, agent_id, conversation_id, contact_id, turn_count, flows, last_message_at, created_at)
       select id, tenant_id, agent_id, id, id, 10, '{}', at, at from chat;
     insert into messages (id, tenant_id, conversation_id, seq, contact_id, channel_id, dedupe_key, text, pressed_button,
         attachments, throttled, created_at)
       select message_id, tenant_id, id, seq, id, channel_id, message_id, '${RULE.question}', false, '[]', false, said_at
       from turn;
     insert into runs (id, tenant_id, agent_id, version, session_id, seq, contact_id, audience, path, status, input_message,
         replies, steps, steps_used, input_tokens, output_tokens, duration_ms, created_at)
       select message_id, tenant_id, agent_id, 1, id, seq, id, 'customer', 'rule', 'success', '${RULE.question}',
         '[{"text": "${RULE.answer}", "buttons": []}]', '[]', 0, 0, 0, 1, said_at
       from turn;
     insert into outgoing (source_id, position, tenant_id, conversation_id, seq, contact_id, channel_id, kind, reply, status,
         created_at)
       select message_id, 0, tenant_id, id, seq, id, channel_id, 'reply', '{"text": "${RULE.answer}", "buttons": []}', 'sent',
         said_at
       from turn`,
  );
  // Or the server would do both in the middle of a round.
  await query(databaseUrl, 'vacuum analyze');
  await query(databaseUrl, 'checkpoint');
}
