import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import { tenantRow } from '../../platform/columns.js';
import type { ExternalType } from '../../sdk/message.js';

// Whatever locks more than one of these takes identities first, then contacts, then conversations.

/** A person. */
export const Contact = defineEntity({
  name: 'Contact',
  tableName: 'contacts',
  properties: (p) => ({
    ...tenantRow,
    /** With `sender`, their first identity, whose profile they follow. Null until they have written. */
    externalType: p.text().$type<ExternalType>().nullable(),
    sender: p.text().nullable(),
    name: p.text().nullable(),
    language: p.text().nullable(),
    /** Staff set it, so no service's profile replaces it. */
    nameFixed: p.boolean(),
    languageFixed: p.boolean(),
    /** In E.164. It and any other number of theirs is a `ContactPhone` too. */
    phone: p.text().nullable(),
    email: p.text().nullable(),
    tags: p.json<string[]>(),
    notes: p.text().nullable(),
  }),
});
export type Contact = InferEntity<typeof Contact>;

/** One of a contact's addresses. Accepting a message locks its row, and counts the message there. */
export const Identity = defineEntity({
  name: 'Identity',
  tableName: 'identities',
  properties: (p) => ({
    tenantId: p.uuid().primary(),
    externalType: p.text().$type<ExternalType>().primary(),
    sender: p.text().primary(),
    contactId: p.uuid(),
    /** As their profile on the service has it. */
    name: p.text().nullable(),
    /** The number that the service last vouched for, in E.164. */
    verifiedPhone: p.text().nullable(),
    createdAt: p.datetime(),
  }),
});
export type Identity = InferEntity<typeof Identity>;

/** A number that staff gave or a service vouched for. Its `phoneKey` belongs to one contact. */
export const ContactPhone = defineEntity({
  name: 'ContactPhone',
  tableName: 'contact_phones',
  properties: (p) => ({
    tenantId: p.uuid().primary(),
    key: p.text().primary(),
    phone: p.text(),
    contactId: p.uuid(),
  }),
});
export type ContactPhone = InferEntity<typeof ContactPhone>;

/** The id of a contact who was merged away, and who they are now. */
export const ContactMerge = defineEntity({
  name: 'ContactMerge',
  tableName: 'contact_merges',
  properties: (p) => ({ id: p.uuid().primary(), tenantId: p.uuid(), contactId: p.uuid() }),
});

export const CONTACT_TABLES = [Contact, ContactMerge, ContactPhone, Identity];
