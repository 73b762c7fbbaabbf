import { typedIndex } from '../whatsapp-common/numbered-list.js';

/** The store's key for where the person last wrote from, which is where WhatsApp expects the answer. */
export const addressKey = (chat: string): string => `address:${chat}`;

/** The store's key for the seconds after which a chat's messages disappear. A reply without them shows a warning. */
export const expirationKey = (chat: string): string => `expiration:${chat}`;

/** The store's key for the labels that the last reply offered, as JSON. */
export const buttonsKey = (chat: string): string => `buttons:${chat}`;

/** The label that a typed number picks from those offered. */
export function chosenLabel(text: string, offered = '[]'): string | undefined {
  const index = typedIndex(text);
  const labels: string[] = JSON.parse(offered);
  return index === null ? undefined : labels[index];
}
