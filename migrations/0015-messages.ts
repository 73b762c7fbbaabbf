import { Migration } from '@mikro-orm/migrations';

export class Messages extends Migration {
  override up(): void {
    // With the key first, a redelivery can be looked up in a way that fits no other index.
    this.addSql(`
      drop index messages_tenant_id_dedupe_key_idx;
      create unique index on messages (dedupe_key, tenant_id) where dedupe_key is not null;
    `);

    this.addSql(`
      alter table messages add service_id text collate "C", add refers jsonb;

      create table outgoing (
        source_id uuid not null,
        position integer not null,
        id uuid not null default gen_random_uuid(),
        tenant_id uuid not null,
        conversation_id uuid not null,
        seq integer not null,
        created_at timestamptz(3) not null default clock_timestamp(),
        listed_at timestamptz(3) not null default now(),
        contact_id uuid,
        channel_id uuid,
        kind text not null,
        author text,
        reply jsonb not null,
        shown jsonb,
        about jsonb,
        status text not null,
        round integer not null default 0,
        parts_sent integer not null default 0,
        attempts integer not null default 0,
        sent_whole boolean not null default false,
        unresolved boolean not null default false,
        service_ids text[] not null default '{}',
        early_receipts jsonb,
        last_error text,
        last_problem jsonb
      );
    `);

    // The old outbox could hold a reply twice, as waiting and as failed. It numbered a notice from 1,000,000.
    this.addSql(`
      create temporary table unsent as
        select distinct on (run_id, position * (position < 1000000)::int) *,
          position * (position < 1000000)::int as own_position
        from outbox order by run_id, position * (position < 1000000)::int, failed desc;
      analyze unsent;

      insert into outgoing (source_id, position, id, tenant_id, conversation_id, seq, created_at, listed_at,
        contact_id, channel_id, kind, author, reply, about, status, parts_sent, attempts, sent_whole, unresolved, last_error, last_problem)
      select source_id, said.position, coalesce(unsent.id, gen_random_uuid()), said.tenant_id, said.conversation_id, seq,
        said.created_at, coalesce(unsent.created_at, said.created_at), contact_id,
        coalesce(unsent.channel_id, said.channel_id), kind, author, said.reply, about,
        case when failed then 'failed' when not failed then 'queued' else 'sent' end,
        coalesce(parts_sent, 0), coalesce(attempts, 0), failed is null, coalesce(failed, false), last_error, last_problem
      from (
        select runs.id as source_id, (number - 1)::int as position, runs.tenant_id, conversation_id, messages.seq,
          greatest(runs.created_at + duration_ms * interval '1 ms', messages.created_at) as created_at,
          runs.contact_id, channel_id, 'reply' as kind, null as author, reply, null::jsonb as about
        from runs join messages using (id), jsonb_array_elements(replies) with ordinality as each_reply(reply, number)
        union all
        select id, 0, tenant_id, conversation_id,
          coalesce(after_seq, (
            select seq from messages where conversation_id = notices.conversation_id and created_at <= notices.created_at
            order by seq desc limit 1), 0),
          created_at, contact_id, null, case when author is null then 'notice' else 'operator' end, author, reply,
          (select jsonb_build_object('kind', 'booking', 'id', id) from bookings where id = notices.id)
        from notices
      ) said left join unsent on (run_id, own_position) = (source_id, said.position);

      alter table outgoing add primary key (source_id, position), set (fillfactor = 70);
    `);

    // A message that had not left could outlive its run or its notice, which retention deleted.
    this.addSql(`
      insert into outgoing (source_id, position, id, tenant_id, conversation_id, seq, created_at, listed_at,
        contact_id, channel_id, kind, reply, status, parts_sent, attempts, unresolved, last_error, last_problem)
      select run_id, own_position, unsent.id, unsent.tenant_id, unsent.conversation_id, coalesce(seq, 0), unsent.created_at,
        unsent.created_at, contact_id, unsent.channel_id, 'notice', reply, case when failed then 'failed' else 'queued' end,
        parts_sent, attempts, failed, last_error, last_problem
      from unsent left join messages on messages.id = run_id
      on conflict do nothing;

      create index on outgoing (conversation_id, seq, created_at);
      create index on outgoing (conversation_id, seq, created_at) where kind <> 'reply';
      create index on outgoing (tenant_id, created_at) where kind <> 'reply';
      create index on outgoing (contact_id) where kind <> 'reply';
      create index on outgoing (tenant_id, about) where about is not null;
      create index on outgoing (tenant_id, listed_at, id) where unresolved;

      drop table outbox, notices;
      create table outbox (
        conversation_id uuid not null,
        place bigint generated always as identity,
        tenant_id uuid not null,
        source_id uuid not null,
        position integer not null,
        next_attempt_at timestamptz not null default now(),
        queued_at timestamptz not null default now(),
        primary key (conversation_id, place)
      );
      insert into outbox (conversation_id, tenant_id, source_id, position, next_attempt_at, queued_at)
        select conversation_id, tenant_id, run_id, own_position, next_attempt_at, queued_at
        from unsent where not failed order by revision, position;
      drop table unsent;
      analyze outgoing;
    `);
  }
}
