// The inbox's lists and searches, with 100,000 conversations of two messages each in one tenant.
import { createDatabase, query } from './postgres.mjs';
import { inScope } from './scope.mjs';
import { startTurno } from './turno.mjs';

const CONVERSATIONS = 100_000;
const ROUNDS = 5;

/** One in 500 waits, one in 1,000 is the caller's, and one in two is closed. */
const fill = (agent) => `
  create temporary table made as
    select n, gen_random_uuid() as id, tenant_id, now() - n * interval '5 minutes' as at, (5215500000000 + n)::text as sender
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
  insert into handoff_requests (tenant_id, agent_id, conversation_id) select tenant_id, '${agent}', id from made where n % 500 = 1;
  insert into conversation_states (conversation_id, tenant_id, read_seq, closed_seq, assignee_id, assignee_name)
    select id, tenant_id, 2, case when n % 2 = 0 then 2 end, case when n % 1000 = 3 then 'root' end, 'root' from made;
  analyze`;

const list = (filter) => `{ conversations(order: ACTIVITY, first: 30 ${filter}) {
  nodes { id contact { name } agent { name } waitingSince unread closed undelivered assignee { name } lastEntry { text } }
  pageInfo { endCursor } } }`;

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
    ['A name', list('search: "inigo apellido4999"'), 20],
    ['A phone', list('search: "55 0001 2345"'), 1],
    ['A rare word', list('search: "encia"'), 10],
    ['A word in every conversation', list('search: "cita"'), 30],
  ]) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      const start = performance.now();
      const { inbox, conversations } = await turno.graphql(operation);
      times.push(performance.now() - start);
      const { length } = inbox?.calling ?? conversations.nodes;
      if (length !== rows) throw new Error(`${name} gave ${length} rows, and not ${rows}.`);
    }
    console.log(`${name}: ${times.toSorted((a, b) => a - b)[Math.floor(ROUNDS / 2)].toFixed(0)} ms`);
  }
});
