import { defineEntity, type InferEntity, JsonType } from '@mikro-orm/postgresql';
import { tenantRow, updatedAt } from '../../platform/columns.js';
import { type AgentConfig, type AgentStatus, defaultConfig } from './agent-input.js';

export const Agent = defineEntity({
  name: 'Agent',
  tableName: 'agents',
  properties: (p) => ({
    ...tenantRow,
    slug: p.text(),
    name: p.text(),
    status: p.text().$type<AgentStatus>(),
    currentVersion: p.integer(),
    publishedVersion: p.integer(),
    updatedAt,
  }),
});
export type Agent = InferEntity<typeof Agent>;

/** A version that was saved before a field existed is read with that field's default. */
class ConfigWithDefaults extends JsonType {
  override convertToJSValue(...stored: Parameters<JsonType['convertToJSValue']>): AgentConfig {
    return Object.assign(defaultConfig(), super.convertToJSValue(...stored));
  }
}

/** An agent's config as it was saved once. Only who published it, and when, changes later. */
export const AgentVersion = defineEntity({
  name: 'AgentVersion',
  tableName: 'agent_versions',
  properties: (p) => ({
    agentId: p.uuid().primary(),
    version: p.integer().primary(),
    tenantId: p.uuid(),
    config: p.type(ConfigWithDefaults).$type<AgentConfig>(),
    /** The text of `config.prompt_template`, filled, as it was when this version was saved. */
    sharedPrompt: p.text().nullable(),
    author: p.text(),
    restoredFrom: p.integer().nullable(),
    publishedBy: p.text().nullable(),
    publishedAt: p.datetime().nullable(),
    createdAt: p.datetime().onCreate(() => new Date()),
  }),
});
export type AgentVersion = InferEntity<typeof AgentVersion>;

/** A prompt with {{field}} placeholders, which a tenant's agents share. */
export const PromptTemplate = defineEntity({
  name: 'PromptTemplate',
  tableName: 'prompt_templates',
  properties: (p) => ({
    ...tenantRow,
    slug: p.text(),
    name: p.text(),
    prompt: p.text(),
    updatedAt,
  }),
});
export type PromptTemplate = InferEntity<typeof PromptTemplate>;
