import { Migration } from '@mikro-orm/migrations';

export class Spine extends Migration {
  override up(): void {
    this.addSql(`
      create schema tenant_registry;

      create table tenant_registry.tenants (
        id uuid primary key,
        slug text not null unique,
        name text not null,
        monthly_token_budget bigint,
        contact_daily_token_budget bigint,
        retention_days integer,
        demo_installed boolean not null default false,
        revision integer not null default 0,
        created_at timestamptz(3) not null
      );

      create table agents (
        id uuid primary key,
        tenant_id uuid not null references tenant_registry.tenants,
        slug text not null,
        name text not null,
        status text not null,
        current_version integer not null,
        published_version integer not null,
        created_at timestamptz(3) not null,
        updated_at timestamptz(3) not null,
        unique (tenant_id, slug)
      );

      create table agent_versions (
        agent_id uuid not null references agents on delete cascade,
        version integer not null,
        tenant_id uuid not null,
        config jsonb not null,
        shared_prompt text,
        author text not null,
        restored_from integer,
        published_by text,
        published_at timestamptz(3),
        created_at timestamptz(3) not null,
        primary key (agent_id, version)
      );

      create table channels (
        id uuid primary key,
        tenant_id uuid not null,
        agent_id uuid not null references agents on delete cascade,
        kind text not null,
        account_id text not null,
        name text not null,
        secrets text,
        options jsonb not null,
        state text not null,
        reason text,
        revision integer not null,
        connected_at timestamptz(3) not null,
        created_at timestamptz(3) not null,
        unique (agent_id, kind, account_id)
      );
      create unique index channels_one_for_each_account on channels (kind, account_id)
        where state <> 'disconnected';
    `);

    // The tables that a turn writes have almost no foreign keys: each would cost a trigger for every row.
    // Their rows are written only under the lock on their conversation's row, and deleted under it.
    // The keys that give the lock order are compared by byte, so that every statement sorts them alike.
    this.addSql(`
      create table contacts (
        id uuid primary key,
        tenant_id uuid not null,
        external_type text collate "C" not null,
        sender text collate "C" not null,
        name text,
        language text,
        minute_started_at timestamptz(3) not null,
        minute_count integer not null,
        created_at timestamptz(3) not null default now(),
        unique (tenant_id, external_type, sender)
      ) with (fillfactor = 80);
      create index on contacts (tenant_id, created_at, id);

      create table conversations (
        id uuid primary key,
        tenant_id uuid not null,
        agent_id uuid not null references agents,
        external_type text collate "C" not null,
        external_ref text collate "C" not null,
        audience text collate "C" not null,
        last_seq integer not null,
        full_from_seq integer,
        revision integer not null default 0,
        session_id uuid,
        created_at timestamptz(3) not null default now(),
        unique (agent_id, external_type, external_ref, audience)
      ) with (fillfactor = 70);

      create table sessions (
        id uuid primary key,
        tenant_id uuid not null,
        agent_id uuid not null,
        conversation_id uuid not null,
        contact_id uuid not null,
        turn_count integer not null,
        flows jsonb not null,
        last_message_at timestamptz(3) not null,
        created_at timestamptz(3) not null
      ) with (fillfactor = 80);
      create index on sessions (conversation_id);
      create index on sessions (contact_id);
      create index on sessions (tenant_id, created_at, id);
      create index on sessions (agent_id, created_at, id);

      create table messages (
        id uuid primary key,
        tenant_id uuid not null,
        conversation_id uuid not null,
        seq integer not null,
        contact_id uuid not null,
        channel_id uuid,
        dedupe_key text collate "C",
        text text not null,
        language text,
        pressed_button boolean not null,
        attachments jsonb not null,
        throttled boolean not null,
        truncated boolean not null default false,
        created_at timestamptz(3) not null default now()
      );
      create unique index on messages (conversation_id, seq);
      create unique index on messages (tenant_id, dedupe_key) where dedupe_key is not null;
      create index on messages (contact_id);
      create index on messages (tenant_id, created_at, id);
      create index on messages (tenant_id, created_at, id) where throttled;

      create table inbox (
        conversation_id uuid not null,
        seq integer not null,
        message_id uuid not null,
        begun boolean not null default false,
        version integer,
        steps jsonb not null default '[]',
        primary key (conversation_id, seq)
      );

      create table runs (
        id uuid primary key,
        tenant_id uuid not null,
        agent_id uuid not null,
        version integer not null,
        session_id uuid not null,
        seq integer not null,
        contact_id uuid not null,
        audience text not null,
        path text not null,
        status text not null,
        reason_code text,
        reason text,
        input_message text not null,
        replies jsonb not null,
        steps jsonb not null,
        steps_used integer not null,
        input_tokens bigint not null,
        output_tokens bigint not null,
        duration_ms integer not null,
        created_at timestamptz(3) not null
      );
      create index on runs (session_id, seq);
      create index on runs (tenant_id, created_at, id);
      create index on runs (agent_id, created_at, id);
      create index on runs (tenant_id, path, created_at, id);
      create index on runs (tenant_id, status, created_at, id) where status <> 'success';

      create table outbox (
        conversation_id uuid not null,
        revision integer not null,
        position integer not null,
        id uuid not null default gen_random_uuid(),
        tenant_id uuid not null,
        channel_id uuid not null,
        run_id uuid not null,
        reply jsonb not null,
        parts_sent integer not null default 0,
        attempts integer not null default 0,
        last_error text,
        failed boolean not null default false,
        next_attempt_at timestamptz not null default now(),
        queued_at timestamptz not null default now(),
        created_at timestamptz(3) not null default now(),
        primary key (conversation_id, revision, position)
      );
      create index on outbox (tenant_id, created_at, id) where failed;

      create table jobs (
        kind text not null,
        key text not null,
        tenant_id uuid not null,
        run_at timestamptz not null,
        attempts integer not null default 0,
        claim uuid,
        primary key (kind, key)
      );
      create index on jobs (kind, run_at);
      create index on jobs (claim) where claim is not null;

      create table token_usage (
        spender_id uuid not null,
        period date not null,
        tenant_id uuid not null,
        tokens bigint not null,
        primary key (spender_id, period)
      );
    `);
  }
}
