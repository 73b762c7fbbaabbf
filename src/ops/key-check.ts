import type { Cipher, SealedColumn, SealedRow } from '../platform/cipher.js';
import type { Database } from '../platform/database.js';
import { codeOf, StartupError } from '../platform/errors.js';

/** No such table, or no such column: an older release's database has only some of the secrets. */
const NOT_MIGRATED = ['42P01', '42703'];

/**
 * Refuses a secret key that does not open the stored secrets, since no reply could be sent with it. The secret that
 * was saved last decides, which lets a new key take over as soon as one secret has been entered again.
 */
export async function checkSecretKey(
  database: Database,
  cipher: Cipher,
  secrets: SealedColumn[],
): Promise<void> {
  let latest: { savedAt: number; opens: boolean } | undefined;
  for (const { table, column, id, name, savedAt, owner } of secrets) {
    if (!savedAt) continue;
    const [row] = await database
      .query<SealedRow & { savedAt: number }>(
        `select tenant_id as "tenantId", ${id} as id, ${name} as name, ${column} as sealed, date_part('epoch', ${savedAt}) as "savedAt"
       from ${table} where ${column} is not null order by ${savedAt} desc limit 1`,
      )
      .catch((error: unknown) => {
        if (NOT_MIGRATED.includes(codeOf(error) ?? '')) return [];
        throw error;
      });
    if (row && (!latest || row.savedAt > latest.savedAt))
      latest = { savedAt: row.savedAt, opens: cipher.open(row.sealed, owner(row)) !== null };
  }
  if (!latest || latest.opens) return;
  throw new StartupError(
    'TURNO_SECRET_KEY is not the key that the stored secrets were saved under. Restore that key, or run `turno rotate-key` again if it was cut short. If it is lost, start with --new-secret-key and enter each token again.',
  );
}
