import { describe, expect, test } from 'vitest';
import { settled } from '../support/audit.js';
import { sharedWorld } from '../support/gateway.js';

const world = sharedWorld();
const PAGE = `query ($first: Int, $after: String) {
  agents(first: $first, after: $after) {
    totalCount nodes { slug } edges { cursor node { slug } } pageInfo { hasNextPage hasPreviousPage startCursor endCursor }
  }
}`;

async function tenantWithAgents(count) {
  const admin = await world.root.newTenant();
  for (let number = 1; number <= count; number++) await admin.createAgent({ name: `a${number}` });
  return { admin, page: async (variables = {}) => (await admin.graphql(PAGE, variables)).agents };
}

const slugs = ({ nodes }) => nodes.map(({ slug }) => slug);

describe('a connection', () => {
  test('pages newest first, and rows that come or go meanwhile shift nothing', async () => {
    const { admin, page } = await tenantWithAgents(5);
    const first = await page({ first: 2 });
    expect(first).toMatchObject({
      totalCount: 5,
      edges: [
        { cursor: first.pageInfo.startCursor, node: { slug: 'a5' } },
        { cursor: first.pageInfo.endCursor, node: { slug: 'a4' } },
      ],
      pageInfo: { hasNextPage: true, hasPreviousPage: false },
    });

    await admin.createAgent();
    await admin.graphql('mutation { deleteAgent(agent: "a4") }');
    const rest = await page({ first: 3, after: first.pageInfo.endCursor });
    expect(slugs(rest)).toEqual(['a3', 'a2', 'a1']);
    expect(rest).toMatchObject({ totalCount: 5, pageInfo: { hasNextPage: false, hasPreviousPage: true } });
  });

  test('gives 20 by default, and each row once although they share a millisecond', async () => {
    const { page } = await tenantWithAgents(23);
    await world.gateway.sql('update agents set created_at = now()');
    const first = await page();
    const second = await page({ after: first.pageInfo.endCursor });
    expect([first.nodes.length, second.nodes.length]).toEqual([20, 3]);
    expect(new Set([...slugs(first), ...slugs(second)]).size).toBe(23);
    expect(await page({ first: 0 })).toMatchObject({
      totalCount: 23,
      nodes: [],
      pageInfo: { endCursor: null },
    });
  });

  test.for([
    { first: 101 },
    { first: -1 },
    { after: 'nonsense' },
    { after: Buffer.from(`0000-01-01T00:00:00.000Z ${crypto.randomUUID()}`).toString('base64url') },
  ])('refuses %j', async (variables) => {
    expect(await world.root.graphqlError(PAGE, variables)).toMatchObject({
      code: 'invalid_input',
      issues: [{ path: Object.keys(variables)[0] }],
    });
  });
});

test('a list takes no query for each of its rows', async () => {
  const admin = await world.root.newTenant();
  for (let chat = 1; chat <= 8; chat++) {
    await world.root.newTenant();
    const { bot } = await world.botWith({ fallback_mode: 'message' }, admin);
    bot.block(chat);
    await bot.post(bot.text(chat, 'Hello'));
  }
  await settled(world.gateway);

  const agent = 'agent { config { language } channels { agent { id } } }';
  const session = 'session { externalRef audience contact { id } agent { id } }';
  for (const [list, selection] of Object.entries({
    agents: 'config { language } versions { published } channels { webhookUrl }',
    runs: `${agent} ${session} contact { id } undelivered { run { id } }`,
    sessions: `${agent} externalType contact { id }`,
    messages: `contact { id } run { ${session} }`,
    channels: agent,
    failedDeliveries: `run { ${agent} }`,
    tenants: 'tokensThisMonth',
  })) {
    const queriesFor = async (rows) => {
      const statements = await world.gateway.statementsDuring(async () => {
        const data = await world.root
          .actingOn(admin)
          .graphql(`{ ${list}(first: ${rows}) { nodes { ${selection} } } }`);
        expect(data[list].nodes).toHaveLength(rows);
      });
      // The ORM's statements for a request are scoped to a tenant. Background work looks across them.
      return statements.filter((text) => /"tenant_id" (=|in) /.test(text)).length;
    };
    const forOne = await queriesFor(1);
    expect(forOne, list).toBeGreaterThan(0);
    expect(await queriesFor(8), list).toBe(forOne);
  }
});
