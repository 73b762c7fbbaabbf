import { expect, test } from 'vitest';
import { eventually, sharedWorld, textsSent } from '../../support/gateway.js';
import { addMember } from '../../support/members.js';

const world = sharedWorld({ model: false });
const RULES = [
  { type: 'exact', pattern: 'persona', response: 'Ya aviso', action: { type: 'handoff' } },
  { type: 'exact', pattern: 'horario', response: 'De nueve a cinco' },
];
const WEEK = ['SUNDAY', 'MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY'];

async function setUp() {
  const admin = await world.root.newTenant();
  const operator = await admin.newKey('OPERATOR');
  const { agent, bot } = await world.botWith(
    { rules: RULES, language: 'es', fallback_mode: 'silent' },
    admin,
  );
  const list = async (args = 'first: 20', fields = 'id externalRef') =>
    (await operator.graphql(`{ conversations(${args}) { nodes { ${fields} } } }`)).conversations.nodes;
  const refs = async (args) => (await list(args)).map(({ externalRef }) => externalRef);
  let said = 0;
  return {
    admin,
    operator,
    agent,
    bot,
    list,
    refs,
    async say(chat, text, more?) {
      await bot.post(bot.text(chat, text, more));
      said++;
      await eventually(async () => expect(await admin.runs(agent)).toHaveLength(said));
    },
    async act(chat, mutation, more = '') {
      const { id } = (await list()).find(({ externalRef }) => externalRef === String(chat));
      return operator.graphql(`mutation { ${mutation}(conversation: "${id}" ${more}) { id } }`);
    },
    async runOut() {
      await world.gateway.sql(
        'update conversations set handoff_until = now() where agent_id = $1 and handoff_until > now()',
        [agent.id],
      );
      await world.gateway.sql(
        "update jobs set run_at = now() where kind = 'handoff' and key in (select id::text from conversations where agent_id = $1)",
        [agent.id],
      );
    },
  };
}

test('whoever asks for a person waits, past the timeout and a takeover, until a reply, a hand-back or a close', async () => {
  const { agent, bot, say, act, list, refs, runOut } = await setUp();
  for (const chat of [1, 2, 3]) await say(chat, 'persona');
  await say(4, 'horario');
  const before = await list('waiting: true', 'waitingSince');
  await act(1, 'takeOver');
  await runOut();
  expect(await refs('handedOff: true')).toEqual([]);
  await say(2, 'horario');
  expect(await textsSent(bot, 2, 2)).toEqual(['Ya aviso', 'De nueve a cinco']);
  await say(2, 'persona');
  expect(await list('waiting: true', 'waitingSince')).toEqual(before);
  expect(await refs('waiting: true')).toEqual(['3', '2', '1']);
  expect(await refs('waiting: false')).toEqual(['4']);

  await act(1, 'sendReply', 'text: "Dime"');
  await act(2, 'handBack');
  await act(3, 'closeConversation');
  expect(await refs('waiting: true')).toEqual([]);
  const kept = await world.gateway.sql(
    'select replied_at is not null as replied from handoff_requests where agent_id = $1 order by created_at',
    [agent.id],
  );
  expect(kept.map(({ replied }) => replied)).toEqual([true, false, false]);
});

const BLOCKED = { error_code: 403, description: 'Forbidden: bot was blocked by the user' };

test('a customer whose reply fails waits again since they first asked, until it is sent again', async () => {
  const { admin, operator, bot, say, act, list, refs } = await setUp();
  for (const chat of [1, 2]) await say(chat, 'persona');
  await Promise.all([1, 2].map((chat) => textsSent(bot, chat, 1)));
  const [, first] = await list('waiting: true', 'externalRef waitingSince');
  await act(2, 'sendReply', 'text: "Hola"');
  await textsSent(bot, 2, 2);
  for (const chatId of [2, 1]) {
    bot.failNext('sendMessage', BLOCKED, { chatId });
    await act(chatId, 'sendReply', 'text: "Dime"');
  }
  const failed = await eventually(async () => {
    const { nodes } = (
      await operator.graphql('{ failedDeliveries { nodes { id conversation { externalRef } } } }')
    ).failedDeliveries;
    expect(nodes).toHaveLength(2);
    expect(await world.gateway.sql("select from jobs where kind = 'staff_reply'")).toEqual([]);
    return nodes.find(({ conversation }) => conversation.externalRef === '1');
  });
  expect(await list('waiting: true', 'externalRef waitingSince')).toEqual([first]);
  const { report } = await admin.graphql(
    '{ report(from: "2020-01-01", to: "2100-01-01") { handoffs handoffsAnswered } }',
  );
  expect(report).toEqual({ handoffs: 2, handoffsAnswered: 1 });

  await operator.graphql(`mutation { retryDelivery(delivery: "${failed.id}") { id } }`);
  expect(await textsSent(bot, 1, 2)).toEqual(['Ya aviso', 'Dime']);
  await eventually(async () => expect(await refs('waiting: true')).toEqual([]));
});

test('a reply that fails after a close and a new request leaves one wait, since the first', async () => {
  const { bot, say, act, list } = await setUp();
  await say(1, 'persona');
  await textsSent(bot, 1, 1);
  const before = await list('waiting: true', 'waitingSince');
  const slowDown = { error_code: 429, description: 'Too Many Requests', parameters: { retry_after: 600 } };
  bot.failNext('sendMessage', slowDown, { chatId: 1 });
  await act(1, 'sendReply', 'text: "Dime"');
  await act(1, 'closeConversation');
  await say(1, 'persona');
  expect(await list('waiting: true', 'waitingSince')).not.toEqual(before);
  bot.block(1);
  await eventually(async () => {
    await world.gateway.sql('update outbox set next_attempt_at = now()');
    expect(await list('waiting: true', 'waitingSince')).toEqual(before);
  });
});

test('a message that a person left unanswered joins the queue when their takeover runs out', async () => {
  const { say, act, refs, runOut } = await setUp();
  for (const chat of [1, 2]) {
    await say(chat, 'hola');
    await act(chat, 'sendReply', 'text: "Dime"');
  }
  await say(2, '¿Cuánto cuesta?');
  await runOut();
  await eventually(async () => expect(await refs('waiting: true')).toEqual(['2']));
});

test('lists go by latest activity, page, count what is unread, and follow assignment and closing', async () => {
  const { admin, operator, say, act, list, refs } = await setUp();
  for (const chat of [1, 2, 3, 1]) await say(chat, 'horario');
  const page = (after) =>
    operator.graphql(`{ conversations(order: ACTIVITY, first: 2, after: ${JSON.stringify(after)}) {
      totalCount nodes { externalRef unread lastEntry { text } } pageInfo { endCursor hasNextPage } } }`);
  const { conversations: first } = await page(null);
  const lastEntry = { text: 'horario' };
  expect(first).toMatchObject({
    totalCount: 3,
    nodes: [
      { externalRef: '1', unread: 2, lastEntry },
      { externalRef: '3', unread: 1 },
    ],
  });
  expect((await page(first.pageInfo.endCursor)).conversations).toMatchObject({
    nodes: [{ externalRef: '2' }],
    pageInfo: { hasNextPage: false },
  });

  await act(1, 'markRead', 'through: 1');
  await act(3, 'markRead');
  const eva = await addMember(world.gateway, admin, 'Eva');
  await act(3, 'assignConversation', `to: "${eva.email}"`);
  const stranger = await addMember(world.gateway, await world.root.newTenant(), 'Otro');
  await expect(act(3, 'assignConversation', `to: "${stranger.id}"`)).rejects.toThrow(/member/);
  await act(2, 'sendReply', 'text: "Hola"');
  expect(await list('order: ACTIVITY', 'externalRef unread assignee { name isMe }')).toEqual([
    { externalRef: '2', unread: 0, assignee: { name: 'A key', isMe: true } },
    { externalRef: '1', unread: 1, assignee: null },
    { externalRef: '3', unread: 0, assignee: { name: 'Eva', isMe: false } },
  ]);
  expect(await refs('mine: true')).toEqual(['2']);
  await say(2, 'gracias');
  expect((await operator.graphql('{ inbox { waiting mine calling { externalRef } } }')).inbox).toEqual({
    waiting: 0,
    mine: 1,
    calling: [{ externalRef: '2' }],
  });

  await expect(act(2, 'closeConversation', 'through: 1')).rejects.toThrow(/written again/);
  await act(2, 'closeConversation');
  expect([await refs('closed: true'), await refs('mine: true')]).toEqual([['2'], []]);
  await say(2, 'horario');
  expect(await refs('closed: true')).toEqual([]);
});

test('a search finds a name, part of a phone, and words of a message, a reply or a note; notes go with the contact', async () => {
  const { admin, operator, bot, say, act, list, refs } = await setUp();
  await say(1, 'Me duele la ENCÍA (mucho) 100%');
  await say(2, 'hola');
  const [{ contact }] = await list('first: 1', 'contact { id }');
  await operator.graphql(
    `mutation { updateContact(contact: "${contact.id}", input: { name: "Íñigo López", phone: "+525512345678" }) { id } }`,
  );
  await act(2, 'addNote', 'text: "Debe una factura"');
  await say(2, 'horario');
  await textsSent(bot, 2, 1);
  await act(1, 'sendReply', 'text: "Toma ibuprofeno"');
  const found = (search) => refs(`search: ${JSON.stringify(search)}`);
  for (const search of ['inigo lop', '5678', '+52 55 1234 5678', 'factura', 'cinco nueve'])
    expect(await found(search)).toEqual(['2']);
  for (const search of ['encia duele', '(mucho', '100%', 'Ibuprofeno'])
    expect(await found(search)).toEqual(['1']);
  for (const search of ['encia hola', '.*', 'buttons', '\\', '[', '😀'])
    expect(await found(search)).toEqual([]);
  expect(await refs(`contact: "${contact.id}"`)).toEqual(['2']);

  expect(bot.sent(2)).toHaveLength(1);
  const { exportContact } = await admin.graphql(`{ exportContact(contact: "${contact.id}") }`);
  expect(exportContact.conversation_notes).toMatchObject([{ text: 'Debe una factura', author: 'A key' }]);
  await admin.graphql(`mutation { eraseContact(contact: "${contact.id}") { runs } }`);
  expect(await world.gateway.sql("select from conversation_notes where text = 'Debe una factura'")).toEqual(
    [],
  );
});

test('a search answers among thousands of conversations that the planner knows nothing of', async () => {
  const { agent, say, refs } = await setUp();
  await say(1, 'una corona');
  const { gateway } = world;
  for (const table of ['conversations', 'messages'])
    await gateway.sql(`alter table ${table} set (autovacuum_enabled = false)`);
  await gateway.sql(
    `with copies as (
       insert into conversations
       select (jsonb_populate_record(c, jsonb_build_object('id', gen_random_uuid(), 'external_ref', 'copy ' || n))).*
       from conversations c, generate_series(1, 2000) n where agent_id = $1 returning id, tenant_id)
     insert into messages
     select (jsonb_populate_record(m, jsonb_build_object(
       'id', gen_random_uuid(), 'conversation_id', copies.id, 'seq', n, 'dedupe_key', null, 'text', 'hola'))).*
     from copies join messages m using (tenant_id), generate_series(1, 5) n`,
    [agent.id],
  );
  expect(await refs('search: "corona"')).toEqual(['1']);
});

test('a group has its name, and each message its author, and its notes go with any member', async () => {
  const { admin, act, operator, bot, say, list } = await setUp();
  const chat = { id: -50, type: 'group', title: 'Familia Ruiz' };
  for (const [id, first_name] of [
    [7, 'Ana'],
    [8, 'Luis'],
  ])
    await say(id, '/start', {
      chat,
      from: { id, is_bot: false, first_name },
      entities: [{ type: 'bot_command', offset: 0, length: 6 }],
    });
  const [{ id, ...group }] = await list('search: "familia"', 'id isGroup title');
  expect(group).toEqual({ isGroup: true, title: 'Familia Ruiz' });
  const { transcript } = await operator.graphql(
    `{ transcript(conversation: "${id}") { contact { id name } } }`,
  );
  expect(transcript.map(({ contact }) => contact.name)).toEqual(['Ana', 'Luis']);
  expect(bot.sent(-50)).toEqual([]);

  await say(9, 'hola');
  for (const ref of [-50, 9]) await act(ref, 'addNote', 'text: "Ana es alérgica"');
  await admin.graphql(`mutation { eraseContact(contact: "${transcript[0].contact.id}") { runs } }`);
  expect(await list('search: "familia"', 'id')).toEqual([{ id }]);
  expect(await list('search: "alergica"', 'externalRef')).toEqual([{ externalRef: '9' }]);
});

test("outside the team's hours the customer is told when, waits in the queue, and is still helped", async () => {
  const { admin, bot, say, refs } = await setUp();
  const setHours = (hours) =>
    admin.graphql(`mutation { setTeamHours(timezone: "UTC", hours: [${hours}]) { timezone } }`);
  const day = new Date(Date.now() + 3 * 86_400_000);
  await expect(setHours('{ weekday: MONDAY, from: "17:00", to: "9:00" }')).rejects.toThrow(/must end after/);
  await setHours(`{ weekday: ${WEEK[day.getUTCDay()]}, from: "9:30", to: "17:00" }`);
  await say(1, 'persona', { from: { id: 1, is_bot: false, first_name: 'Ana', language_code: 'es' } });
  await say(1, 'horario');
  const when = new RegExp(`el \\S+ ${day.getUTCDate()} de \\S+, a partir de las 9:30`);
  expect(await textsSent(bot, 1, 3)).toEqual(['Ya aviso', expect.stringMatching(when), 'De nueve a cinco']);
  expect([await refs('waiting: true'), await refs('handedOff: true')]).toEqual([['1'], []]);

  await setHours(WEEK.map((weekday) => `{ weekday: ${weekday}, from: "0:00", to: "24:00" }`));
  await say(2, 'persona');
  expect(await refs('handedOff: true')).toEqual(['2']);
});

test('whoever still waits when the team leaves is told once when it is back', async () => {
  const { admin, agent, bot, say, act, refs, runOut } = await setUp();
  const setHours = (days) => {
    const hours = days.map((weekday) => `{ weekday: ${weekday}, from: "0:00", to: "24:00" }`);
    return admin.graphql(`mutation { setTeamHours(timezone: "UTC", hours: [${hours}]) { timezone } }`);
  };
  const OWN = "kind = 'team_left' and key in (select id::text from conversations where agent_id = $1)";
  const jobs = (when = 'true') => world.gateway.sql(`select from jobs where ${OWN} and ${when}`, [agent.id]);
  await setHours(WEEK);
  for (const id of [1, 2])
    await say(id, 'persona', { from: { id, is_bot: false, first_name: 'Ana', language_code: 'es' } });
  await runOut();
  await eventually(async () => expect(await jobs('claim is null and run_at > now()')).toHaveLength(2));
  await act(2, 'handBack');

  const day = new Date(Date.now() + 3 * 86_400_000);
  await setHours([WEEK[day.getUTCDay()]]);
  await world.gateway.sql(`update jobs set run_at = now() where ${OWN}`, [agent.id]);
  const told = ['Ya aviso', expect.stringMatching(`te responderá por aquí el \\S+ ${day.getUTCDate()} de`)];
  expect(await textsSent(bot, 1, 2)).toEqual(told);

  await act(1, 'takeOver');
  await runOut();
  await eventually(async () =>
    expect(
      await world.gateway.sql(
        "select from jobs where kind in ('handoff', 'team_left') and run_at < now() + interval '1 minute'",
      ),
    ).toEqual([]),
  );
  for (const chat of [1, 2]) await say(chat, 'horario');
  expect(await textsSent(bot, 1, 3)).toEqual([...told, 'De nueve a cinco']);
  expect(await textsSent(bot, 2, 2)).toEqual(['Ya aviso', 'De nueve a cinco']);
  expect(await refs('waiting: true')).toEqual(['1']);
});

test('a saved reply has a name of its own, and is changed and deleted by it', async () => {
  const { operator } = await setUp();
  const save = (args) => operator.graphql(`mutation { saveReply(${args}) { id } }`);
  await save('name: "Dirección", text: "Calle 1"');
  await expect(save('name: "direccion", text: "Otra"')).rejects.toThrow(/another saved reply/);
  await save('savedReply: "direccion", name: "Dirección", text: "Calle 2"');
  expect((await operator.graphql('{ savedReplies { text } }')).savedReplies).toEqual([{ text: 'Calle 2' }]);
  await operator.graphql('mutation { deleteSavedReply(savedReply: "Dirección") }');
  expect((await operator.graphql('{ savedReplies { text } }')).savedReplies).toEqual([]);
});
