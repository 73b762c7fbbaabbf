import { Migration } from '@mikro-orm/migrations';

export class FailureCodes extends Migration {
  override up(): void {
    this.addSql(`
      alter table calendars add column problem jsonb;
      alter table webhook_deliveries add column problem jsonb;
      alter table rule_executions add column problem jsonb;
      alter table outgoing add column withdrawn boolean not null default false;
    `);
  }
}
