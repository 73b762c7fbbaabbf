import type { UnansweredMessage as Unanswered, DayUsage as Usage } from '../src/features/reports/reports.js';
import { agentFilter, builder } from './builder.js';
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
  description: 'Messages that one exact rule would answer.',
  fields: (t) => ({
    text: t.exposeString('text', { description: 'Their commonest spelling.' }),
    count: t.exposeInt('count', { description: 'How many there were.' }),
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
      timezone: t.arg.string({ description: 'The zone that days are counted in. UTC if left out.' }),
    },
    extensions: { cost: 5000 },
    resolve: (_, args, { use, caller }) => use.reports.usage(caller, args),
  }),
  unansweredMessages: t.field({
    type: [UnansweredMessage],
    description: 'What customers most often wrote that no rule answered: the rules to add.',
    args: { ...periodArgs, first: t.arg.int({ description: 'How many, up to 100. 20 if left out.' }) },
    extensions: { cost: 5000 },
    resolve: (_, args, { use, caller }) => use.reports.unanswered(caller, args),
  }),
}));
