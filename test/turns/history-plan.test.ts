import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { accept } from '../../src/turns/sql/accept.js';
import { loadHistory } from '../../src/turns/sql/load-history.js';
import { sharedWorld } from '../support/gateway.js';

const world = sharedWorld();

test("a session's history is read without the tenant's other runs, before there are statistics too", async () => {
  const { run_id } = await world.root.run(await world.root.createAgent(), 'hi');
  await world.gateway.sql('alter table runs set (autovacuum_enabled = false)');
  const [{ tenant_id: tenantId }] = await world.gateway.sql(
    `insert into runs
     select (jsonb_populate_record(runs, jsonb_build_object('id', gen_random_uuid(), 'session_id', gen_random_uuid()))).*
     from runs, generate_series(1, 4000) where id = $1 returning tenant_id`,
    [run_id],
  );

  let plan = '';
  const explaining = {
    async prepared(text, values) {
      plan = JSON.stringify(await world.gateway.sql(`explain ${text}`, values));
      return [];
    },
  };
  const [conversationId, sessionId, contactId] = [randomUUID(), randomUUID(), randomUUID()];
  await loadHistory(explaining, [{ tenantId, conversationId, sessionId, contactId, seq: 2 }]);

  expect(plan.match(/runs_\w+_idx/g)).toEqual(['runs_session_id_seq_idx']);
});

test("a redelivery is looked up by its key, and not among the tenant's messages", async () => {
  const { run_id } = await world.root.run(await world.root.createAgent(), 'hi');
  const plans = [];
  const explaining = {
    async prepared(text, values) {
      plans.push(JSON.stringify(await world.gateway.sql(`explain ${text}`, values)));
      return [{}];
    },
  };
  await world.gateway.sql('alter table messages set (autovacuum_enabled = false)');
  await world.gateway.sql(
    `insert into messages
     select (jsonb_populate_record(messages, jsonb_build_object('id', gen_random_uuid(), 'seq', -n, 'dedupe_key', n::text))).*
     from messages, generate_series(1, 4000) n where id = $1`,
    [run_id],
  );
  const ids = { tenantId: randomUUID(), agentId: randomUUID() };
  await accept(explaining, [
    [{ ...ids, dedupeKey: 'key', sender: { id: '1' }, text: 'hi', attachments: [] }],
  ]);
  expect(plans[0].match(/messages_\w+_idx|Seq Scan on messages/g)).toEqual([
    'messages_dedupe_key_tenant_id_idx',
  ]);
});
