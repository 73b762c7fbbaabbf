import type { Message as MessageRow } from '../src/core/conversations/entities.js';
import { MAX_MESSAGE_LENGTH } from '../src/sdk/message.js';
import { builder, present } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';
import { Contact } from './contact.js';
import { load } from './loaders.js';
import { Run } from './run.js';

const Message = builder.objectRef<MessageRow>('Message').implement({
  description: 'Something that a customer sent, as it was acknowledged.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    text: t.exposeString('text', { description: "Its text or caption, or the pressed button's label." }),
    attachments: t.stringList({
      description: 'The kind of each attachment, such as image or voice.',
      resolve: ({ attachments }) => attachments.map(({ kind }) => kind),
    }),
    contact: t.field({
      type: Contact,
      description: 'Who sent it.',
      resolve: ({ contactId }, _, context) => present(load.contact(context, contactId)),
    }),
    throttled: t.exposeBoolean('throttled', {
      description:
        "It was over the contact's limit for a minute, or its conversation's backlog was full, and gets no answer.",
    }),
    truncated: t.exposeBoolean('truncated', {
      description: `It was longer than ${MAX_MESSAGE_LENGTH} characters. Only its start was kept and read.`,
    }),
    run: t.field({
      type: Run,
      nullable: true,
      description: 'Its turn. Null while it waits, and for most throttled messages.',
      resolve: ({ id, mergedInto }, _, context) => load.run(context, mergedInto ?? id),
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was accepted.' }),
  }),
});

const MessageConnection = connectionOf(Message);

builder.queryField('messages', (t) =>
  t.field({
    type: MessageConnection,
    description: 'Every message that was acknowledged.',
    args: {
      contact: t.arg.id({ description: "Only this contact's." }),
      throttled: t.arg.boolean({
        description: 'Only those that were throttled, or only those that were not.',
      }),
      truncated: t.arg.boolean({ description: 'Only those that were cut, or only those that were not.' }),
      ...pageArgs,
    },
    resolve: (_, args, { use, caller }) => use.sessions.messages(caller, args, args),
  }),
);
