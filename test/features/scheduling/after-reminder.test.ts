import { expect, test } from 'vitest';
import { always, flowOf, say, tool, when } from '../../engine/flow/nodes.js';
import { dialogue } from '../../fakes/openai.js';
import { gate } from '../../support/gate.js';
import { eventually, sharedWorld, textsSent } from '../../support/gateway.js';
import { call, tenantWith } from '../presets/setup.js';
import { addResource, book, bookingsOf, business, day, order } from './setup.js';

const world = sharedWorld();
const sql = (text, ...values) => world.gateway.sql(text, values);
const REMINDER = expect.stringMatching(/^(Reminder|Recordatorio)/);
const makeDue = (id) => sql('update jobs set run_at = now() where key = $1', id);

async function remind(id) {
  await makeDue(id);
  await eventually(async () => expect(await sql('select from jobs where key = $1', id)).toEqual([]));
}

const disconnect = (admin, channel) =>
  admin.graphql('mutation ($id: ID!) { disconnectChannel(channel: $id) { id } }', channel);
const deleteAgent = (admin, agent) => admin.graphql('mutation ($id: ID!) { deleteAgent(agent: $id) }', agent);

/** A customer who has written once on Telegram, and for whom staff have booked. */
async function customerOf({ admin, agent }) {
  const bot = world.telegram.addBot();
  const channel = await admin.connect(agent, bot);
  const send = async (update) => {
    await bot.post(update);
    await settled();
    return bot.sent(1).at(-1);
  };
  const settled = () =>
    eventually(async () =>
      expect(
        await sql(
          `select from inbox union all select from outgoing where channel_id = $1 and status = 'queued'`,
          channel.id,
        ),
      ).toEqual([]),
    );
  const write = (text) => send(bot.text(1, text));
  world.provider.answer(() => 'Hello.');
  await write('hola');
  const [contact] = (await admin.graphql('{ contacts { nodes { id } } }')).contacts.nodes;
  const { id } = await book(admin, `${day(3)}T10:00`, { contact: contact.id });
  const status = async () => (await bookingsOf(admin))[0].status;
  const reminded = () => remind(id).then(settled);
  return { admin, agent, bot, channel, id, send, write, status, settled, reminded };
}

/** Its first question is the dangerous one. "wait" runs a stage, which a test can hold. */
const CANCELLING = flowOf(
  say('ask', [when('find', 'reply', 'eq', 'si'), when('busy', 'reply', 'eq', 'wait')], {
    text: 'Shall I cancel it?',
    buttons: ['si', 'no'],
  }),
  { id: 'busy', type: 'prompt', instructions: 'Chat.', edges: [when('ask', 'reply', 'eq', 'wait')] },
  tool('find', 'query_bookings', {}, [always('cancel')]),
  tool('cancel', 'cancel_booking', { booking_id: '{{query_bookings.bookings.0.booking_id}}' }, [
    always('done'),
  ]),
  say('done'),
  {
    ...say('hours', [when('thanks', 'reply', 'eq', 'si')], { buttons: ['si'] }),
    global_condition: { type: 'variable', name: 'reply', operator: 'eq', value: 'hours' },
  },
  say('thanks'),
);
const withFlow = async () =>
  customerOf(
    await business(world, [{}], {
      flow: CANCELLING,
      rules: [{ type: 'exact', pattern: 'gracias', response: 'De nada' }],
    }),
  );
const withModel = async () => customerOf(await business(world));

test.each(['typed', 'pressed'])(
  "a yes that is %s after a reminder does not answer the clinic's question",
  async (how) => {
    const made = await tenantWith(world, 'clinica');
    await addResource(made.admin);
    // With no tokens to spend, the clinic answers by its menus.
    await sql(
      'update tenant_registry.tenants set monthly_token_budget = 0, revision = revision + 1 where slug = $1',
      made.admin.tenant,
    );
    const clinic = await customerOf(made);
    const { bot, send, write, status, reminded } = clinic;
    const question = await write('Cancelar una cita');
    expect(question.text).toContain('¿Cancelo tu cita');
    const yes = how === 'pressed' ? bot.press(1, question.buttons[0]) : bot.text(1, 'si');
    await reminded();
    await send(yes);
    expect(await status()).toBe('CONFIRMED');
  },
);

test('a question stays dropped past a message that a rule answers, and counts once it is asked again', async () => {
  const { write, status, reminded } = await withFlow();
  await reminded();
  expect((await write('gracias')).text).toBe('De nada');
  expect((await write('si')).text).toBe('Shall I cancel it?');
  expect(await status()).toBe('CONFIRMED');
  await write('si');
  expect(await status()).toBe('CANCELLED');
});

test("a global node's question is dropped too", async () => {
  const { bot, write, status, reminded } = await withFlow();
  await write('hours');
  await reminded();
  await write('si');
  expect(
    bot
      .sent(1)
      .map(({ text }) => text)
      .slice(1),
  ).toEqual(['hours', REMINDER, 'Shall I cancel it?']);
  expect(await status()).toBe('CONFIRMED');
});

test.each([
  ['before', 'CANCELLED'],
  ['after', 'CONFIRMED'],
])(
  'while a turn runs, a yes that is accepted %s the reminder leaves the booking %s',
  async (side, expected) => {
    const { bot, id, status, settled } = await withFlow();
    const [asked, held] = [gate(), gate()];
    world.provider.answer(async () => {
      asked.open();
      await held.passed;
      return 'One moment.';
    });
    await bot.post(bot.text(1, 'wait'));
    await asked.passed;
    if (side === 'after') await remind(id);
    await bot.post(bot.text(1, 'si'));
    if (side === 'before') await remind(id);
    held.open();
    await settled();
    expect(await status()).toBe(expected);
  },
);

test('a failed reminder that is sent again drops the question that was asked meanwhile', async () => {
  const { admin, bot, write, status, settled, reminded } = await withFlow();
  bot.failNext('sendMessage', { error_code: 403, description: 'Forbidden: bot was blocked by the user' });
  await reminded();
  await write('hola');
  const [failed] = (await admin.graphql('{ failedDeliveries { nodes { id } } }')).failedDeliveries.nodes;
  await admin.graphql('mutation ($id: ID!) { retryDelivery(delivery: $id) { id } }', failed);
  await settled();
  await write('si');
  expect(await status()).toBe('CONFIRMED');
});

test.each([
  ['Sii, gracias', 'CONFIRMED'],
  ['👍', 'CONFIRMED'],
  ['no puedo ir, cancelala', 'CANCELLED'],
])('a model that cancels on "%s" after a reminder leaves the booking %s', async (answer, expected) => {
  const { id, write, status, reminded } = await withModel();
  await reminded();
  world.provider.answer(({ messages }) =>
    messages.at(-1).role === 'tool' ? 'Shall I cancel it?' : call('cancel_booking', { booking_id: id }),
  );
  await write(answer);
  expect(await status()).toBe(expected);
  await write('si');
  expect(await status()).toBe('CANCELLED');
});

const history = () => dialogue(world.provider.requests.at(-1).body).map(({ content }) => content);
const CLOSED = expect.stringContaining('Any question asked before it is closed');

test('the model sees a reminder in its place, once', async () => {
  const { write, reminded } = await withModel();
  await reminded();
  await write('ok');
  await write('bye');
  expect(history()).toEqual(['hola', 'Hello.', CLOSED, REMINDER, 'ok', 'Hello.', 'bye']);
});

test('the model sees a reminder from after the session expired, for the next session only', async () => {
  const { agent, write, reminded } = await withModel();
  const expire = () =>
    sql(`update sessions set last_message_at = now() - interval '2 days' where agent_id = $1`, agent.id);
  await expire();
  await reminded();
  await write('I cannot make it');
  expect(history()).toEqual([CLOSED, REMINDER, 'I cannot make it']);
  await write('Friday?');
  expect(history()).toEqual([CLOSED, REMINDER, 'I cannot make it', 'Hello.', 'Friday?']);
  await expire();
  await write('hi');
  expect(history()).toEqual(['hi']);
});

test.each(['kept', 'deleted'])(
  'a reminder follows the bot to a new agent, whose model sees it, with the old one %s',
  async (old) => {
    const { admin, agent, bot, channel, id, write } = await withModel();
    await (old === 'deleted' ? deleteAgent(admin, agent) : disconnect(admin, channel));
    const other = await world.botWith({}, admin);
    await admin.connect(await admin.createAgent(), bot);
    await remind(id);
    expect((await textsSent(bot, 1, 2))[1]).toEqual(REMINDER);
    expect(other.bot.sent(1)).toEqual([]);
    await write('I cannot make it');
    expect(history()).toEqual([CLOSED, REMINDER, 'I cannot make it']);
  },
);

test('a reminder that waits in the outbox of a deleted agent is sent by its successor', async () => {
  const { admin, agent, bot, id } = await withModel();
  bot.failNext('sendMessage', {
    error_code: 429,
    description: 'Too Many Requests: retry after 600',
    parameters: { retry_after: 600 },
  });
  await remind(id);
  await eventually(async () =>
    expect(await sql(`select from outgoing where about ->> 'id' = $1 and attempts > 0`, id)).toHaveLength(1),
  );
  await deleteAgent(admin, agent);
  await admin.connect(await admin.createAgent(), bot);
  await makeDue(id);
  expect((await textsSent(bot, 1, 2))[1]).toEqual(REMINDER);
});

test('a reminder with no route is listed as failed, and leaves on a retry once there is one', async () => {
  const { admin, agent, bot, channel, id } = await withModel();
  await disconnect(admin, channel);
  await sql('update jobs set run_at = now(), attempts = 4 where key = $1', id);
  const failed = await eventually(async () => {
    const { nodes } = (await admin.graphql('{ failedJobs { nodes { id reason } } }')).failedJobs;
    expect(nodes).toMatchObject([{ reason: expect.stringContaining('no connected channel reaches') }]);
    return nodes[0];
  });
  expect(await bookingsOf(admin, 'remindedAt')).toEqual([{ remindedAt: null }]);
  await admin.connect(agent, bot);
  await admin.graphql('mutation ($id: ID!) { retryJob(job: $id) { id } }', failed);
  expect((await textsSent(bot, 1, 2))[1]).toEqual(REMINDER);
});

test("a booking made in a group is reminded in its author's own chat, and an anonymous one nowhere", async () => {
  const { admin, agent } = await business(world);
  const bot = world.telegram.addBot();
  await admin.connect(agent, bot);
  const GROUP = -100200;
  const authors = [
    { from: { id: 1, is_bot: false, first_name: 'Ana' } },
    { sender_chat: { id: GROUP, type: 'supergroup', title: 'Family' } },
  ];
  for (const [index, author] of authors.entries()) {
    const booking = order('create_booking', { starts_at: `${day(3)}T1${index}:00` });
    await bot.post(bot.text(GROUP, `@${bot.username} ${booking}`, author));
    await textsSent(bot, GROUP, index + 1);
  }
  bot.text(1, '/start');
  const [own, anonymous] = await bookingsOf(admin, 'id');
  await sql('update jobs set run_at = now(), attempts = 4 where key = $1', anonymous.id);
  await remind(own.id);
  expect(await textsSent(bot, 1, 1)).toEqual([REMINDER]);
  await eventually(async () =>
    expect((await admin.graphql('{ failedJobs { totalCount } }')).failedJobs.totalCount).toBe(1),
  );
  expect(bot.sent(GROUP)).toHaveLength(2);
});
