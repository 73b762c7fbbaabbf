import { Migration } from '@mikro-orm/migrations';

export class Web extends Migration {
  override up(): void {
    // Unlogged, since a crash that empties it only starts the counts again.
    this.addSql(`
      create unlogged table web_counts (
        key text collate "C" primary key,
        tenant_id uuid not null,
        count integer not null,
        ends_at timestamptz not null
      );
    `);
  }
}
