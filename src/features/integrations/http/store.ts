import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import type { z } from 'zod';
import type { Caller } from '../../../core/access/caller.js';
import { lockTenant } from '../../../core/access/tenants.js';
import type { AgentConfig } from '../../../core/agents/agent-input.js';
import { agentsUsing, refuseIfInUse } from '../../../core/agents/in-use.js';
import type { FeatureNeeds } from '../../../core/feature.js';
import { invalidInput, notFound, refusal } from '../../../platform/errors.js';
import { checkUrlField } from '../../../platform/outbound.js';
import { byIdOrSlug } from '../../../platform/slug.js';
import { issueAt } from '../../../sdk/problem.js';
import { HTTP_PREFIX, HttpTool, httpToolName } from '../entities.js';
import { lifecycleEntry } from '../logs.js';
import { changeCallee } from '../supervision.js';
import { checkHeaders, type Headers, openHeaders, sealHeaders, untouched } from './headers.js';
import { type Definition, definitionOf, fileOf, type httpToolInput, type httpToolPatch } from './input.js';
import { parseTemplate } from './request.js';

const MAX_TOOLS = 100;

export interface ToolUsers {
  agents: string[];
  businessRules: string[];
}

const naming = (tool: HttpTool) => (config: AgentConfig) =>
  config.tool_ids?.includes(httpToolName(tool)) ?? false;

/** Saves HTTP tools in the caller's transaction. The caller has checked the role, and parsed the input. */
export class HttpToolStore {
  constructor(private readonly needs: Pick<FeatureNeeds, 'database' | 'cipher' | 'outbound' | 'features'>) {}

  list(em: EntityManager, tenantId: string): Promise<HttpTool[]> {
    return em.find(HttpTool, { tenantId }, { orderBy: { slug: 'asc' } });
  }

  /** By its id, its slug or its name. */
  async require(em: EntityManager, tenantId: string, name: string): Promise<HttpTool> {
    const bare = name.startsWith(HTTP_PREFIX) ? name.slice(HTTP_PREFIX.length) : name;
    const tool = await em.findOne(HttpTool, { tenantId, ...byIdOrSlug(bare) });
    if (!tool) throw notFound('HTTP tool', name);
    return tool;
  }

  /** Refuses an address that the guard would refuse later. It may ask DNS, so call it before the transaction. */
  async checkUrl(url: string): Promise<void> {
    parseTemplate({ url });
    await checkUrlField(this.needs.outbound, 'url', url);
  }

  async create(em: EntityManager, caller: Caller, input: z.output<typeof httpToolInput>): Promise<HttpTool> {
    const { tenantId } = caller;
    const definition = definitionOf(input);
    await lockTenant(em, tenantId);
    await refuseTaken(em, tenantId, definition.slug);
    if ((await em.count(HttpTool, { tenantId })) >= MAX_TOOLS) {
      const text = 'A tenant may have {maximum} HTTP tools. Delete one first.';
      throw refusal('conflict', 'too_many_http_tools', text, { maximum: MAX_TOOLS });
    }
    const key = { id: uuid(), tenantId };
    const fields = this.fields(key, definition, withValues(input.headers));
    return this.save(em, caller, definition.slug, 'Created', () =>
      em.create(HttpTool, { ...key, ...fields, status: 'active', revision: 0 }),
    );
  }

  async update(
    em: EntityManager,
    caller: Caller,
    name: string,
    { headers: changes, enabled, ...patch }: z.output<typeof httpToolPatch>,
  ): Promise<HttpTool> {
    await lockTenant(em, caller.tenantId);
    const tool = await this.require(em, caller.tenantId, name);
    const definition = definitionOf({ ...fileOf(tool), ...patch });
    if (definition.slug !== tool.slug) {
      await refuseTaken(em, tool.tenantId, definition.slug);
      await this.refuseIfUsed(em, tool);
    }
    const kept = changes === null ? {} : untouched(openHeaders(this.needs.cipher, tool), changes ?? {});
    const secret = Object.keys(kept).filter((header) => kept[header]);
    // Otherwise a key that cannot be read back could still be sent to a server of one's own.
    if (secret.length > 0 && !sameOrigin(tool, definition)) {
      const text = 'must be given again, since a URL has a new host';
      throw invalidInput(secret.map((header) => issueAt(`headers.${header}`, 'secret_needed_again', text)));
    }
    const fields = this.fields(tool, definition, { ...kept, ...withValues(changes) });
    const status = enabled ? 'active' : 'deactivated';
    const switched = enabled !== undefined && status !== tool.status;
    const done = switched ? `Switched ${enabled ? 'on' : 'off'}` : 'Changed';
    return this.save(em, caller, tool.slug, done, () =>
      Object.assign(tool, fields, switched && { status, statusReason: null }),
    );
  }

  /** Its log goes with it. */
  async delete(em: EntityManager, { tenantId }: Caller, name: string): Promise<HttpTool> {
    const tenant = await lockTenant(em, tenantId);
    const tool = await this.require(em, tenantId, name);
    await this.refuseIfUsed(em, tool);
    tenant.revision += 1;
    await em.remove(tool).flush();
    return tool;
  }

  async usersOf(em: EntityManager, tool: HttpTool): Promise<ToolUsers> {
    return {
      agents: await agentsUsing(em, tool.tenantId, naming(tool)),
      businessRules: await this.rulesOf(em, tool),
    };
  }

  private async rulesOf(em: EntityManager, tool: HttpTool): Promise<string[]> {
    const names: string[] = [];
    for (const hooks of this.needs.features.all('agentHooks'))
      names.push(...((await hooks.rulesCalling?.(em, tool.tenantId, httpToolName(tool))) ?? []));
    return names;
  }

  private async refuseIfUsed(em: EntityManager, tool: HttpTool): Promise<void> {
    const { tenantId, slug } = tool;
    await refuseIfInUse(em, tenantId, { noun: 'HTTP tool', name: slug }, naming(tool));
    const rules = await this.rulesOf(em, tool);
    if (rules.length === 0) return;
    const text = 'The HTTP tool "{slug}" is called by the business rules {rules}. Change those first.';
    throw refusal('conflict', 'called_by_business_rules', text, { slug, rules });
  }

  private fields(key: Pick<HttpTool, 'id' | 'tenantId'>, definition: Definition, headers: Headers) {
    checkHeaders(headers, parseTemplate(definition));
    return {
      ...definition,
      ...sealHeaders(this.needs.cipher, key, headers),
      failures: 0,
      configuredAt: new Date(),
    };
  }

  /** Makes the change, and logs "<done> by <caller>". */
  private async save(
    em: EntityManager,
    caller: Caller,
    slug: string,
    done: string,
    change: () => HttpTool,
  ): Promise<HttpTool> {
    const entry = lifecycleEntry(`${done} by ${caller.name}.`);
    const key = { tenantId: caller.tenantId, slug };
    return (
      await changeCallee(this.needs.database, em, [HttpTool, key], async () => ({ row: change(), entry }))
    ).row;
  }
}

function withValues(given?: Record<string, string | null> | null): Headers {
  return Object.fromEntries(
    Object.entries(given ?? {}).flatMap(([name, value]) => (value === null ? [] : [[name, value]])),
  );
}

function sameOrigin(one: Definition, other: Definition): boolean {
  return parseTemplate(one).origin === parseTemplate(other).origin;
}

async function refuseTaken(em: EntityManager, tenantId: string, slug: string): Promise<void> {
  if ((await em.count(HttpTool, { tenantId, slug })) > 0)
    throw refusal('conflict', 'http_tool_exists', 'There already is an HTTP tool "{slug}".', { slug });
}
