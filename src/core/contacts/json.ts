import type { Contact, Identity } from './entities.js';

/** A contact with all that they are known by. */
export interface ContactCard {
  contact: Contact;
  identities: Identity[];
  otherPhones: string[];
}

/** A contact as REST, MCP and the CLI show one. */
export function contactJson({ contact, identities, otherPhones }: ContactCard): Record<string, unknown> {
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
    created_at: contact.createdAt,
  };
}
