import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { migrations } from '../../migrations/index.js';
import { emptyStorage, inside, migrateOnly } from '../ops/backup/support.js';
import { USUAL_STORAGE } from '../support/storage.js';

const [TENANT, CHAT, CHANNEL, RUN, NOTICE, OPERATOR, ORPHAN, LISTED] = Array.from({ length: 8 }, () =>
  randomUUID(),
);
const reply = (text) => JSON.stringify({ text, buttons: [] });

// A run with four replies: one sent, one waiting, one failed, and one that failed before it was marked as sent.
const RELEASED_ROWS = `
  insert into tenant_registry.tenants (id, slug, name, created_at) values ('${TENANT}', 't', 'T', now());
  insert into agents values ('${TENANT}', '${TENANT}', 'a', 'A', 'active', 1, 1, now(), now());
  insert into conversations (id, tenant_id, agent_id, external_type, external_ref, audience, last_seq)
    values ('${CHAT}', '${TENANT}', '${TENANT}', 'whatsapp', '1', 'customer', 1);
  insert into messages (id, tenant_id, conversation_id, seq, contact_id, channel_id, text, pressed_button, attachments, throttled, created_at)
    values ('${RUN}', '${TENANT}', '${CHAT}', 1, '${CHAT}', '${CHANNEL}', 'hola', false, '[]', false, now() - interval '1 hour');
  insert into runs (id, tenant_id, agent_id, version, session_id, seq, contact_id, audience, path, status, input_message,
      replies, steps, steps_used, input_tokens, output_tokens, duration_ms, created_at)
    values ('${RUN}', '${TENANT}', '${TENANT}', 1, '${CHAT}', 1, '${CHAT}', 'customer', 'flow', 'success', 'hola',
      '[${['sent', 'waits', 'failed', 'both'].map(reply)}]', '[]', 0, 0, 0, 5, now() - interval '1 hour');
  insert into notices (id, tenant_id, conversation_id, author, reply, created_at) values
    ('${NOTICE}', '${TENANT}', '${CHAT}', null, '${reply('reminder')}', now() - interval '2 hours'),
    ('${OPERATOR}', '${TENANT}', '${CHAT}', 'Desk', '${reply('operator')}', now() - interval '1 minute');
  insert into outbox (conversation_id, revision, position, id, tenant_id, channel_id, run_id, reply, failed, last_error, parts_sent)
    select '${CHAT}', revision, position, coalesce(id::uuid, gen_random_uuid()), '${TENANT}', '${CHANNEL}', run::uuid, reply::jsonb,
      error is not null, error, parts
    from (values
      (1, 1000001, null, '${ORPHAN}', '${reply('orphan')}', null, 0),
      (0, 1000000, null, '${OPERATOR}', '${reply('operator')}', null, 0),
      (0, 1, null, '${RUN}', '${reply('waits')}', null, 2),
      (0, 2, '${LISTED}', '${RUN}', '${reply('failed')}', 'Blocked', 0),
      (0, 3, null, '${RUN}', '${reply('both')}', null, 0),
      (-7, 3, null, '${RUN}', '${reply('both')}', 'Late', 0),
      (-9, 1000000, null, '${NOTICE}', '${reply('reminder')}', 'Closed', 0)
    ) unsent(revision, position, id, run, reply, error, parts)`;

test('every reply and notice of the release becomes one message, with what the outbox knew of it', async () => {
  const env = await emptyStorage(USUAL_STORAGE, {});
  await migrateOnly(env, migrations.slice(0, 9));
  await inside(env, async (sql) => {
    for (const statement of RELEASED_ROWS.split(';')) await sql(statement);
  });
  await migrateOnly(env, migrations);

  await inside(env, async (sql) => {
    const rows = await sql(
      `select concat_ws(' ', reply ->> 'text', kind, author, seq, status, last_error, nullif(parts_sent, 0)) as line
       from outgoing order by created_at, position`,
    );
    expect(rows.map(({ line }) => line)).toEqual([
      'reminder notice 0 failed Closed',
      'sent reply 1 sent',
      'waits reply 1 queued 2',
      'failed reply 1 failed Blocked',
      'both reply 1 failed Late',
      'operator operator Desk 1 queued',
      'orphan notice 0 queued',
    ]);
    const queue = await sql(
      `select reply ->> 'text' as text from outbox join outgoing using (source_id, position) order by place`,
    );
    expect(queue.map(({ text }) => text)).toEqual(['waits', 'operator', 'orphan']);
    expect(await sql(`select id from outgoing where unresolved and last_error = 'Blocked'`)).toEqual([
      { id: LISTED },
    ]);
  });
});
