import type { EntityManager } from '@mikro-orm/postgresql';
import type { Feature } from '../../core/feature.js';
import { type CallOrigin, IntegrationCalls } from './calls.js';
import { Catalog } from './catalog.js';
import { integrationContactData } from './contact-data.js';
import { Installation, IntegrationLog, installationOwner } from './entities.js';
import { Integrations } from './integrations.js';
import { type Host, upgradeInstallations } from './lifecycle.js';
import { integrationTools, tenantTools } from './tools.js';

export type { CallOrigin };

/** Integration tools for a caller that is no agent. */
export interface IntegrationToolbox {
  /** Those of the tenant's installed integrations, active or not. */
  names(em: EntityManager, tenantId: string): Promise<string[]>;
  /** Must be called with no transaction open. */
  call(name: string, input: unknown, origin: CallOrigin): Promise<unknown>;
}

/** Tools that reach outside services, each written as a folder of handlers that run in processes of their own. */
export const integrations = {
  tables: [Installation, IntegrationLog],
  secrets: [
    {
      table: 'tenant_registry.integration_installations',
      column: 'sealed_config',
      id: 'id',
      name: 'slug',
      savedAt: 'configured_at',
      owner: ({ tenantId, name }) => installationOwner({ tenantId, slug: name }),
    },
  ],
  async start(needs) {
    const catalog = new Catalog(needs.integrationsFolder, needs.log);
    const host: Host = { ...needs, catalog };
    const calls = new IntegrationCalls(host);
    // An operator learns at the start which of their own integrations are broken.
    if (needs.integrationsFolder) await catalog.read();
    await upgradeInstallations(host);
    return {
      use: { integrations: new Integrations(host, calls) },
      tools: integrationTools(catalog, calls),
      contactData: integrationContactData(needs.database),
      toolbox: {
        names: async (em, tenantId) =>
          (await tenantTools(catalog, em, tenantId, 'installed')).map(({ id }) => id),
        call: (name, input, origin) => calls.call(name, input, origin),
      } satisfies IntegrationToolbox,
      expiring: [{ table: 'integration_logs' }],
      close: () => calls.close(),
    };
  },
} satisfies Feature;
