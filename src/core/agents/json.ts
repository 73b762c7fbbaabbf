import { z } from 'zod';
import { flowWarnings } from '../../engine/flow/warnings.js';
import type { Caller } from '../access/caller.js';
import { AGENT_STATUSES, type AgentConfig, agentConfig } from './agent-input.js';
import type { Agent, AgentVersion, PromptTemplate } from './entities.js';
import type { Versions } from './versions.js';

// How REST and MCP show these. A `…Shape` describes a response for the OpenAPI document, and types it.

export const agentShape = z.object({
  id: z.uuid(),
  slug: z.string(),
  name: z.string(),
  status: z.enum(AGENT_STATUSES),
  current_version: z.int().describe('The latest saved version: the draft.'),
  published_version: z.int().describe('The version that customers get.'),
  config: agentConfig.describe('The config of current_version.'),
  warnings: z
    .array(
      z.object({
        path: z.string(),
        message: z.string(),
        code: z.string(),
        params: z.record(z.string(), z.unknown()),
      }),
    )
    .describe('What its flow may have but probably should not, such as an unreachable node.'),
  created_at: z.iso.datetime(),
  updated_at: z.iso.datetime(),
});
export type AgentJson = z.infer<typeof agentShape> & { config: AgentConfig };
export type AgentSummaryJson = Omit<AgentJson, 'config' | 'warnings'>;

/** An agent as a row of a list, without its config. */
export function agentSummaryJson(agent: Agent): AgentSummaryJson {
  return {
    id: agent.id,
    slug: agent.slug,
    name: agent.name,
    status: agent.status,
    current_version: agent.currentVersion,
    published_version: agent.publishedVersion,
    created_at: agent.createdAt.toISOString(),
    updated_at: agent.updatedAt.toISOString(),
  };
}

/** An agent with the config of its draft, which this loads for the caller. */
export async function agentJson(
  { use, caller }: { use: { versions: Versions }; caller: Caller },
  agent: Agent,
): Promise<AgentJson> {
  const { config } = await use.versions.get(caller, agent.id, agent.currentVersion);
  return { ...agentSummaryJson(agent), config, warnings: config.flow ? flowWarnings(config.flow) : [] };
}

const versionSummaryShape = z.object({
  version: z.int(),
  published: z.boolean().describe('Whether customers get this version now.'),
  author: z.string().describe('The name of the person or key that saved it, or "root".'),
  restored_from: z.int().nullable().describe('The version that a rollback copied.'),
  published_by: z.string().nullable(),
  published_at: z.iso.datetime().nullable(),
  created_at: z.iso.datetime(),
});

export const versionShape = versionSummaryShape.extend({
  shared_prompt: z.string().nullable().describe('The text of prompt_template, as it was when saved.'),
  ...agentConfig.shape,
});
export type VersionJson = z.infer<typeof versionShape>;

/** Who saved and published a version, and when, without its config. */
export function versionSummaryJson(agent: Agent, version: AgentVersion): z.infer<typeof versionSummaryShape> {
  return {
    version: version.version,
    published: version.version === agent.publishedVersion,
    author: version.author,
    restored_from: version.restoredFrom ?? null,
    published_by: version.publishedBy ?? null,
    published_at: version.publishedAt?.toISOString() ?? null,
    created_at: version.createdAt.toISOString(),
  };
}

/** A version, with the fields of its config at the top level. */
export function versionJson(agent: Agent, version: AgentVersion): VersionJson {
  return {
    ...versionSummaryJson(agent, version),
    shared_prompt: version.sharedPrompt ?? null,
    ...version.config,
  };
}

export type PromptTemplateJson = Pick<PromptTemplate, 'id' | 'slug' | 'name' | 'prompt'>;

export function promptTemplateJson({ id, slug, name, prompt }: PromptTemplate): PromptTemplateJson {
  return { id, slug, name, prompt };
}
