import { batched } from '../../platform/batch.js';
import type { Cipher } from '../../platform/cipher.js';
import type { Database } from '../../platform/database.js';
import type { ChannelStore } from '../../sdk/channel.js';
import type { ExternalType } from '../../sdk/message.js';
import { type Channel, storedValueOwner } from './entities.js';

/** One channel's encrypted key-value store, in the database. */
export function channelStore(
  database: Database,
  cipher: Cipher,
  channel: Channel,
  externalType: ExternalType,
): ChannelStore {
  const { id, tenantId, revision } = channel;
  const ownerOf = (key: string): string => storedValueOwner(channel, key);
  // The lock makes a write wait for a disconnect that is under way, and so leave nothing behind it. A connection
  // that is being replaced may still write: its last keys are the ones that the next needs.
  const CONNECTED = `select from channels where tenant_id = $1 and id = $2 and state <> 'disconnected'`;
  // A WhatsApp send reads its chat's values, so the reads of many sends share a statement.
  const read = batched(async (lists: string[][]) => {
    const rows = await database.prepared<{ key: string; sealed: string }>(
      'select key, sealed from channel_store where tenant_id = $1 and channel_id = $2 and key = any($3)',
      [tenantId, id, [...new Set(lists.flat())]],
    );
    const values = new Map(rows.map(({ key, sealed }) => [key, cipher.open(sealed, ownerOf(key))]));
    const entryOf = (key: string): [string, string][] => {
      const value = values.get(key);
      return typeof value === 'string' ? [[key, value]] : [];
    };
    return lists.map((keys) => Object.fromEntries(keys.flatMap(entryOf)));
  });
  return {
    get: (keys) => read(keys, tenantId),
    async set(values, about) {
      const entries = Object.entries(values);
      // `about` is stored as the contact's `sender`, by which an erasure finds it.
      await database.query(
        `with given as (
           select * from unnest($3::text[], $4::text[], $5::text[]) as given(key, sealed, about) where exists (${CONNECTED} for share)),
           deleted as (delete from channel_store where channel_id = $2 and key in (select key from given where sealed is null))
         insert into channel_store (channel_id, key, tenant_id, about, sealed)
         select $2, key, $1, coalesce(sender, about), sealed from given
         left join contact_aliases on (tenant_id, external_type, alias) = ($1, $6, about)
         where sealed is not null order by key
         on conflict (channel_id, key) do update set about = excluded.about, sealed = excluded.sealed`,
        [
          tenantId,
          id,
          entries.map(([key]) => key),
          entries.map(([key, value]) => (value === null ? null : cipher.seal(value, ownerOf(key)))),
          entries.map(([key]) => (typeof about === 'string' ? about : (about?.[key] ?? null))),
          externalType,
        ],
      );
    },
    async clear() {
      await database.query(
        `delete from channel_store where channel_id = $2 and exists (${CONNECTED} and revision = $3)`,
        [tenantId, id, revision],
      );
    },
  };
}
