import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { settled } from '../../support/audit.js';
import { unique } from '../../support/client.js';
import { eventually, textsSent } from '../../support/gateway.js';
import { scratchFolder } from '../../support/storage.js';
import { shop } from '../campaigns/setup.js';
import { integration, writeFiles } from '../integrations/setup.js';
import { person, privacyWorld, QUOTING_HANDOFF } from './setup.js';

const integrations = scratchFolder();
writeFiles(integration('echo', 'return text;'), join(integrations, 'echo'));
const { world, tenantWithBot, rowsWith, holdModel } = privacyWorld({
  env: { TURNO_INTEGRATIONS_DIR: integrations },
});

describe('retention', () => {
  const keepFor = (admin, days) =>
    admin.graphql(`mutation { updateTenant(input: { retentionDays: ${days} }) { id } }`);

  async function backdate(admin, days) {
    const { tenant } = await admin.graphql('{ tenant { id } }');
    const earlier = (column) => `${column} = ${column} - make_interval(days => $2)`;
    for (const table of ['messages', 'runs', 'outgoing', 'sessions', 'conversations', 'integration_logs']) {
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

  test("counts a broadcast's age from its end", async () => {
    const { admin, customer, draft } = await shop(world);
    await customer();
    const [old, recent] = [await draft({ name: 'Old' }), await draft({ name: 'Recent' })];
    await draft({ name: 'Unsent' });
    for (const broadcast of [old, recent]) await broadcast.send();
    await world.gateway.sql("update broadcasts set created_at = now() - interval '8 days'");
    await world.gateway.sql('update broadcasts set ended_at = created_at where id = $1', [old.id]);
    await keepFor(admin, 7);

    await restart();
    await eventually(async () => {
      const { nodes } = (await admin.graphql('{ broadcasts { nodes { name } } }')).broadcasts;
      expect(nodes.map(({ name }) => name).sort()).toEqual(['Recent', 'Unsent']);
    });
    expect(await recent.results()).toMatchObject({ recipients: 1, sent: 1 });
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
