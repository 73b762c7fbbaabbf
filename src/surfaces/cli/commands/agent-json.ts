import type { AgentConfig } from '../../../core/agents/agent-input.js';
import type { AgentJson } from '../../../core/agents/json.js';
import type { Context } from '../command.js';
import { counted, details, localTime, note } from '../output.js';

/** An agent's address in REST, by its slug or id. */
export function agentPath(agent: string): string {
  return `/v1/agents/${encodeURIComponent(agent)}`;
}

function versionsText(agent: AgentJson): string {
  const { current_version: draft, published_version: published } = agent;
  return draft === published ? `${published}, published` : `${draft}, a draft; ${published} is published`;
}

/** Prints an agent that was just saved. Its flow's warnings go to standard error. */
export function showSaved({ flags, show }: Context<object>, verb: string, agent: AgentJson): void {
  show(agent, `${verb} ${agent.slug}. It is at version ${versionsText(agent)}.`);
  if (flags.json) return;
  for (const { path, message } of agent.warnings) note(`warning: ${path}: ${message}`);
}

function flowText({ flow }: AgentConfig): string {
  if (!flow) return 'none';
  const globals = flow.global_nodes?.length ? `, ${counted(flow.global_nodes.length, 'global node')}` : '';
  return `${counted(flow.nodes.length, 'node')}${globals}, entry: ${flow.entry_node_id}`;
}

/** An agent and its draft as `agents get` prints them. */
export function agentText(agent: AgentJson): string {
  const { config } = agent;
  const switches = (['knowledge', 'schedules', 'handoff', 'memory'] as const).filter(
    (name) => config[`${name}_enabled`],
  );
  const scopes = Object.entries(config.tools_scope).map(([entity, may]) => `${entity} (${may.join(', ')})`);
  const prompt = config.system_prompt;
  return details({
    name: agent.name,
    slug: agent.slug,
    id: agent.id,
    status: agent.status,
    version: versionsText(agent),
    prompt: prompt.length > 100 ? `${prompt.slice(0, 100).toWellFormed()}…` : prompt,
    rules: config.rules.length,
    flow: flowText(config),
    warnings: agent.warnings.map(({ path, message }) => `${path}: ${message}`).join('; ') || undefined,
    fallback: config.fallback_mode,
    model: [config.provider, config.model].filter(Boolean).join(' / ') || "the tenant's",
    enabled: switches.join(', '),
    entities: scopes.join(', '),
    checks: config.checks.length,
    language: config.language,
    timezone: config.timezone,
    updated: localTime(agent.updated_at),
  });
}
