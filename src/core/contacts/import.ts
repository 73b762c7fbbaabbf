import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import { phoneKey } from '../../engine/phone.js';
import type { Database } from '../../platform/database.js';
import { type Input, parseInput } from '../../platform/input.js';
import type { ImportPreview } from '../../sdk/import-preview.js';
import { problem } from '../../sdk/problem.js';
import { type Caller, requireRole } from '../access/caller.js';
import { ImportFile } from '../imports/import-file.js';
import type { ImportResult } from '../imports/options.js';
import type { Outcome } from '../imports/outcome.js';
import { type Importer, previewImport, runImport } from '../imports/run.js';
import type { ReaderPool } from '../reading/reader-pool.js';
import { localeOf } from '../workbooks/locale.js';
import type { ConsentBook } from './consent-book.js';
import { distinctTags } from './contact-input.js';
import { countryOf } from './find-contact.js';
import { CONTACT_FIELDS, contactImportOptions, People, type PersonRow, sameName } from './import-rows.js';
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

type Options = Input<typeof contactImportOptions>;

/** The use cases that save the rows of a CSV file or a workbook as contacts, and that say what doing so would change. */
export class ContactImport {
  constructor(
    private readonly database: Database,
    private readonly readers: ReaderPool,
    private readonly store: ContactStore,
    private readonly consents: ConsentBook,
  ) {}

  /** All or nothing. A row changes the contact with its id, its phone, or its email and name. Any other is new. */
  async run(caller: Caller, bytes: Buffer, input: Options): Promise<ImportResult> {
    return runImport(this.database, await this.open(caller, bytes, input));
  }

  async preview(caller: Caller, bytes: Buffer, input: Options): Promise<ImportPreview> {
    return previewImport(this.database, await this.open(caller, bytes, input));
  }

  private async open(caller: Caller, bytes: Buffer, input: Options): Promise<Importer> {
    requireRole(caller, 'operator');
    const { tenantId } = caller;
    const options = parseInput(contactImportOptions, input);
    const country = await countryOf(this.database.em(), tenantId);
    const upload = { readers: this.readers, bytes, options, locale: localeOf(country) };
    const file = await ImportFile.open(upload, CONTACT_FIELDS);
    const people = new People(file);
    const keys = new Set([...CONTACT_FIELDS.keys, ...file.columns.map(({ field }) => field.key)]);
    const fields = [...keys].map((key) => ({ key, label: null, type: 'text', unique: false }));
    return {
      file,
      options,
      parse: () => people.read(country),
      write: (em, outcome) => this.write(em, caller, people, options.tag, outcome),
      describe: () => ({ fields, decimal: null, date_order: null }),
    };
  }

  private async write(
    em: EntityManager,
    { tenantId, name: author }: Caller,
    people: People,
    tag: string | undefined,
    outcome: Outcome,
  ): Promise<void> {
    const rowOf = new Map<string, number>();
    for (let start = 0; start < people.rows.length; start += AT_A_TIME) {
      const batch = people.rows.slice(start, start + AT_A_TIME);
      const matches = await this.matches(em, tenantId, batch);
      const standingOf = await this.standings(em, tenantId, batch, matches);
      const choices: Parameters<ConsentBook['record']>[2] = [];
      const [created, updated, rephoned]: [ContactRow[], ContactRow[], ContactRow[]] = [[], [], []];
      for (const person of batch) {
        const old = matchOf(person, matches);
        const row = changed(old ?? { id: uuid() }, person, tag);
        const other = rowOf.get(row.id);
        if (other) people.repeated(person, other);
        rowOf.set(row.id, person.number);
        const was = standingOf(row);
        // No file undoes a withdrawal.
        const granted = was === false ? was : (person.consent?.granted ?? was);
        if (person.consent?.granted && !granted) outcome.keptWithdrawn += 1;
        if (person.consent && granted !== was && !other)
          choices.push({ ...person.consent, contactId: row.id, via: 'import', author });
        if (old && !differs(old, row) && granted === was) {
          outcome.unchanged(person.number);
          continue;
        }
        outcome.written(
          person.number,
          row.name ?? row.phone ?? row.email ?? '',
          old ? { ...detailsOf(old), consent: was } : null,
          { ...detailsOf(row), consent: granted },
        );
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
        people.fault(rowOf.get(id) ?? 0, 'phone', phone, taken);
      }
      await this.store.insert(em, tenantId, created);
      await this.store.update(em, tenantId, updated);
      if (choices.length > 0) await this.consents.record(em, tenantId, choices);
    }
  }

  /** What a contact has chosen about offers so far. The phone of someone who withdrew and was erased counts as a no. */
  private async standings(
    em: EntityManager,
    tenantId: string,
    people: PersonRow[],
    matches: Match[],
  ): Promise<(row: ContactRow) => boolean | undefined> {
    if (!people.some(({ consent }) => consent)) return () => undefined;
    const chosen = await this.consents.standing(
      em,
      tenantId,
      matches.map(({ id }) => id),
    );
    const phones = [...people.map(({ fields }) => fields), ...matches].flatMap(({ phone }) => phone || []);
    const erased = await this.consents.withdrawnAndErased(em, tenantId, phones);
    return ({ id, phone }) => chosen.get(id) ?? (phone && erased.has(phone) ? false : undefined);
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

function detailsOf(row: ContactRow): Record<string, string | null> {
  return Object.fromEntries(DETAILS.map((detail) => [detail, [row[detail] ?? []].flat().join(', ') || null]));
}

function differs(old: ContactRow, row: ContactRow): boolean {
  return DETAILS.some(
    (detail) => JSON.stringify(old[detail] ?? null) !== JSON.stringify(row[detail] ?? null),
  );
}
