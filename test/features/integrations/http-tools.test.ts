import { expect, test } from 'vitest';
import { connect } from '../../channels/whatsapp-cloud/setup.js';
import { offeredName } from '../../fakes/openai.js';
import { storedRows } from '../../support/audit.js';
import { eventually, ownWorld, sharedWorld } from '../../support/gateway.js';
import { KEY, orderServer } from './order-server.js';

const world = sharedWorld({ env: { TURNO_ALLOW_PRIVATE_URLS: 'true' } });
const CREATE = 'mutation ($input: HttpToolInput!) { createHttpTool(input: $input) { id } }';
const UPDATE =
  'mutation ($input: HttpToolPatch!) { updateHttpTool(tool: "order", input: $input) { headerNames } }';
const NAME = 'http:order';

async function shop({ path = '/orders/{{id}}', ...fields } = {}) {
  const [admin, server] = await Promise.all([world.root.newTenant(), orderServer()]);
  const input = {
    slug: 'order',
    description: 'Finds an order',
    url: server.url + path,
    headers: { Authorization: `Bearer ${KEY}` },
    ...fields,
  };
  await admin.graphql(CREATE, { input });
  const agent = await admin.createAgent({ tool_ids: [NAME] });
  const asks = (args) =>
    world.provider.answer((body) =>
      body.messages.at(-1).role === 'tool'
        ? 'Done'
        : { calls: [{ name: offeredName(body, 'order'), arguments: args }] },
    );
  return {
    admin,
    server,
    agent,
    asks,
    /** What the model is told of one call. */
    async call(args = { id: 'A1' }) {
      asks(args);
      await admin.run(agent, 'go');
      return JSON.parse(world.provider.requests.at(-1).body.messages.at(-1).content);
    },
    trial: async () =>
      (
        await admin.graphql(
          'mutation { testHttpTool(tool: "http:order", arguments: { id: "A1" }) { ok problem { code } response result } }',
        )
      ).testHttpTool,
    state: async () =>
      (await admin.graphql('{ httpTool(tool: "order") { enabled consecutiveFailures } }')).httpTool,
  };
}

test('a model, a rule, a flow and a business rule call it, and get the pick', async () => {
  const { admin, server, call } = await shop({ pick: ['order.status', 'order.eta'] });
  expect(await call()).toEqual({ status: 'shipped', eta: 'Friday' });

  const said = 'It is {{http:order.status}}';
  const rules = [
    {
      type: 'exact',
      pattern: 'A1',
      response: said,
      action: { type: 'tool', tool: NAME, arguments: { id: '{{reply}}' } },
    },
  ];
  const edge = (to, status) => ({ to, condition: { type: 'tool_result', status } });
  const nodes = [
    {
      id: 'find',
      type: 'tool',
      tool: NAME,
      arguments: { id: '{{reply}}' },
      edges: [edge('found', 'success'), edge('lost', 'error')],
    },
    { id: 'found', type: 'say', text: 'By {{http:order.eta}}' },
    { id: 'lost', type: 'say', text: 'Not found' },
  ];
  const agent = await admin.createAgent({ tool_ids: [NAME], rules, flow: { entry_node_id: 'find', nodes } });
  for (const message of ['A1', 'A1x', 'B2', '..']) await admin.run(agent, message);
  expect((await admin.runs(agent)).map(({ outputMessage }) => outputMessage).sort()).toEqual([
    'By Friday',
    'It is shipped',
    'Not found',
    'Not found',
  ]);

  await admin.graphql(`mutation {
    defineEntity(input: { name: "leads", access: SHARED, fields: [{ key: "code", type: TEXT }, { key: "state", type: TEXT }] }) { id }
    createBusinessRule(input: { entity: "leads", name: "Track", events: [CREATE], actions: [{ type: TOOL, tool: "${NAME}", arguments: { id: "{{code}}" }, field: "state", resultPath: "status" }] }) { id }
    createRecord(entity: "leads", data: { code: "A1" }) { id } }`);
  await eventually(async () =>
    expect(
      (await admin.graphql('{ records(entity: "leads") { nodes { data } } }')).records.nodes[0].data.state,
    ).toBe('shipped'),
  );
  expect(new Set(server.requests.map(({ headers }) => headers['idempotency-key'])).size).toBe(5);
  const { usedBy } = (await admin.graphql('{ httpTool(tool: "order") { usedBy { agents businessRules } } }'))
    .httpTool;
  expect([usedBy.agents.length, usedBy.businessRules]).toEqual([2, ['Track']]);
});

test('an agent has it only by naming it, and it cannot go or be renamed while one does', async () => {
  const { admin, agent } = await shop();
  world.provider.answer(() => 'Hi');
  await admin.run(await admin.createAgent(), 'go');
  expect(JSON.stringify(world.provider.requests.at(-1).body.tools ?? [])).not.toContain('order');
  await expect(admin.createAgent({ tool_ids: ['http:other'] })).rejects.toThrow('no HTTP tool');
  expect((await admin.graphqlError('mutation { deleteHttpTool(tool: "order") { id } }')).message).toContain(
    agent.slug,
  );
  expect((await admin.graphqlError(UPDATE, { input: { slug: 'other' } })).message).toContain(agent.slug);
});

test('the phone is the one that WhatsApp proved, whatever the model passes or staff typed', async () => {
  const { admin, agent, server, asks, call } = await shop({ path: '/orders/A1?phone={{$contact.phone}}' });
  const number = world.meta.addNumber();
  await connect(admin, agent, number);
  const ana = number.person({ phone: '34612000111' });
  asks({ phone: '+34600000000', '$contact.phone': '+34600000000', $contact: { phone: '1' } });
  await number.post(number.text(ana, 'My number is +34600000000'));
  await eventually(() => expect(number.sent(ana)).toHaveLength(1));

  await admin.run(agent, 'hi', { external_ref: 'bea' });
  const [{ id }] = (await admin.graphql('{ contacts(sender: "bea") { nodes { id } } }')).contacts.nodes;
  await admin.graphql(
    `mutation { updateContact(contact: "${id}", input: { phone: "+34612000222" }) { id } }`,
  );
  await admin.run(agent, 'hi', { external_ref: 'bea' });
  expect((await call({})).error).toContain('not verified');
  expect(server.requests.map(({ url }) => url)).toEqual(['/orders/A1?phone=%2B34612000111']);
});

test('a header that the server echoes reaches no reply, model, row or log', async () => {
  const basic = Buffer.from('shop:plainword').toString('base64');
  const { admin, server, call, trial } = await shop({
    headers: { Authorization: `Bearer ${KEY}`, 'X-Login': `Basic ${basic}`, 'X-Version': '2' },
  });
  const seen = [];
  for (const status of [200, 400, 500]) {
    server.answer(({ headers }) => ({
      status,
      body: JSON.stringify({ headers, bare: KEY, password: 'plainword', count: 2 }).replaceAll(
        'sk-',
        '\\u0073k-',
      ),
    }));
    seen.push(await call(), await trial());
  }
  expect(seen[0]).toMatchObject({ bare: '[secret]', count: 2 });
  seen.push(
    await admin.graphql(
      '{ httpTools { url headerNames } httpToolLogs(tool: "order") { nodes { message } } }',
    ),
  );
  const all = JSON.stringify([seen, await storedRows(world.gateway), world.gateway.output]);
  for (const secret of [KEY, basic, 'plainword']) expect(all).not.toContain(secret);
});

test('headers follow neither a redirect nor an edit to another host', async () => {
  const { admin, server, trial } = await shop();
  const other = await orderServer();
  server.answer(({ url }) =>
    url.endsWith('/') ? { body: 'moved' } : { status: 301, headers: { location: `${url}/` } },
  );
  expect(await trial()).toMatchObject({ result: 'moved' });
  server.answer(() => ({ status: 307, headers: { location: `${other.url}/orders/A1` } }));
  expect(await trial()).toMatchObject({ problem: { code: 'http_redirect' } });

  const url = `${other.url}/orders/{{id}}`;
  expect((await admin.graphqlError(UPDATE, { input: { url } })).message).toContain('given again');
  await admin.graphql(UPDATE, { input: { url, headers: { authorization: null } } });
  await trial();
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test('a reply past a limit of size, nesting or time is refused', async () => {
  const { server, trial } = await shop({ timeoutSeconds: 2 });
  for (const [code, answer] of [
    ['http_reply_too_large', { body: 'x'.repeat(1_000_001) }],
    ['http_result_too_long', { body: 'x'.repeat(32_001) }],
    ['http_reply_too_deep', { body: '['.repeat(100_000) + ']'.repeat(100_000) }],
    ['http_timeout', new Promise(() => {})],
  ]) {
    server.answer(() => answer);
    expect(await trial()).toMatchObject({ ok: false, problem: { code } });
  }
});

test.each([
  ['GET', 3],
  ['POST', 1],
])('a %s that meets a 503 is sent %i times, with one idempotency key', async (method, times) => {
  const { server, call } = await shop({ method });
  server.answer(() => ({ status: 503, headers: { 'retry-after': '0' } }));
  expect((await call()).error).toContain('503');
  expect([
    server.requests.length,
    new Set(server.requests.map(({ headers }) => headers['idempotency-key'])).size,
  ]).toEqual([times, 1]);
});

test('wrong order numbers never trip the breaker, and ten failures of the service do', async () => {
  const { admin, server, call, state } = await shop();
  expect((await call({ id: 'B2' })).error).toContain('No such order');
  expect(await state()).toEqual({ enabled: true, consecutiveFailures: 0 });
  server.answer(() => ({ status: 500 }));
  for (let count = 0; count < 10; count++) await call();
  expect(await state()).toEqual({ enabled: false, consecutiveFailures: 10 });
  await admin.graphql(UPDATE, { input: { enabled: true } });
  server.answer(() => ({ body: { fine: true } }));
  expect(await call()).toEqual({ fine: true });
});

test('the address guard refuses a private address', async () => {
  const [{ root }, server] = await Promise.all([ownWorld(), orderServer()]);
  const input = { slug: 'order', description: 'Finds an order', url: `${server.url}/orders/{{id}}` };
  expect((await root.graphqlError(CREATE, { input })).message).toContain('not public');
});

test('a key in the query or the body is struck from what the service echoes, and ordinary values are not', async () => {
  const [inQuery, inBody] = ['made up/key', 'k7Hq29xLm83Zp'];
  const { admin, server, call } = await shop({
    method: 'POST',
    path: `/orders/{{id}}?api_key=${encodeURIComponent(inQuery)}&sort_key=shipped`,
    body: JSON.stringify({ login: { key: inBody } }),
  });
  server.answer(({ url, body }) => ({ body: { next: url, sent: JSON.parse(body) } }));
  expect(await call()).toEqual({
    next: '/orders/A1?api_key=[secret]&sort_key=shipped',
    sent: { login: { key: '[secret]' } },
  });
  server.answer(({ url }) => ({ status: 404, body: `Cannot POST ${url}` }));
  expect(JSON.stringify(await call())).toContain('api_key=[secret]');
  const log = await admin.graphql('{ httpToolLogs(tool: "order") { nodes { message } } }');
  expect(JSON.stringify(log)).toContain('api_key=[secret]');
});

test('a tool whose hidden parts are yet to be filled in is not called', async () => {
  const { server, call } = await shop({ method: 'POST', body: '{"store": "fill-me-in"}' });
  expect(JSON.stringify(await call())).toContain('still says');
  expect(server.requests).toEqual([]);
});
