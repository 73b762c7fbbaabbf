import { Migration } from '@mikro-orm/migrations';

export class Calendars extends Migration {
  override up(): void {}
}
