import { Migration } from '@mikro-orm/migrations';

export class Knowledge extends Migration {
  override up(): void {}
}
