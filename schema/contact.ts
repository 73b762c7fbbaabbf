import type { Contact as ContactRow, Identity as IdentityRow } from '../src/core/contacts/entities.js';
import type { Erasure as ErasureShape } from '../src/features/privacy/privacy.js';
import type { ExternalType as ExternalTypeName } from '../src/sdk/message.js';
import { builder, enumOf } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';
import { loader } from './context.js';

export const ExternalType = enumOf<ExternalTypeName>('ExternalType', 'Where a customer writes from.', {
  telegram: 'Telegram.',
  whatsapp: 'WhatsApp.',
  web: 'A web page.',
  api: 'The HTTP API.',
});

const ABOUT = {
  name: 'As staff set it, or else as their profile or a booking has it.',
  phone:
    "It is kept in E.164. One with no country code is read by the tenant's country. No two contacts share one.",
  email: 'Their email address.',
  language: 'Their language, as staff set it or their channel tells it.',
  tags: 'At most 50 labels, compared without case or accents.',
  notes: 'For staff. No customer or model sees them.',
};

const Identity = builder.objectRef<IdentityRow>('Identity').implement({
  description: "One of a contact's addresses.",
  fields: (t) => ({
    externalType: t.expose('externalType', { type: ExternalType, description: 'The service.' }),
    sender: t.exposeString('sender', { description: 'Their id there, as it came.' }),
    name: t.exposeString('name', { nullable: true, description: 'What they call themselves there.' }),
  }),
});

const card = loader(async ({ use, caller }, contacts: readonly ContactRow[]) => {
  const cards = await use.contacts.cards(caller, contacts);
  return (contact) => cards[contacts.indexOf(contact)];
});

export const Contact = builder.objectRef<ContactRow>('Contact').implement({
  description: 'A person. In a group it is the author, not the group.',
  fields: (t) => ({
    id: t.exposeID('id', {
      description: 'After a merge, the id of the merged contact leads to the kept one.',
    }),
    externalType: t.field({
      type: ExternalType,
      description: 'The service of their first identity. It is API while they have none.',
      resolve: ({ externalType }) => externalType ?? 'api',
    }),
    sender: t.string({
      description:
        "Their id there: a Telegram user id, or an API call's external_ref. While they have none: their phone, email or id.",
      resolve: ({ sender, phone, email, id }) => sender ?? phone ?? email ?? id,
    }),
    name: t.exposeString('name', { nullable: true, description: ABOUT.name }),
    phone: t.exposeString('phone', { nullable: true, description: ABOUT.phone }),
    otherPhones: t.stringList({
      description: 'Further numbers that lead to them, from a merge or from a service.',
      resolve: async (contact, _, context) => (await card(context, contact))?.otherPhones ?? [],
    }),
    email: t.exposeString('email', { nullable: true, description: ABOUT.email }),
    language: t.exposeString('language', { nullable: true, description: ABOUT.language }),
    tags: t.exposeStringList('tags', { description: ABOUT.tags }),
    notes: t.exposeString('notes', { nullable: true, description: ABOUT.notes }),
    identities: t.field({
      type: [Identity],
      description: 'The addresses that they have written from, oldest first.',
      resolve: async (contact, _, context) => (await card(context, contact))?.identities ?? [],
    }),
    createdAt: t.expose('createdAt', {
      type: 'DateTime',
      description: 'When they first wrote, or were added.',
    }),
  }),
});

const contactFields = (name: string, description: string) =>
  builder.inputType(name, {
    description,
    fields: (t) => ({
      name: t.string({ description: 'No profile name replaces it.' }),
      phone: t.string({ description: ABOUT.phone }),
      email: t.string({ description: ABOUT.email }),
      language: t.string({ description: 'A tag such as "es".' }),
      tags: t.stringList({ description: ABOUT.tags }),
      notes: t.string({ description: ABOUT.notes }),
    }),
  });

const ContactInput = contactFields('ContactInput', 'A new contact. It needs a name, a phone or an email.');
const ContactPatch = contactFields(
  'ContactPatch',
  'Changes to a contact. What is left out stays, and null clears.',
);

const ContactConnection = connectionOf(Contact);

const Erasure = builder.objectRef<ErasureShape>('Erasure').implement({
  description: 'What went with a contact.',
  fields: (t) => ({
    messages: t.exposeInt('messages', { description: 'How many messages.' }),
    runs: t.exposeInt('runs', { description: 'How many runs.' }),
  }),
});

export const contactArg = {
  type: 'ID',
  required: true,
  description: "The contact's id, phone, email or whole name.",
} as const;

builder.queryFields((t) => ({
  contact: t.field({
    type: Contact,
    nullable: true,
    description: 'One contact.',
    args: { contact: t.arg(contactArg) },
    resolve: (_, { contact }, { use, caller }) => use.contacts.get(caller, contact),
  }),
  contacts: t.field({
    type: ContactConnection,
    description: 'The people whom the tenant knows.',
    args: {
      search: t.arg.string({
        description: 'The starts of words of a name, a tag or an email, or a phone or part of one.',
      }),
      tag: t.arg.string({ description: 'Only those with this tag.' }),
      externalType: t.arg({ type: ExternalType, description: 'Only those who write from there.' }),
      sender: t.arg.string({ description: 'Only those with this id on their service.' }),
      ...pageArgs,
    },
    resolve: (_, args, { use, caller }) => use.contacts.list(caller, args, args),
  }),
  exportContact: t.field({
    type: 'JSON',
    description: 'All that is held on one contact.',
    args: { contact: t.arg(contactArg) },
    resolve: (_, { contact }, { use, caller }) => use.privacy.export(caller, contact),
  }),
}));

builder.mutationFields((t) => ({
  createContact: t.field({
    type: Contact,
    description: 'Adds a person who has not written yet.',
    args: { input: t.arg({ type: ContactInput, required: true, description: 'Who they are.' }) },
    resolve: (_, { input }, { use, caller }) => use.contacts.create(caller, input),
  }),
  updateContact: t.field({
    type: Contact,
    description: 'Changes a contact.',
    args: {
      contact: t.arg(contactArg),
      input: t.arg({ type: ContactPatch, required: true, description: 'The changes.' }),
    },
    resolve: (_, { contact, input }, { use, caller }) => use.contacts.update(caller, contact, input),
  }),
  mergeContacts: t.field({
    type: Contact,
    description: 'Makes one contact of two, whose chats then all reach the same rows. It cannot be undone.',
    args: {
      keep: t.arg({ ...contactArg, description: 'The contact who stays.' }),
      merge: t.arg({
        ...contactArg,
        description: 'The contact whose identities, history and rows move to them.',
      }),
    },
    resolve: (_, input, { use, caller }) => use.contacts.merge(caller, input),
  }),
  eraseContact: t.field({
    type: Erasure,
    description: 'Deletes all that is held on one contact. It cannot be undone.',
    args: { contact: t.arg(contactArg) },
    resolve: (_, { contact }, { use, caller }) => use.privacy.erase(caller, contact),
  }),
}));
