import type { DayUsage as Usage } from '../src/features/reports/reports.js';
import type { UnansweredMessage as Unanswered } from '../src/features/reports/unanswered.js';
import { Agent } from './agent.js';
import { agentArg, agentFilter, builder } from './builder.js';
import { RunPath, Tokens, tokensOf } from './outcome.js';

const DayUsage = builder.objectRef<Usage>('DayUsage').implement({
  description: "One day's runs on one path.",
  fields: (t) => ({
    day: t.exposeString('day', { description: 'Such as 2027-03-20.' }),
    path: t.expose('path', { type: RunPath, description: 'What answered.' }),
    runs: t.exposeInt('runs', { description: 'How many.' }),
    tokens: t.field({ type: Tokens, description: 'What they used.', resolve: tokensOf }),
  }),
});

const UnansweredMessage = builder.objectRef<Unanswered>('UnansweredMessage').implement({
  description: 'Messages that ask the same.',
  fields: (t) => ({
    text: t.exposeString('text', { description: 'Their commonest spelling.' }),
    count: t.exposeInt('count', { description: 'How many there were.' }),
    unknown: t.exposeInt('unknown', {
      description: `How many ended in "I don't know". A model answered the rest.`,
    }),
    similar: t.exposeStringList('similar', { description: 'Up to 20 other wordings, commonest first.' }),
  }),
});

const periodArgs = builder.args((t) => ({
  agent: t.field(agentFilter),
  from: t.field({ type: 'DateTime', description: '30 days before `to` if left out, and at most 366.' }),
  to: t.field({ type: 'DateTime', description: 'Now if left out.' }),
}));

builder.queryFields((t) => ({
  usage: t.field({
    type: [DayUsage],
    description: 'Runs and tokens by day and path, oldest first.',
    args: {
      ...periodArgs,
      tests: t.arg.boolean({ description: 'True for test chats only, and false to leave them out.' }),
      timezone: t.arg.string({ description: 'The zone that days are counted in. UTC if left out.' }),
    },
    extensions: { cost: 5000 },
    resolve: (_, args, { use, caller }) => use.reports.usage(caller, args),
  }),
  unansweredMessages: t.field({
    type: [UnansweredMessage],
    description: `What customers most often wrote that ended in "I don't know", and then what a model answered, grouped by likeness.`,
    args: {
      ...periodArgs,
      first: t.arg.int({ description: 'How many, up to 100. 20 if left out.' }),
      unknownOnly: t.arg.boolean({ description: 'Leaves out what a model answered.' }),
    },
    extensions: { cost: 5000 },
    resolve: (_, args, { use, caller }) => use.reports.unanswered(caller, args),
  }),
}));

const lessonArgs = builder.args((t) => ({
  agent: t.field(agentArg),
  message: t.string({ required: true, description: "A customer's message." }),
  similar: t.stringList({ description: 'Other messages that ask the same.' }),
  publish: t.boolean({ description: 'If left out, it is published unless the draft has other changes.' }),
}));

builder.mutationFields((t) => ({
  addIntentExample: t.field({
    type: Agent,
    description: 'Makes a message an example of an intent, and of no other.',
    args: {
      ...lessonArgs,
      intent: t.arg.string({ required: true, description: "An intent's name. A new name makes one." }),
    },
    resolve: (_, { agent, ...input }, { use, caller }) => use.teaching.addExample(caller, agent, input),
  }),
  answerMessage: t.field({
    type: Agent,
    description: 'Writes the answer to a message and to those like it, as an intent with a rule.',
    args: { ...lessonArgs, response: t.arg.string({ required: true, description: 'In Markdown.' }) },
    resolve: (_, { agent, ...input }, { use, caller }) => use.teaching.answer(caller, agent, input),
  }),
}));
