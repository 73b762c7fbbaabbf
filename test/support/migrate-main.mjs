// Migrates the database at the given address, and stores nothing else in it.
import { TABLES } from '../../dist/src/app/tables.js';
import { Database } from '../../dist/src/platform/database.js';
import { migrate } from '../../dist/src/platform/migrate.js';
import { checkPostgres } from '../../dist/src/platform/postgres-server.js';

async function main() {
  const database = await Database.open(await checkPostgres(process.argv[2]), TABLES);
  await migrate(database);
  await database.close();
}

await main();
