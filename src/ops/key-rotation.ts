import type { EntityManager } from '@mikro-orm/postgresql';
import { channelSecretsOwner, storedValueOwner } from '../core/channels/entities.js';
import { providerKeyOwner } from '../core/providers/entities.js';
import { installationOwner } from '../features/integrations/entities.js';
import type { Cipher } from '../platform/cipher.js';
import type { Database } from '../platform/database.js';
import { StartupError } from '../platform/errors.js';

const BATCH = 500;

interface SealedRow {
  place: string;
  tenantId: string;
  id: string;
  name: string;
  sealed: string;
}

interface SealedColumn {
  table: string;
  column: string;
  /** The columns that become the row's `id` and `name`. */
  id: string;
  name: string;
  owner(row: SealedRow): string;
}

/** Every column that holds a result of `Cipher.seal`. */
const SEALED: SealedColumn[] = [
  { table: 'channels', column: 'secrets', id: 'id', name: 'name', owner: channelSecretsOwner },
  {
    table: 'channel_store',
    column: 'sealed',
    id: 'channel_id',
    name: 'key',
    owner: (row) => storedValueOwner(row, row.name),
  },
  { table: 'providers', column: 'sealed_key', id: 'id', name: 'slug', owner: providerKeyOwner },
  {
    table: 'tenant_registry.integration_installations',
    column: 'sealed_config',
    id: 'id',
    name: 'slug',
    owner: ({ tenantId, name }) => installationOwner({ tenantId, slug: name }),
  },
];

export interface Rotation {
  from: Cipher;
  to: Cipher;
  skipUnreadable: boolean;
}

export interface Tally {
  sealed: number;
  unreadable: number;
}

/** All or nothing. What is under the new key already is accepted, so a rotation that was cut short can be run again. */
export function resealAll(database: Database, rotation: Rotation): Promise<Tally> {
  return database.transaction(async (em) => {
    const tally: Tally = { sealed: 0, unreadable: 0 };
    for (const column of SEALED) await reseal(database, em, column, rotation, tally);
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
    const rows = await database.query<SealedRow>(`fetch ${BATCH} from sealed_rows`, [], em);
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
