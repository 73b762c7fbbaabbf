import { Migration } from '@mikro-orm/migrations';

export class Contacts extends Migration {
  override up(): void {}
}
