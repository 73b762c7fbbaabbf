import type { DryRun as DryRunShape } from '../src/core/agents/dry-run.js';
import { stepsJson } from '../src/core/conversations/json.js';
import type { RuleVerdict as Verdict } from '../src/engine/rules.js';
import { joinReplies } from '../src/sdk/message.js';
import { agentArg, builder } from './builder.js';
import { Reply, RunPath } from './outcome.js';
import { Problem } from './problem.js';
import { Rule } from './rule.js';
import { NodeVisit, Step } from './step.js';

const RuleVerdict = builder.objectRef<Verdict>('RuleVerdict').implement({
  description: 'What one rule makes of a message.',
  fields: (t) => ({
    index: t.exposeInt('index', { description: 'Its place among the rules, from 0.' }),
    rule: t.expose('rule', { type: Rule, description: 'The rule.' }),
    matched: t.exposeBoolean('matched', {
      description: 'Whether it matches. Only the first that does answers.',
    }),
    reason: t.exposeString('reason', { description: 'Why, or why not.' }),
  }),
});

const DryRun = builder.objectRef<DryRunShape>('DryRun').implement({
  description: 'What would answer a message.',
  fields: (t) => ({
    followUpMinutes: t.exposeFloat('followUpMinutes', {
      nullable: true,
      description: 'The silence after which a timeout edge would be taken from where the flow waits.',
    }),
    version: t.exposeInt('version', { description: 'The version that was tested.' }),
    path: t.expose('path', { type: RunPath, description: 'What would answer.' }),
    response: t.string({
      nullable: true,
      description: 'The answer. Null when there is none, or when the model would write it.',
      resolve: ({ replies }) => joinReplies(replies),
    }),
    replies: t.expose('replies', { type: [Reply], description: 'The answer, with its buttons.' }),
    reason: t.string({
      nullable: true,
      description: 'Why it would be no ordinary answer.',
      resolve: ({ reason }) => reason?.message,
    }),
    problem: t.field({
      type: Problem,
      nullable: true,
      description: 'The reason, with its code.',
      resolve: ({ reason }) => reason && { ...reason, params: {} },
    }),
    steps: t.field({
      type: [Step],
      description: 'What it would do, in order.',
      resolve: ({ steps }) => stepsJson(steps),
    }),
    nodes: t.field({
      type: [NodeVisit],
      description: "The flow's nodes that the message would pass.",
      resolve: ({ steps }) => steps.filter((step) => step.type === 'node'),
    }),
    node: t.exposeString('node', {
      nullable: true,
      description: 'Where the flow would wait, or would call a model or a tool.',
    }),
    warnings: t.stringList({
      description: 'What would be amiss, such as a variable with no value.',
      resolve: ({ steps }) =>
        steps.flatMap((step) => (step.type === 'warning' ? [`${step.node}: ${step.message}`] : [])),
    }),
    reading: t.expose('reading', {
      type: 'JSON',
      description:
        'What the reader finds in the message: wants, days, times, a yes or no, names and numbers.',
    }),
    rules: t.expose('rules', { type: [RuleVerdict], description: 'Every rule, in order.' }),
  }),
});

builder.queryField('testAgent', (t) =>
  t.field({
    type: DryRun,
    description: 'Shows what would answer a message, with no model call and no write.',
    args: {
      agent: t.arg(agentArg),
      message: t.arg.string({ required: true, description: 'What a customer might write.' }),
      version: t.arg.int({ description: 'The draft if left out.' }),
      node: t.arg.string({
        description: "The flow's node to start from, as if the conversation were waiting there.",
      }),
      timeout: t.arg.boolean({ description: "Takes that node's timeout edge. The message is then ignored." }),
      variables: t.arg({ type: 'JSON', description: "The flow's variables to start with." }),
      language: t.arg.string({ description: "The customer's language, such as es-MX." }),
    },
    // A JSON scalar has no type, and the use case checks it.
    resolve: (_, { agent, variables, ...input }, { use, caller }) =>
      use.dryRuns.test(caller, agent, { ...input, variables: variables as Record<string, unknown> }),
  }),
);
