import { Migration } from '@mikro-orm/migrations';

export class Understanding extends Migration {
  override up(): void {}
}
