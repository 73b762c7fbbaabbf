import type { EntityManager } from '@mikro-orm/postgresql';
import type { Cipher, SealedColumn, SealedRow } from '../platform/cipher.js';
import type { Database } from '../platform/database.js';
import { StartupError } from '../platform/errors.js';

const BATCH = 500;

/** The old secret key and the new one. */
export interface Rotation {
  from: Cipher;
  to: Cipher;
  skipUnreadable: boolean;
}

/** How many secrets were sealed anew, and how many could not be read. */
export interface Tally {
  sealed: number;
  unreadable: number;
}

/**
 * Seals every secret under the new key, in one transaction. One that is under it already is accepted, so a rotation
 * that was cut short can be run again.
 */
export function resealAll(database: Database, secrets: SealedColumn[], rotation: Rotation): Promise<Tally> {
  return database.transaction(async (em) => {
    const tally: Tally = { sealed: 0, unreadable: 0 };
    for (const column of secrets) await reseal(database, em, column, rotation, tally);
    if (tally.unreadable === 0 || (rotation.skipUnreadable && tally.sealed > 0)) return tally;
    throw new StartupError(
      `${tally.unreadable} of ${tally.unreadable + tally.sealed} stored secrets do not open with TURNO_SECRET_KEY, so nothing was changed. Correct it. If only some were saved under a lost key, add --skip-unreadable.`,
    );
  });
}

async function reseal(
  database: Database,
  em: EntityManager,
  { table, column, id, name, owner }: SealedColumn,
  { from, to }: Rotation,
  tally: Tally,
): Promise<void> {
  await database.query(`lock table ${table} in exclusive mode`, [], em);
  // A cursor does not see the updates below, and keeps a large channel store out of memory.
  await database.query(
    `declare sealed_rows cursor for select ctid::text as place, tenant_id as "tenantId", ${id} as id, ${name} as name,
       ${column} as sealed from ${table} where ${column} is not null`,
    [],
    em,
  );
  for (;;) {
    const rows = await database.query<SealedRow & { place: string }>(
      `fetch ${BATCH} from sealed_rows`,
      [],
      em,
    );
    if (rows.length === 0) break;
    const fresh = rows.flatMap((row) => {
      const secret = from.open(row.sealed, owner(row)) ?? to.open(row.sealed, owner(row));
      return secret === null ? [] : { place: row.place, sealed: to.seal(secret, owner(row)) };
    });
    await database.query(
      `update ${table} stored set ${column} = fresh.sealed from unnest($1::tid[], $2::text[]) as fresh(place, sealed)
       where stored.ctid = fresh.place and stored.ctid = any($1)`,
      [fresh.map(({ place }) => place), fresh.map(({ sealed }) => sealed)],
      em,
    );
    tally.sealed += fresh.length;
    tally.unreadable += rows.length - fresh.length;
  }
  await database.query('close sealed_rows', [], em);
}
