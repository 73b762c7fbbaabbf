import type { EntityManager } from '@mikro-orm/postgresql';
import { validate as isUuid, NIL } from 'uuid';
import { type Country, phoneDigits, phoneKey, readPhone } from '../../engine/phone.js';
import { textKey } from '../../engine/text.js';
import { notFound, refusal } from '../../platform/errors.js';
import { storableText } from '../../sdk/storable.js';
import { Tenant } from '../access/entities.js';
import { Contact, ContactMerge, ContactPhone } from './entities.js';
import { termsQuery, withTerms } from './terms.js';

const MAX_REFERENCE_LENGTH = 320;
/** How many contacts whose names share these words are looked at for the one who has exactly this name. */
const MAX_NAMESAKES = 200;
const ANEW = { refresh: true };

export async function countryOf(em: EntityManager, tenantId: string): Promise<Country | null> {
  return (await em.findOneOrFail(Tenant, tenantId)).country ?? null;
}

/** The id of the contact who has this number in any spelling. */
export async function holderOf(em: EntityManager, tenantId: string, phone: string): Promise<string | null> {
  const where = { tenantId, key: phoneKey(phone) };
  return (await em.findOne(ContactPhone, where, { disableIdentityMap: true }))?.contactId ?? null;
}

/** The contacts who have this email. Unlike a phone, a family may share one. */
export async function withEmail(em: EntityManager, tenantId: string, email: string): Promise<Contact[]> {
  return em.find(Contact, withTerms(tenantId, await termsQuery(em, { email })), { limit: 2 });
}

/**
 * Today's id for a contact's id, an id that they had before a merge, their phone, their email or their whole name.
 * What names nobody gives an id that finds nothing, so it can go straight into a filter. It is for staff's input only.
 */
export async function contactIdOf(em: EntityManager, tenantId: string, reference: string): Promise<string> {
  if (isUuid(reference)) {
    const merge = await em.findOne(ContactMerge, { tenantId, id: reference }, ANEW);
    return merge?.contactId ?? reference.toLowerCase();
  }
  const text = storableText(reference).trim();
  if (text.length > MAX_REFERENCE_LENGTH) return NIL;
  if (phoneDigits(text))
    return (await holderOf(em, tenantId, readPhone(text, await countryOf(em, tenantId)) ?? text)) ?? NIL;

  const [only, other] = await (text.includes('@') ? withEmail : withName)(em, tenantId, text);
  if (!other) return only?.id ?? NIL;
  throw refusal('conflict', 'ambiguous_contact', 'More than one contact is "{name}". Use the id.', {
    name: text,
  });
}

async function withName(em: EntityManager, tenantId: string, words: string): Promise<Contact[]> {
  const where = withTerms(tenantId, await termsQuery(em, { words }));
  const similar = await em.find(Contact, where, { limit: MAX_NAMESAKES });
  if (similar.length === MAX_NAMESAKES) return similar;
  return similar.filter(({ name }) => name && textKey(name) === textKey(words));
}

/**
 * Keeps contacts from being erased or merged away until the transaction ends. It gives today's id for each of these
 * that the tenant has. An erasure locks a contact before their rows, so a writer calls this before it locks any.
 */
export async function lockContacts(
  em: EntityManager,
  tenantId: string,
  ids: string[],
): Promise<Map<string, string>> {
  const locked = await em.execute<{ id: string }[]>(
    'select id from contacts where tenant_id = ? and id = any(?::uuid[]) order by id for key share',
    [tenantId, `{${ids.filter((id) => isUuid(id))}}`],
  );
  const found = new Map(locked.map(({ id }) => [id, id]));
  const missing = ids.filter((id) => isUuid(id) && !found.has(id));
  if (missing.length === 0) return found;
  // Read after the lock, so that a merge that it had to wait for is followed too.
  const merges = await em.find(ContactMerge, { tenantId, id: { $in: missing } }, ANEW);
  const kept = await lockContacts(
    em,
    tenantId,
    merges.map(({ contactId }) => contactId),
  );
  for (const { id, contactId } of merges) {
    const current = kept.get(contactId);
    if (current) found.set(id, current);
  }
  return found;
}

/** The contact whom `contactIdOf` finds. In a transaction, they are locked as by `lockContacts`. */
export async function findContact(
  em: EntityManager,
  tenantId: string,
  reference: string,
): Promise<Contact | null> {
  const named = await contactIdOf(em, tenantId, reference);
  const id = em.isInTransaction() ? (await lockContacts(em, tenantId, [named])).get(named) : named;
  return id ? em.findOne(Contact, { tenantId, id }, ANEW) : null;
}

/** As `findContact`, but it throws `not_found`. */
export async function requireContact(
  em: EntityManager,
  tenantId: string,
  reference: string,
): Promise<Contact> {
  const contact = await findContact(em, tenantId, reference);
  if (!contact) throw notFound('contact', reference);
  return contact;
}

/**
 * Locks contacts for a merge or an erasure, so that no message of theirs is accepted and no row is written for them
 * until the transaction ends. It gives them in the order asked, as they are then.
 */
export async function seizeContacts<const References extends string[]>(
  em: EntityManager,
  tenantId: string,
  references: References,
): Promise<{ [Index in keyof References]: Contact }> {
  const currentIds = async (): Promise<string[]> => {
    const ids: string[] = [];
    for (const reference of references) ids.push(await contactIdOf(em, tenantId, reference));
    return ids;
  };
  const ids = await currentIds();
  const identities = `select from identities where tenant_id = ? and contact_id in (?)
    order by external_type, sender for update`;
  const contacts = 'select from contacts where tenant_id = ? and id in (?) order by id for update';
  // The second time is for an identity that joined them while the contacts' lock was awaited.
  for (const lock of [identities, contacts, identities]) await em.execute(lock, [tenantId, ids]);
  if (String(await currentIds()) !== String(ids)) return seizeContacts(em, tenantId, references);

  const found = await em.find(Contact, { tenantId, id: { $in: ids } }, ANEW);
  // `map` keeps the length, which the compiler forgets.
  return ids.map((id, index) => {
    const contact = found.find((row) => row.id === id);
    if (!contact) throw notFound('contact', references[index] ?? id);
    return contact;
  }) as { [Index in keyof References]: Contact };
}

/** Keeps others from changing these contacts, while their turns go on. */
export async function lockForEdit(em: EntityManager, ids: string[]): Promise<void> {
  await em.execute('select from contacts where id = any(?::uuid[]) order by id for no key update', [
    `{${ids}}`,
  ]);
}
