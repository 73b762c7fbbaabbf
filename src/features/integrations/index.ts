import type { EntityManager } from '@mikro-orm/postgresql';
import type { Feature } from '../../core/feature.js';
import { IntegrationCalls } from './calls.js';
import { Catalog } from './catalog.js';
import { integrationContactData } from './contact-data.js';
import {
  HTTP_PREFIX,
  HttpTool,
  headersOwner,
  Installation,
  IntegrationLog,
  installationOwner,
} from './entities.js';
import { HttpCalls } from './http/calls.js';
import { HttpTools } from './http/http-tools.js';
import { httpToolsPart } from './http/setup.js';
import { HttpToolStore } from './http/store.js';
import { httpToolNames, withHttpTools } from './http/tools.js';
import { Integrations } from './integrations.js';
import { type Host, upgradeInstallations } from './lifecycle.js';
import { integrationsPart } from './setup.js';
import type { CallOrigin } from './supervision.js';
import { integrationTools, tenantTools } from './tools.js';

export type { CallOrigin };

/** Integration tools and HTTP tools for a caller that is no agent. */
export interface IntegrationToolbox {
  /** All that the tenant has, active or not. */
  names(em: EntityManager, tenantId: string): Promise<string[]>;
  /** Must be called with no transaction open. */
  call(name: string, input: unknown, origin: CallOrigin): Promise<unknown>;
}

/** Tools that reach outside services: folders of handlers that run in processes of their own, and HTTP tools. */
export const integrations = {
  tables: [HttpTool, Installation, IntegrationLog],
  secrets: [
    {
      table: 'tenant_registry.integration_installations',
      column: 'sealed_config',
      id: 'id',
      name: 'slug',
      savedAt: 'configured_at',
      owner: ({ tenantId, name }) => installationOwner({ tenantId, slug: name }),
    },
    {
      table: 'http_tools',
      column: 'sealed_headers',
      id: 'id',
      name: 'slug',
      savedAt: 'configured_at',
      owner: headersOwner,
    },
  ],
  async start(needs) {
    const catalog = new Catalog(needs.integrationsFolder, needs.log);
    const host: Host = { ...needs, catalog };
    const calls = new IntegrationCalls(host);
    const httpCalls = new HttpCalls(needs);
    const httpTools = new HttpToolStore(needs);
    // An operator learns at the start which of their own integrations are broken.
    if (needs.integrationsFolder) await catalog.read();
    await upgradeInstallations(host);
    const use = {
      integrations: new Integrations(host, calls),
      httpTools: new HttpTools(needs.database, httpTools, httpCalls),
    };
    return {
      use,
      setup: [integrationsPart(host, use.integrations), httpToolsPart(needs.cipher, use.httpTools)],
      tools: withHttpTools(integrationTools(catalog, calls), httpCalls),
      contactData: integrationContactData(needs.database),
      toolbox: {
        names: async (em, tenantId) => [
          ...(await tenantTools(catalog, em, tenantId, 'installed')).map(({ id }) => id),
          ...(await httpToolNames(em, tenantId)),
        ],
        call: (name, input, origin) =>
          (name.startsWith(HTTP_PREFIX) ? httpCalls : calls).call(name, input, origin),
      } satisfies IntegrationToolbox,
      expiring: [{ table: 'integration_logs' }],
      close: () => calls.close(),
    };
  },
} satisfies Feature;
