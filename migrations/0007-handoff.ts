import { Migration } from '@mikro-orm/migrations';

export class Handoff extends Migration {
  override up(): void {
    this.addSql(`
      alter table conversations
        add column handoff_at timestamptz(3),
        add column handoff_until timestamptz(3),
        add column handoff_reason text,
        add column handoff_operator text;
      create index on conversations (tenant_id, handoff_until) where handoff_until is not null;
      create index on conversations (tenant_id, created_at, id);

      create table notices (
        id uuid primary key,
        tenant_id uuid not null,
        conversation_id uuid not null references conversations on delete cascade,
        contact_id uuid,
        author text,
        reply jsonb not null,
        created_at timestamptz(3) not null default clock_timestamp()
      );
      create index on notices (conversation_id, created_at);
      create index on notices (contact_id) where contact_id is not null;
      create index on notices (tenant_id, created_at);

      alter table channels add column pairing jsonb;

      create table channel_store (
        channel_id uuid not null references channels on delete cascade,
        key text not null,
        tenant_id uuid not null,
        about text,
        sealed text not null,
        primary key (channel_id, key)
      );
      create index on channel_store (tenant_id, about) where about is not null;

      create table contact_aliases (
        tenant_id uuid not null,
        external_type text collate "C" not null,
        alias text collate "C" not null,
        sender text collate "C" not null,
        primary key (tenant_id, external_type, alias)
      );
      create index on contact_aliases (tenant_id, external_type, sender);

      alter table inbox add column through_seq integer;
      alter table messages add column merged_into uuid;
    `);
  }
}
