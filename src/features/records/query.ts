import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { phoneDigits, phoneKey } from '../../engine/phone.js';
import { fold } from '../../engine/text.js';
import type { Database } from '../../platform/database.js';
import { invalidInput, notFound } from '../../platform/errors.js';
import { idOrNothing } from '../../platform/slug.js';
import { BOOKINGS_AS_RECORDS } from './bookings-view.js';
import type { Entity } from './entities.js';
import type { Field, RecordData, Value } from './entity-input.js';
import {
  columnSql,
  comparableFields,
  type Filter,
  filtersSql,
  isComparedAsJson,
  valueSql,
} from './filters.js';
import type { Notation } from './notation.js';
import { isoTimeSql, SqlParameters } from './sql.js';
import { isFolded, unknownField } from './values.js';

/** Text is sorted by its start, so that a cursor stays short. */
const SORTED_LENGTH = 200;
/** The batch size for work on many records. It is small because each may have 100,000 characters. */
export const RECORDS_AT_A_TIME = 200;
/** Up to this many fields, naming each is several times quicker than unpacking the record. */
const FIELDS_NAMED_IN_SEARCH = 12;

export const sortInput = z.strictObject({
  field: z.string().max(100),
  direction: z.enum(['asc', 'desc']).default('asc'),
});

/** Who reads or writes records: a customer, who is kept to their own, or staff and business rules, who reach all. */
export type Viewer = 'staff' | { contactId: string };

export interface StoredRecord {
  id: string;
  contactId: string | null;
  data: RecordData;
  createdAt: Date;
  updatedAt: Date;
}

/** Which of an entity's records a read is about, and who is reading. */
export interface Selection {
  entity: Entity;
  viewer: Viewer;
  ids?: string[];
  ownerId?: string;
  filters?: Filter[];
  /** Words that must each be in some text of the record. */
  search?: string;
  notation?: Notation;
}

/** Where a record stands in a sorted list. */
export interface Position {
  id: string;
  createdAt: Date;
  sortKey: Value | null;
}

type Row = Omit<StoredRecord & Position, 'createdAt' | 'updatedAt'> & {
  createdAt: string;
  updatedAt: string;
  total?: number;
};

interface Window {
  limit: number;
  offset?: number;
  after?: Position;
  sort?: z.infer<typeof sortInput>;
  /** Without it, records that the sort does not tell apart come newest first. */
  oldestFirst?: boolean;
  lock?: 'no key update' | 'update';
  /** Gives each row the number of all that were found. */
  counted?: boolean;
}

function hasWordSql({ fields, source }: Entity, word: string, parameters: SqlParameters): string {
  const texts = fields.filter(isFolded);
  if (source !== 'records' || texts.length === 0 || texts.length > FIELDS_NAMED_IN_SEARCH)
    return `exists (select from jsonb_each_text(folded) where strpos(value, ${word}) > 0)`;
  return `(${texts.map((field) => `strpos(${columnSql(field, parameters)}, ${word}) > 0`).join(' or ')})`;
}

/** The `from` and `where` of every read of records. This is what keeps a customer to their own. */
function fromSql(selection: Selection, parameters: SqlParameters): string {
  const { entity, viewer, ids, ownerId, filters = [], search = '', notation } = selection;
  const conditions = [`tenant_id = ${parameters.add(entity.tenantId, 'uuid')}`];
  if (entity.source === 'records') conditions.push(`entity_id = ${parameters.add(entity.id, 'uuid')}`);
  if (viewer !== 'staff' && entity.access === 'customer') {
    conditions.push(`contact_id = ${parameters.add(viewer.contactId, 'uuid')}`);
  }
  if (ids) conditions.push(`id = any(${parameters.add(ids, 'uuid[]')})`);
  if (ownerId) conditions.push(`contact_id = ${parameters.add(ownerId, 'uuid')}`);
  const filtered = filtersSql(entity.fields, filters, parameters, { notation });
  if (filtered.issues.length > 0) throw invalidInput(filtered.issues);
  conditions.push(...filtered.conditions);
  const words = [...new Set(fold(search).whole.split(' ').filter(Boolean))];
  const hasWords = words.map((word) => hasWordSql(entity, parameters.add(word, 'text'), parameters));
  // A number is one thing to look for, however it is spaced.
  const hasPhone = (phoneDigits(search) ? entity.fields : [])
    .filter(({ type }) => type === 'phone')
    .map(
      (field) => `strpos(${columnSql(field, parameters)}, ${parameters.add(phoneKey(search), 'text')}) > 0`,
    );
  if (words.length > 0) conditions.push(`(${[hasWords.join(' and '), ...hasPhone].join(' or ')})`);
  const source = entity.source === 'bookings' ? BOOKINGS_AS_RECORDS : 'records';
  return `from ${source} as record where ${conditions.join(' and ')}`;
}

function sortField(entity: Entity, key: string): Field {
  const known = comparableFields(entity.fields);
  const field = known.find((candidate) => candidate.key === key);
  if (!field) throw invalidInput([unknownField('sort.field', known, `"${key}"`)]);
  return field;
}

/** Runs every query that reads records, limited to what the viewer may see. */
export class RecordReader {
  constructor(private readonly database: Database) {}

  async find(
    em: EntityManager,
    selection: Selection,
    window: Window,
  ): Promise<(StoredRecord & Position & { total?: number })[]> {
    const { limit, offset = 0, after, sort, oldestFirst, lock, counted } = window;
    const parameters = new SqlParameters();
    const from = fromSql(selection, parameters);
    const [age, beyond] = oldestFirst ? ['asc', '>'] : ['desc', '<'];
    let order = `created_at ${age}, id ${age}`;
    let rest = after
      ? `(created_at, id) ${beyond} (${parameters.add(after.createdAt, 'timestamptz')}, ${parameters.add(after.id, 'uuid')})`
      : 'true';
    let key = 'null::text';
    if (sort) {
      const field = sortField(selection.entity, sort.field);
      const column = columnSql(field, parameters);
      const [direction, past] = sort.direction === 'desc' ? ['desc', '<'] : ['asc', '>'];
      key = isComparedAsJson(field) ? column : `left(${column}, ${SORTED_LENGTH})`;
      order = `${key} ${direction} nulls last, ${order}`;
      if (after?.sortKey === null) rest = `${key} is null and ${rest}`;
      else if (after) {
        const last = valueSql(field, after.sortKey, parameters);
        rest = `(${key} ${past} ${last} or ${key} is null or (${key} = ${last} and ${rest}))`;
      }
    }
    const rows = await this.database.query<Row>(
      `select id, contact_id as "contactId", data, ${key} as "sortKey", ${counted ? '(count(*) over ())::int as total,' : ''}
         ${isoTimeSql('created_at')} as "createdAt", ${isoTimeSql('updated_at')} as "updatedAt"
       ${from} and ${rest} order by ${order}
       limit ${parameters.add(limit, 'int')} offset ${parameters.add(offset, 'int')} ${lock ? `for ${lock}` : ''}`,
      parameters.values,
      em,
    );
    return rows.map((row) => ({
      ...row,
      createdAt: new Date(row.createdAt),
      updatedAt: new Date(row.updatedAt),
    }));
  }

  /** One record by its id. One that the viewer may not see gets the same error as one that does not exist. */
  async get(
    em: EntityManager,
    selection: Selection,
    id: string,
    lock?: Window['lock'],
  ): Promise<StoredRecord> {
    const [record] = await this.find(em, { ...selection, ids: [idOrNothing(id)] }, { limit: 1, lock });
    if (!record) throw notFound('record', id);
    return record;
  }

  /** A page and how many there are in all, reading the records once where that will do. */
  async findAndCount(
    em: EntityManager,
    selection: Selection,
    window: Pick<Window, 'limit' | 'offset' | 'sort'>,
  ): Promise<{ found: StoredRecord[]; total: number }> {
    const { limit, offset = 0, sort } = window;
    // A sort has to see every match anyway. With no filter, counting apart is quicker than holding them all.
    const counted = Boolean(sort && selection.filters?.length);
    const found = await this.find(em, selection, { ...window, counted });
    const isLastPage = found.length < limit && (found.length > 0 || offset === 0);
    const total = isLastPage ? offset + found.length : found[0]?.total;
    return { found, total: total ?? (await this.count(em, selection)) };
  }

  /** The ids of the selected records. With `lock`, none of them can be deleted until the transaction ends. */
  async ids(em: EntityManager, selection: Selection, { lock = false } = {}): Promise<Set<string>> {
    const parameters = new SqlParameters();
    const text = `select id ${fromSql(selection, parameters)} ${lock ? 'for key share' : ''}`;
    const rows = await this.database.query<{ id: string }>(text, parameters.values, em);
    return new Set(rows.map(({ id }) => id));
  }

  async count(em: EntityManager, selection: Selection): Promise<number> {
    const parameters = new SqlParameters();
    const text = `select count(*)::int as total ${fromSql(selection, parameters)}`;
    const [row] = await this.database.query<{ total: number }>(text, parameters.values, em);
    return row?.total ?? 0;
  }

  /** Oldest first, a few hundred at a time. */
  async *batches(em: EntityManager, selection: Selection): AsyncGenerator<StoredRecord[]> {
    let after: Position | undefined;
    for (;;) {
      const batch = await this.find(em, selection, { limit: RECORDS_AT_A_TIME, oldestFirst: true, after });
      after = batch.at(-1);
      if (!after) return;
      yield batch;
    }
  }
}
