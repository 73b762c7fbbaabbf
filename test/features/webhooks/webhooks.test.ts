import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test } from 'vitest';
import { startReceiver } from '../../fakes/receiver.js';
import { settled } from '../../support/audit.js';
import { gate } from '../../support/gate.js';
import { eventually, sharedWorld, textsSent } from '../../support/gateway.js';
import { addResource, book, CANCEL_BOOKING, day } from '../scheduling/setup.js';

const world = sharedWorld({ env: { TURNO_ALLOW_PRIVATE_URLS: 'true' } });
const CREATE = 'mutation ($input: WebhookInput!) { createWebhook(input: $input) { secret webhook { id } } }';

/** A receiver with a webhook. `events` waits for so many requests, and checks their signatures. */
async function listening(admin, types, answer) {
  const receiver = await startReceiver(answer);
  onTestFinished(() => receiver.close());
  const made = (await admin.graphql(CREATE, { input: { url: `${receiver.url}/hook/`, events: types } }))
    .createWebhook;
  const { id } = made.webhook;
  return Object.assign(receiver, {
    id,
    async events(count) {
      await eventually(() => expect(receiver.requests).toHaveLength(count));
      return receiver.requests.map(({ body, headers }) => new Webhook(made.secret).verify(body, headers));
    },
    change: async (name, fields, more = '') =>
      (await admin.graphql(`mutation { ${name}(webhook: "${id}" ${more}) ${fields} }`))[name],
    log: async () =>
      (await admin.graphql(`{ webhookDeliveries(webhook: "${id}") { nodes { id status attempts error } } }`))
        .webhookDeliveries.nodes,
  });
}

async function shop() {
  const admin = await world.root.newTenant();
  await admin.graphql(
    'mutation { defineEntity(input: { name: "orders", access: SHARED, fields: [{ key: "item", type: TEXT, unique: true }] }) { id } }',
  );
  const add = 'mutation ($item: JSON!) { createRecord(entity: "orders", data: $item) { id } }';
  return { admin, order: async (item) => (await admin.graphql(add, { item: { item } })).createRecord.id };
}

test("a webhook gets its own tenant's events of its types, signed, and none for a write that was refused", async () => {
  const [{ admin, order }, other] = [await shop(), await shop()];
  const [all, updates] = [await listening(admin), await listening(admin, ['record.updated'])];
  await other.order('theirs');
  const id = await order('Café');
  await expect(order('Café')).rejects.toThrow();
  expect(await all.events(1)).toMatchObject([
    {
      type: 'record.created',
      timestamp: expect.any(String),
      data: { entity: 'orders', id, data: { item: 'Café' }, contact: null },
    },
  ]);
  expect(all.requests[0].url.pathname).toBe('/hook/');

  await admin.graphql(
    `mutation { updateRecord(entity: "orders", record: "${id}", data: { item: "Té" }) { id } }`,
  );
  expect(await updates.events(1)).toMatchObject([
    { data: { data: { item: 'Té' }, previous: { item: 'Café' } } },
  ]);
  await settled(world.gateway);
  expect([all.requests.length, updates.requests.length]).toEqual([2, 1]);
  const { tenant } = await other.admin.graphql('{ tenant { id } }');
  expect(await world.gateway.sql('select from events where tenant_id = $1', [tenant.id])).toEqual([]);
});

test('a failing receiver is tried again with the same id, shown as failed after a day, and replayed', async () => {
  const { admin, order } = await shop();
  const hook = await listening(admin, null, () => [500]);
  await order('one');
  await eventually(async () =>
    expect(await hook.log()).toMatchObject([{ status: 'PENDING', attempts: 1, error: 'It answered 500.' }]),
  );
  await world.gateway.sql('update webhook_deliveries set give_up_at = now() where webhook_id = $1', [
    hook.id,
  ]);
  await eventually(async () => expect(await hook.log()).toMatchObject([{ status: 'FAILED', attempts: 2 }]));

  hook.answer = () => [204];
  expect(await hook.change('replayFailedWebhookDeliveries', '')).toBe(1);
  await hook.events(3);
  expect(new Set(hook.requests.map(({ headers }) => headers['webhook-id'])).size).toBe(1);
  await eventually(async () =>
    expect(await hook.log()).toMatchObject([{ status: 'DELIVERED', error: null }]),
  );
});

test('receivers that hang delay no other, and get their events after a kill', async () => {
  const { admin, order } = await shop();
  const held = gate();
  const hanging = [];
  for (let count = 0; count < 9; count++)
    hanging.push(await listening(admin, null, () => held.passed.then(() => [200])));
  const sound = await listening(admin);
  await order('first');
  for (const hook of hanging) await hook.events(1);
  for (let number = 2; number <= 12; number++) await order(`item ${number}`);
  await sound.events(12);
  for (const hook of hanging)
    expect(await hook.log()).not.toContainEqual(expect.objectContaining({ attempts: 1 }));

  await world.gateway.kill();
  held.open();
  await world.gateway.start();
  for (const hook of hanging)
    expect(new Set((await hook.events(13)).map(({ data }) => data.id)).size).toBe(12);
});

test('a test says how the receiver answered, follows no redirect, and is signed with the latest secret', async () => {
  const admin = await world.root.newTenant();
  const hook = await listening(admin, null, () => [307, '', { location: '/elsewhere' }]);
  expect(await hook.change('testWebhook', '{ status error }')).toEqual({
    status: 'FAILED',
    error: expect.stringContaining('Redirects'),
  });
  expect(await hook.events(1)).toMatchObject([{ type: 'webhook.test' }]);

  hook.answer = () => [200];
  const { secret } = await hook.change('replaceWebhookSecret', '{ secret }');
  expect(await hook.change('testWebhook', '{ status }')).toEqual({ status: 'DELIVERED' });
  const { body, headers } = hook.requests[1];
  expect(new Webhook(secret).verify(body, headers).type).toBe('webhook.test');
  await expect(hook.events(2)).rejects.toThrow('signature');
  hook.close();
  expect((await hook.change('testWebhook', '{ error }')).error).toContain('ECONN');
});

test('a webhook that is off gets nothing, and a type or an address that is none is refused', async () => {
  const { admin, order } = await shop();
  const hook = await listening(admin);
  await hook.change('updateWebhook', '{ id }', 'input: { enabled: false }');
  await order('missed');
  await hook.change('updateWebhook', '{ id }', 'input: { enabled: true }');
  await order('seen');
  expect(await hook.events(1)).toMatchObject([{ data: { data: { item: 'seen' } } }]);
  expect(
    (await admin.graphqlError(CREATE, { input: { url: hook.url, events: ['booking.made'] } })).message,
  ).toContain('booking.created');
  expect((await admin.graphqlError(CREATE, { input: { url: 'file:///etc/hosts' } })).message).toMatch(
    /^url: /,
  );
});

test("a conversation's events name the customer, and go when they are erased", async () => {
  const admin = await world.root.newTenant();
  const hook = await listening(admin);
  const rules = [
    {
      type: 'exact',
      pattern: 'help',
      response: 'One moment',
      action: { type: 'tool', tool: 'handoff_to_human' },
    },
  ];
  const { bot } = await world.botWith({ rules, handoff_enabled: true }, admin);
  await bot.post(bot.text(1, 'help'));
  const byType = async (count) =>
    Object.fromEntries((await hook.events(count)).map(({ type, data }) => [type, data]));
  const events = await byType(3);
  const { contact } = events['contact.created'];
  expect(events['message.received']).toMatchObject({ text: 'help', contact });
  const { conversation_id } = events['handoff.requested'];

  await admin.graphql(`mutation { handBack(conversation: "${conversation_id}") { id } }`);
  await admin.graphql(`mutation { handBack(conversation: "${conversation_id}") { id } }`);
  expect((await byType(4))['handoff.closed']).toMatchObject({
    conversation_id,
    cause: 'handed_back',
    contact,
  });
  await admin.graphql(`mutation { takeOver(conversation: "${conversation_id}") { id } }`);
  await world.gateway.sql(
    `with over as (update conversations set handoff_until = now() where id = $1) update jobs set run_at = now() where key = $1::text`,
    [conversation_id],
  );
  expect((await byType(5))['handoff.closed'].cause).toBe('timeout');

  await admin.graphql(`mutation { eraseContact(contact: "${contact.id}") { messages } }`);
  expect(await hook.log()).toEqual([]);
});

test('a spent budget raises one event, however many calls it refuses', async () => {
  const admin = await world.root.newTenant();
  const hook = await listening(admin, ['budget.reached']);
  await world.root
    .actingOn(admin)
    .graphql('mutation { updateTenant(input: { monthlyTokenBudget: 1 }) { id } }');
  const agent = await admin.createAgent();
  world.provider.answer(() => 'Hello');
  for (const message of ['paid', 'refused', 'refused too']) await admin.run(agent, message);
  await settled(world.gateway);
  expect(await hook.events(1)).toMatchObject([{ data: { scope: 'tenant', budget: 1 } }]);
});

test('a business rule follows the booking events that it names', async () => {
  const admin = await world.root.newTenant();
  await addResource(admin);
  await admin.graphql(
    'mutation { defineEntity(input: { name: "visits", access: CUSTOMER, source: BOOKINGS }) { id } }',
  );
  const { bot } = await world.botWith(
    { rules: [{ type: 'exact', pattern: 'hi', response: 'Hello' }] },
    admin,
  );
  await bot.post(bot.text(1, 'hi'));
  await textsSent(bot, 1, 1);
  const ADD = 'mutation ($input: BusinessRuleInput!) { createBusinessRule(input: $input) { id } }';
  const rule = (more) => ({ input: { entity: 'visits', name: 'A rule', events: ['CANCEL'], ...more } });
  const writing = rule({ actions: [{ type: 'SET_FIELD', field: 'notes', value: 'x' }] });
  expect((await admin.graphqlError(ADD, writing)).message).toContain('read-only view');
  await admin.graphql(ADD, rule({ actions: [{ type: 'SEND_MESSAGE', text: 'Come back soon, {{name}}' }] }));

  const [contact] = (await admin.graphql('{ contacts { nodes { id } } }')).contacts.nodes;
  const { id } = await book(admin, `${day(3)}T10:00`, { name: 'Eva', contact: contact.id });
  await settled(world.gateway);
  await admin.graphql(CANCEL_BOOKING, { id, notify: false });
  expect(await textsSent(bot, 1, 2)).toEqual(['Hello', 'Come back soon, Eva']);
  await settled(world.gateway);
  expect((await admin.graphql('{ ruleExecutions { nodes { event status } } }')).ruleExecutions.nodes).toEqual(
    [{ event: 'CANCEL', status: 'SUCCEEDED' }],
  );
  const { exportContact } = await admin.graphql(`{ exportContact(contact: "${contact.id}") }`);
  expect(exportContact.rule_executions).toMatchObject([{ record_id: id, status: 'succeeded' }]);
});

// Last, since its replies stay queued.
test('a channel that begins to fail raises one event', async () => {
  const admin = await world.root.newTenant();
  const hook = await listening(admin, ['channel.failed']);
  const { bot, channel } = await world.botWith({}, admin);
  bot.revoke();
  for (const text of ['one', 'two']) await bot.post(bot.text(1, text));
  expect(await hook.events(1)).toMatchObject([
    { data: { channel_id: channel.id, kind: 'telegram', reason: expect.stringContaining('token') } },
  ]);
});
