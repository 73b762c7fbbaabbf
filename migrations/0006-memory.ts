import { Migration } from '@mikro-orm/migrations';

export class Memory extends Migration {
  override up(): void {}
}
