import { Migration } from '@mikro-orm/migrations';

export class Files extends Migration {
  override up(): void {}
}
