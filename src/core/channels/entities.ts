import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import type { SealedColumn } from '../../platform/cipher.js';
import { tenantRow } from '../../platform/columns.js';

export const CHANNEL_STATES = ['connecting', 'pairing', 'connected', 'error', 'disconnected'] as const;
export type ChannelState = (typeof CHANNEL_STATES)[number];

/** The row outlives a disconnect, so that its failed replies can be retried after connecting again. */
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
    pairing: p.json<{ qr: string | null; code: string | null }>().nullable(),
    /** Raised when it is connected anew, so that processes open it again. */
    revision: p.integer(),
    connectedAt: p.datetime(),
  }),
});
export type Channel = InferEntity<typeof Channel>;

export function channelSecretsOwner({ id, tenantId }: Pick<Channel, 'id' | 'tenantId'>): string {
  return `channel:${tenantId}:${id}`;
}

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
