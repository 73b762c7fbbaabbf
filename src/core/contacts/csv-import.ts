import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import { phoneKey } from '../../engine/phone.js';
import type { Database } from '../../platform/database.js';
import { type Input, parseInput } from '../../platform/input.js';
import { problem } from '../../sdk/problem.js';
import { type Caller, requireRole } from '../access/caller.js';
import type { ImportResult } from '../csv/options.js';
import { refuseFaults } from '../csv/rows.js';
import { distinctTags } from './contact-input.js';
import { ContactFile, contactImportOptions, type PersonRow, sameName } from './csv-rows.js';
import { countryOf } from './find-contact.js';
import { type ContactRow, type ContactStore, withFields } from './store.js';

const AT_A_TIME = 500;
const DETAILS = ['name', 'phone', 'email', 'language', 'tags', 'notes'] as const;

/** A stored contact whom a row may mean. `sure` is by id or phone, and otherwise it is by email. */
type Match = ContactRow & { number: number; sure: boolean };

const MATCHES = `
  select number, sure, contact.*
  from jsonb_to_recordset($2) as given(number int, id uuid, key text, email text),
    lateral (select coalesce(
      (select id from contacts where id = given.id and tenant_id is not distinct from $1),
      (select contact_id from contact_merges where id = given.id and tenant_id = $1),
      (select contact_id from contact_phones where tenant_id = $1 and key = given.key)) as id) named,
    lateral (
      select named.id, true as sure where named.id is not null
      union all select id, false from contacts
      where named.id is null and tenant_id = $1 and lower(email) = lower(given.email)) found,
    lateral (
      select id, name, name_fixed as "nameFixed", language, language_fixed as "languageFixed", phone, email, tags, notes
      from contacts where id = found.id for no key update) contact`;

/** The use case that saves the rows of a CSV file as contacts. */
export class ContactImport {
  constructor(
    private readonly database: Database,
    private readonly store: ContactStore,
  ) {}

  /** All or nothing. A row changes the contact with its id, its phone, or its email and name. Any other is new. */
  async run(caller: Caller, bytes: Buffer, input: Input<typeof contactImportOptions>): Promise<ImportResult> {
    requireRole(caller, 'operator');
    const { tenantId } = caller;
    const options = parseInput(contactImportOptions, input);
    // The file is read before the transaction opens, since the embedded database serves nobody else during one.
    const file = await ContactFile.read(bytes, options, await countryOf(this.database.em(), tenantId));
    refuseFaults(file.issues);

    return this.database.transaction(async (em) => {
      const result = { created: 0, updated: 0, unchanged: 0 };
      const rowOf = new Map<string, number>();
      for (let start = 0; start < file.people.length; start += AT_A_TIME) {
        const people = file.people.slice(start, start + AT_A_TIME);
        const matches = await this.matches(em, tenantId, people);
        const [created, updated, rephoned]: [ContactRow[], ContactRow[], ContactRow[]] = [[], [], []];
        for (const person of people) {
          const old = matchOf(person, matches);
          const row = changed(old ?? { id: uuid() }, person, options.tag);
          const other = rowOf.get(row.id);
          if (other) file.repeated(person, other);
          rowOf.set(row.id, person.number);
          if (old && !differs(old, row)) continue;
          (old ? updated : created).push(row);
          if (row.phone !== old?.phone) rephoned.push(row);
          if (old) await this.store.releasePhone(em, { ...old, tenantId }, row.phone);
        }
        for (const [id, holder] of await this.store.claimPhones(em, tenantId, rephoned)) {
          const phone = rephoned.find((row) => row.id === id)?.phone ?? '';
          const taken = problem('phone_taken', 'is the phone of the contact {holder}; merge the two', {
            holder,
            phone,
          });
          file.fault(rowOf.get(id) ?? 0, 'phone', phone, taken);
        }
        await this.store.insert(em, tenantId, created);
        await this.store.update(em, tenantId, updated);
        result.created += created.length;
        result.updated += updated.length;
        result.unchanged += people.length - created.length - updated.length;
      }
      refuseFaults(file.issues);
      return result;
    });
  }

  private matches(em: EntityManager, tenantId: string, people: PersonRow[]): Promise<Match[]> {
    const given = people.map(({ number, id, fields: { phone, email } }) => ({
      number,
      id,
      key: phone && phoneKey(phone),
      email,
    }));
    return this.database.query(MATCHES, [tenantId, JSON.stringify(given)], em);
  }
}

/** An email alone does not say who it is, since a family may share one. */
function matchOf({ number, fields: { name, phone } }: PersonRow, matches: Match[]): Match | undefined {
  const [only, other] = matches.filter(
    (match) =>
      match.number === number && (match.sure || (sameName(match.name, name) && !(phone && match.phone))),
  );
  return other ? undefined : only;
}

/** A row of the contact's own export replaces their details. Any other adds to them, and takes nothing away. */
function changed(old: ContactRow, { id, fields }: PersonRow, tag: string | undefined): ContactRow {
  const replaces = id === old.id;
  const given = replaces ? fields : Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
  const kept = replaces && fields.tags ? [] : (old.tags ?? []);
  const row = withFields(old, {
    ...given,
    tags: distinctTags([...kept, ...(fields.tags ?? []), ...(tag ? [tag] : [])]),
  });
  // An export also holds profile names, which are still the service's to change.
  if (replaces && row.name === old.name) row.nameFixed = old.nameFixed;
  if (replaces && row.language === old.language) row.languageFixed = old.languageFixed;
  if (!replaces && old.phone) row.phone = old.phone;
  if (!replaces && old.notes && fields.notes)
    row.notes = old.notes.includes(fields.notes) ? old.notes : `${old.notes}\n\n${fields.notes}`;
  return row;
}

function differs(old: ContactRow, row: ContactRow): boolean {
  return DETAILS.some(
    (detail) => JSON.stringify(old[detail] ?? null) !== JSON.stringify(row[detail] ?? null),
  );
}
