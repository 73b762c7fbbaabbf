import { onPostgres } from './machine.js';

/** As a managed host does when a disk fills up or a primary is demoted: sessions are cut, and new ones cannot write. */
export async function makeReadOnly({ name }) {
  await onPostgres(`alter database ${name} set default_transaction_read_only = on`);
  // Twice, since a session that was just starting has read the old setting and is not listed yet.
  for (let round = 0; round < 2; round++)
    await onPostgres(
      `select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '${name}' and backend_type = 'client backend'`,
    );
}

/** Sessions that were opened meanwhile stay read-only. */
export function makeWritable({ name }) {
  return onPostgres(`alter database ${name} reset default_transaction_read_only`);
}
