import type { EntityManager } from '@mikro-orm/postgresql';
import { phoneKey, whatsappIds } from '../../engine/phone.js';
import type { Database } from '../../platform/database.js';
import { raiseSql } from '../events/event-log.js';
import type { ContactFields } from './contact-input.js';
import { type Contact, ContactPhone, Identity } from './entities.js';
import type { ContactCard } from './json.js';

/** The parts of a `with` statement that raise `contact.created` for `rows`, which are rows of `contacts`. */
export function contactCreatedSql(rows: string): string {
  return raiseSql(
    'contact_event',
    `select tenant_id, 'contact.created' as type, id as contact_id,
       jsonb_build_object('id', id, 'name', name, 'phone', phone, 'email', email, 'language', language, 'tags', tags,
         'external_type', external_type, 'sender', sender) as data
     from ${rows}`,
  );
}

/** A contact as it is to be stored. */
export type ContactRow = Pick<Contact, 'id'> & Partial<Omit<Contact, 'tenantId' | 'createdAt'>>;

const GIVEN = `jsonb_to_recordset($2) as given(id uuid, "externalType" text, sender text, name text, "nameFixed" boolean,
  language text, "languageFixed" boolean, phone text, email text, tags jsonb, notes text)`;
const COLUMNS = 'name, name_fixed, language, language_fixed, phone, email, tags, notes';
const VALUES = `given.name, coalesce("nameFixed", false), given.language, coalesce("languageFixed", false), given.phone,
  given.email, coalesce(given.tags, '[]'), given.notes`;

/** A row with what staff have said. What they left out stays, and a name or language that they changed is fixed. */
export function withFields(old: ContactRow, fields: ContactFields): ContactRow {
  const { name = old.name, language = old.language, phone = old.phone, email = old.email } = fields;
  const { tags = old.tags, notes = old.notes } = fields;
  return {
    id: old.id,
    name,
    nameFixed: fields.name === undefined ? old.nameFixed : name !== null,
    language,
    languageFixed: fields.language === undefined ? old.languageFixed : language !== null,
    phone,
    email,
    tags: tags ?? [],
    notes,
  };
}

/** Writes contacts and their numbers, one or a thousand at a time. */
export class ContactStore {
  constructor(private readonly database: Database) {}

  /** The caller has claimed their phones. */
  async insert(em: EntityManager, tenantId: string, rows: ContactRow[]): Promise<void> {
    await this.database.query(
      `with created as (
         insert into contacts (id, tenant_id, external_type, sender, ${COLUMNS})
         select id, $1, "externalType", sender, ${VALUES} from ${GIVEN} returning *),
       ${contactCreatedSql('created')} select`,
      [tenantId, JSON.stringify(rows)],
      em,
    );
  }

  /** The caller has locked them, and claimed their phones. */
  async update(em: EntityManager, tenantId: string, rows: ContactRow[]): Promise<void> {
    await this.database.query(
      `update contacts set (${COLUMNS}) = (${VALUES}) from ${GIVEN}
       where contacts.id = any($3) and contacts.id = given.id and tenant_id = $1`,
      [tenantId, JSON.stringify(rows), rows.map(({ id }) => id)],
      em,
    );
  }

  /**
   * Gives each row its phone, unless somebody else has it. Returns those holders, by the id of the row that lost.
   * The key decides: of two transactions with one number, the second waits for the first.
   */
  async claimPhones(em: EntityManager, tenantId: string, rows: ContactRow[]): Promise<Map<string, string>> {
    const claims = rows.flatMap(({ id, phone }) => (phone ? [{ id, phone, key: phoneKey(phone) }] : []));
    if (claims.length === 0) return new Map();
    const holders = await this.database.query<{ key: string; id: string }>(
      `insert into contact_phones as old (tenant_id, key, phone, contact_id)
       select distinct on (key) $1::uuid, key, phone, id from jsonb_to_recordset($2) as claim(id uuid, key text, phone text)
       order by key
       on conflict (tenant_id, key) do update set contact_id = old.contact_id returning key, contact_id as id`,
      [tenantId, JSON.stringify(claims)],
      em,
    );
    const byKey = new Map(holders.map(({ key, id }) => [key, id]));
    return new Map(
      claims.flatMap(({ id, key }) => (byKey.get(key) === id ? [] : [[id, byKey.get(key) ?? id]])),
    );
  }

  /** Frees the number that a contact had before `phone`, unless they write from it on WhatsApp. */
  async releasePhone(
    em: EntityManager,
    old: ContactRow & { tenantId: string },
    phone: string | null | undefined,
  ): Promise<void> {
    if (!old.phone || (phone && phoneKey(phone) === phoneKey(old.phone))) return;
    const theirs = { tenantId: old.tenantId, contactId: old.id };
    const sender = { $in: whatsappIds(old.phone) };
    if (!(await em.count(Identity, { ...theirs, externalType: 'whatsapp', sender })))
      await em.nativeDelete(ContactPhone, { ...theirs, key: phoneKey(old.phone) });
  }
}

/** Reads the identities and numbers of these contacts, who are all of one tenant. */
export async function cardsOf(em: EntityManager, contacts: readonly Contact[]): Promise<ContactCard[]> {
  const [first] = contacts;
  if (!first) return [];
  const theirs = { tenantId: first.tenantId, contactId: { $in: contacts.map(({ id }) => id) } };
  const identities = await em.find(Identity, theirs, {
    orderBy: { createdAt: 'asc' },
    disableIdentityMap: true,
  });
  const phones = await em.find(ContactPhone, theirs, { orderBy: { key: 'asc' }, disableIdentityMap: true });
  return contacts.map((contact) => ({
    contact,
    identities: identities.filter(({ contactId }) => contactId === contact.id),
    otherPhones: phones
      .filter(({ contactId, key }) => contactId === contact.id && key !== phoneKey(contact.phone ?? ''))
      .map(({ phone }) => phone),
  }));
}
