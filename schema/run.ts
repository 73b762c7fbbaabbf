import type { Run as RunRow } from '../src/core/conversations/entities.js';
import { stepsJson } from '../src/core/conversations/json.js';
import { silentMinutesOf } from '../src/core/conversations/runs.js';
import { joinReplies } from '../src/sdk/message.js';
import { Agent } from './agent.js';
import { agentArg, agentFilter, builder, present, snakeKeys } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';
import { Contact } from './contact.js';
import { load } from './loaders.js';
import { ReasonCode, Reply, RunPath, RunStatus, Tokens, tokensOf } from './outcome.js';
import { Problem } from './problem.js';
import { Session } from './session.js';
import { NodeVisit, Step } from './step.js';

const ABOUT = {
  sessionId: 'The session that it belongs to.',
  path: 'What answered.',
  status: 'How the turn ended.',
  stepsUsed: 'Rounds of tool calls.',
  tokens: 'What the model calls used.',
  replies: 'What the agent sent, with its buttons.',
  joined: 'The replies as one text, or null when there is none.',
  message: 'What the customer writes.',
  session: 'Goes on with the conversation of an earlier call.',
  language: "The customer's language, such as es-MX.",
};

export const Run = builder.objectRef<RunRow>('Run').implement({
  description: 'The record of one turn.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'Also the id of the message that it answers.' }),
    agentId: t.exposeID('agentId', { description: "The agent's id." }),
    agent: t.field({
      type: Agent,
      description: 'The agent.',
      resolve: (run, _, context) => present(load.agent(context, run.agentId)),
    }),
    version: t.exposeInt('version', { description: 'The version that answered.' }),
    sessionId: t.exposeID('sessionId', { description: ABOUT.sessionId }),
    session: t.field({
      type: Session,
      description: ABOUT.sessionId,
      resolve: (run, _, context) => present(load.session(context, run.sessionId)),
    }),
    contact: t.field({
      type: Contact,
      description: 'Who wrote.',
      resolve: (run, _, context) => present(load.contact(context, run.contactId)),
    }),
    path: t.expose('path', { type: RunPath, description: ABOUT.path }),
    status: t.expose('status', { type: RunStatus, description: ABOUT.status }),
    reasonCode: t.expose('reasonCode', {
      type: ReasonCode,
      nullable: true,
      description: 'Set when it was no ordinary answer.',
    }),
    reason: t.exposeString('reason', {
      nullable: true,
      description: 'The same in words. Customers never see it.',
    }),
    problem: t.field({
      type: Problem,
      nullable: true,
      description: 'The reason and its code together.',
      resolve: ({ reasonCode: code, reason }) =>
        code && reason ? { code, params: {}, message: reason } : null,
    }),
    inputMessage: t.exposeString('inputMessage', { description: 'What the customer sent.' }),
    silentMinutes: t.float({
      nullable: true,
      description:
        'For a follow-up, which answers no message: the minutes of the timeout edge that started it.',
      resolve: silentMinutesOf,
    }),
    followUpMinutes: t.float({
      nullable: true,
      description: "The minutes of the timeout edge that the run's session now waits at, if any.",
      resolve: (run, _, { use, caller }) => use.runs.followUpMinutes(caller, run),
    }),
    outputMessage: t.string({
      nullable: true,
      description: ABOUT.joined,
      resolve: (run) => joinReplies(run.replies),
    }),
    replies: t.expose('replies', { type: [Reply], description: ABOUT.replies }),
    steps: t.field({
      type: [Step],
      description: 'What the turn did, in order.',
      resolve: (run) => stepsJson(run.steps),
    }),
    nodes: t.field({
      type: [NodeVisit],
      description: "The flow's nodes that the turn passed, in order.",
      resolve: (run) => run.steps.filter((step) => step.type === 'node'),
    }),
    stepsUsed: t.exposeInt('stepsUsed', { description: ABOUT.stepsUsed }),
    tokens: t.field({ type: Tokens, description: ABOUT.tokens, resolve: tokensOf }),
    durationMs: t.exposeInt('durationMs', {
      description: 'How long the turn took, without its wait in the queue.',
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When the turn began.' }),
  }),
});

const RunConnection = connectionOf(Run);

const Answer = builder.objectRef<RunRow>('Answer').implement({
  description: 'The part of a run that may be passed on to a customer.',
  fields: (t) => ({
    runId: t.exposeID('id', { description: "The run's id." }),
    sessionId: t.exposeID('sessionId', { description: ABOUT.sessionId }),
    response: t.string({
      nullable: true,
      description: ABOUT.joined,
      resolve: (run) => joinReplies(run.replies),
    }),
    replies: t.expose('replies', { type: [Reply], description: ABOUT.replies }),
    path: t.expose('path', { type: RunPath, description: ABOUT.path }),
    status: t.expose('status', { type: RunStatus, description: ABOUT.status }),
    stepsUsed: t.exposeInt('stepsUsed', { description: ABOUT.stepsUsed }),
    tokens: t.field({ type: Tokens, description: ABOUT.tokens, resolve: tokensOf }),
  }),
});

builder.queryFields((t) => ({
  run: t.field({
    type: Run,
    nullable: true,
    description: 'One run.',
    args: { run: t.arg.id({ required: true, description: 'Its id.' }) },
    resolve: (_, { run }, { use, caller }) => use.runs.get(caller, run),
  }),
  runs: t.field({
    type: RunConnection,
    description: 'The record of every turn.',
    args: {
      agent: t.arg(agentFilter),
      session: t.arg.id({ description: "Only this session's." }),
      path: t.arg({ type: RunPath, description: 'Only those answered this way.' }),
      status: t.arg({ type: RunStatus, description: 'Only those that ended so.' }),
      tests: t.arg.boolean({ description: 'True for test chats only, and false to leave them out.' }),
      from: t.arg({ type: 'DateTime', description: 'Only those that began at or after this.' }),
      to: t.arg({ type: 'DateTime', description: 'Only those that began before this.' }),
      ...pageArgs,
    },
    resolve: (_, args, { use, caller }) => use.runs.list(caller, args, args),
  }),
}));

builder.mutationFields((t) => ({
  runAgent: t.field({
    type: Answer,
    description: "Sends a customer's message to the published version, and waits for the answer.",
    args: {
      agent: t.arg(agentArg),
      message: t.arg.string({ required: true, description: ABOUT.message }),
      sessionId: t.arg.id({ description: ABOUT.session }),
      externalRef: t.arg.string({
        description: 'Your own id for the customer. Without it, they are anonymous.',
      }),
      language: t.arg.string({ description: ABOUT.language }),
      staff: t.arg.boolean({ description: 'The turn may see every row. A run key may not send it.' }),
      idempotencyKey: t.arg.string({
        description: "A call that repeats a key gets the first call's answer.",
      }),
    },
    resolve: (_, { agent, idempotencyKey, ...input }, { use, caller }) =>
      use.apiTurns.run(caller, agent, snakeKeys(input), idempotencyKey),
  }),
  tryAgent: t.field({
    type: Run,
    description:
      'Holds a real conversation with a draft, without publishing it. It uses tokens, and tools act for real.',
    args: {
      agent: t.arg(agentArg),
      message: t.arg.string({ description: `${ABOUT.message} Required, unless timeout is set.` }),
      timeout: t.arg.boolean({
        description: "Takes the session's timeout edge now, as if its time had passed.",
      }),
      version: t.arg.int({ description: 'The draft if left out.' }),
      sessionId: t.arg.id({ description: ABOUT.session }),
      language: t.arg.string({ description: ABOUT.language }),
    },
    resolve: (_, { agent, ...input }, { use, caller }) => use.apiTurns.try(caller, agent, snakeKeys(input)),
  }),
}));
