import { Migration } from '@mikro-orm/migrations';

export class Memory extends Migration {
  override up(): void {
    this.addSql(`
      create table memories (
        id uuid primary key,
        tenant_id uuid not null,
        agent_id uuid not null references agents on delete cascade,
        contact_id uuid not null references contacts on delete cascade,
        facts jsonb not null,
        bookmarks jsonb not null,
        revision integer not null default 1,
        created_at timestamptz(3) not null,
        updated_at timestamptz(3) not null,
        unique (contact_id, agent_id)
      );
      create index on memories (tenant_id, created_at, id);
      create index on memories (agent_id);
    `);
  }
}
