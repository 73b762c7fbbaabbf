import { Migration } from '@mikro-orm/migrations';

export class Diary extends Migration {
  override up(): void {
    this.addSql(`
      create table busy_times (
        tenant_id uuid not null,
        resource_id uuid not null references resources on delete cascade,
        calendar_id uuid not null,
        starts_at timestamptz(3) not null,
        ends_at timestamptz(3) not null,
        check (starts_at < ends_at)
      );
      create index on busy_times (resource_id, ends_at);
      create index on busy_times (calendar_id);
    `);
  }
}
