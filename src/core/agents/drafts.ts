import { isDeepStrictEqual } from 'node:util';
import type { EntityManager } from '@mikro-orm/postgresql';
import { fillTemplate } from '../../engine/template.js';
import { invalidField, invalidInput } from '../../platform/errors.js';
import { type Issue, issueAt } from '../../sdk/problem.js';
import type { Caller } from '../access/caller.js';
import { Provider } from '../providers/entities.js';
import { settleFileNames } from './agent-files.js';
import {
  type AgentConfig,
  type ConfigChanges,
  defaultConfig,
  MAX_PROMPT_LENGTH,
  precompileRegexes,
} from './agent-input.js';
import { type Agent, AgentVersion, PromptTemplate } from './entities.js';
import { parseFlow } from './flow-input.js';
import type { Toolbox } from './toolbox.js';

export const VERSIONS_KEPT = 50;

/** What a new version would hold: a config, and the filled text of its prompt template. */
export interface Draft {
  config: AgentConfig;
  sharedPrompt: string | null;
}

/**
 * Applies changes to a version, or to the defaults. Throws if a provider, tool or template that it names is missing.
 */
export async function prepareDraft(
  em: EntityManager,
  toolbox: Toolbox,
  tenantId: string,
  base: AgentVersion | null,
  changes: ConfigChanges,
): Promise<Draft> {
  const { flow, ...rest } = { ...(base?.config ?? defaultConfig()), ...changes };
  const config: AgentConfig = { ...rest, flow: null };
  if (changes.provider && !(await em.findOne(Provider, { tenantId, slug: changes.provider }))) {
    throw invalidField('provider', 'unknown_provider', 'there is no provider "{name}"', {
      name: changes.provider,
    });
  }
  const tools = await toolbox.names(em, tenantId, config);
  const faults = await toolbox.check(em, tenantId, config);
  for (const [index, { action }] of config.rules.entries()) {
    if (action?.type !== 'tool' || tools.includes(action.tool)) continue;
    faults.push(
      issueAt(`rules[${index}].action.tool`, 'tool_not_allowed', 'the agent has no tool "{tool}"', {
        tool: action.tool,
        tools: tools.slice(0, 20),
      }),
    );
  }
  faults.push(...unknownIntents(config));
  if (faults.length > 0) throw invalidInput(faults);
  // An unchanged flow is checked too, since another change may have taken one of its tools away.
  if (flow !== null) {
    await precompileRegexes({ flow });
    config.flow = parseFlow(flow, tools, config.intents);
  }
  await settleFileNames(em, tenantId, config);
  if (config.prompt_template === null) return { config, sharedPrompt: null };

  // A draft takes up a template's newer text only when asked to, so an unrelated change cannot bring it in.
  if (base && !('prompt_template' in changes || 'prompt_values' in changes)) {
    return { config, sharedPrompt: base.sharedPrompt ?? null };
  }
  const template = await em.findOne(PromptTemplate, { tenantId, slug: config.prompt_template });
  if (!template) {
    throw invalidField('prompt_template', 'unknown_prompt_template', 'there is no prompt template "{name}"', {
      name: config.prompt_template,
    });
  }
  const { text, missing } = fillTemplate(template.prompt, config.prompt_values, MAX_PROMPT_LENGTH);
  const issues = missing.map((field) =>
    issueAt(`prompt_values.${field}`, 'prompt_value_missing', 'the template "{template}" needs this field', {
      template: template.slug,
      field,
    }),
  );
  if (text.length > MAX_PROMPT_LENGTH) {
    issues.push(
      issueAt('prompt_values', 'prompt_too_long', 'the filled prompt is over {maximum} characters', {
        maximum: MAX_PROMPT_LENGTH,
      }),
    );
  }
  if (issues.length > 0) throw invalidInput(issues);
  return { config, sharedPrompt: text };
}

function unknownIntents({ rules, intents }: AgentConfig): Issue[] {
  const names = new Set(intents.map(({ name }) => name));
  return rules.flatMap(({ type, pattern }, index) =>
    (type === 'intent' ? [pattern].flat() : [])
      .filter((name) => !names.has(name))
      .map((name) =>
        issueAt(`rules[${index}].pattern`, 'unknown_intent', 'the agent has no intent "{name}"', { name }),
      ),
  );
}

export function draftDiffers(draft: Draft, version: AgentVersion): boolean {
  return (
    !isDeepStrictEqual(draft.config, version.config) || draft.sharedPrompt !== (version.sharedPrompt ?? null)
  );
}

/** Saves a draft as the agent's next version. The caller holds the lock on the agent. */
export function addVersion(
  em: EntityManager,
  caller: Caller,
  agent: Agent,
  draft: Draft & { restoredFrom?: number },
): AgentVersion {
  agent.currentVersion += 1;
  return em.create(AgentVersion, {
    ...draft,
    tenantId: agent.tenantId,
    agentId: agent.id,
    version: agent.currentVersion,
    author: caller.name,
  });
}

/** Makes this the version that customers get, and notes who did it and when. */
export function markPublished(caller: Caller, agent: Agent, version: AgentVersion): void {
  if (agent.publishedVersion === version.version) return;
  agent.publishedVersion = version.version;
  version.publishedBy = caller.name;
  version.publishedAt = new Date();
}

/** Deletes an agent's oldest versions, so that 50 remain. The published one always stays. */
export async function rotateVersions(em: EntityManager, agent: Agent): Promise<void> {
  await em.flush();
  const others = { tenantId: agent.tenantId, agentId: agent.id, version: { $ne: agent.publishedVersion } };
  const [newestSurplus] = await em.find(AgentVersion, others, {
    fields: ['version'],
    orderBy: { version: 'desc' },
    offset: VERSIONS_KEPT - 1,
    limit: 1,
  });
  if (!newestSurplus) return;
  await em.nativeDelete(AgentVersion, {
    ...others,
    version: { ...others.version, $lte: newestSurplus.version },
  });
}
