import { type EntityManager, type FilterQuery, raw } from '@mikro-orm/postgresql';
import { validate as isUuid, v7 as uuid } from 'uuid';
import { z } from 'zod';
import { phoneDigits } from '../../engine/phone.js';
import type { Database } from '../../platform/database.js';
import { invalidField, refusal } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { findPage, nextCursor, type Page, type PageRequest } from '../../platform/page.js';
import { EXTERNAL_TYPES } from '../../sdk/message.js';
import { type Caller, requireRole } from '../access/caller.js';
import { type contactInput, contactInputIn } from './contact-input.js';
import { Contact, ContactMerge, Identity } from './entities.js';
import { contactIdOf, countryOf, lockForEdit, requireContact, seizeContacts } from './find-contact.js';
import { type ContactCard, type ContactJson, type ContactList, contactJson } from './json.js';
import type { ContactMerger } from './merger.js';
import { type ContactRow, type ContactStore, cardsOf, withFields } from './store.js';
import { termsQuery, withTerms } from './terms.js';

export const contactFilter = z.object({
  search: z
    .string()
    .trim()
    .max(200)
    .nullish()
    .describe('The starts of words of a name, a tag or an email, or a phone or part of one.'),
  tag: z.string().trim().max(50).nullish().describe('Only those with this tag.'),
  externalType: z.enum(EXTERNAL_TYPES).nullish(),
  sender: z.string().nullish(),
});
type Filter = z.output<typeof contactFilter>;

export const mergeInput = z.strictObject({
  keep: z.string().describe('The contact who stays.'),
  merge: z.string().describe('The contact whose identities, history and rows move to them.'),
});

/** The use cases that find, create, edit and merge contacts. */
export class Contacts {
  constructor(
    private readonly database: Database,
    private readonly store: ContactStore,
    private readonly merger: ContactMerger,
  ) {}

  async get(caller: Caller, reference: string): Promise<Contact> {
    requireRole(caller, 'operator');
    return requireContact(this.database.em(), caller.tenantId, reference);
  }

  /** By the id asked for, which may be one from before a merge. */
  async byIds(caller: Caller, ids: readonly string[]): Promise<Map<string, Contact>> {
    requireRole(caller, 'operator');
    const [em, { tenantId }] = [this.database.em(), caller];
    const rows = await em.find(Contact, { tenantId, id: { $in: [...ids] } });
    const found = new Map<string, Contact>(rows.map((contact) => [contact.id, contact]));
    const missing = ids.filter((id) => !found.has(id));
    if (missing.length === 0) return found;
    for (const { id } of await em.find(ContactMerge, { tenantId, id: { $in: missing } }))
      found.set(id, await requireContact(em, tenantId, id));
    return found;
  }

  async cards(caller: Caller, contacts: readonly Contact[]): Promise<ContactCard[]> {
    requireRole(caller, 'operator');
    return cardsOf(this.database.em(), contacts);
  }

  async json(caller: Caller, contact: Contact): Promise<ContactJson> {
    const [card = { contact, identities: [], otherPhones: [] }] = await this.cards(caller, [contact]);
    return contactJson(card);
  }

  async listJson(
    caller: Caller,
    filter: Input<typeof contactFilter>,
    request: PageRequest,
  ): Promise<ContactList> {
    const page = await this.list(caller, filter, request);
    const cards = await this.cards(
      caller,
      page.edges.map(({ node }) => node),
    );
    const next_cursor = nextCursor(page);
    return { contacts: cards.map(contactJson), total: await page.count(), next_cursor };
  }

  async list(caller: Caller, filter: Input<typeof contactFilter>, page: PageRequest): Promise<Page<Contact>> {
    requireRole(caller, 'operator');
    const em = this.database.em();
    const where = await conditionsOf(em, caller.tenantId, parseInput(contactFilter, filter));
    return { ...(await findPage(em, Contact, where(), page)), count: () => em.count(Contact, where()) };
  }

  async create(caller: Caller, input: Input<typeof contactInput>): Promise<Contact> {
    requireRole(caller, 'operator');
    const { tenantId } = caller;
    return this.database.transaction(async (em) => {
      const row = withFields(
        { id: uuid() },
        parseInput(contactInputIn(await countryOf(em, tenantId)), input),
      );
      if (!row.name && !row.phone && !row.email)
        throw invalidField('name', 'empty_contact', 'a contact needs a name, a phone or an email');
      await this.claimPhone(em, tenantId, row);
      await this.store.insert(em, tenantId, [row]);
      return requireContact(em, tenantId, row.id);
    });
  }

  /** What is left out stays, and null clears. */
  async update(caller: Caller, reference: string, input: Input<typeof contactInput>): Promise<Contact> {
    requireRole(caller, 'operator');
    const { tenantId } = caller;
    return this.database.transaction(async (em) => {
      const fields = parseInput(contactInputIn(await countryOf(em, tenantId)), input);
      const old = await requireContact(em, tenantId, reference);
      await lockForEdit(em, [old.id]);
      await em.refresh(old);
      const row = withFields(old, fields);
      if (row.phone !== old.phone) await this.claimPhone(em, tenantId, row);
      await this.store.releasePhone(em, old, row.phone);
      await this.store.update(em, tenantId, [row]);
      return requireContact(em, tenantId, old.id);
    });
  }

  /** Merging two who are one already changes nothing, so the call can be repeated. */
  async merge(caller: Caller, given: Input<typeof mergeInput>): Promise<Contact> {
    requireRole(caller, 'operator');
    const input = parseInput(mergeInput, given);
    const { tenantId } = caller;
    if (input.keep === input.merge)
      throw invalidField('merge', 'same_contact', 'must be another contact than the one to keep');
    return this.database.transaction(async (em) => {
      const [keep, merged] = await seizeContacts(em, tenantId, [input.keep, input.merge]);
      if (keep !== merged) await this.merger.merge(em, keep, merged);
      return requireContact(em, tenantId, keep.id);
    });
  }

  private async claimPhone(em: EntityManager, tenantId: string, row: ContactRow): Promise<void> {
    const holder = (await this.store.claimPhones(em, tenantId, [row])).get(row.id);
    if (!holder) return;
    const text = 'The contact {holder} already has the phone {phone}. Edit that contact, or merge the two.';
    throw refusal('conflict', 'phone_taken', text, { holder, phone: row.phone ?? '' });
  }
}

/** It gives a function, since the ORM takes a raw condition only once. */
async function conditionsOf(
  em: EntityManager,
  tenantId: string,
  { search, tag, externalType, sender }: Filter,
): Promise<() => FilterQuery<Contact>> {
  const parts: (() => FilterQuery<Contact>)[] = [() => ({ tenantId })];
  if (tag) {
    const query = await termsQuery(em, { tag });
    parts.push(() => withTerms(tenantId, query));
  }
  if (search) {
    const { query, ids } = await searchFor(em, tenantId, search);
    parts.push(() => withTerms(tenantId, query, ids));
  }
  if (typeof sender === 'string') {
    const ids = await writingAs(em, tenantId, sender, externalType);
    parts.push(() => ({ id: { $in: ids } }));
  } else if (externalType) {
    const theirs = 'exists (select from identities where contact_id = ALIAS.id and external_type = ?)';
    parts.push(() => ({ [raw((alias) => theirs.replace('ALIAS', alias), [externalType])]: [] }));
  }
  return () => ({ $and: parts.map((part) => part()) });
}

/** What to ask the index, and the contacts whom the text names outright: by an id, a whole phone or a service's id. */
export async function searchFor(
  em: EntityManager,
  tenantId: string,
  search: string,
): Promise<{ query: string | null; ids: string[] }> {
  const digits = phoneDigits(search);
  const ids = await writingAs(em, tenantId, search);
  if (digits || isUuid(search)) ids.push(await contactIdOf(em, tenantId, search));
  const wanted = /^[^\s@]+@\S*$/.test(search)
    ? { email: search }
    : { words: digits?.replace(/^0+/, '') ?? search };
  return { query: await termsQuery(em, { ...wanted, prefix: true }), ids };
}

async function writingAs(
  em: EntityManager,
  tenantId: string,
  sender: string,
  type?: Filter['externalType'],
): Promise<string[]> {
  // Naming every type lets it use the index.
  const externalType = { $in: type ? [type] : [...EXTERNAL_TYPES] };
  return (await em.find(Identity, { tenantId, externalType, sender })).map(({ contactId }) => contactId);
}
