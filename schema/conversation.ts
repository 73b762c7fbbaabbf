import {
  type Conversation as ConversationRow,
  handoffProblem,
  isHandedOff,
} from '../src/core/conversations/entities.js';
import type { ConversationUpdate as Update } from '../src/features/handoff/feeds.js';
import { Agent } from './agent.js';
import { agentFilter, builder, enumOf, present } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';
import { ExternalType } from './contact.js';
import { LocationInput } from './file.js';
import { load } from './loaders.js';
import { Problem } from './problem.js';
import { Session } from './session.js';
import { TranscriptEntry } from './transcript.js';

const Handoff = builder.objectRef<ConversationRow>('Handoff').implement({
  description: 'A time in which a person has a conversation, and the agent is silent.',
  fields: (t) => ({
    since: t.expose('handoffAt', { type: 'DateTime', nullable: true, description: 'When it began.' }),
    until: t.expose('handoffUntil', {
      type: 'DateTime',
      nullable: true,
      description: 'When it ends by itself, unless an operator writes.',
    }),
    reason: t.exposeString('handoffReason', {
      nullable: true,
      description: 'Why the agent asked for a person.',
    }),
    problem: t.field({
      type: Problem,
      nullable: true,
      description: 'The reason, with a code.',
      resolve: handoffProblem,
    }),
    operator: t.exposeString('handoffOperator', {
      nullable: true,
      description: 'Who has it. Null while the customer waits for someone.',
    }),
  }),
});

export const Conversation = builder.objectRef<ConversationRow>('Conversation').implement({
  description: 'All that passes between an agent and one chat, across its sessions.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    agent: t.field({
      type: Agent,
      description: 'The agent.',
      resolve: ({ agentId }, _, context) => present(load.agent(context, agentId)),
    }),
    externalType: t.expose('externalType', { type: ExternalType, description: 'Where it is held.' }),
    externalRef: t.exposeString('externalRef', { description: 'Its address there.' }),
    session: t.field({
      type: Session,
      nullable: true,
      description: 'Its latest session.',
      resolve: ({ sessionId }, _, context) => (sessionId ? load.session(context, sessionId) : null),
    }),
    handoff: t.field({
      type: Handoff,
      nullable: true,
      description: 'Null while the agent answers.',
      resolve: (conversation) => (isHandedOff(conversation) ? conversation : null),
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it began.' }),
  }),
});

const ConversationOrder = enumOf<'creation' | 'activity'>(
  'ConversationOrder',
  'Which conversations come first.',
  {
    creation: 'Those that began last.',
    activity: 'Those with the latest activeAt.',
  },
);

const ConversationConnection = connectionOf(Conversation);

const ConversationUpdate = builder.objectRef<Update>('ConversationUpdate').implement({
  description: 'News of a conversation.',
  fields: (t) => ({
    conversation: t.expose('conversation', { type: Conversation, description: 'As it stands now.' }),
    entries: t.expose('entries', {
      type: [TranscriptEntry],
      description: 'What was said since the last update, oldest first.',
    }),
    changed: t.expose('changed', {
      type: [TranscriptEntry],
      description:
        'Entries of earlier updates that are different now, as when one has been delivered or has failed.',
    }),
  }),
});

export const conversationArg = { type: 'ID', required: true, description: "The conversation's id." } as const;

builder.queryFields((t) => ({
  conversation: t.field({
    type: Conversation,
    nullable: true,
    description: 'One conversation.',
    args: { conversation: t.arg(conversationArg) },
    resolve: (_, { conversation }, { use, caller }) => use.handoffs.get(caller, conversation),
  }),
  conversations: t.field({
    type: ConversationConnection,
    description: "Customers' conversations.",
    args: {
      agent: t.arg(agentFilter),
      contact: t.arg.id({ description: 'Only those in which this contact has a part.' }),
      handedOff: t.arg.boolean({
        description: 'True lists those in which the agent is silent, for a person to answer.',
      }),
      waiting: t.arg.boolean({
        description: 'True lists those that asked for a person, until one replies, hands back or closes.',
      }),
      mine: t.arg.boolean({ description: 'True lists those that are assigned to the caller.' }),
      closed: t.arg.boolean({
        description: 'True lists those that were closed, and have had no message since.',
      }),
      search: t.arg.string({
        description: "A contact's name or phone, a group's name, or words of one message or note.",
      }),
      order: t.arg({ type: ConversationOrder, description: 'CREATION if left out.' }),
      ...pageArgs,
    },
    resolve: (_, args, { use, caller }) => use.conversationLists.list(caller, args, args),
  }),
  transcript: t.field({
    type: [TranscriptEntry],
    description: 'The last things said in a conversation, oldest first.',
    args: {
      conversation: t.arg(conversationArg),
      last: t.arg.int({ description: 'How many, up to 100. 50 if left out.' }),
      until: t.arg({
        type: 'DateTime',
        description: "Up to and including this time. Pass the oldest entry's to read further back.",
      }),
    },
    extensions: { size: 100 },
    resolve: (_, { conversation, ...window }, { use, caller }) =>
      use.handoffs.transcript(caller, conversation, window),
  }),
}));

builder.mutationFields((t) => ({
  takeOver: t.field({
    type: Conversation,
    description: 'Silences the agent in a conversation, also in a turn that is in flight.',
    args: { conversation: t.arg(conversationArg) },
    resolve: (_, { conversation }, { use, caller }) => use.handoffs.takeOver(caller, conversation),
  }),
  sendReply: t.field({
    type: Conversation,
    description: 'Writes to the customer on their channel, and takes the conversation over.',
    args: {
      conversation: t.arg(conversationArg),
      text: t.arg.string({ description: 'In Markdown. It may be left out beside a file or a location.' }),
      buttons: t.arg.stringList({ description: 'Labels to offer.' }),
      files: t.arg.idList({ description: 'Files to send, by id or name.' }),
      location: t.arg({ type: LocationInput, description: 'A place to send.' }),
    },
    resolve: (_, { conversation, ...reply }, { use, caller }) =>
      use.handoffs.reply(caller, conversation, reply),
  }),
  handBack: t.field({
    type: Conversation,
    description: "Lets the agent answer again, from the customer's next message on. It no longer waits.",
    args: { conversation: t.arg(conversationArg) },
    resolve: (_, { conversation }, { use, caller }) => use.handoffs.handBack(caller, conversation),
  }),
}));

builder.subscriptionType({
  description:
    'Live news, over server-sent events. A stream ends after 10 minutes, or when its process stops: open it again.',
  fields: (t) => ({
    conversation: t.field({
      type: ConversationUpdate,
      description: 'A conversation as it stands, with its last 100 entries, and then each change.',
      args: { conversation: t.arg(conversationArg) },
      subscribe: (_, { conversation }, { use, caller, ended }) =>
        use.feeds.conversation(caller, conversation, ended),
      resolve: (update) => update,
    }),
    handoffs: t.field({
      type: Conversation,
      description:
        'Each conversation that is handed to a person: first those that already are, and then the new ones.',
      args: { agent: t.arg(agentFilter) },
      subscribe: (_, { agent }, { use, caller, ended }) => use.feeds.waiting(caller, agent, ended),
      resolve: (conversation) => conversation,
    }),
  }),
});
