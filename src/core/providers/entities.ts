import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import type { SealedColumn } from '../../platform/cipher.js';
import { tenantRow } from '../../platform/columns.js';

/** A tenant's account with a service that speaks OpenAI's Chat Completions. */
export const Provider = defineEntity({
  name: 'Provider',
  tableName: 'providers',
  properties: (p) => ({
    ...tenantRow,
    slug: p.text(),
    name: p.text(),
    baseUrl: p.text(),
    sealedKey: p.text().nullable(),
    keySavedAt: p.datetime().nullable(),
    chatModel: p.text(),
    embeddingModel: p.text().nullable(),
    transcriptionModel: p.text().nullable(),
    extraBody: p.json<Record<string, unknown>>(),
    /** Lower ones are asked first. */
    position: p.integer(),
  }),
});
export type Provider = InferEntity<typeof Provider>;

/** The label that a provider's key is encrypted under, so that it opens for no other row. */
export function providerKeyOwner({ id, tenantId }: Pick<Provider, 'id' | 'tenantId'>): string {
  return `provider:${tenantId}:${id}`;
}

export const PROVIDER_KEYS: SealedColumn = {
  table: 'providers',
  column: 'sealed_key',
  id: 'id',
  name: 'slug',
  savedAt: 'key_saved_at',
  owner: providerKeyOwner,
};
