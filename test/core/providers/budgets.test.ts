import { describe, expect, test } from 'vitest';
import { settled } from '../../support/audit.js';
import { sharedWorld } from '../../support/gateway.js';
import { hasServers } from '../../support/storage.js';

const AGENT = {
  rules: [{ type: 'exact', pattern: 'hola', response: 'By rule' }],
  fallback_messages: { en: 'Please call us.' },
};
const BUDGET = 'mutation ($input: TenantPatch!) { updateTenant(input: $input) { id } }';

// The fake counts 15 tokens a call.
describe.for([
  { processes: 1, options: {} },
  ...(hasServers ? [{ processes: 2, options: { storage: 'servers' } }] : []),
])('with $processes process(es)', ({ processes, options }) => {
  const world = sharedWorld(options);
  let starting;

  /** Gives each process in turn. */
  async function alternating() {
    starting ??= processes > 1 ? world.process().start() : world.gateway;
    const gateways = [world.gateway, await starting];
    let turn = 0;
    return () => gateways[turn++ % 2];
  }

  async function tenantWith(input) {
    const next = await alternating();
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent(AGENT);
    const setBudget = (changes) => world.root.actingOn(admin).graphql(BUDGET, { input: changes });
    const { updateTenant } = await setBudget(input);
    return {
      admin,
      agent,
      setBudget,
      say: async (external_ref, text = 'Hi') =>
        (await admin.on(next()).run(agent, text, { external_ref })).response,
      backdate: (days) =>
        world.gateway.sql('update token_usage set period = period - $2::int where tenant_id = $1', [
          updateTenant.id,
          days,
        ]),
    };
  }

  test('past the monthly budget the model is not called, and rules go on', async () => {
    const { admin, agent, say, setBudget, backdate } = await tenantWith({ monthlyTokenBudget: 30 });
    const bystander = await tenantWith({ monthlyTokenBudget: 30 });
    expect([await say('ana'), await say('ben')]).toEqual(['echo: Hi', 'echo: Hi']);

    const calls = world.provider.requests.length;
    expect([await say('ana'), await say('eva'), await say('ana', 'hola')]).toEqual([
      'Please call us.',
      'Please call us.',
      'By rule',
    ]);
    expect(world.provider.requests).toHaveLength(calls);
    expect((await admin.runs(agent, 'path reasonCode reason'))[2]).toEqual({
      path: 'FALLBACK',
      reasonCode: 'OVER_BUDGET',
      reason: 'The tenant has used 30 tokens this month, and its budget is 30.',
    });
    expect(await admin.graphql('{ tenant { tokensThisMonth } }')).toEqual({
      tenant: { tokensThisMonth: 30 },
    });
    expect(await bystander.say('ana')).toBe('echo: Hi');

    await setBudget({ monthlyTokenBudget: 31 });
    expect([await say('ana'), await say('ana')]).toEqual(['echo: Hi', 'Please call us.']);
    await backdate(31);
    expect(await say('ana')).toBe('echo: Hi');
  });

  test("a contact's daily budget stops that contact alone, until the next day", async () => {
    const { say, backdate } = await tenantWith({ contactDailyTokenBudget: 30 });
    expect([
      await say('ana'),
      await say('ana'),
      await say('ana'),
      await say('ana'),
      await say('ben'),
    ]).toEqual(['echo: Hi', 'echo: Hi', 'Please call us.', 'Please call us.', 'echo: Hi']);
    await backdate(1);
    expect(await say('ana')).toBe('echo: Hi');
  });

  test('turns that end together are all counted', async () => {
    const { admin, say } = await tenantWith({});
    await Promise.all(Array.from({ length: 20 }, (_, contact) => say(`contact-${contact}`)));
    expect(await admin.graphql('{ tenant { tokensThisMonth } }')).toEqual({
      tenant: { tokensThisMonth: 300 },
    });
  });

  test('past 60 messages a minute a contact is acknowledged, marked and told once', async () => {
    const next = await alternating();
    const admin = await world.root.newTenant();
    const { bot } = await world.botWith(AGENT, admin);
    const post = (chat) => bot.post(bot.text(chat, 'hola'), next().url);
    const texts = (chat) => bot.sent(chat).map(({ text }) => text);

    expect(await Promise.all(Array.from({ length: 70 }, () => post(1)))).toEqual(Array(70).fill(200));
    await post(2);
    await settled(world.gateway);
    expect(texts(1)).toEqual([...Array(60).fill('By rule'), expect.stringContaining('wait a minute')]);
    expect(texts(2)).toEqual(['By rule']);
    expect(
      await admin.graphql('{ all: messages { totalCount } over: messages(throttled: true) { totalCount } }'),
    ).toEqual({
      all: { totalCount: 71 },
      over: { totalCount: 10 },
    });

    await world.gateway.sql(
      "update identities set minute_started_at = minute_started_at - interval '1 minute'",
    );
    await post(1);
    await settled(world.gateway);
    expect(texts(1).slice(61)).toEqual(['By rule']);
  });

  test('calls with an API key are not throttled', async () => {
    const { say } = await tenantWith({});
    expect(await Promise.all(Array.from({ length: 65 }, () => say('ana', 'hola')))).toEqual(
      Array(65).fill('By rule'),
    );
  });
});
