import { type CompiledFlow, compileFlow } from './flow/compile.js';
import type { Flow } from './flow/shape.js';
import { type Intent, Intents } from './language/intents/intents.js';
import { type CompiledRule, compileRule, type Rule } from './rules.js';

/** What can answer when no rule or flow does: the model, a fixed message, or nothing. */
export const FALLBACK_MODES = ['llm', 'message', 'silent'] as const;
export type FallbackMode = (typeof FALLBACK_MODES)[number];

/** The part of an agent's config that the engine acts on. */
export interface EngineConfig {
  system_prompt: string;
  rules: Rule[];
  intents: Intent[];
  flow: Flow | null;
  fallback_mode: FallbackMode;
  fallback_messages: Record<string, string>;
  max_steps: number;
  confirm_writes: boolean;
  check_claims: boolean;
  handoff_enabled: boolean;
  knowledge_enabled: boolean;
  tools_scope: Record<string, string[]>;
  language: string;
  timezone: string;
  locale?: string | null;
}

/** One version of an agent, ready to answer. Versions never change, so this is made once and kept. */
export interface CompiledAgent<Config extends EngineConfig = EngineConfig> {
  config: Config;
  rules: CompiledRule[];
  intents: Intents;
  flow: CompiledFlow | null;
  instructions: string;
  calendar: Intl.DateTimeFormat;
}

export function compileAgent<Config extends EngineConfig>(
  config: Config,
  sharedPrompt: string | null,
): CompiledAgent<Config> {
  return {
    config,
    rules: config.rules.map(compileRule),
    intents: new Intents(config.intents),
    flow: config.flow && compileFlow(config.flow),
    instructions: [sharedPrompt, config.system_prompt].filter(Boolean).join('\n\n'),
    calendar: new Intl.DateTimeFormat('en-US', {
      timeZone: config.timezone,
      weekday: 'long',
      year: 'numeric',
      month: '2-digit',
      day: '2-digit',
      hour: '2-digit',
      minute: '2-digit',
      hourCycle: 'h23',
      timeZoneName: 'longOffset',
    }),
  };
}
