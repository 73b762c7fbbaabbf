import { Migration } from '@mikro-orm/migrations';

export class Diary extends Migration {
  override up(): void {}
}
