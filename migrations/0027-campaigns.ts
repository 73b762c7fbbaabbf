import { Migration } from '@mikro-orm/migrations';

export class Campaigns extends Migration {
  override up(): void {
    // `consents` holds the outcome of each contact's latest entry in the log.
    this.addSql(`
      create table consent_log (
        id uuid primary key,
        tenant_id uuid not null,
        contact_id uuid not null,
        granted boolean not null,
        via text not null,
        source text not null,
        author text,
        created_at timestamptz(3) not null default clock_timestamp()
      );
      create index on consent_log (contact_id, created_at, id);

      create table consents (
        contact_id uuid primary key,
        tenant_id uuid not null,
        granted boolean not null
      );
      create index on consents (tenant_id, contact_id) where granted;
    `);

    this.addSql(`
      alter table outgoing add bulk boolean not null default false;

      create table broadcasts (
        id uuid primary key,
        tenant_id uuid not null,
        agent_id uuid not null references agents on delete cascade,
        name text not null,
        tags jsonb not null,
        reply jsonb not null,
        status text not null,
        listed_through uuid,
        listed boolean not null default false,
        hold jsonb,
        starts_at timestamptz(3),
        ended_at timestamptz(3),
        created_at timestamptz(3) not null
      );
      create index on broadcasts (tenant_id, created_at, id);
      create index on broadcasts (agent_id);

      create table broadcast_recipients (
        id uuid primary key default gen_random_uuid(),
        tenant_id uuid not null,
        broadcast_id uuid not null references broadcasts on delete cascade,
        contact_id uuid not null,
        stage text not null default 'pending',
        problem jsonb,
        tries integer not null default 0,
        due_at timestamptz(3) not null default now(),
        opted_out_by uuid,
        created_at timestamptz(3) not null default now(),
        unique (contact_id, broadcast_id)
      );
      create index on broadcast_recipients (broadcast_id, id);
      create index on broadcast_recipients (broadcast_id, due_at) where stage = 'pending';
      create index on broadcast_recipients (broadcast_id) where stage = 'queued';

      create table broadcast_limits (
        channel_id uuid primary key references channels on delete cascade,
        tenant_id uuid not null,
        per_second integer,
        per_day integer,
        held_until timestamptz(3)
      );
    `);
  }
}
