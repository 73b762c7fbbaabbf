import { z } from 'zod';
import { EXTERNAL_TYPES } from '../../sdk/message.js';
import type { Contact, Identity } from './entities.js';

/** A contact with all that they are known by. */
export interface ContactCard {
  contact: Contact;
  identities: Identity[];
  otherPhones: string[];
}

const text = z.string().nullable();

export const contactShape = z.object({
  id: z.uuid(),
  name: text,
  phone: text,
  other_phones: z.array(z.string()),
  email: text,
  language: text,
  tags: z.array(z.string()),
  notes: text,
  identities: z.array(z.object({ external_type: z.enum(EXTERNAL_TYPES), sender: z.string(), name: text })),
  created_at: z.iso.datetime(),
});
export type ContactJson = z.infer<typeof contactShape>;

/** A contact as REST, MCP and the CLI show one. */
export function contactJson({ contact, identities, otherPhones }: ContactCard): ContactJson {
  return {
    id: contact.id,
    name: contact.name ?? null,
    phone: contact.phone ?? null,
    other_phones: otherPhones,
    email: contact.email ?? null,
    language: contact.language ?? null,
    tags: contact.tags,
    notes: contact.notes ?? null,
    identities: identities.map(({ externalType, sender, name }) => ({
      external_type: externalType,
      sender,
      name: name ?? null,
    })),
    created_at: contact.createdAt.toISOString(),
  };
}

export const contactListShape = z.object({
  contacts: z.array(contactShape),
  total: z.int(),
  next_cursor: text.describe('Pass it as `after` for the next page.'),
});
export type ContactList = z.infer<typeof contactListShape>;
