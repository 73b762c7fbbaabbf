import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import type { SealedColumn } from '../../platform/cipher.js';
import { tenantRow } from '../../platform/columns.js';
import type { Problem } from '../../sdk/problem.js';

export type ChannelState = 'connecting' | 'pairing' | 'connected' | 'error' | 'disconnected';

/** An account that an agent answers. The row outlives a disconnect, so its failed replies can be retried later. */
export const Channel = defineEntity({
  name: 'Channel',
  tableName: 'channels',
  properties: (p) => ({
    ...tenantRow,
    agentId: p.uuid(),
    kind: p.text(),
    accountId: p.text(),
    name: p.text(),
    /** Sealed JSON. Null once disconnected. */
    secrets: p.text().nullable(),
    options: p.json<Record<string, unknown>>(),
    state: p.text().$type<ChannelState>(),
    reason: p.text().nullable(),
    /** The reason with its code. Read it through `storedProblem`. */
    problem: p.json<Problem>().nullable(),
    pairing: p.json<{ qr: string | null; code: string | null }>().nullable(),
    /** Raised when it is connected anew, so that processes open it again. */
    revision: p.integer(),
    connectedAt: p.datetime(),
  }),
});
export type Channel = InferEntity<typeof Channel>;

/** The label that a channel's secrets are encrypted under, so that they open for no other row. */
export function channelSecretsOwner({ id, tenantId }: Pick<Channel, 'id' | 'tenantId'>): string {
  return `channel:${tenantId}:${id}`;
}

/** The same for one value of the channel's store. */
export function storedValueOwner(channel: Pick<Channel, 'id' | 'tenantId'>, key: string): string {
  return `${channelSecretsOwner(channel)}:${key}`;
}

export const CHANNEL_SECRETS: SealedColumn[] = [
  {
    table: 'channels',
    column: 'secrets',
    id: 'id',
    name: 'name',
    savedAt: 'connected_at',
    owner: channelSecretsOwner,
  },
  {
    table: 'channel_store',
    column: 'sealed',
    id: 'channel_id',
    name: 'key',
    owner: (row) => storedValueOwner(row, row.name),
  },
];
