import { z } from 'zod';
import { FALLBACK_MODES } from '../../engine/agent.js';
import { attachedShape, fileNames } from '../../engine/attached.js';
import type { Flow } from '../../engine/flow/shape.js';
import { patternsOfFlow } from '../../engine/flow/validate.js';
import { inspectPattern, precompilePatterns } from '../../engine/regex/programs.js';
import { RULE_TYPES } from '../../engine/rules.js';
import { fold } from '../../engine/text.js';
import { filledText, languageTag, NOT_BLANK, says, timeZone, zodIssue } from '../../platform/input.js';
import { slug } from '../../platform/slug.js';
import { problem } from '../../sdk/problem.js';
import { storableText } from '../../sdk/storable.js';
import { checks } from './check-input.js';
import { intents } from './intent-input.js';

export const AGENT_STATUSES = ['active', 'paused', 'archived'] as const;
export type AgentStatus = (typeof AGENT_STATUSES)[number];

export const MAX_PROMPT_LENGTH = 100_000;
export const MAX_REPLY_LENGTH = 20_000;
export const DEFAULT_LANGUAGE = 'en';

const MAX_REGEXES = 500;
const MAX_PATTERN_LENGTH = 1000;

const term = filledText(MAX_PATTERN_LENGTH).refine(
  (text) => !text || /[\p{L}\p{N}]/u.test(text) || fold(text).whole !== '',
  NOT_BLANK,
);

const rule = z.strictObject({
  type: z.enum(RULE_TYPES),
  pattern: z.union(
    [term, z.array(term).min(1).max(100)],
    says('bad_pattern', 'must be a text that is not blank, or a list of 1 to 100'),
  ),
  response: filledText(MAX_REPLY_LENGTH),
  buttons: z.array(filledText(100)).max(20).nullish(),
  ...attachedShape,
  action: z
    .discriminatedUnion('type', [
      z.strictObject({
        type: z.literal('handoff'),
        tool: z.null().optional(),
        arguments: z.null().optional(),
      }),
      z.strictObject({
        type: z.literal('tool'),
        tool: filledText(200),
        arguments: z.record(z.string(), z.unknown()).nullish(),
      }),
    ])
    .nullish(),
});

const rules = z
  .array(rule)
  .max(500)
  .superRefine((list, context) => {
    const regexes = list.flatMap(({ type, pattern }, index) =>
      type === 'regex'
        ? [pattern].flat().map((text, at, all) => ({
            text,
            path: all.length > 1 ? [index, 'pattern', at] : [index, 'pattern'],
          }))
        : [],
    );
    if (regexes.length > MAX_REGEXES)
      return context.addIssue(
        zodIssue(
          problem('too_many_regexes', 'must have at most {maximum} regexes in all', {
            count: regexes.length,
            maximum: MAX_REGEXES,
          }),
        ),
      );
    for (const { text, path } of regexes) {
      const fault = text.length <= MAX_PATTERN_LENGTH && inspectPattern(text).fault;
      if (fault) context.addIssue(zodIssue(fault, path));
    }
  });

const regexRule = z.object({ type: z.literal('regex'), pattern: z.union([z.string(), z.array(z.string())]) });
const withPatterns = z
  .object({ rules: z.array(z.unknown()).max(500).catch([]), flow: z.unknown().optional() })
  .catch({ rules: [] });

/** Compiles the regexes of an unchecked config in slices, so that checking it does not have to do so in one piece. */
export function precompileRegexes(input: unknown): Promise<void> {
  const { rules: given, flow } = withPatterns.parse(input);
  const ofRules = given.flatMap((one) => regexRule.safeParse(one).data?.pattern ?? []).slice(0, MAX_REGEXES);
  return precompilePatterns(() => [
    ...ofRules.map((text) => storableText(text).trim()).filter(({ length }) => length <= MAX_PATTERN_LENGTH),
    ...(flow ? patternsOfFlow(flow) : []),
  ]);
}

/**
 * Every versioned field of an agent, with its description and its default. REST, MCP, GraphQL and the console's
 * query are all made from this.
 */
const FIELDS = {
  system_prompt: z
    .string()
    .max(MAX_PROMPT_LENGTH)
    .describe('Follows the base prompt and the shared prompt.')
    .default(''),
  prompt_template: slug
    .nullable()
    .describe('The slug of a shared prompt, placed before system_prompt.')
    .default(null),
  prompt_values: z
    .record(z.string().max(100), z.string().max(MAX_REPLY_LENGTH))
    .describe("Values for the shared prompt's fields.")
    .default({}),
  rules: rules.describe('Tried in order. The first that matches answers, with no model.').default([]),
  intents: intents
    .describe('What customers may want, learned from examples, for rules and flows.')
    .default([]),
  // Checked apart, against the agent's tools, so that its faults have their own error code.
  flow: z
    .unknown()
    .describe('Stages and steps that follow the rules, or null. /flow.schema.json describes it.')
    .default(null),
  fallback_mode: z.enum(FALLBACK_MODES).describe('What answers when no rule does.').default('llm'),
  fallback_messages: z
    .record(languageTag, filledText(MAX_REPLY_LENGTH))
    .describe('Fallback texts by language.')
    .default({}),
  max_steps: z.int().min(1).max(50).describe('Rounds of tool calls in one turn.').default(10),
  language: languageTag
    .describe("For built-in texts, when the customer's language is unknown.")
    .default(DEFAULT_LANGUAGE),
  // The server's zone is stored with the version, so that processes in different zones agree.
  timezone: timeZone
    .describe('The zone of the date and time that the model is told.')
    .default(() => Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC'),
  locale: languageTag
    .nullable()
    .describe('Such as en-GB. Decides whether 3/4 is in April or March. Null follows language and timezone.')
    .default(null),
  provider: slug.nullable().describe("The slug of the tenant's provider to ask first.").default(null),
  model: filledText(200).nullable().describe("A model to use in place of that provider's own.").default(null),
  session_ttl_minutes: z
    .int()
    .min(1)
    .max(525_600)
    .describe('The silence after which a new session starts.')
    .default(1440),
  tools_scope: z
    .record(z.string().max(200), z.array(z.enum(['query', 'create', 'update'])).max(3))
    .describe('What the agent may do with each entity, such as {"patients": ["query", "create"]}.')
    .default({}),
  tool_ids: z
    .array(filledText(200))
    .max(128)
    .nullable()
    .describe(
      'The integration tools and HTTP tools that it may use. Null is all active integrations, and no HTTP tool.',
    )
    .default(null),
  files: fileNames.max(50).describe('Files that the model may send, by id or name.').default([]),
  burst_window_ms: z
    .int()
    .min(0)
    .max(10_000)
    .describe('Above 0, quick messages that no rule answers become one turn.')
    .default(0),
  handoff_enabled: z.boolean().describe('Gives the agent handoff_to_human.').default(false),
  handoff_timeout_minutes: z
    .int()
    .min(1)
    .max(43_200)
    .describe('The agent takes a conversation back when no operator has written for this long.')
    .default(120),
  checks: checks.describe('Example conversations that must pass before a publish.').default([]),
  memory_enabled: z
    .boolean()
    .describe('Remembers facts about a contact from one session to the next.')
    .default(false),
  knowledge_enabled: z.boolean().describe('Gives the agent search_knowledge.').default(false),
  schedules_enabled: z.boolean().describe('Gives the agent the booking tools.').default(false),
  confirm_writes: z
    .boolean()
    .describe("A model's call to book, move, cancel or create a record waits for the customer's yes.")
    .default(false),
  check_claims: z
    .boolean()
    .describe("Holds back a model's reply that claims a booking or a price that is not so.")
    .default(false),
} satisfies Record<string, z.ZodDefault>;

// `Object.fromEntries` forgets which key has which schema.
const withoutDefaults = Object.fromEntries(
  Object.entries(FIELDS).map(([name, field]) => [name, field.unwrap()]),
) as { [Name in keyof typeof FIELDS]: (typeof FIELDS)[Name]['def']['innerType'] };

/** A whole config. It fills in no default, since a change that leaves a field out must not reset it. */
export const agentConfig = z.strictObject(withoutDefaults);
/** Some fields of a config, as a caller sent them. Their flow is not checked yet. */
export type ConfigChanges = Partial<z.infer<typeof agentConfig>>;
export type AgentConfig = z.infer<typeof agentConfig> & { flow: Flow | null };

const withDefaults = z.object(FIELDS);

/** The config of a new agent. It also fills the fields that a stored version is too old to have. */
export function defaultConfig(): AgentConfig {
  return { ...withDefaults.parse({}), flow: null };
}

/** A new agent: its name, and any fields of its config. */
export const agentInput = agentConfig.partial().extend({
  name: filledText(200),
  slug: slug.optional().describe('Made from the name if left out.'),
  status: z.enum(AGENT_STATUSES).optional().describe('Only an active agent answers.'),
});

/** Changes to an agent, with options for publishing them. What is left out stays as it is. */
export const agentPatch = agentInput.partial().extend({
  expected_version: z.int().nullish().describe('The current_version that you read. A stale one is refused.'),
  publish: z.boolean().nullish().describe('Also publish the draft.'),
  force: z.boolean().nullish().describe('Publish without running the checks.'),
});

export const publishInput = agentPatch.pick({ expected_version: true, force: true });
