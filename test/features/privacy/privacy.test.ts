import { describe, expect, test } from 'vitest';
import { settled, storedRows } from '../../support/audit.js';
import { unique } from '../../support/client.js';
import { textsSent } from '../../support/gateway.js';
import { ERASE, person, privacyWorld, QUOTING_HANDOFF } from './setup.js';

const { world, tenantWithBot, rowsWith, holdModel } = privacyWorld();
const GROUP = -100;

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
    // What the tenant has spent stays, and names no one.
    const withoutSpending = (rows) => rows.filter((row) => !/^(token_usage|model_calls) /.test(row));
    const after = await storedRows(world.gateway);
    const audited = after.filter((row) => row.startsWith('audit_entries') && !withSecondAgent.includes(row));
    expect(audited).toEqual([expect.stringContaining('"eraseContact"')]);
    expect(withoutSpending(after.filter((row) => !audited.includes(row)))).toEqual(
      withoutSpending(withSecondAgent),
    );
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
