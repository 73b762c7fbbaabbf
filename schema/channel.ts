import type { ChannelTest as TestResult } from '../src/core/channels/channels.js';
import type { Channel as ChannelRow, ChannelState as State } from '../src/core/channels/entities.js';
import { storedProblem } from '../src/platform/stored-problem.js';
import { Agent } from './agent.js';
import { agentArg, agentFilter, builder, enumOf, present } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';
import { load } from './loaders.js';
import { Problem } from './problem.js';

const ChannelState = enumOf<State>('ChannelState', "A channel's health.", {
  connecting: 'It is saved, and the service is being told.',
  pairing: "It waits for the QR code to be scanned, or the code to be typed, on the account's phone.",
  connected: 'It works.',
  error: 'The reason says what is wrong. Turno keeps trying.',
  disconnected: 'An admin disconnected it, and its secrets are gone.',
});

export const Channel = builder.objectRef<ChannelRow>('Channel').implement({
  description: 'An account on a messaging service, answered by one agent. Its secrets never come back.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It stays the same when the account is connected again.' }),
    kind: t.exposeString('kind', { description: 'The service, such as telegram.' }),
    name: t.exposeString('name', { description: "The account's name, such as a bot's username." }),
    agent: t.field({
      type: Agent,
      description: 'The agent that answers.',
      resolve: ({ agentId }, _, context) => present(load.agent(context, agentId)),
    }),
    state: t.expose('state', { type: ChannelState, description: 'Its health.' }),
    reason: t.exposeString('reason', {
      nullable: true,
      description: 'What is wrong, and what to do. While it is CONNECTED, a caveat.',
    }),
    problem: t.field({
      type: Problem,
      nullable: true,
      description: 'The reason, with a code.',
      resolve: ({ reason, problem }) => storedProblem(reason, problem),
    }),
    webhookUrl: t.string({
      nullable: true,
      description: 'Where the service delivers. Null when Turno fetches messages itself.',
      resolve: (channel, _, { use }) => use.channels.webhookUrl(channel),
    }),
    connectedAt: t.expose('connectedAt', { type: 'DateTime', description: 'When it was last connected.' }),
  }),
});

const ChannelTest = builder.objectRef<TestResult>('ChannelTest').implement({
  description: 'How a channel is right now.',
  fields: (t) => ({
    ok: t.exposeBoolean('ok', { description: 'Whether nothing was found that stops its messages.' }),
    problem: t.string({
      nullable: true,
      description: 'What is wrong, and what to do. When ok is true, a caveat.',
      resolve: ({ causes }) => causes.map(({ message }) => message).join(' ') || null,
    }),
    causes: t.expose('causes', { type: [Problem], description: 'The same, with codes.' }),
  }),
});

const ChannelConnection = connectionOf(Channel);
const channelArg = { type: 'ID', required: true, description: "The channel's id." } as const;

builder.objectField(Agent, 'channels', (t) =>
  t.field({
    type: [Channel],
    description: 'Its channels, without the disconnected ones.',
    resolve: ({ id }, _, context) => load.channelsOfAgent(context, id),
  }),
);

builder.queryFields((t) => ({
  channel: t.field({
    type: Channel,
    nullable: true,
    description: 'One channel.',
    args: { channel: t.arg(channelArg) },
    resolve: (_, { channel }, { use, caller }) => use.channels.get(caller, channel),
  }),
  channels: t.field({
    type: ChannelConnection,
    description: 'Channels, with their health.',
    args: { agent: t.arg(agentFilter), ...pageArgs },
    resolve: (_, args, { use, caller }) => use.channels.list(caller, args.agent, args),
  }),
}));

builder.mutationFields((t) => ({
  connectTelegram: t.field({
    type: Channel,
    description:
      'Lets an agent answer a Telegram bot. For a bot that it already has, this replaces the token.',
    args: {
      agent: t.arg(agentArg),
      botToken: t.arg.string({ required: true, description: 'The token from @BotFather.' }),
      answerAllInGroups: t.arg.boolean({
        description: 'In groups, also answer messages that are not addressed to the bot.',
      }),
    },
    resolve: (_, { agent, botToken, answerAllInGroups }, { use, caller }) =>
      use.channels.connect(caller, agent, {
        kind: 'telegram',
        secrets: { botToken: botToken.trim() },
        options: { answerAllInGroups: answerAllInGroups ?? false },
      }),
  }),
  testChannel: t.field({
    type: ChannelTest,
    description:
      "Asks a channel's service whether messages can arrive. It sends nothing and changes nothing.",
    args: { channel: t.arg(channelArg) },
    resolve: (_, { channel }, { use, caller }) => use.channels.test(caller, channel),
  }),
  disconnectChannel: t.field({
    type: Channel,
    description: 'Stops a channel, and forgets its secrets. Its conversations stay.',
    args: { channel: t.arg(channelArg) },
    resolve: (_, { channel }, { use, caller }) => use.channels.disconnect(caller, channel),
  }),
}));
