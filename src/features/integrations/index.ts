import type { EntityManager, EntitySchema } from '@mikro-orm/postgresql';
import type { Feature, FeatureNeeds } from '../../core/feature.js';
import type { Cipher } from '../../platform/cipher.js';
import { type CallOrigin, IntegrationCalls } from './calls.js';
import { Catalog } from './catalog.js';
import { integrationContactData } from './contact-data.js';
import { Installation, IntegrationLog } from './entities.js';
import { Integrations } from './integrations.js';
import { type Host, upgradeInstallations } from './lifecycle.js';
import { integrationTools, tenantTools } from './tools.js';

export const INTEGRATION_TABLES: EntitySchema[] = [Installation, IntegrationLog];

export interface IntegrationUseCases {
  integrations: Integrations;
}

export interface IntegrationNeeds extends FeatureNeeds {
  cipher: Cipher;
  /** A folder of further integrations, one a subfolder. */
  folder: string | null;
}

/** Integration tools for a caller that is no agent. */
export interface IntegrationToolbox {
  /** Those of the tenant's installed integrations, active or not. */
  names(em: EntityManager, tenantId: string): Promise<string[]>;
  /** Must be called with no transaction open. */
  call(name: string, input: unknown, origin: CallOrigin): Promise<unknown>;
}

export async function integrationsFeature(
  needs: IntegrationNeeds,
): Promise<Feature<IntegrationUseCases> & { toolbox: IntegrationToolbox; close(): Promise<void> }> {
  const catalog = new Catalog(needs.folder, needs.log);
  const host: Host = { ...needs, catalog };
  const calls = new IntegrationCalls(host);
  // An operator learns at the start which of their own integrations are broken.
  if (needs.folder) await catalog.read();
  await upgradeInstallations(host);
  return {
    use: { integrations: new Integrations(host, calls) },
    tools: integrationTools(catalog, calls),
    contactData: integrationContactData(needs.database),
    toolbox: {
      names: async (em, tenantId) =>
        (await tenantTools(catalog, em, tenantId, 'installed')).map(({ id }) => id),
      call: (name, input, origin) => calls.call(name, input, origin),
    },
    close: async () => calls.close(),
  };
}
