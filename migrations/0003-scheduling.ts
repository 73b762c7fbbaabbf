import { Migration } from '@mikro-orm/migrations';

export class Scheduling extends Migration {
  override up(): void {}
}
