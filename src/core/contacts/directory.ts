import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import { parseInput } from '../../platform/input.js';
import { cutText } from '../../sdk/storable.js';
import { contactInputIn, MAX_NAME_LENGTH } from './contact-input.js';
import { Contact } from './entities.js';
import { countryOf, requireContact } from './find-contact.js';
import { type ContactStore, withFields } from './store.js';

/** What features ask about contacts, inside their own transactions. */
export class ContactDirectory {
  constructor(private readonly store: ContactStore) {}

  /** For a number that staff gave, and never for one that a customer typed. A bad one is refused at the path `phone`. */
  async findOrCreateByPhone(
    em: EntityManager,
    tenantId: string,
    phone: string,
    name?: string | null,
  ): Promise<Contact> {
    const row = withFields(
      { id: uuid() },
      parseInput(contactInputIn(await countryOf(em, tenantId)), { phone, name }),
    );
    const holder = (await this.store.claimPhones(em, tenantId, [row])).get(row.id);
    if (!holder) await this.store.insert(em, tenantId, [row]);
    else if (row.name) await this.nameIfUnnamed(em, tenantId, holder, row.name);
    return requireContact(em, tenantId, holder ?? row.id);
  }

  /** For a name that a customer gave as their own, as for a booking. */
  async nameIfUnnamed(em: EntityManager, tenantId: string, id: string, name: string): Promise<void> {
    const tidy = cutText(name.trim(), MAX_NAME_LENGTH);
    if (tidy) await em.nativeUpdate(Contact, { tenantId, id, name: null }, { name: tidy });
  }
}
