// The console's lists, searches and reports, with 100,000 conversations of two answered messages each in one tenant.
import { createDatabase, query } from './postgres.mjs';
import { inScope } from './scope.mjs';
import { startTurno } from './turno.mjs';

const CONVERSATIONS = Number(process.env.CONVERSATIONS ?? 100_000);
const ROUNDS = 5;

/** One in 500 waits, one in 1,000 is the caller's, and one in two is closed. */
const fill = (agent) => `
  create temporary table made as
    select n, gen_random_uuid() as id, tenant_id, now() - (n - 0.5) * interval '5 minutes' as at, (5215500000000 + n)::text as sender
    from agents, generate_series(1, ${CONVERSATIONS}) n where agents.id = '${agent}';
  insert into contacts (id, tenant_id, external_type, sender, name, phone)
    select id, tenant_id, 'whatsapp', sender, (array['Ana', 'Luis', 'Marta', 'Íñigo'])[n % 4 + 1] || ' Apellido' || n % 5000,
      '+52' || substr(sender, 4) from made;
  insert into identities (tenant_id, external_type, sender, contact_id) select tenant_id, 'whatsapp', sender, id from made;
  insert into conversations (id, tenant_id, agent_id, external_type, external_ref, audience, last_seq, created_at, active_at)
    select id, tenant_id, '${agent}', 'whatsapp', sender, 'customer', 2, at, at from made;
  insert into messages (id, tenant_id, conversation_id, seq, contact_id, text, pressed_button, attachments, throttled, created_at)
    select gen_random_uuid(), tenant_id, id, seq, id,
      case when seq = 1 then 'Hola, quería una cita para esta semana' when n % 10000 = 0 then 'Me sangra la encía' else 'El jueves por la tarde' end,
      false, '[]', false, at from made, generate_series(1, 2) seq;
  insert into sessions (id, tenant_id, agent_id, conversation_id, contact_id, turn_count, flows, last_message_at, created_at)
    select id, tenant_id, '${agent}', id, id, 2, '{}', at, at from made;
  insert into runs (id, tenant_id, agent_id, version, session_id, seq, contact_id, audience, path, status, input_message,
      replies, steps, steps_used, input_tokens, output_tokens, duration_ms, created_at)
    select m.id, m.tenant_id, '${agent}', 1, made.id, seq, made.id, 'customer', 'llm', 'success', text || ' ' || n % 3000,
      jsonb_build_array(jsonb_build_object('buttons', '[]'::jsonb, 'text', case
        when n % 10000 = 1 then 'Traiga su radiografía' when n % 20 = 0 then 'No tengo esa información'
        else 'Con gusto. Tenemos lugar el jueves a las cuatro y el viernes a las diez. ¿Cuál le viene mejor?' end)),
      jsonb_build_array(jsonb_build_object('type', 'model', 'text', repeat(md5(m.id::text), 15))), 0, 900, 40, 800, at
    from messages m join made on made.id = conversation_id;
  insert into outgoing (source_id, position, tenant_id, conversation_id, seq, created_at, contact_id, kind, reply, status)
    select id, 0, tenant_id, session_id, seq, created_at, contact_id, 'reply', replies -> 0, 'sent' from runs;
  insert into model_calls (tenant_id, agent_id, purpose, provider, model, input_tokens, output_tokens, created_at)
    select tenant_id, agent_id, 'chat', '', 'model', input_tokens, output_tokens, created_at from runs;
  insert into audit_entries (id, tenant_id, author, action, fields, created_at)
    select id, tenant_id, case when n % 10000 = 0 then 'Eva' else 'Luz' end, 'updateContact', '[]', at from made;
  insert into handoff_requests (tenant_id, agent_id, conversation_id) select tenant_id, '${agent}', id from made where n % 500 = 1;
  insert into conversation_states (conversation_id, tenant_id, read_seq, closed_seq, assignee_id, assignee_name)
    select id, tenant_id, 2, case when n % 2 = 0 then 2 end, case when n % 1000 = 3 then 'root' end, 'root' from made;
  analyze`;

const list = (filter) => `{ conversations(order: ACTIVITY, first: 30 ${filter}) {
  nodes { id contact { name } agent { name } waitingSince unread closed undelivered assignee { name } lastEntry { text } }
  pageInfo { endCursor } } }`;

const ago = (days) => `"${new Date(Date.now() - days * 86_400_000).toISOString()}"`;
const contacts = (filter) =>
  `{ contacts(first: 30 ${filter}) { totalCount nodes { name identities { sender } } } }`;
const runs = (filter) =>
  `{ runs(first: 30 ${filter}) { nodes { inputMessage outputMessage agent { name } } } }`;
const audit = (filter) => `{ auditEntries(first: 30 ${filter}) { nodes { author action } } }`;
const report = (days) => `{ report(from: ${ago(days)}, to: ${ago(0)}) { conversations cost } }`;
const RARE = Math.floor(CONVERSATIONS / 10_000);

await inScope(async (scope) => {
  const url = await createDatabase(scope);
  const turno = await startTurno(scope, { DATABASE_URL: url });
  const { createAgent } = await turno.graphql('mutation { createAgent(input: { name: "Desk" }) { id } }');
  await query(url, fill(createAgent.id));
  const { endCursor } = (await turno.graphql(list(''))).conversations.pageInfo;

  for (const [name, operation, rows] of [
    [
      "The menu's counts",
      '{ inbox { waiting mine undelivered calling { id contact { name } unread } } }',
      20,
    ],
    ['Waiting', list('waiting: true'), 30],
    ['Mine', list('mine: true'), 30],
    ['All', list(''), 30],
    ['All, the second page', list(`after: "${endCursor}"`), 30],
    ['Closed', list('closed: true'), 30],
    ['A name', list('search: "inigo apellido4999"'), 2 * RARE],
    ['A phone', list('search: "55 0000 2345"'), 1],
    ['A rare word', list('search: "encia"'), RARE],
    ["A rare word of the agent's", list('search: "radiografia"'), RARE],
    ['A word in every conversation', list('search: "cita"'), 30],
    ['Contacts', contacts(''), 30],
    ['Contacts, by a common name', contacts('search: "ana"'), 30],
    ['Runs', runs('tests: false'), 30],
    ['Runs of test chats, which are none', runs('tests: true'), 0],
    ['The chart of 30 days', '{ usage(tests: false) { day runs } }', 31],
    ['A report of 30 days', report(30), Math.min(CONVERSATIONS, 30 * 288)],
    ['A report of a year', report(365), Math.min(CONVERSATIONS, 365 * 288)],
    ['The audit list', audit(''), 30],
    ['The audit list, by a rare name', audit('search: "eva"'), RARE],
    ['Unanswered, of 30 days', '{ unansweredMessages(first: 1) { text } }', 1],
    ['Unanswered, of a year', `{ unansweredMessages(first: 1, from: ${ago(365)}) { text } }`, 1],
  ]) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      const start = performance.now();
      const [answer] = Object.values(await turno.graphql(operation));
      times.push(performance.now() - start);
      const length = answer.conversations ?? (answer.calling ?? answer.nodes ?? answer).length;
      if (length !== rows) throw new Error(`${name} gave ${length} rows, and not ${rows}.`);
    }
    console.log(`${name}: ${times.toSorted((a, b) => a - b)[Math.floor(ROUNDS / 2)].toFixed(0)} ms`);
  }
});
