import { Migration } from '@mikro-orm/migrations';

export class Integrations extends Migration {
  override up(): void {}
}
