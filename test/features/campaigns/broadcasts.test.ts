import { expect, test } from 'vitest';
import { connect as link, whatsappWorld } from '../../channels/whatsapp/setup.js';
import { TEMPLATE as OWN_TEMPLATE } from '../../channels/whatsapp-cloud/setup.js';
import { eventually } from '../../support/gateway.js';
import { CREATE, START, STOPPED, several, shop, TEMPLATE } from './setup.js';

const world = whatsappWorld();

const AUDIENCE = 'audience { agreed reachable asTemplate leftOut { count problem { code } } }';

test('it reaches those who agreed and have a tag, once and by name, after a count and a test', async () => {
  const { admin, customer, draft, bot } = await shop(world);
  const ana = await customer({ name: 'Ana_*', tags: ['VIP', 'Niños'] });
  const nameless = await customer({ name: '.', tags: ['ninos'] });
  const others = [await customer({ tags: ['vip'], agreed: false }), await customer({ tags: ['vip club'] })];
  const sale = await draft({ text: 'Hola {{name}}, rebajas', buttons: ['Ver'], tags: ['vip', 'niños'] });
  expect((await sale.read(AUDIENCE)).audience).toEqual({
    agreed: 2,
    reachable: 2,
    asTemplate: 0,
    leftOut: [],
  });

  const tester = await customer({ name: 'Owner', agreed: false });
  await admin.graphql(`mutation { testBroadcast(broadcast: "Sale", contact: "Owner") { id } }`);
  await eventually(() => expect(tester.got()).toEqual(['Hola Owner, rebajas']));

  expect(await sale.send()).toMatchObject({ recipients: 2, sent: 2, pending: 0 });
  await sale.start();
  expect([ana, nameless, ...others].map(({ got }) => got())).toEqual([
    ['Hola Ana_*, rebajas'],
    ['Hola, rebajas'],
    [],
    [],
  ]);
  expect(bot.sent(ana.chat).at(-1).buttons).toEqual(['Ver']);
});

test('it carries a file', async () => {
  const { admin, customer, draft, bot } = await shop(world);
  await customer();
  const headers = { 'content-type': 'application/pdf' };
  await admin.rest(
    'POST',
    `/api/tenants/${admin.tenant}/files?name=menu.pdf`,
    Buffer.from('%PDF-1.4\n'),
    headers,
  );
  expect(await (await draft({ files: ['menu.pdf'] })).send()).toMatchObject({ sent: 1 });
  expect(bot.calls.filter(({ method }) => method === 'sendDocument')).toHaveLength(1);
});

test('a model is shown the broadcast that an answer is to', async () => {
  const { customer, draft } = await shop(world, { fallback_mode: 'llm' });
  const ana = await customer();
  await (await draft({ text: 'Boots at half price' })).send();
  await world.gateway.sql("update sessions set last_message_at = now() - interval '3 days'");
  await ana.say('in my size?');
  expect(JSON.stringify(world.provider.requests.at(-1))).toMatch(/Boots at half price.*in my size/);
});

test("a flow is told which broadcast is answered, and a broadcast's button leads into its menu", async () => {
  const to = (node, name, value) => ({
    to: node,
    condition: { type: 'variable', name, operator: 'eq', value },
  });
  const nodes = [
    { id: 'menu', type: 'say', text: 'Hi', buttons: ['Shop'], edges: [to('shop', 'reply', 'Shop')] },
    { id: 'shop', type: 'say', text: 'Welcome from {{$broadcast}}' },
  ];
  const { customer, draft, bot, answered } = await shop(world, { flow: { entry_node_id: 'menu', nodes } });
  const ana = await customer();
  await (await draft({ buttons: ['Shop'] })).send();
  await bot.post(bot.press(ana.chat, 'Shop'));
  await answered();
  expect(ana.got()).toEqual(['Sale!', 'Welcome from Sale']);
});

test('it reports sent, delivered, read, answered, opted out and failed', async () => {
  const { admin, whatsApp, customer, draft, bot, answered, logOf } = await shop(world);
  const { number, known } = await whatsApp();
  const [got, read, answers, leaves, refused] = await several(5, known);
  const blocker = await customer();
  bot.block(blocker.chat);
  refused.optedOut = true;
  const sale = await draft({ template: TEMPLATE });
  await sale.send();

  await number.post(
    number.status(number.sent(got)[0], 'delivered'),
    number.status(number.sent(read)[0], 'read'),
  );
  await number.post(number.text(answers, 'cuánto?'), number.press(leaves, 0));
  await answered();
  expect(leaves.got()).toEqual(['Eva', STOPPED]);
  await eventually(async () =>
    expect(await sale.results()).toEqual({
      ...{ recipients: 6, pending: 0, sent: 4, delivered: 2, read: 1 },
      ...{ answered: 1, optedOut: 2, failed: 2, skipped: 0 },
    }),
  );
  expect((await logOf(refused.id))[0]).toMatchObject({ granted: false, via: 'SERVICE' });
  expect(await sale.recipients('outcome: FAILED, search: "ana"')).toMatchObject([
    { contact: { id: blocker.id }, problem: { message: expect.stringContaining('blocked') } },
  ]);
  expect((await admin.graphql('{ failedDeliveries { totalCount } }')).failedDeliveries.totalCount).toBe(0);
});

test('the inbox and the report have only those who answer', async () => {
  const { admin, whatsApp, customer, draft, answered } = await shop(world);
  const { number, known } = await whatsApp();
  const [answers] = await several(3, known);
  const [first, second] = [await customer(), await customer({ agreed: false })];
  const inbox = async () =>
    (
      await admin.graphql('{ conversations(order: ACTIVITY) { nodes { externalRef } } }')
    ).conversations.nodes.map(({ externalRef }) => externalRef);
  const from = new Date().toISOString();
  await (await draft({ template: TEMPLATE })).send();
  expect(await inbox()).toEqual([second.chat, first.chat].map(String));

  await number.post(number.text(answers, 'sí'));
  await answered();
  expect(await inbox()).toEqual([answers.phone, second.chat, first.chat].map(String));
  const to = new Date(Date.now() + 60_000).toISOString();
  expect(
    (await admin.graphql(`{ report(from: "${from}", to: "${to}") { conversations } }`)).report.conversations,
  ).toBe(1);
});

test("outside WhatsApp's window it needs its own template, and a contact with two addresses gets one message", async () => {
  const { whatsApp, customer, draft, merge, answered } = await shop(world);
  const { number, known } = await whatsApp(OWN_TEMPLATE);
  const [outside, inside, both, nameless] = [await known(), await known(), await known(), await known(null)];
  await number.post(number.text(inside, 'hola'));
  await answered();
  const onTelegram = await customer();
  await merge(both, onTelegram);

  const plain = await draft();
  expect((await plain.read(AUDIENCE)).audience).toMatchObject({
    agreed: 4,
    reachable: 2,
    leftOut: [{ count: 2, problem: { code: 'broadcast_needs_template' } }],
  });
  expect(await plain.send()).toMatchObject({ sent: 2, skipped: 2 });

  const templated = await draft({ text: 'Again', template: TEMPLATE });
  expect((await templated.read(AUDIENCE)).audience).toMatchObject({ reachable: 4, asTemplate: 2 });
  await templated.send();
  expect([outside, nameless, inside, both, onTelegram].map(({ got }) => got())).toEqual([
    ['Eva'],
    ['cliente'],
    ['What?', 'Sale!', 'Again'],
    [],
    ['Sale!', 'Again'],
  ]);
});

test('what would fail for everyone is refused beforehand', async () => {
  const { admin, agent, whatsApp, draft } = await shop(world);
  await whatsApp();
  const refusal = (input) =>
    admin.graphqlError(CREATE, { input: { agent: agent.id, name: 'Sale', ...input } });
  expect((await refusal({ text: 'Hola {{apellido}}' })).message).toMatch(/^text: cannot fill in "apellido"/);
  expect((await refusal({})).message).toMatch(/^text: is required/);
  expect((await refusal({ files: ['none.pdf'] })).message).toMatch(/no file "none.pdf"/);

  const { id } = await draft({ template: { ...TEMPLATE, name: 'ofer' } });
  expect((await admin.graphqlError(START, { id })).message).toMatch(/No template ofer is approved/);
  expect((await admin.graphqlError(START, { id, at: '2020-01-01' })).message).toMatch(/has passed/);

  const linked = await admin.createAgent();
  const unconnected = await draft({ agent: linked.id });
  expect((await admin.graphqlError(START, { id: unconnected.id })).message).toMatch(/has no channel/);
  await link(admin, linked);
  expect((await admin.graphqlError(START, { id: unconnected.id })).message).toMatch(
    /linked WhatsApp device.*bans/,
  );
  expect((await refusal({ agent: linked.id, text: 'Sale' })).message).toMatch(/linked WhatsApp device.*bans/);
});

test('it waits for its time, and goes to those who have agreed by then', async () => {
  const { customer, draft, agree } = await shop(world);
  const [early, late] = [await customer(), await customer({ agreed: false })];
  const sale = await draft();
  await sale.start(new Date(Date.now() + 3_600_000).toISOString());
  expect((await sale.act('pause')).pauseBroadcast.status).toBe('DRAFT');
  const at = Date.now() + 2000;
  expect((await sale.start(new Date(at).toISOString())).startBroadcast.status).toBe('SCHEDULED');
  await agree(late.id);
  await eventually(() => expect([early.got(), late.got()]).toEqual([['Sale!'], ['Sale!']]));
  expect(Date.now()).toBeGreaterThanOrEqual(at);
});
