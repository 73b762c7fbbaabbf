import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import type { AgentConfig } from '../../core/agents/agent-input.js';
import type { OutsideTool, ToolSource } from '../../core/agents/tool.js';
import { issueAt } from '../../sdk/problem.js';
import type { IntegrationCalls } from './calls.js';
import type { Catalog } from './catalog.js';
import { HTTP_PREFIX, Installation } from './entities.js';
import type { IntegrationTool } from './manifest.js';

/** The tools of a tenant's integrations that are active, or of all that it has installed. */
export async function tenantTools(
  catalog: Catalog,
  em: EntityManager,
  tenantId: string,
  which: 'active' | 'installed',
): Promise<IntegrationTool[]> {
  const rows = await em.find(
    Installation,
    { tenantId, status: which === 'active' ? 'active' : { $ne: 'uninstalled' } },
    { fields: ['slug'], orderBy: { slug: 'asc' } },
  );
  const definitions = await Promise.all(rows.map(({ slug }) => catalog.find(slug)));
  return definitions.flatMap((definition) => definition?.tools ?? []);
}

export function integrationTools(
  catalog: Catalog,
  calls: IntegrationCalls,
): Required<Pick<ToolSource, 'tools' | 'names' | 'check'>> {
  const allowedBy = (config: AgentConfig) => (tool: IntegrationTool) =>
    config.tool_ids?.includes(tool.id) ?? true;
  return {
    async tools(em, tenantId, config) {
      const tools = await tenantTools(catalog, em, tenantId, 'active');
      return tools.filter(allowedBy(config)).map(
        ({ id, description, inputSchema }): OutsideTool => ({
          name: id,
          description,
          reaches: 'outside',
          // The call checks it against the manifest's schema, whoever the caller is.
          input: z.unknown(),
          parameters: { properties: {}, ...inputSchema },
          run: async (input, context) => ({ result: await calls.call(id, input, context) }),
        }),
      );
    },

    // An agent stays editable while the breaker has one of its integrations off.
    async names(em, tenantId, config) {
      const tools = await tenantTools(catalog, em, tenantId, 'installed');
      return tools.filter(allowedBy(config)).map(({ id }) => id);
    },

    async check(_em, _tenantId, { tool_ids: ids }) {
      if (!ids?.length) return [];
      const { definitions } = await catalog.read();
      const known = new Set([...definitions.values()].flatMap(({ tools }) => tools.map(({ id }) => id)));
      return [...ids.entries()]
        .filter(([, id]) => !known.has(id) && !id.startsWith(HTTP_PREFIX))
        .map(([index, id]) =>
          issueAt(
            `tool_ids[${index}]`,
            'no_integration_tool',
            'there is no integration tool "{id}"; a name looks like integration:discord:send-message',
            { id },
          ),
        );
    },
  };
}
