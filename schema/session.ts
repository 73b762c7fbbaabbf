import type {
  Audience as AudienceName,
  Conversation,
  Session as SessionRow,
} from '../src/core/conversations/entities.js';
import { Agent } from './agent.js';
import { agentFilter, builder, enumOf, present } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';
import { Contact, ExternalType } from './contact.js';
import type { Context } from './context.js';
import { load } from './loaders.js';

const Audience = enumOf<AudienceName>('Audience', 'Who a conversation is with.', {
  customer: 'A customer.',
  staff: 'An API caller that sent `staff: true`.',
  trial: 'An admin, through tryAgent.',
});

const conversationOf = (session: SessionRow, context: Context): Promise<Conversation> =>
  present(load.conversation(context, session.conversationId));

export const Session = builder.objectRef<SessionRow>('Session').implement({
  description: 'A stretch of a conversation, with one history. A long silence ends it.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    conversationId: t.exposeID('conversationId', { description: 'The conversation that it is part of.' }),
    agent: t.field({
      type: Agent,
      description: 'The agent.',
      resolve: (session, _, context) => present(load.agent(context, session.agentId)),
    }),
    externalType: t.field({
      type: ExternalType,
      description: 'Where the conversation is held.',
      resolve: async (session, _, context) => (await conversationOf(session, context)).externalType,
    }),
    externalRef: t.string({
      description: "The conversation's address there, such as a Telegram chat id.",
      resolve: async (session, _, context) => (await conversationOf(session, context)).externalRef,
    }),
    audience: t.field({
      type: Audience,
      description: 'Who it is with.',
      resolve: async (session, _, context) => (await conversationOf(session, context)).audience,
    }),
    contact: t.field({
      type: Contact,
      nullable: true,
      description: "Who wrote its first message. Null in a group's session once they are erased.",
      resolve: (session, _, context) => load.contact(context, session.contactId),
    }),
    node: t.string({
      nullable: true,
      description: 'Where its contact stands in the flow.',
      resolve: ({ flows, contactId }) => flows[contactId]?.at?.node,
    }),
    variables: t.field({
      type: 'JSON',
      description: "Its contact's variables in the flow.",
      resolve: ({ flows, contactId }) => flows[contactId]?.variables ?? {},
    }),
    turnCount: t.exposeInt('turnCount', { description: 'How many turns it has had.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When its first message came.' }),
    lastMessageAt: t.expose('lastMessageAt', {
      type: 'DateTime',
      description: 'When its last message came.',
    }),
  }),
});

const SessionConnection = connectionOf(Session);

builder.queryFields((t) => ({
  session: t.field({
    type: Session,
    nullable: true,
    description: 'One session. Its turns are in `runs(session:)`.',
    args: { session: t.arg.id({ required: true, description: 'Its id.' }) },
    resolve: (_, { session }, { use, caller }) => use.sessions.get(caller, session),
  }),
  sessions: t.field({
    type: SessionConnection,
    description: 'Sessions, current and past.',
    args: {
      agent: t.arg(agentFilter),
      contact: t.arg.id({ description: 'Only those that this contact began.' }),
      ...pageArgs,
    },
    resolve: (_, args, { use, caller }) => use.sessions.list(caller, args, args),
  }),
}));
