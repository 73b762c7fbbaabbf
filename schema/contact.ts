import type { Contact as ContactRow } from '../src/core/conversations/entities.js';
import type { Erasure as ErasureShape } from '../src/features/privacy/privacy.js';
import type { ExternalType as ExternalTypeName } from '../src/sdk/message.js';
import { builder, enumOf } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';

export const ExternalType = enumOf<ExternalTypeName>('ExternalType', 'Where a customer writes from.', {
  telegram: 'Telegram.',
  whatsapp: 'WhatsApp.',
  web: 'A web page.',
  api: 'The HTTP API.',
});

export const Contact = builder.objectRef<ContactRow>('Contact').implement({
  description: 'A person who has written. In a group it is the author, not the group.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    externalType: t.expose('externalType', { type: ExternalType, description: 'Where they write from.' }),
    sender: t.exposeString('sender', {
      description: "Their id there: a Telegram user id, or an API call's external_ref.",
    }),
    name: t.exposeString('name', { nullable: true, description: 'What they call themselves there.' }),
    language: t.exposeString('language', {
      nullable: true,
      description: 'Their language, if the channel tells it.',
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When they first wrote.' }),
  }),
});

const ContactConnection = connectionOf(Contact);

const Erasure = builder.objectRef<ErasureShape>('Erasure').implement({
  description: 'What went with a contact.',
  fields: (t) => ({
    messages: t.exposeInt('messages', { description: 'How many messages.' }),
    runs: t.exposeInt('runs', { description: 'How many runs.' }),
  }),
});

const contactArg = { type: 'ID', required: true, description: "The contact's id." } as const;

builder.queryFields((t) => ({
  contact: t.field({
    type: Contact,
    nullable: true,
    description: 'One contact.',
    args: { contact: t.arg(contactArg) },
    resolve: (_, { contact }, { use, caller }) => use.sessions.contact(caller, contact),
  }),
  contacts: t.field({
    type: ContactConnection,
    description: 'The people who have written.',
    args: {
      externalType: t.arg({ type: ExternalType, description: 'Only those who write from there.' }),
      sender: t.arg.string({ description: 'Only those with this id on their service.' }),
      ...pageArgs,
    },
    resolve: (_, args, { use, caller }) => use.sessions.contacts(caller, args, args),
  }),
  exportContact: t.field({
    type: 'JSON',
    description: 'All that is held on one contact.',
    args: { contact: t.arg(contactArg) },
    resolve: (_, { contact }, { use, caller }) => use.privacy.export(caller, contact),
  }),
}));

builder.mutationField('eraseContact', (t) =>
  t.field({
    type: Erasure,
    description: 'Deletes all that is held on one contact. It cannot be undone.',
    args: { contact: t.arg(contactArg) },
    resolve: (_, { contact }, { use, caller }) => use.privacy.erase(caller, contact),
  }),
);
