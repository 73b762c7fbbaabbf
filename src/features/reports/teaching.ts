import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { type AgentConfig, MAX_REPLY_LENGTH } from '../../core/agents/agent-input.js';
import type { Agents } from '../../core/agents/agents.js';
import type { Agent } from '../../core/agents/entities.js';
import { findAgent, findVersion } from '../../core/agents/find-agent.js';
import { intentName, MAX_EXAMPLE_LENGTH } from '../../core/agents/intent-input.js';
import type { Intent } from '../../engine/language/intents/intents.js';
import { eachPaced } from '../../engine/pace.js';
import { textKey } from '../../engine/text.js';
import type { Database } from '../../platform/database.js';
import { invalidField } from '../../platform/errors.js';
import { filledText, type Input, parseInput } from '../../platform/input.js';
import { freeSlug, slugFor } from '../../platform/slug.js';

const lesson = z.strictObject({
  message: filledText(MAX_EXAMPLE_LENGTH).describe("A customer's message."),
  similar: z
    .array(filledText(MAX_EXAMPLE_LENGTH))
    .max(100)
    .nullish()
    .describe('Other messages that ask the same.'),
  publish: z.boolean().nullish().describe('If left out, it is published unless the draft has other changes.'),
});
export const exampleInput = lesson.extend({
  intent: intentName.describe("An intent's name. A new name makes one."),
});
export const answerInput = lesson.extend({ response: filledText(MAX_REPLY_LENGTH).describe('In Markdown.') });

type Changes = Partial<Pick<AgentConfig, 'intents' | 'rules'>>;

/** The use cases by which an admin teaches an agent from a message that it could not answer. */
export class Teaching {
  constructor(
    private readonly database: Database,
    private readonly agents: Agents,
  ) {}

  /** Makes the messages examples of the intent, and of no other. */
  async addExample(caller: Caller, agentName: string, input: Input<typeof exampleInput>): Promise<Agent> {
    requireRole(caller, 'admin');
    const { intent, ...taught } = parseInput(exampleInput, input);
    return this.change(caller, agentName, taught.publish, async ({ intents }) => ({
      intents: await withExamples(intents, intent, taught),
    }));
  }

  /** Adds an intent with the messages as its examples, and a last rule that answers it. Again, it changes the answer. */
  async answer(caller: Caller, agentName: string, input: Input<typeof answerInput>): Promise<Agent> {
    requireRole(caller, 'admin');
    const { response, ...taught } = parseInput(answerInput, input);
    return this.change(caller, agentName, taught.publish, async ({ intents, rules }) => {
      const base = slugFor(taught.message, 'answer');
      const earlier = intents.find(
        ({ name, examples: [first = ''] }) =>
          name.startsWith(base) && textKey(first) === textKey(taught.message),
      );
      const name = earlier?.name ?? freeSlug(base, new Set(intents.map((intent) => intent.name)));
      const rule = rules.find(({ type, pattern }) => type === 'intent' && String(pattern) === name);
      return {
        intents: await withExamples(intents, name, taught),
        rules: rule
          ? rules.with(rules.indexOf(rule), { ...rule, response })
          : [...rules, { type: 'intent', pattern: name, response }],
      };
    });
  }

  private async change(
    caller: Caller,
    agentName: string,
    publish: boolean | null | undefined,
    changesOf: (config: AgentConfig) => Promise<Changes>,
  ): Promise<Agent> {
    const em = this.database.em();
    const agent = await findAgent(em, caller, agentName);
    const { config, version } = await findVersion(em, agent, agent.currentVersion);
    return this.agents.update(caller, agent.id, {
      ...(await changesOf(config)),
      expected_version: version,
      publish: publish ?? version === agent.publishedVersion,
    });
  }
}

async function withExamples(
  intents: Intent[],
  name: string,
  { message, similar }: z.infer<typeof lesson>,
): Promise<Intent[]> {
  const fresh = new Map([message, ...(similar ?? [])].map((text) => [textKey(text), text]));
  const added = new Set(fresh.keys());
  const changed: Intent[] = [];
  await eachPaced(intents, (intent) => {
    if (intent.name === name) for (const example of intent.examples) fresh.delete(textKey(example));
    const examples =
      intent.name === name
        ? [...intent.examples, ...fresh.values()]
        : intent.examples.filter((example) => !added.has(textKey(example)));
    changed.push({ name: intent.name, examples });
  });
  // Deleting the intent here would take an answer that someone wrote with it.
  const emptied = changed.find(({ examples }) => examples.length === 0);
  if (emptied) {
    const text =
      'would leave the intent "{name}" with no example; first give it another, or delete it and what uses it';
    throw invalidField('message', 'last_example', text, { name: emptied.name });
  }
  return intents.some((intent) => intent.name === name)
    ? changed
    : [...changed, { name, examples: [...fresh.values()] }];
}
