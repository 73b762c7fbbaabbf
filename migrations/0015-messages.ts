import { Migration } from '@mikro-orm/migrations';

export class Messages extends Migration {
  override up(): void {}
}
