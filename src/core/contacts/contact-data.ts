import type { EntityManager } from '@mikro-orm/postgresql';
import type { Contact } from './entities.js';

/** How a feature exports, erases and merges what it keeps on a contact. */
export interface ContactData {
  /** Top-level keys of the export, such as `bookings`. */
  exportFor(em: EntityManager, contact: Contact): Promise<Record<string, unknown>>;
  /** Runs in the erasing transaction, once no turn of the contact can write any more. They had a part in `conversationIds`. */
  eraseFor(em: EntityManager, contact: Contact, conversationIds: string[]): Promise<void>;
  /** Gives `keep` all that `merged` has. It runs in the merging transaction, once no turn of `merged` can write any more. */
  mergeInto(em: EntityManager, keep: Contact, merged: Contact): Promise<void>;
}
