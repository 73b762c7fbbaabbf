import { Migration } from '@mikro-orm/migrations';

export class Problems extends Migration {
  override up(): void {
    this.addSql(`
      alter table channels add problem jsonb;
      alter table outbox add last_problem jsonb;
    `);
  }
}
