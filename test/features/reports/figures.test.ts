import { expect, test } from 'vitest';
import { sharedWorld, textsSent } from '../../support/gateway.js';
import { joined } from '../../support/members.js';
import { cliOf } from '../../surfaces/cli/turno.js';
import { connect } from '../../surfaces/mcp/connect.js';
import { book, business, CANCEL_BOOKING, day, MOVE_BOOKING, order } from '../scheduling/setup.js';

const world = sharedWorld({ env: { TURNO_ALLOW_PRIVATE_URLS: 'true' } });
const EVER = 'from: "2020-01-01", to: "2100-01-01"';
const RULES = [
  { type: 'exact', pattern: 'hola', response: 'Hola' },
  { type: 'exact', pattern: 'persona', response: 'Un momento', action: { type: 'handoff' } },
];

const report = async (client, fields: string, filter = EVER) =>
  (await client.graphql(`{ report(${filter}) { ${fields} } }`)).report;
const tryAgent = (client, { id }, message: string) =>
  client.graphql(
    'mutation ($id: ID!, $message: String!) { tryAgent(agent: $id, message: $message) { tokens { input output } } }',
    { id, message },
  );
const setPrices = (client, currency: string, prices: object[]) =>
  client.graphql(
    'mutation ($currency: String!, $prices: [ModelPriceInput!]!) { setModelPrices(currency: $currency, prices: $prices) { currency } }',
    { currency, prices },
  );

test('conversations, handoffs and first replies are counted by agent and period, without test chats', async () => {
  const admin = await world.root.newTenant();
  const { agent, bot } = await world.botWith({ rules: RULES, handoff_enabled: true }, admin);
  const other = await admin.createAgent({ rules: RULES, handoff_enabled: true });
  const say = (who: string, text: string) => admin.run(agent, text, { external_ref: who });
  await say('ana', 'hola');
  await say('ana', 'hola');
  await bot.post(bot.text(1, 'persona'));
  await textsSent(bot, 1, 1);
  const [{ id }] = (await admin.graphql('{ conversations(waiting: true) { nodes { id } } }')).conversations
    .nodes;
  await admin.graphql(`mutation { sendReply(conversation: "${id}", text: "Dime") { id } }`);
  await world.gateway.sql(
    `update handoff_requests set created_at = replied_at - interval '90 s' where conversation_id = $1`,
    [id],
  );
  await say('carla', 'persona');
  await admin.run(other, 'hola');
  await tryAgent(admin, agent, 'persona');

  const fields = 'conversations messages withoutPersonShare handoffs handoffsAnswered firstReplySeconds cost';
  expect(await report(admin, fields)).toEqual({
    conversations: 4,
    messages: 5,
    withoutPersonShare: 0.5,
    handoffs: 2,
    handoffsAnswered: 1,
    firstReplySeconds: 90,
    cost: 0,
  });
  expect(await report(admin, fields, `${EVER}, agent: "${other.slug}"`)).toMatchObject({
    conversations: 1,
    withoutPersonShare: 1,
    handoffs: 0,
  });
  expect(await report(admin, fields, 'from: "2020-01-01", to: "2021-01-01"')).toMatchObject({
    conversations: 0,
    withoutPersonShare: null,
    firstReplySeconds: null,
  });
  const { runs, usage } = await admin.graphql(
    '{ runs(tests: false) { totalCount } usage(tests: true) { runs } }',
  );
  expect([runs.totalCount, usage]).toEqual([5, [{ runs: 1 }]]);
  expect(
    (await admin.graphqlError('{ report(from: "2021-01-02", to: "2021-01-01") { handoffs } }')).code,
  ).toBe('invalid_input');
});

test("bookings are counted as made, moved, cancelled and missed, and a test chat's are not", async () => {
  const { admin, agent, call } = await business(world, [{}], { confirm_writes: false });
  await call('create_booking', { starts_at: `${day(2)}T09:00`, name: 'Ana' });
  await tryAgent(admin, agent, order('create_booking', { starts_at: `${day(2)}T10:00`, name: 'Trial' }));
  const [moved, cancelled, missed] = [
    await book(admin, `${day(2)}T11:00`),
    await book(admin, `${day(2)}T12:00`),
    await book(admin, `${day(2)}T13:00`),
  ];
  for (const time of ['14:00', '15:00'])
    await admin.graphql(MOVE_BOOKING, { id: moved.id, startsAt: `${day(2)}T${time}` });
  await admin.graphql(CANCEL_BOOKING, { id: cancelled.id });
  await world.gateway.sql(
    `update bookings set starts_at = '2024-03-01T10:00Z', ends_at = '2024-03-01T11:00Z' where id = $1`,
    [missed.id],
  );
  await admin.graphql(
    `mutation { updateBooking(booking: "${missed.id}", input: { attendance: NO_SHOW }) { id } }`,
  );

  expect((await admin.graphql('{ bookings { totalCount } }')).bookings.totalCount).toBe(5);
  const fields = 'bookingsMade bookingsMadeInChat bookingsMoved bookingsCancelled bookingsMissed';
  expect(Object.values(await report(admin, fields))).toEqual([4, 1, 1, 1, 1]);
  expect(Object.values(await report(admin, fields, `${EVER}, agent: "${agent.id}"`))).toEqual([
    1, 1, 0, 0, 0,
  ]);
  expect(Object.values(await report(admin, fields, 'from: "2024-03-01", to: "2024-03-02"'))).toEqual([
    0, 0, 0, 0, 1,
  ]);
});

test('cost is unknown until its model has a price, keeps tests apart, and outlives an erasure', async () => {
  world.provider.answer(() => 'Yes');
  const admin = await world.root.newTenant();
  const agent = await admin.createAgent({ checks: [{ name: 'Asks', turns: [{ message: 'Open?' }] }] });
  await admin.run(agent, 'A question', { external_ref: 'ana' });
  const [{ tokens, contact }] = await admin.runs(agent, 'tokens { input output } contact { id }');
  await tryAgent(admin, agent, 'Another');
  await admin.graphql(`mutation { runChecks(agent: "${agent.id}") { passed } }`);

  const before = await report(admin, 'tokens testTokens cost knownCost testCost spending { purpose }');
  expect(before).toMatchObject({
    tokens: tokens.input + tokens.output,
    cost: null,
    knownCost: null,
    testCost: null,
  });
  expect(before.spending.map(({ purpose }) => purpose)).toEqual(['CHAT', 'CHECK', 'TEST']);
  expect((await admin.graphql('{ tenant { tokensThisMonth } }')).tenant.tokensThisMonth).toBe(
    before.tokens + before.testTokens,
  );

  const [row] = (await admin.graphql('{ modelPrices { prices { provider model input } } }')).modelPrices
    .prices;
  expect(row).toMatchObject({ provider: 'server', input: null });
  await setPrices(admin, 'usd', [{ ...row, input: 1000, output: 4000 }]);
  await admin.graphql(`mutation { eraseContact(contact: "${contact.id}") { runs } }`);
  expect(await report(admin, 'cost currency')).toEqual({
    cost: (tokens.input + 4 * tokens.output) / 1000,
    currency: 'USD',
  });
  await expect(setPrices(admin, 'dollars', [])).rejects.toThrow('three letters');
});

test('root reports on every tenant and a key on its own, as CSV too', async () => {
  world.provider.answer(() => 'Yes');
  const admin = await world.root.newTenant();
  await admin.graphql('mutation { updateTenant(input: { name: "=Sol, SA" }) { id } }');
  await admin.run(await admin.createAgent(), 'A question');
  const ask = async (client) =>
    (
      await client.graphql(
        `{ agencyReport(${EVER}) { tenants { tenantSlug conversations } total { conversations } } }`,
      )
    ).agencyReport;

  const own = { tenantSlug: admin.tenant, conversations: 1 };
  expect((await ask(admin)).tenants).toEqual([own]);
  const { tenants, total } = await ask(world.root);
  expect(tenants).toContainEqual(own);
  expect(tenants.length).toBeGreaterThan(1);
  expect(total.conversations).toBe(tenants.reduce((sum, { conversations }) => sum + conversations, 0));

  const csv = (query: string) =>
    fetch(`${admin.target.url}/api/tenants/${admin.tenant}/reports/export?${query}`, {
      headers: { authorization: `Bearer ${admin.token}` },
    });
  const [header, line] = (await (await csv('from=2020-01-01&to=2100-01-01')).text()).split('\r\n');
  expect(header).toMatch(/^tenant,name,from,to,conversations,.*,tokens,cost,known_cost,/);
  expect(line).toMatch(
    /,"'=Sol, SA",2020-01-01T00:00:00.000Z,2100-01-01T00:00:00.000Z,1,.*,unknown,unknown,0,0,$/,
  );
  expect(await (await csv('from=yesterday')).text()).toContain('must be a day or a time');
});

test("a person's agency report has the tenants that they are an admin of, and no other", async () => {
  const tenants = [];
  for (const customers of [1, 2, 4]) {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent({ rules: RULES });
    for (let n = 0; n < customers; n++) await admin.run(agent, 'hola', { external_ref: `c${n}` });
    tenants.push(admin);
  }
  const [first, second, third] = tenants;
  const person = await joined(first, 'ADMIN');
  await person.accept(await person.invitedBy(second, 'ADMIN'));
  await person.accept(await person.invitedBy(third, 'OPERATOR'));
  person.headers['x-tenant'] = first.tenant;
  const { agencyReport } = await person.graphql(
    `{ agencyReport(${EVER}) { tenants { tenantSlug } total { conversations } } }`,
  );
  expect(agencyReport.tenants.map(({ tenantSlug }) => tenantSlug).sort()).toEqual(
    [first.tenant, second.tenant].sort(),
  );
  expect(agencyReport.total.conversations).toBe(3);
});

test('the CLI and MCP give the same figures', { timeout: 120_000 }, async () => {
  const admin = await world.root.newTenant();
  const agent = await admin.createAgent({ rules: RULES });
  for (const text of ['hola', 'persona']) await admin.run(agent, text, { external_ref: text });
  const figures = { conversations: 2, without_person_share: 0.5, handoffs: 1, handoffs_answered: 0 };

  const cli = cliOf(admin);
  expect(await cli.json(['reports', 'show', agent.slug])).toMatchObject(figures);
  expect(await cli.run(['reports', 'tenants'])).toMatch(/\(total\)\s+2\s+50%\s+1\s/);
  expect(await cli.run(['reports', 'export', '--tenants'])).toMatch(new RegExp(`${admin.tenant},.*Z,2,`));
  expect((await cli.attempt(['reports', 'show', '--from', '2027-02-30'])).stderr).toContain('must be a day');

  const { call } = await connect(admin);
  const period = { from: '2020-01-01T00:00:00Z', to: '2100-01-01T00:00:00Z' };
  expect(await call('conversations', { action: 'report', ...period })).toMatchObject(figures);
  expect(await call('conversations', { action: 'agency_report', ...period })).toMatchObject({
    tenants: [figures],
    total: figures,
  });
});
