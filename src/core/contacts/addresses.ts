import type { EntityManager } from '@mikro-orm/postgresql';
import { whatsappIds } from '../../engine/phone.js';
import type { ExternalType } from '../../sdk/message.js';
import { Contact, Identity } from './entities.js';

/** Where a contact can be written to. */
export interface Address {
  externalType: ExternalType;
  sender: string;
  /** They have never written from it: it is the WhatsApp id that their phone stands for. */
  assumed: boolean;
}

/** A contact's identities, oldest first, and then the WhatsApp id of their phone if that is none of them. */
export async function addressesOf(
  em: EntityManager,
  tenantId: string,
  contactId: string,
): Promise<Address[]> {
  const options = { disableIdentityMap: true };
  const identities = await em.find(
    Identity,
    { tenantId, contactId },
    { ...options, orderBy: { createdAt: 'asc' } },
  );
  const known = identities.map(({ externalType, sender }) => ({ externalType, sender, assumed: false }));
  const phone = (await em.findOne(Contact, { tenantId, id: contactId }, options))?.phone;
  if (!phone) return known;
  const ids = whatsappIds(phone);
  if (known.some(({ externalType, sender }) => externalType === 'whatsapp' && ids.includes(sender)))
    return known;
  return [...known, { externalType: 'whatsapp', sender: ids[0], assumed: true }];
}
