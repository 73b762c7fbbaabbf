import { stepsJson } from '../src/core/conversations/json.js';
import type { CheckResult as Result } from '../src/features/checks/check-runner.js';
import type { AnswerChange as Change, Preview as PreviewShape } from '../src/features/checks/checks.js';
import { joinReplies } from '../src/sdk/message.js';
import { Agent } from './agent.js';
import { agentArg, builder } from './builder.js';
import { RunPath } from './outcome.js';
import { Problem } from './problem.js';
import { Rule } from './rule.js';
import { Step } from './step.js';

const CheckedTurn = builder.objectRef<Result['turns'][number]>('CheckedTurn').implement({
  description: 'What one turn of a check did.',
  fields: (t) => ({
    message: t.exposeString('message', { description: 'What was sent.' }),
    response: t.string({
      nullable: true,
      description: 'The replies as one text.',
      resolve: ({ replies }) => joinReplies(replies),
    }),
    path: t.expose('path', { type: RunPath, description: 'What answered.' }),
    node: t.exposeString('node', { nullable: true, description: "The flow's node that it ended at." }),
    steps: t.field({
      type: [Step],
      description: 'What it did, in order.',
      resolve: ({ steps }) => stepsJson(steps),
    }),
    shortfalls: t.stringList({
      description: 'How it differed from what was expected.',
      resolve: ({ shortfalls }) => shortfalls.map(({ message }) => message),
    }),
    problems: t.expose('shortfalls', { type: [Problem], description: 'The shortfalls, each with its code.' }),
  }),
});

const CheckResult = builder.objectRef<Result>('CheckResult').implement({
  description: 'How a check went.',
  fields: (t) => ({
    name: t.exposeString('name', { description: "The check's name." }),
    passed: t.exposeBoolean('passed', { description: 'Whether every turn was as expected.' }),
    turns: t.expose('turns', {
      type: [CheckedTurn],
      description: 'Its turns, up to the first that fell short.',
    }),
  }),
});

const AnswerChange = builder.objectRef<Change>('AnswerChange').implement({
  description: "A real message that the draft's rules would answer differently.",
  fields: (t) => ({
    message: t.exposeString('message', { description: 'What a customer wrote.' }),
    count: t.exposeInt('count', { description: 'How many of the replayed messages read like it.' }),
    before: t.expose('before', {
      type: Rule,
      nullable: true,
      description: 'The published rule that answers it, if one does.',
    }),
    after: t.expose('after', {
      type: Rule,
      nullable: true,
      description: "The draft's rule that would, if one would.",
    }),
  }),
});

const Preview = builder.objectRef<PreviewShape>('Preview').implement({
  description: "What publishing the draft's rules would change.",
  fields: (t) => ({
    replayed: t.exposeInt('replayed', { description: 'How many messages were replayed.' }),
    changes: t.expose('changes', { type: [AnswerChange], description: 'The commonest first.' }),
  }),
});

builder.queryField('previewDraft', (t) =>
  t.field({
    type: Preview,
    description: "Replays the last 500 real messages through the draft's rules, with no tokens.",
    args: { agent: t.arg(agentArg) },
    extensions: { cost: 5000 },
    resolve: (_, { agent }, { use, caller }) => use.checks.preview(caller, agent),
  }),
);

builder.mutationFields((t) => ({
  runChecks: t.field({
    type: [CheckResult],
    description: "Runs an agent's checks. They use tokens, but write no record and call no integration.",
    args: { agent: t.arg(agentArg), version: t.arg.int({ description: 'The draft if left out.' }) },
    extensions: { cost: 5000 },
    resolve: (_, { agent, version }, { use, caller }) => use.checks.run(caller, agent, version),
  }),
  saveSessionAsCheck: t.field({
    type: Agent,
    description:
      "Adds the start of a real session to its agent's draft, as a check. The customer's words are copied into it.",
    args: {
      session: t.arg.id({ required: true, description: "The session's id." }),
      name: t.arg.string({ required: true, description: 'What to call the check.' }),
    },
    resolve: (_, { session, name }, { use, caller }) => use.checks.saveSession(caller, session, name),
  }),
}));
