import type { EntityManager } from '@mikro-orm/postgresql';
import type { Contact } from './entities.js';

/** Every feature that keeps something on a contact provides this. */
export interface ContactData {
  /** Top-level keys of the export, such as `bookings`. */
  exportFor(em: EntityManager, contact: Contact): Promise<Record<string, unknown>>;
  /** Runs in the erasing transaction, once no turn of the contact can write any more. */
  eraseFor(em: EntityManager, contact: Contact): Promise<void>;
}
