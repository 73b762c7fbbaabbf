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

export function networkName(network: Contact['identities'][number]['externalType']): string {
  return { API: 'API', TELEGRAM: 'Telegram', WEB: 'Web', WHATSAPP: 'WhatsApp' }[network];
}

/** The services that they have written by. */
export function servicesOf({ identities }: Contact): string {
  return [...new Set(identities.map(({ externalType }) => networkName(externalType)))].join(', ');
}

/** What tells a contact from another of the same name. */
export function contactLine(contact: Contact): string {
  return [contact.phone, contact.email, servicesOf(contact)].filter(Boolean).join(' · ');
}

/** The tags in the lines of a form, where commas separate them too. */
export function tagsIn(lines: string[]): string[] {
  return lines.flatMap((line) => line.split(',')).filter((tag) => tag.trim());
}
