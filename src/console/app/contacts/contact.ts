import { gql, type ResultOf } from '../api/graphql.js';
import { t } from '../state/language.js';

export const CONTACT_CARD = gql(`fragment ContactCard on Contact {
  id name phone otherPhones email language tags notes createdAt identities { externalType sender name }
}`);
export type Contact = ResultOf<typeof CONTACT_CARD>;

export const CONTACTS = gql(
  `query Contacts($search: String, $tag: String, $first: Int, $after: String) {
  page: contacts(search: $search, tag: $tag, first: $first, after: $after) {
    nodes { ...ContactCard } totalCount pageInfo { hasNextPage endCursor }
  }
}`,
  [CONTACT_CARD],
);

export function contactName({ name, phone, email }: Contact): string {
  return name ?? phone ?? email ?? t('No name', 'Sin nombre');
}

const SERVICES: Record<string, string> = { TELEGRAM: 'Telegram', WHATSAPP: 'WhatsApp', WEB: 'Web' };

/** The services that they have written by. */
export function servicesOf({ identities }: Contact): string {
  return [...new Set(identities.map(({ externalType }) => SERVICES[externalType] ?? externalType))].join(
    ', ',
  );
}

/** What tells a contact from another of the same name. */
export function contactLine(contact: Contact): string {
  return [contact.phone, contact.email, servicesOf(contact)].filter(Boolean).join(' · ');
}
