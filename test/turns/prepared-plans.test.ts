import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { PLANNING } from '../../src/platform/prepared-pool.js';
import { connect } from '../channels/whatsapp-cloud/setup.js';
import { eventually, ownWorld, textsSent } from '../support/gateway.js';
import { hasServers } from '../support/storage.js';

/** An index whose first column is one of these narrows a look-up to a tenant's or an agent's whole history. */
const WIDE = /^(tenant_id|agent_id|external_type|status|path)$/;
/** They do not grow with the history. */
const SMALL = ['listeners', 'agents', 'tenants', 'channels', 'api_keys'];

const scansIn = (node) => [
  ...(node['Relation Name'] && /Scan/.test(node['Node Type']) ? [node] : []),
  ...(node.Plans ?? []).flatMap(scansIn),
];

// Such a plan is made while the tables are empty, and is still in use when they are full.
test.skipIf(!hasServers)('every statement that is planned once finds its rows by a narrow key', async () => {
  const world = await ownWorld({ storage: 'servers' });
  const rules = [
    { type: 'exact', pattern: 'person', response: 'One moment', action: { type: 'handoff' } },
    { type: 'exact', pattern: 'hi', response: 'Hello' },
  ];
  const { agent, bot } = await world.botWith({ rules, burst_window_ms: 200 });
  const number = world.meta.addNumber();
  await connect(world.root, agent, number);
  world.provider.answer(() => 'An answer');

  const statements = await world.gateway.statementsDuring(async () => {
    const document = { ...bot.files.add(Buffer.from('A note')), file_name: 'note.txt' };
    const updates = [
      () => bot.text(1, 'hi'),
      () => bot.text(1, 'and this?', { reply_to_message: bot.messages(1)[0] }),
      () => bot.message(1, { document, caption: 'a note' }),
      () => bot.text(1, 'person'),
    ];
    for (const [index, update] of updates.entries()) {
      await bot.post(update());
      await textsSent(bot, 1, index + 1);
    }
    const ana = number.person();
    await number.post(number.text(ana, 'hi'));
    await eventually(() => expect(number.sent(ana)).toHaveLength(1));
    await world.root.run(agent, 'hi');
  });

  const client = new pg.Client(world.database.url);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(PLANNING);
  const prepared = [...new Set(statements.filter((text) => /^-- prepared\s+(?!do\b)\w/.test(text)))];
  const wide = [];
  for (const [index, text] of prepared.entries()) {
    await client.query(`prepare s${index} as ${text}`);
    const count = Math.max(0, ...[...text.matchAll(/\$(\d+)/g)].map(([, place]) => Number(place)));
    const values = count > 0 ? `(${Array(count).fill('null')})` : '';
    const { rows } = await client.query(`explain (format json) execute s${index}${values}`);
    for (const scan of scansIn(rows[0]['QUERY PLAN'][0].Plan)) {
      const columns = [...(scan['Index Cond'] ?? '').matchAll(/\((\w+) (?:=|<|>)/g)].map(
        ([, column]) => column,
      );
      if (!SMALL.includes(scan['Relation Name']) && columns.every((column) => WIDE.test(column)))
        wide.push(`${scan['Index Name'] ?? scan['Relation Name']} by [${columns}] in ${text.slice(0, 90)}`);
    }
  }
  expect(prepared.length).toBeGreaterThan(12);
  expect(wide).toEqual([]);
});
