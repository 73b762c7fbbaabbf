import type { Tokens as TokenCounts } from '../src/engine/model.js';
import type { RunPath as Path, Reason, RunStatus as Status } from '../src/engine/turn-types.js';
import type { Reply as ReplyShape } from '../src/sdk/message.js';
import { builder, enumOf } from './builder.js';
import { File, Location, loadFiles } from './file.js';

export const RunPath = enumOf<Path>('RunPath', 'What answered a message.', {
  rule: 'A rule, with no model and no tokens.',
  flow: 'The flow, with no model and no tokens.',
  llm: 'The model.',
  fallback: 'A fixed text, or nothing.',
  human: 'Nothing: a person has the conversation.',
});

export const RunStatus = enumOf<Status>('RunStatus', 'How a turn ended.', {
  success: 'As the agent is set up to.',
  error: 'Without a real answer. The reason says why.',
  timeout: 'At its time limit.',
  max_steps: 'At its limit of steps.',
});

export const ReasonCode = enumOf<Reason['code']>(
  'ReasonCode',
  'Why a turn did not end in an ordinary answer.',
  {
    no_text: 'The message had no text.',
    no_provider: 'No model provider is set up.',
    over_budget: 'A token budget is used up.',
    provider_error: 'Every provider failed.',
    empty_answer: 'The model answered with nothing that a customer may read.',
    tool_error: "The tool of a rule or of a flow's node failed.",
    timeout: 'The time was up.',
    max_steps: 'The steps were used up.',
    match_limit: 'Comparing the message with the rules and conditions took too much work.',
    agent_inactive: 'The agent was paused or archived.',
    throttled: 'The contact sent too many messages.',
    internal: 'A fault in Turno. Its log has the cause.',
    set_aside: 'The process died or froze each time that it tried to answer the message.',
    no_answer: 'The agent said that it does not know.',
    reply_held: "The model twice said what is not so, and the customer got Turno's words in its place.",
  },
);

export const Reply = builder.objectRef<ReplyShape>('Reply').implement({
  description: 'One message to a customer.',
  fields: (t) => ({
    text: t.exposeString('text', { description: 'In Markdown.' }),
    buttons: t.exposeStringList('buttons', { description: 'The labels that it offers.' }),
    files: t.field({
      type: [File],
      description: 'Those that have not been deleted.',
      extensions: { size: 1 },
      resolve: ({ files }, _, context) => loadFiles(context, files),
    }),
    location: t.expose('location', { type: Location, nullable: true, description: 'A place that it shows.' }),
  }),
});

export const Tokens = builder.objectRef<TokenCounts>('Tokens').implement({
  description: 'Tokens, as providers count them.',
  fields: (t) => ({
    input: t.expose('input', { type: 'SafeInt', description: 'Read by the model.' }),
    output: t.expose('output', { type: 'SafeInt', description: 'Written by the model.' }),
  }),
});

export function tokensOf(row: { inputTokens: number; outputTokens: number }): TokenCounts {
  return { input: row.inputTokens, output: row.outputTokens };
}
