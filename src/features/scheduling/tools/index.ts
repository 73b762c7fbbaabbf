import type { EntityManager } from '@mikro-orm/postgresql';
import type { Tool, ToolSource } from '../../../core/agents/tool.js';
import { specOf } from '../../../core/agents/tool-call.js';
import type { Named } from '../../../engine/language/reading.js';
import type { Database } from '../../../platform/database.js';
import { Diary, settingsOf } from '../diary.js';
import { Service } from '../entities.js';
import { changeTools, type Writers } from './changes.js';
import type { DiaryTool } from './define.js';
import { bookingsTool, servicesTool, slotsTool } from './queries.js';

/**
 * The diary's tools. A model is shown them only with `schedules_enabled`, and only what the tenant uses of them. Every
 * other agent has them hidden, since a reminder can leave by its channel, and its buttons must work there too.
 */
export function schedulingTools(database: Database, writers: Writers): ToolSource {
  const changes = changeTools(writers);
  // The first four keep the order in which earlier releases showed them to a model.
  const all = [
    slotsTool(database, writers.writer),
    ...changes.slice(0, 2),
    bookingsTool,
    ...changes.slice(2),
    servicesTool,
  ];
  const hidden = all.map((tool) => ({ ...tool, hidden: true }));

  async function shown(em: EntityManager, tenantId: string): Promise<Tool[]> {
    const hasServices = (await em.count(Service, { tenantId, deletedAt: null })) > 0;
    const { offerMinutes } = await settingsOf(em, tenantId);
    const unused = [...(hasServices ? [] : ['query_services']), ...(offerMinutes ? [] : ['join_waitlist'])];
    return all.map((tool) => ({
      ...tool,
      hidden: tool.hidden || unused.includes(tool.name),
      parameters: parametersWithout(tool, [...(tool.unshown ?? []), ...(hasServices ? [] : ['service'])]),
    }));
  }

  return {
    tools: async (em, tenantId, config) => (config.schedules_enabled ? shown(em, tenantId) : hidden),
    names: async (_em, _tenantId, config) => (config.schedules_enabled ? all.map(({ name }) => name) : []),
    async catalogue(em, tenantId) {
      const { resources, services } = await Diary.read(em, tenantId);
      return { resources: resources.map(named), services: services.map(named) };
    },
  };
}

function named({ name, aliases }: { name: string; aliases: string[] }): Named {
  return { id: name, names: [name, ...aliases] };
}

function parametersWithout(tool: DiaryTool, names: string[]): Record<string, unknown> {
  const { parameters } = specOf(tool);
  const kept = Object.entries(parameters.properties ?? {}).filter(([name]) => !names.includes(name));
  return { ...parameters, properties: Object.fromEntries(kept) };
}
