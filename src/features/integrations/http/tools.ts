import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import type { AgentConfig } from '../../../core/agents/agent-input.js';
import type { OutsideTool, ToolSource } from '../../../core/agents/tool.js';
import { issueAt } from '../../../sdk/problem.js';
import { HTTP_PREFIX, HttpTool, httpToolName } from '../entities.js';
import { parametersSchema } from './arguments.js';
import type { HttpCalls } from './calls.js';

/** The names of all of a tenant's HTTP tools, on or off. */
export async function httpToolNames(em: EntityManager, tenantId: string): Promise<string[]> {
  return (await em.find(HttpTool, { tenantId }, { orderBy: { slug: 'asc' } })).map(httpToolName);
}

const namedBy = ({ tool_ids: ids }: AgentConfig): string[] =>
  (ids ?? []).filter((id) => id.startsWith(HTTP_PREFIX));

/** Adds to the integrations' tools the HTTP tools that an agent names in `tool_ids`. */
export function withHttpTools(
  source: Required<Pick<ToolSource, 'tools' | 'names' | 'check'>>,
  calls: HttpCalls,
): ToolSource {
  const asTool = (row: HttpTool, name = httpToolName(row)): OutsideTool => ({
    name,
    description: row.description,
    reaches: 'outside',
    // The call checks it against the parameters, whoever the caller is.
    input: z.unknown(),
    parameters: parametersSchema(row),
    run: async (input, context) => ({ result: await calls.call(name, input, context) }),
  });

  return {
    async tools(em, tenantId, config) {
      const slug = namedBy(config).map((name) => name.slice(HTTP_PREFIX.length));
      const where = { tenantId, slug, status: 'active' } as const;
      const rows = slug.length > 0 ? await em.find(HttpTool, where, { orderBy: { slug: 'asc' } }) : [];
      return [...(await source.tools(em, tenantId, config)), ...rows.map((row) => asTool(row))];
    },

    names: async (em, tenantId, config) => [
      ...(await source.names(em, tenantId, config)),
      ...namedBy(config),
    ],

    async check(em, tenantId, config) {
      const named = namedBy(config);
      const known = named.length > 0 ? await httpToolNames(em, tenantId) : [];
      const unknown = named
        .filter((id) => !known.includes(id))
        .map((id) =>
          issueAt(
            `tool_ids[${config.tool_ids?.indexOf(id)}]`,
            'no_http_tool',
            'there is no HTTP tool "{id}"',
            { id },
          ),
        );
      return [...(await source.check(em, tenantId, config)), ...unknown];
    },
  };
}
