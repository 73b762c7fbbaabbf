import type { InputFieldMap } from '@pothos/core';
import { agentConfig, type AgentConfig as Config } from '../src/core/agents/agent-input.js';
import type { FallbackMode as FallbackModeName } from '../src/engine/agent.js';
import { builder, enumOf, type Types } from './builder.js';
import { Check, CheckInput } from './check.js';
import { Rule, RuleInput } from './rule.js';

const FallbackMode = enumOf<FallbackModeName>('FallbackMode', 'What answers when no rule does.', {
  llm: 'The model. With no provider, or past a budget, the fallback text.',
  message: 'The fallback text.',
  silent: 'Nothing.',
});

/** The descriptions stand once, in the Zod schema, which the OpenAPI document is made from too. */
const about = (field: keyof Config): { description: string | undefined } => ({
  description: agentConfig.shape[field].description,
});

export const AgentConfig = builder.objectRef<Config>('AgentConfig').implement({
  description: 'All of an agent that is versioned.',
  fields: (t) => ({
    systemPrompt: t.exposeString('system_prompt', about('system_prompt')),
    promptTemplate: t.exposeString('prompt_template', { ...about('prompt_template'), nullable: true }),
    promptValues: t.expose('prompt_values', { ...about('prompt_values'), type: 'JSON' }),
    rules: t.expose('rules', { ...about('rules'), type: [Rule] }),
    flow: t.expose('flow', { ...about('flow'), type: 'JSON', nullable: true }),
    fallbackMode: t.expose('fallback_mode', { ...about('fallback_mode'), type: FallbackMode }),
    fallbackMessages: t.expose('fallback_messages', { ...about('fallback_messages'), type: 'JSON' }),
    maxSteps: t.exposeInt('max_steps', about('max_steps')),
    language: t.exposeString('language', about('language')),
    timezone: t.exposeString('timezone', about('timezone')),
    provider: t.exposeString('provider', { ...about('provider'), nullable: true }),
    model: t.exposeString('model', { ...about('model'), nullable: true }),
    sessionTtlMinutes: t.exposeInt('session_ttl_minutes', about('session_ttl_minutes')),
    toolsScope: t.expose('tools_scope', { ...about('tools_scope'), type: 'JSON' }),
    toolIds: t.exposeStringList('tool_ids', { ...about('tool_ids'), nullable: true }),
    burstWindowMs: t.exposeInt('burst_window_ms', about('burst_window_ms')),
    handoffEnabled: t.exposeBoolean('handoff_enabled', about('handoff_enabled')),
    handoffTimeoutMinutes: t.exposeInt('handoff_timeout_minutes', about('handoff_timeout_minutes')),
    checks: t.expose('checks', { ...about('checks'), type: [Check] }),
    memoryEnabled: t.exposeBoolean('memory_enabled', about('memory_enabled')),
    knowledgeEnabled: t.exposeBoolean('knowledge_enabled', about('knowledge_enabled')),
    schedulesEnabled: t.exposeBoolean('schedules_enabled', about('schedules_enabled')),
  }),
});

export function configInputFields(
  t: PothosSchemaTypes.InputFieldBuilder<Types, 'InputObject'>,
): InputFieldMap {
  return {
    systemPrompt: t.string(about('system_prompt')),
    promptTemplate: t.string(about('prompt_template')),
    promptValues: t.field({ ...about('prompt_values'), type: 'JSON' }),
    rules: t.field({ ...about('rules'), type: [RuleInput] }),
    flow: t.field({ ...about('flow'), type: 'JSON' }),
    fallbackMode: t.field({ ...about('fallback_mode'), type: FallbackMode }),
    fallbackMessages: t.field({ ...about('fallback_messages'), type: 'JSON' }),
    maxSteps: t.int(about('max_steps')),
    language: t.string(about('language')),
    timezone: t.string(about('timezone')),
    provider: t.string(about('provider')),
    model: t.string(about('model')),
    sessionTtlMinutes: t.int(about('session_ttl_minutes')),
    toolsScope: t.field({ ...about('tools_scope'), type: 'JSON' }),
    toolIds: t.stringList(about('tool_ids')),
    burstWindowMs: t.int(about('burst_window_ms')),
    handoffEnabled: t.boolean(about('handoff_enabled')),
    handoffTimeoutMinutes: t.int(about('handoff_timeout_minutes')),
    checks: t.field({ ...about('checks'), type: [CheckInput] }),
    memoryEnabled: t.boolean(about('memory_enabled')),
    knowledgeEnabled: t.boolean(about('knowledge_enabled')),
    schedulesEnabled: t.boolean(about('schedules_enabled')),
  };
}
