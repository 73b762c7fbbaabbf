import { Migration } from '@mikro-orm/migrations';

export class Stalls extends Migration {
  override up(): void {
    this.addSql(`
      alter table inbox add tries integer not null default 1;

      alter table jobs add failure_id uuid, add failed_at timestamptz(3), add failure text;
      create index on jobs (kind, tenant_id, run_at);
      create index on jobs (tenant_id, failed_at, failure_id) where failed_at is not null;
    `);
  }
}
