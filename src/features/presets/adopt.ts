import type { Template } from '../../../presets/shape.js';
import type { AgentConfig, agentPatch } from '../../core/agents/agent-input.js';
import type { Input } from '../../platform/input.js';
import { inLanguage } from './in-language.js';

/**
 * The changes that put an agent on a template's flow. What its admin wrote stays: the rules, the prompt and the examples
 * of intents. Tools are only ever added.
 */
export function adopting({ agent }: Template, own: AgentConfig): Input<typeof agentPatch> {
  const language = own.language.toLowerCase().startsWith('es') ? 'es' : 'en';
  const {
    rules,
    system_prompt,
    burst_window_ms: _,
    intents = [],
    tools_scope,
    ...rest
  } = inLanguage(agent, language);
  const ownIntents = own.intents ?? [];
  const taught = new Set(ownIntents.map(({ name }) => name));
  const scope = { ...own.tools_scope };
  for (const [entity, operations] of Object.entries(tools_scope ?? {}))
    scope[entity] = [...new Set([...(scope[entity] ?? []), ...operations])];
  return {
    ...rest,
    ...(own.rules.length === 0 && { rules }),
    ...(!own.system_prompt && !own.prompt_template && { system_prompt }),
    intents: [...ownIntents, ...(intents ?? []).filter(({ name }) => !taught.has(name))],
    tools_scope: scope,
  };
}
