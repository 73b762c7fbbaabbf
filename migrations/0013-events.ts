import { Migration } from '@mikro-orm/migrations';

export class Events extends Migration {
  override up(): void {}
}
