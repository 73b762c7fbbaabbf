import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { lastUserText } from '../fakes/openai.js';
import { integration, writeFiles } from '../integrations/setup.js';
import { settled, storedRows } from '../support/audit.js';
import { unique } from '../support/client.js';
import { eventually, sharedWorld, textsSent } from '../support/gateway.js';
import { scratchFolder } from '../support/storage.js';

const integrations = scratchFolder();
writeFiles(integration('echo', 'return text;'), join(integrations, 'echo'));
const world = sharedWorld({ env: { TURNO_INTEGRATIONS_DIR: integrations } });
const ERASE = 'mutation ($id: ID!) { eraseContact(contact: $id) { messages runs } }';
const GROUP = -100;
const QUOTING_HANDOFF = {
  handoff_enabled: true,
  rules: [
    {
      type: 'contains',
      pattern: 'call me',
      response: 'Yes.',
      action: { type: 'tool', tool: 'handoff_to_human', arguments: { reason: '{{reply}}' } },
    },
  ],
};

beforeEach(() => world.provider.answer((body) => `echo: ${lastUserText(body)}`));

/** Someone whose every trace can be searched for. */
const person = () => ({ id: randomInt(2 ** 40, 2 ** 41), is_bot: false, first_name: unique('name') });

async function tenantWithBot(fields = {}) {
  const admin = await world.root.newTenant();
  const { agent, bot } = await world.botWith(fields, admin);
  const contactOf = async (sender) =>
    (await admin.graphql(`{ contacts(sender: "${sender}") { nodes { id } } }`)).contacts.nodes[0].id;
  const post = (from, text, chat = from.id) =>
    bot.post(bot.text(chat, `${chat < 0 ? `@${bot.username} ` : ''}${text} ${from.first_name}`, { from }));
  return {
    admin,
    agent,
    bot,
    post,
    contactOf,
    async say(...message) {
      await post(...message);
      await settled(world.gateway);
    },
    exportOf: async ({ id }) =>
      (await admin.graphql(`{ exportContact(contact: "${await contactOf(id)}") }`)).exportContact,
    erase: async ({ id }) => (await admin.graphql(ERASE, { id: await contactOf(id) })).eraseContact,
  };
}

async function rowsWith(...traces) {
  return (await storedRows(world.gateway)).filter((row) => traces.some((trace) => row.includes(trace)));
}

/** Keeps the model from answering until `release` is called. */
function holdModel() {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const before = world.provider.requests.length;
  world.provider.answer((body) => released.then(() => `echo: ${lastUserText(body)}`));
  return {
    release,
    asked: () => eventually(() => expect(world.provider.requests.length).toBeGreaterThan(before)),
  };
}

describe('an export', () => {
  test("holds all of a contact's, in private and in a group, and nothing of anyone else's", async () => {
    const { bot, say, exportOf } = await tenantWithBot();
    const [ana, ben] = [person(), person()];
    await say(ben, 'his', GROUP);
    await say(ana, 'public', GROUP);
    bot.block(ana.id);
    await say(ana, 'private');

    const exported = await exportOf(ana);
    expect(exported).toMatchObject({
      contact: { external_type: 'telegram', sender: String(ana.id), name: ana.first_name },
      messages: [{ text: expect.stringContaining('public') }, { text: `private ${ana.first_name}` }],
      runs: [
        { path: 'llm' },
        { output_message: `echo: private ${ana.first_name}`, steps: [{ type: 'model' }] },
      ],
      sessions: [{ id: exported.runs[1].session_id }],
      unsent_replies: [
        { text: `echo: private ${ana.first_name}`, error: expect.stringContaining('blocked') },
      ],
      token_usage: [{ day: expect.stringMatching(/^\d{4}-\d\d-\d\d$/), tokens: 30 }],
    });
    expect(JSON.stringify(exported)).not.toContain(ben.first_name);
  });

  test("holds an operator's message, also one that did not reach them", async () => {
    const { admin, bot, say, exportOf } = await tenantWithBot();
    const ana = person();
    await say(ana, 'private');
    bot.block(ana.id);
    const { conversations } = await admin.graphql('{ conversations { nodes { id } } }');
    await admin.graphql(
      'mutation ($id: ID!) { sendReply(conversation: $id, text: "From us") { id } }',
      conversations.nodes[0],
    );
    expect(await exportOf(ana)).toMatchObject({
      notices: [{ text: 'From us' }],
      unsent_replies: [{ text: 'From us' }],
    });
  });
});

describe('an erasure', () => {
  test("leaves no trace in any table, and everyone else's rows as they were", async () => {
    const { admin, bot, say, contactOf, erase } = await tenantWithBot();
    const elsewhere = await tenantWithBot();
    const [ana, ben] = [person(), person()];
    await say(ben, 'his');
    await elsewhere.say(ana, 'to another business');
    const before = await storedRows(world.gateway);

    const second = (await world.botWith({}, admin)).bot;
    const withSecondAgent = await storedRows(world.gateway);
    await say(ana, 'first');
    await second.post(second.text(ana.id, 'to another agent', { from: ana }));
    bot.block(ana.id);
    await say(ana, 'undelivered');
    const id = await contactOf(ana.id);

    expect(await erase(ana)).toEqual({ messages: 3, runs: 3 });
    const withoutSpending = (rows) => rows.filter((row) => !row.startsWith('token_usage'));
    expect(withoutSpending(await storedRows(world.gateway))).toEqual(withoutSpending(withSecondAgent));
    expect(await rowsWith(id)).toEqual([]);
    expect(await rowsWith(ana.first_name)).toEqual(before.filter((row) => row.includes(ana.first_name)));
    expect((await admin.graphql('{ tenant { tokensThisMonth } }')).tenant.tokensThisMonth).toBe(60);
    expect((await admin.graphqlError(ERASE, { id })).code).toBe('not_found');
  });

  test("takes a member's turns out of a group, whose conversation goes on", async () => {
    const { admin, bot, say, erase } = await tenantWithBot();
    const [ana, ben] = [person(), person()];
    await say(ana, 'hers', GROUP);
    await say(ben, 'his', GROUP);

    expect(await erase(ana)).toEqual({ messages: 1, runs: 1 });
    expect(await rowsWith(ana.first_name, ana.id)).toEqual([]);
    await say(ben, 'again', GROUP);
    const history = JSON.stringify(world.provider.requests.at(-1).body);
    expect(history).toContain(`his ${ben.first_name}`);
    expect(history).not.toContain(ana.first_name);
    expect(bot.sent(GROUP)).toHaveLength(3);
    expect((await admin.graphql('{ sessions { nodes { contact { id } } } }')).sessions.nodes).toEqual([
      { contact: null },
    ]);
  });

  test("takes what a member wrote out of the reason of a group's handoff", async () => {
    const { admin, say, erase } = await tenantWithBot(QUOTING_HANDOFF);
    const [ana, ben] = [person(), person()];
    await say(ben, 'hello', GROUP);
    await say(ana, 'call me', GROUP);
    const handoff = async () =>
      (await admin.graphql('{ conversations { nodes { handoff { reason } } } }')).conversations.nodes[0]
        .handoff;
    expect((await handoff()).reason).toContain(ana.first_name);

    await erase(ana);
    expect(await rowsWith(ana.first_name)).toEqual([]);
    expect(await handoff()).toEqual({ reason: null });
  });

  test('stops a turn in flight from writing or sending, and the contact can start afresh', async () => {
    const { bot, post, erase } = await tenantWithBot();
    const ana = person();
    const model = holdModel();
    await post(ana, 'forget');
    await post(ana, 'forget this too');
    await model.asked();

    expect(await erase(ana)).toEqual({ messages: 2, runs: 0 });
    model.release();
    await post(ana, 'afresh');
    await settled(world.gateway);
    expect(await textsSent(bot, ana.id, 1)).toEqual([`echo: afresh ${ana.first_name}`]);
    expect(await rowsWith(`forget ${ana.first_name}`, `too ${ana.first_name}`)).toEqual([]);
  });

  test("does not lose another member's turn that is in flight in the group", async () => {
    const { bot, post, say, erase } = await tenantWithBot();
    const [ana, ben] = [person(), person()];
    await say(ana, 'hers', GROUP);
    const model = holdModel();
    await post(ben, 'his', GROUP);
    await model.asked();

    await erase(ana);
    model.release();
    await settled(world.gateway);
    expect(bot.sent(GROUP).slice(1)).toMatchObject([{ text: expect.stringContaining(ben.first_name) }]);
    expect(JSON.stringify(world.provider.requests.at(-1).body)).not.toContain(ana.first_name);
  });

  test("takes a member's variables out of a group's flow, as an export shows them", async () => {
    const nodes = [
      {
        id: 'keep',
        type: 'set_variables',
        variables: { said: '{{reply}}' },
        edges: [{ to: 'thank', condition: { type: 'always' } }],
      },
      { id: 'thank', type: 'say', text: 'Noted.' },
    ];
    const { say, exportOf, erase } = await tenantWithBot({ flow: { entry_node_id: 'keep', nodes } });
    const [ana, ben] = [person(), person()];
    await say(ben, 'his', GROUP);
    await say(ana, 'hers', GROUP);

    const exported = await exportOf(ana);
    expect(exported.sessions).toMatchObject([
      { variables: { said: expect.stringContaining(ana.first_name) } },
    ]);
    expect(JSON.stringify(exported)).not.toContain(ben.first_name);
    await erase(ana);
    expect(await rowsWith(ana.first_name)).toEqual([]);
    expect((await exportOf(ben)).sessions).toMatchObject([
      { variables: { said: expect.stringContaining(ben.first_name) } },
    ]);
  });

  test('covers the customer and staff conversations of an API contact', async () => {
    const { admin, agent, erase } = await tenantWithBot();
    const external_ref = unique('customer');
    await admin.run(agent, 'Hello', { external_ref });
    await admin.run(agent, 'Hello', { external_ref, staff: true });
    expect(await erase({ id: external_ref })).toEqual({ messages: 2, runs: 2 });
    expect(await rowsWith(external_ref)).toEqual([]);
  });
});

describe('retention', () => {
  const keepFor = (admin, days) =>
    admin.graphql(`mutation { updateTenant(input: { retentionDays: ${days} }) { id } }`);

  async function backdate(admin, days) {
    const { tenant } = await admin.graphql('{ tenant { id } }');
    const earlier = (column) => `${column} = ${column} - make_interval(days => $2)`;
    for (const table of ['messages', 'runs', 'outbox', 'sessions', 'conversations', 'integration_logs']) {
      const other = { sessions: 'last_message_at', conversations: 'handoff_at' }[table];
      const also = other ? `, ${earlier(other)}` : '';
      await world.gateway.sql(`update ${table} set ${earlier('created_at')}${also} where tenant_id = $1`, [
        tenant.id,
        days,
      ]);
    }
  }

  /** Retention is applied at each start. */
  async function restart() {
    await world.gateway.stop();
    await world.gateway.start();
  }

  const counts = async (admin) => {
    const lists = ['messages', 'runs', 'sessions', 'failedDeliveries'];
    const data = await admin.graphql(`{ ${lists.map((list) => `${list} { totalCount }`).join(' ')} }`);
    return lists.map((list) => data[list].totalCount);
  };

  test('deletes what is older than the setting, in that tenant alone', async () => {
    const [tidy, keeping] = [await tenantWithBot(), await tenantWithBot()];
    const [ana, ben] = [person(), person()];
    tidy.bot.block(ana.id);
    await tidy.say(ana, 'stale');
    await keeping.say(ben, 'kept');
    await Promise.all(
      Array.from({ length: 510 }, () => tidy.admin.run(tidy.agent, `stale ${ana.first_name}`)),
    );
    await backdate(tidy.admin, 2);
    await tidy.say(ben, 'recent');
    await backdate(tidy.admin, 29);
    await backdate(keeping.admin, 400);
    await keepFor(tidy.admin, 30);

    await restart();
    await eventually(async () => expect(await counts(tidy.admin)).toEqual([1, 1, 1, 0]));
    expect(await rowsWith(`stale ${ana.first_name}`)).toEqual([]);
    expect(await counts(keeping.admin)).toEqual([1, 1, 1, 0]);
  });

  test("deletes the old lines of an integration's log", async () => {
    const admin = await world.root.newTenant();
    const lines = async () =>
      (await admin.graphql('{ integrationLogs(slug: "echo") { nodes { id } } }')).integrationLogs.nodes;
    await admin.graphql('mutation { installIntegration(slug: "echo", config: {}) { status } }');
    const old = await lines();
    await backdate(admin, 31);
    await admin.graphql('mutation { activateIntegration(slug: "echo") { status } }');
    const recent = (await lines()).slice(0, -old.length);
    expect(recent).not.toEqual([]);
    await keepFor(admin, 30);

    await restart();
    await eventually(async () => expect(await lines()).toEqual(recent));
  });

  test('forgets the reason of an old handoff, unless a person still has the conversation', async () => {
    const { admin, say } = await tenantWithBot(QUOTING_HANDOFF);
    const [ana, ben] = [person(), person()];
    await say(ana, 'call me');
    const [{ id }] = (await admin.graphql('{ conversations { nodes { id } } }')).conversations.nodes;
    await admin.graphql(`mutation { handBack(conversation: "${id}") { id } }`);
    await say(ben, 'call me');
    await backdate(admin, 31);
    await keepFor(admin, 30);

    await restart();
    await eventually(async () => expect(await rowsWith(`call me ${ana.first_name}`)).toEqual([]));
    expect(await rowsWith(`call me ${ben.first_name}`)).toEqual([expect.stringMatching(/^conversations /)]);
  });

  test('forgets the text under a short setting, but still knows a redelivered message', async () => {
    const { admin, bot, say } = await tenantWithBot();
    const [ana, text] = [person(), unique('text')];
    const update = bot.text(ana.id, text, { from: ana });
    await bot.post(update);
    await settled(world.gateway);
    await backdate(admin, 2);
    await keepFor(admin, 1);

    await restart();
    await eventually(async () => expect(await counts(admin)).toEqual([1, 0, 0, 0]));
    expect(await rowsWith(text)).toEqual([]);
    await bot.post(update);
    await say(ana, 'new');
    expect(bot.sent(ana.id).map((sent) => sent.text)).toEqual([
      `echo: ${text}`,
      `echo: new ${ana.first_name}`,
    ]);
  });

  test('keeps a message that still waits for its turn', async () => {
    const { admin, bot, post, say } = await tenantWithBot();
    const [ana, ben] = [person(), person()];
    await say(ben, 'answered');
    const model = holdModel();
    await post(ana, 'waiting');
    await model.asked();
    await backdate(admin, 40);
    await keepFor(admin, 30);

    await world.gateway.kill();
    await world.gateway.start();
    await eventually(async () => expect(await counts(admin)).toEqual([1, 0, 0, 0]));
    model.release();
    expect(await textsSent(bot, ana.id, 1)).toEqual([`echo: waiting ${ana.first_name}`]);
  });
});
