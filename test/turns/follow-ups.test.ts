import { afterEach, describe, expect, onTestFinished, test } from 'vitest';
import { connect } from '../channels/whatsapp-cloud/setup.js';
import { gate } from '../support/gate.js';
import { eventually, sharedWorld, textsSent } from '../support/gateway.js';

const world = sharedWorld({ testTools: true });

const after = (minutes, to) => ({ to, condition: { type: 'timeout', minutes } });
const always = (to) => ({ to, condition: { type: 'always' } });
const yesOrNo = (id, text, ...edges) => ({
  id,
  type: 'ask',
  text,
  variable: id,
  expects: 'choice',
  buttons: ['Yes', 'No'],
  edges,
});
const flowOf = (...nodes) => ({ entry_node_id: nodes[0].id, nodes });
const ask = (...edges) => ({
  id: 'ask',
  type: 'ask',
  text: 'City?',
  variable: 'city',
  expects: 'text',
  edges: [always('done'), ...edges],
});
const DONE = { id: 'done', type: 'say', text: 'Got {{city}}' };
const NUDGE = { id: 'nudge', type: 'say', text: 'Still there?', edges: [always('ask')] };
const NUDGING = flowOf(ask(after(60, 'nudge')), DONE, NUDGE);
const WRITING = flowOf(ask(after(60, 'write')), DONE, {
  id: 'write',
  type: 'prompt',
  instructions: 'Win them back.',
});

const sql = (text, values?) => world.gateway.sql(text, values);
const idle = () =>
  eventually(async () =>
    expect(
      await sql(
        `select from inbox union all select from outbox union all select from jobs where kind = 'timeout' and (run_at <= now() or claim is not null)`,
      ),
    ).toEqual([]),
  );

/** Makes all that has happened in an agent's conversations this much older. */
const age = (agent, minutes) =>
  sql(
    `with own as (select id from conversations where agent_id = $1), shift as (select make_interval(mins => $2) as span),
       m as (update messages set created_at = created_at - span from shift where conversation_id in (select id from own)),
       s as (update sessions set last_message_at = last_message_at - span, flows = coalesce((
           select jsonb_object_agg(key, case when value #> '{silence,at}' is null then value
             else jsonb_set(value, '{silence,at}', to_jsonb((value #>> '{silence,at}')::bigint - $2 * 60000)) end)
           from jsonb_each(flows)), '{}') from shift where agent_id = $1)
     update jobs set run_at = run_at - span from shift where kind = 'timeout' and key in (select id::text from own)`,
    [agent.id, minutes],
  );

async function chatWith(fields, { chat = 7, admin = undefined, agent = undefined } = {}) {
  admin ??= await world.root.newTenant();
  agent ??= await admin.createAgent({ fallback_mode: 'message', ...fields });
  const bot = world.telegram.addBot();
  await admin.connect(agent, bot);
  const got = () => bot.sent(chat).map(({ text }) => text);
  /** Gives what the customer was sent because of it. */
  const doing = async (work) => {
    const before = got().length;
    await work();
    await idle();
    return got().slice(before);
  };
  const conversation = async () =>
    (await admin.graphql('{ conversations { nodes { id } } }')).conversations.nodes[0].id;
  return {
    admin,
    agent,
    bot,
    got,
    doing,
    conversation,
    say: (text) => doing(() => bot.post(bot.text(chat, text))),
    wait: (minutes) => doing(() => age(agent, minutes)),
    lastWarning: async () =>
      (
        await admin.graphql('{ runs(first: 1) { nodes { steps { problem { code } } } } }')
      ).runs.nodes[0].steps.at(-1).problem.code,
    async publish(flow) {
      await admin.graphql(
        'mutation ($id: ID!, $flow: JSON) { updateAgent(agent: $id, input: { flow: $flow }) { id } publishAgent(agent: $id) { id } }',
        { id: agent.id, flow },
      );
    },
  };
}

test('it fires once after that much silence, outlasts the session, and the answer carries on', async () => {
  const { say, wait } = await chatWith({ flow: NUDGING, session_ttl_minutes: 30 });
  expect(await say('hi')).toEqual(['City?']);
  expect(await wait(59)).toEqual([]);
  expect(await wait(2)).toEqual(['Still there?', 'City?']);
  expect(await wait(300)).toEqual([]);
  expect(await say('Lima')).toEqual(['Got Lima']);
  expect(await wait(300)).toEqual([]);
});

test('a message that a rule answers starts the wait again, and a new silence gets its own follow-up', async () => {
  const rules = [{ type: 'exact', pattern: 'hours', response: 'Nine to five' }];
  const { say, wait } = await chatWith({ flow: NUDGING, rules, session_ttl_minutes: 600 });
  await say('hi');
  await wait(50);
  await say('hours');
  expect([await wait(50), await wait(11)]).toEqual([[], ['Still there?', 'City?']]);
  await say('hours');
  expect(await wait(61)).toEqual(['Still there?', 'City?']);
});

test('a chain counts from each follow-up, a loop stops, and a closing text lets the flow start again', async () => {
  const bye = { id: 'bye', type: 'say', text: 'Bye', edges: [after(10, 'bye')] };
  const { say, wait } = await chatWith({ flow: flowOf(ask(after(120, 'bye'), after(60, 'ask')), DONE, bye) });
  await say('hi');
  expect([await wait(200), await wait(100), await wait(21)]).toEqual([['City?'], [], ['Bye']]);
  expect([await wait(11), await wait(11)]).toEqual([['Bye'], []]);
  expect(await say('hello again')).toEqual(['City?']);
});

test('the version that is published by then decides', async () => {
  const { say, wait, publish } = await chatWith({ flow: NUDGING });
  await say('hi');
  await publish(flowOf(ask(after(90, 'nudge')), DONE, { ...NUDGE, text: 'Hello?' }));
  expect([await wait(61), await wait(30)]).toEqual([[], ['Hello?', 'City?']]);
  await say('Lima');
  await say('hi');
  await publish(flowOf(ask(), DONE));
  expect(await wait(91)).toEqual([]);
});

test.each([
  ['a person has it', (id) => `takeOver(conversation: "${id}") { id }`],
  [
    'a person has had it',
    (id) => `takeOver(conversation: "${id}") { id } handBack(conversation: "${id}") { id }`,
  ],
])('nothing fires while %s', async (_, act) => {
  const { admin, say, wait, conversation } = await chatWith({ flow: NUDGING });
  await say('hi');
  await admin.graphql(`mutation { ${act(await conversation())} }`);
  expect(await wait(61)).toEqual([]);
});

test('nothing fires in a group, over the API, or after Turno wrote of something else', async () => {
  const group = await chatWith({ flow: NUDGING }, { chat: -100 });
  const from = { id: 8, is_bot: false, first_name: 'Eva' };
  const inGroup = () => group.bot.post(group.bot.text(-100, `@${group.bot.username} hi`, { from }));
  expect([await group.doing(inGroup), await group.wait(61)]).toEqual([['City?'], []]);

  const { admin, agent, say, wait, doing } = await chatWith({ flow: NUDGING });
  await admin.run(agent, 'hi');
  expect(
    await sql(`select from jobs join conversations c on key = c.id::text where agent_id = $1`, [agent.id]),
  ).toEqual([]);
  await say('hi');
  const [{ id }] = (await admin.graphql('{ contacts(sender: "7") { nodes { id } } }')).contacts.nodes;
  await doing(() =>
    admin.graphql(
      `mutation { sendMessage(input: { agent: "${agent.id}", contact: "${id}", text: "Shipped" }) { id } }`,
    ),
  );
  expect(await wait(61)).toEqual([]);
});

test('"stop" to a follow-up ends them, and the run says why', async () => {
  const { say, wait, lastWarning } = await chatWith({ flow: NUDGING });
  await say('hi');
  await wait(61);
  expect(await say('stop')).toEqual([expect.stringContaining('no more offers')]);
  expect([await wait(61), await lastWarning()]).toEqual([[], 'follow_up_opted_out']);
});

test('"stop" at an open question gets no follow-up, and a later message does', async () => {
  const flow = flowOf({ ...ask(after(60, 'nudge')), expects: 'number' }, DONE, NUDGE);
  const { say, wait, lastWarning } = await chatWith({ flow, session_ttl_minutes: 600 });
  await say('hi');
  await say('STOP');
  expect([await wait(61), await lastWarning()]).toEqual([[], 'follow_up_opted_out']);
  await say('sorry, what?');
  expect(await wait(61)).toEqual(['Still there?', 'City?']);
});

test('it waits for the end of the quiet hours', async () => {
  const { admin, agent, say, wait } = await chatWith({ flow: NUDGING, timezone: 'UTC' });
  const clock = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString().slice(11, 16);
  const to = clock(2);
  await admin.graphql(
    `mutation { updateDiarySettings(input: { quietHours: { from: "${clock(-1)}", to: "${to}" } }) { __typename } }`,
  );
  await say('hi');
  expect(await wait(61)).toEqual([]);
  const due = `select to_char(run_at at time zone 'UTC', 'HH24:MI') as at from jobs join conversations c on key = c.id::text where agent_id = $1`;
  expect(await sql(due, [agent.id])).toEqual([{ at: to }]);
});

test("it goes within WhatsApp's window, and not in a template after it", async () => {
  const { admin, agent, wait, lastWarning } = await chatWith({
    flow: flowOf(ask(after(1380, 'ask'), after(1381, 'nudge')), DONE, NUDGE),
  });
  const number = world.meta.addNumber({ templates: [{ name: 'notice', language: 'es_MX' }] });
  await connect(admin, agent, number, { templateName: 'notice', templateLanguage: 'es_MX' });
  const ana = number.person();
  await number.post(number.text(ana, 'hi'));
  await idle();
  await wait(1381);
  await wait(1382);
  expect([number.sent(ana).map(({ text }) => text), await lastWarning()]).toEqual([
    ['City?', 'City?'],
    'follow_up_window',
  ]);
});

test('a message that comes while the follow-up is being written wins, and answers the question', async () => {
  const { agent, bot, say, got } = await chatWith({ flow: WRITING, session_ttl_minutes: 600 });
  const [asked, go] = [gate(), gate()];
  world.provider.answer(async () => {
    asked.open();
    await go.passed;
    return 'Come back!';
  });
  await say('hi');
  await age(agent, 61);
  await asked.passed;
  await bot.post(bot.text(7, 'Lima'));
  go.open();
  await idle();
  expect(got()).toEqual(['City?', 'Got Lima']);
});

test('a model writes it from the history, sees it later, and a failure sends no apology', async () => {
  const { say, wait } = await chatWith({ flow: WRITING });
  const sides = () =>
    world.provider.requests
      .at(-1)
      .body.messages.slice(1)
      .map(({ content }) => content);
  world.provider.answer(() => 'Come back!');
  await say('hi');
  expect(await wait(61)).toEqual(['Come back!']);
  await say('ok');
  expect(sides()).toEqual([
    'hi',
    'City?',
    expect.stringContaining('has not answered'),
    'Come back!',
    expect.stringContaining('<server-note>'),
    'ok',
  ]);

  const failing = await chatWith({ flow: WRITING });
  world.provider.answer(() => '');
  await failing.say('hi');
  expect(await failing.wait(61)).toEqual([]);
  expect((await failing.admin.runs(failing.agent)).map(({ status }) => status).sort()).toEqual([
    'ERROR',
    'SUCCESS',
  ]);
});

test("a button of the question before the follow-up does not answer the follow-up's", async () => {
  const flow = flowOf(
    { id: 'hello', type: 'ask', text: 'Name?', variable: 'name', expects: 'text', edges: [always('keep')] },
    yesOrNo('keep', 'Keep it?', after(60, 'cancel')),
    yesOrNo('cancel', 'Cancel it?', always('gone')),
    { id: 'gone', type: 'say', text: 'Cancel: {{cancel}}' },
  );
  const { bot, say, wait, doing } = await chatWith({ flow });
  await say('hi');
  await say('Ana');
  const first = bot.messages(7).at(-1);
  await wait(61);
  const second = bot.messages(7).at(-1);
  expect(await doing(() => bot.post(bot.press(7, 'Yes', { on: first })))).toEqual([
    expect.not.stringContaining('Cancel'),
    'Cancel it?',
  ]);
  expect(await doing(() => bot.post(bot.press(7, 'No', { on: second })))).toEqual(['Cancel: No']);
});

describe('a follow-up that waits for a retry', () => {
  const BUSY = { error_code: 429, description: 'Too Many Requests', parameters: { retry_after: 3000 } };
  const keepOrCancel = (first, ...more) =>
    flowOf(
      yesOrNo('keep', 'Keep it?', always('kept'), after(60, first)),
      yesOrNo('cancel', 'Cancel it?', always('gone')),
      { id: 'kept', type: 'say', text: 'Keep: {{keep}}' },
      { id: 'gone', type: 'say', text: 'Cancel: {{cancel}}' },
      ...more,
    );

  /** A chat whose follow-up was refused, and is tried again only on `retry`. The first `sent` of its replies left. */
  async function refused(fields, { said = ['hi'], sent = 0, ...options } = {}) {
    const chat = await chatWith(fields, options);
    const { admin, agent, bot } = chat;
    for (const text of said) await chat.say(text);
    const [call, total] = [bot.call.bind(bot), chat.got().length + sent];
    bot.call = (method, ...rest) => {
      if (method === 'sendMessage' && chat.got().length === total) {
        bot.call = call;
        bot.failNext(method, BUSY);
      }
      return call(method, ...rest);
    };
    await age(agent, 61);
    await eventually(async () =>
      expect(await sql(`select from outbox where next_attempt_at > now() + interval '10 min'`)).toHaveLength(
        1,
      ),
    );
    const id = await chat.conversation();
    return {
      ...chat,
      retry: () => chat.doing(() => sql('update outbox set next_attempt_at = now()')),
      unsent: async () =>
        (
          await admin.graphql(
            `{ transcript(conversation: "${id}") { id text delivery { status problem { code } } } }`,
          )
        ).transcript.filter(({ delivery }) => delivery && delivery.status !== 'SENT'),
      listed: async () =>
        (await admin.graphql('{ failedDeliveries { nodes { id } } }')).failedDeliveries.nodes.length,
    };
  }
  const withdrawn = (code, ...texts) =>
    texts.map((text) => ({ text, delivery: { status: 'FAILED', problem: { code } } }));

  // What a failed test leaves waiting would keep every later one from being idle.
  afterEach(() => sql('delete from outbox'));

  test('is sent if nothing has changed', async () => {
    const { retry, unsent } = await refused({ flow: NUDGING });
    expect([await retry(), await unsent()]).toEqual([['Still there?', 'City?'], []]);
  });

  test('gives way to the answer, shows as failed, and cannot be sent again', async () => {
    const { admin, say, unsent, listed } = await refused({ flow: NUDGING });
    expect(await say('Lima')).toEqual(['Got Lima']);
    const entries = await unsent();
    expect(entries).toMatchObject(withdrawn('follow_up_overtaken', 'Still there?', 'City?'));
    const { runs } = await admin.graphql('{ runs { nodes { silentMinutes undelivered { id } } } }');
    expect(runs.nodes.find(({ silentMinutes }) => silentMinutes).undelivered).toHaveLength(2);
    expect(await listed()).toBe(0);
    const again = `mutation { retryDelivery(delivery: "${entries[0].id}") { id } }`;
    expect((await admin.graphqlError(again)).message).toContain('out of date');
  });

  test('does not follow "STOP", even when its retry is due first', async () => {
    const { bot, got, unsent } = await refused({ flow: NUDGING });
    await sql(`
      create function retry_now() returns trigger language plpgsql as
        'begin update outbox set next_attempt_at = now(); return null; end'`);
    await sql('create trigger retry_now after insert on inbox for each row execute function retry_now()');
    onTestFinished(() => sql('drop function retry_now cascade'));
    await bot.post(bot.text(7, 'STOP'));
    await idle();
    expect(got()).toEqual(['City?', expect.stringContaining('no more offers')]);
    expect(await unsent()).toHaveLength(2);
  });

  test('is withdrawn when the opt-out comes another way', async () => {
    const { admin, retry, unsent } = await refused({ flow: NUDGING });
    const [{ id }] = (await admin.graphql('{ contacts(sender: "7") { nodes { id } } }')).contacts.nodes;
    await admin.graphql(
      `mutation { setConsent(contact: "${id}", granted: false, source: "By phone") { id } }`,
    );
    expect(await retry()).toEqual([]);
    expect(await unsent()).toMatchObject(withdrawn('follow_up_opted_out', 'Still there?', 'City?'));
  });

  test('keeps as sent the part of it that left', async () => {
    const { say, got, unsent } = await refused({ flow: NUDGING }, { sent: 1 });
    await say('Lima');
    expect(got()).toEqual(['City?', 'Still there?', 'Got Lima']);
    expect(await unsent()).toMatchObject(withdrawn('follow_up_overtaken', 'City?'));
  });

  test('takes a typed yes for the answer to neither question, if it asked another', async () => {
    const { say } = await refused({ flow: keepOrCancel('cancel') });
    expect(await say('Yes')).toEqual(['Keep it?']);
  });

  test('leaves a pressed yes to the question that has the button', async () => {
    const { bot, doing } = await refused({ flow: keepOrCancel('cancel') });
    expect(await doing(() => bot.post(bot.press(7, 'Yes')))).toEqual(['Keep: Yes']);
  });

  test('is listed for staff if it called a tool', async () => {
    const note = {
      id: 'note',
      type: 'tool',
      tool: 'save_note',
      arguments: { text: 'Silent' },
      edges: [always('cancel')],
    };
    const { say, listed } = await refused({ flow: keepOrCancel('note', note) });
    expect([await say('Yes'), await listed()]).toEqual([['Keep it?'], 1]);
  });

  test('has an order said back before a yes places it', async () => {
    const admin = await world.root.newTenant();
    const { installPreset } = await admin.graphql(
      'mutation { installPreset(preset: "tienda", language: "es") { agent { id slug } } }',
    );
    await admin.graphql(
      'mutation { createRecord(entity: "products", data: { name: "Tetera de hierro", price: 30, stock: 9 }) { id } }',
    );
    const said = ['Hacer un pedido', 'quiero 2 teteras de hierro', 'Paso a recogerlo', 'Ana Ruiz'];
    const { say } = await refused({}, { admin, agent: installPreset.agent, said });
    const orders = async () =>
      (await admin.graphql('{ records(entity: "orders") { nodes { id } } }')).records.nodes.length;
    expect([await say('sí'), await orders()]).toEqual([[expect.stringContaining('2 × Tetera de hierro')], 0]);
    await say('sí');
    expect(await orders()).toBe(1);
  });

  test('is not mistaken for an ordinary reply, which still waits its turn', async () => {
    const { bot, got } = await chatWith({ flow: NUDGING });
    bot.failNext('sendMessage', BUSY);
    for (const text of ['hi', 'Lima']) await bot.post(bot.text(7, text));
    await eventually(async () => expect(await sql('select from outbox')).toHaveLength(2));
    await sql('update outbox set next_attempt_at = now()');
    await idle();
    expect(got()).toEqual(['City?', 'Got Lima']);
  });

  test('is not looked for by an ordinary turn', async () => {
    const { say } = await chatWith({ flow: NUDGING });
    expect((await world.gateway.statementsDuring(() => say('hi'))).join()).not.toContain('timed_out');
  });
});

test('the shop reminds of an open order only, and the answer goes on with it', async () => {
  const admin = await world.root.newTenant();
  const { installPreset } = await admin.graphql(
    'mutation { installPreset(preset: "tienda", language: "es") { agent { id slug } } }',
  );
  await admin.graphql(
    'mutation { createRecord(entity: "products", data: { name: "Tetera de hierro", price: 30, stock: 9 }) { id } }',
  );
  const { say, wait } = await chatWith({}, { admin, agent: installPreset.agent });
  await say('Hacer un pedido');
  expect(
    await sql(
      `select from jobs join conversations c on key = c.id::text where kind = 'timeout' and agent_id = $1`,
      [installPreset.agent.id],
    ),
  ).toEqual([]);
  await say('quiero 2 teteras de hierro');
  expect(await wait(61)).toEqual([expect.stringMatching(/sin terminar.*2 × Tetera de hierro.*dirección/s)]);
  expect(await wait(600)).toEqual([]);
  await say('Paso a recogerlo');
  await say('Ana Ruiz');
  await say('sí');
  const { records } = await admin.graphql('{ records(entity: "orders") { nodes { data } } }');
  expect(records.nodes.map(({ data }) => data.items)).toEqual(['2 × Tetera de hierro']);
  expect(await wait(61)).toEqual([]);
});

test('the test chat skips the wait, and a dry run and a check take the edge', async () => {
  const admin = await world.root.newTenant();
  const agent = await admin.createAgent({ flow: NUDGING });
  const trial = (args) =>
    `mutation { tryAgent(agent: "${agent.id}", ${args}) { sessionId followUpMinutes silentMinutes replies { text } } }`;
  const { sessionId, followUpMinutes } = (await admin.graphql(trial('message: "hi"'))).tryAgent;
  const skip = trial(`sessionId: "${sessionId}", timeout: true`);
  const replies = [{ text: 'Still there?' }, { text: 'City?' }];
  expect([followUpMinutes, (await admin.graphql(skip)).tryAgent]).toEqual([
    60,
    { sessionId, followUpMinutes: null, silentMinutes: 60, replies },
  ]);
  expect((await admin.graphqlError(skip)).message).toContain('not waiting');

  const dry = async (args) =>
    (await admin.graphql(`{ testAgent(agent: "${agent.id}", ${args}) { followUpMinutes replies { text } } }`))
      .testAgent;
  expect(await dry('message: "hi"')).toMatchObject({ followUpMinutes: 60 });
  expect(await dry('message: "", node: "ask", timeout: true')).toEqual({ followUpMinutes: null, replies });

  await admin.graphql(`mutation { saveSessionAsCheck(session: "${sessionId}", name: "Nudge") { id } }`);
  const passes = async () =>
    (await admin.graphql(`mutation { runChecks(agent: "${agent.id}") { passed turns { message } } }`))
      .runChecks;
  expect(await passes()).toEqual([{ passed: true, turns: [{ message: 'hi' }, { message: '' }] }]);
  await admin.graphql(
    'mutation ($id: ID!, $flow: JSON) { updateAgent(agent: $id, input: { flow: $flow }) { id } }',
    { id: agent.id, flow: flowOf(ask(), DONE) },
  );
  expect(await passes()).toMatchObject([{ passed: false }]);
});

test('a node that does not wait cannot have one', async () => {
  const flow = flowOf({ id: 'set', type: 'set_variables', variables: {}, edges: [after(5, '$end')] });
  await expect((await world.root.newTenant()).createAgent({ flow })).rejects.toThrow('does not wait');
});

test('a follow-up that a kill cuts short is sent once', async () => {
  const { agent, bot, say } = await chatWith({ flow: WRITING });
  const asked = gate();
  world.provider.answer(() => {
    asked.open();
    return new Promise(() => {});
  });
  await say('hi');
  await age(agent, 61);
  await asked.passed;
  await world.gateway.kill();
  world.provider.answer(() => 'Come back!');
  await world.gateway.start();
  await textsSent(bot, 7, 2, 60_000);
  await idle();
  expect(await textsSent(bot, 7, 2)).toEqual(['City?', 'Come back!']);
}, 120_000);
