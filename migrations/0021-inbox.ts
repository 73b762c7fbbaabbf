import { Migration } from '@mikro-orm/migrations';

export class Inbox extends Migration {
  override up(): void {
    // Every message sets `active_at`. It has no index, so that those updates stay as cheap as they were.
    this.addSql(`
      alter table conversations
        add active_at timestamptz(3) not null default now(),
        add title text,
        add restarted_at timestamptz(3);
      update conversations c set active_at = greatest(created_at,
        (select created_at from messages where conversation_id = c.id order by seq desc limit 1),
        (select max(created_at) from outgoing where conversation_id = c.id and kind <> 'reply'));

      create table handoff_requests (
        id uuid primary key default gen_random_uuid(),
        tenant_id uuid not null,
        agent_id uuid not null,
        conversation_id uuid not null references conversations on delete cascade,
        asked boolean not null default true,
        created_at timestamptz(3) not null default now(),
        replied_at timestamptz(3),
        dealt_at timestamptz(3)
      );
      create unique index on handoff_requests (conversation_id) where dealt_at is null;
      create index on handoff_requests (tenant_id) where dealt_at is null;
      create index on handoff_requests (conversation_id);
      create index on handoff_requests (tenant_id, created_at);

      create table conversation_states (
        conversation_id uuid primary key references conversations on delete cascade,
        tenant_id uuid not null,
        read_seq integer not null default 0,
        closed_seq integer,
        assignee_id text,
        assignee_name text
      );
      create index on conversation_states (tenant_id, assignee_id) where assignee_id is not null;

      create table conversation_notes (
        id uuid primary key,
        tenant_id uuid not null,
        conversation_id uuid not null references conversations on delete cascade,
        author text not null,
        text text not null,
        created_at timestamptz(3) not null
      );
      create index on conversation_notes (conversation_id, created_at, id);
      create index on conversation_notes (tenant_id, created_at);

      create table saved_replies (
        id uuid primary key,
        tenant_id uuid not null,
        name text not null,
        text text not null,
        created_at timestamptz(3) not null,
        unique (tenant_id, name)
      );

      create table team_hours (
        tenant_id uuid primary key,
        timezone text not null,
        hours jsonb not null
      );
    `);

    // Only a conversation's latest handoff was kept. One that nobody answered or handed back waits, even if it has
    // run out. All other conversations count as read.
    this.addSql(`
      insert into handoff_requests (tenant_id, agent_id, conversation_id, created_at, replied_at, dealt_at)
      select tenant_id, agent_id, id, handoff_at, replied_at,
        coalesce(replied_at, case when handoff_until is null then handoff_at end)
      from conversations c, lateral (
        select min(created_at) as replied_at from outgoing
        where conversation_id = c.id and kind <> 'reply' and kind = 'operator' and created_at >= handoff_at) first_reply
      where audience = 'customer' and handoff_at is not null and (handoff_operator is null or handoff_reason is not null);

      insert into conversation_states (conversation_id, tenant_id, read_seq)
      select id, tenant_id, last_seq from conversations c where audience = 'customer'
        and not exists (select from handoff_requests where conversation_id = c.id and dealt_at is null);
    `);
  }
}
