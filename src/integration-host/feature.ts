import type { EntitySchema } from '@mikro-orm/postgresql';
import type { Feature, FeatureNeeds } from '../feature.js';
import type { Cipher } from '../platform/cipher.js';

export const INTEGRATION_TABLES: EntitySchema[] = [];

export type IntegrationUseCases = object;

export interface IntegrationNeeds extends FeatureNeeds {
  cipher: Cipher;
  /** A folder of further integrations, one a subfolder. */
  folder: string | null;
  allowPrivateUrls: boolean;
}

export async function integrationsFeature(
  _needs: IntegrationNeeds,
): Promise<Feature<IntegrationUseCases> & { close(): Promise<void> }> {
  return { use: {}, close: async () => {} };
}
