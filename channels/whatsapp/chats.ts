/** The store's key for where the person last wrote from, which is where WhatsApp expects the answer. */
export const addressKey = (chat: string): string => `address:${chat}`;

/** The store's key for the seconds after which a chat's messages disappear. A reply without them shows a warning. */
export const expirationKey = (chat: string): string => `expiration:${chat}`;

/** The store's key for the numbered list of the last reply. */
export const buttonsKey = (chat: string): string => `buttons:${chat}`;
