import { Migration } from '@mikro-orm/migrations';

export class FollowUps extends Migration {
  override up(): void {
    // A row that has one stands for the silence after its message, and this is the id that its run gets.
    this.addSql('alter table inbox add timeout_id uuid');
  }
}
