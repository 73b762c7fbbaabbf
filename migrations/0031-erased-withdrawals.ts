import { Migration } from '@mikro-orm/migrations';

export class ErasedWithdrawals extends Migration {
  override up(): void {
    this.addSql(`
      create table erased_withdrawals (
        tenant_id uuid not null,
        phone_digest text not null,
        primary key (tenant_id, phone_digest)
      );
    `);
  }
}
