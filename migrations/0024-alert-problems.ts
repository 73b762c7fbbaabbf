import { Migration } from '@mikro-orm/migrations';

export class AlertProblems extends Migration {
  override up(): void {
    this.addSql('alter table alert_recipients add problem jsonb');
  }
}
