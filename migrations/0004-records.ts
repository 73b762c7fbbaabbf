import { Migration } from '@mikro-orm/migrations';

export class Records extends Migration {
  override up(): void {}
}
