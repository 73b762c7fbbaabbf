import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import type { Database } from '../../platform/database.js';
import { invalidInput, notFound } from '../../platform/errors.js';
import { idOrNothing } from '../../platform/slug.js';
import { entitiesOf } from './definitions.js';
import type { Entity } from './entities.js';
import type { Field, RecordData, Value } from './entity-input.js';
import { columnSql, comparableFields, isComparedAsJson, valueSql } from './filters.js';
import { ranksOf } from './search/match.js';
import { type Selection, type SelectionSql, selectionSql } from './selection.js';
import { isoTimeSql, SqlParameters } from './sql.js';
import { unknownField } from './values.js';

export type { Selection, Viewer } from './selection.js';

/** Text is sorted by its start, so that a cursor stays short. */
const SORTED_LENGTH = 200;
/** The batch size for work on many records. It is small because each may have 100,000 characters. */
export const RECORDS_AT_A_TIME = 200;
/** So many of the newest records are tried before the index. A common word fills its page among them. */
const NEWEST_TRIED = 2000;
/** A search for its best matches counts no further, since counting reads every match. */
export const MOST_COUNTED = 1000;

export const sortInput = z.strictObject({
  field: z.string().max(100),
  direction: z.enum(['asc', 'desc']).default('asc'),
});

export interface StoredRecord {
  id: string;
  contactId: string | null;
  data: RecordData;
  createdAt: Date;
  updatedAt: Date;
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

type Found = StoredRecord & Position & { total?: number };

interface Window {
  limit: number;
  offset?: number;
  after?: Position;
  sort?: z.infer<typeof sortInput>;
  /** Without it, records that the sort does not tell apart come newest first. */
  oldestFirst?: boolean;
  /** Without a sort, the records that fit the search best come first. */
  bestFirst?: boolean;
  lock?: 'no key update' | 'update';
  /** Gives each row the number of all that were found. */
  counted?: boolean;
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

  async find(em: EntityManager, selection: Selection, window: Window): Promise<Found[]> {
    const { limit, offset = 0, after, sort, bestFirst } = window;
    const ranks = bestFirst && !sort ? ranksOf(selection.entity, selection.search ?? '') : [];
    if (ranks.length === 0) return this.page(em, selection, window);
    // Each rank is a list of its own, so the many worse matches are never read. Its number is the sort key.
    const first = typeof after?.sortKey === 'number' ? after.sortKey : 0;
    const found: Found[] = [];
    for (const [index, has] of [...ranks, []].entries()) {
      const room = offset + limit - found.length;
      if (index < first || room === 0) continue;
      const ranked = { ...selection, rank: { has, lacks: ranks.slice(0, index) } };
      const rows = await this.page(em, ranked, { limit: room, after: index === first ? after : undefined });
      found.push(...rows.map((row) => ({ ...row, sortKey: index })));
    }
    return found.slice(offset);
  }

  private async sql(em: EntityManager, selection: Selection): Promise<[SelectionSql, SqlParameters]> {
    const { entity, search } = selection;
    const follows = search && entity.fields.some(({ type }) => type === 'relation');
    const parameters = new SqlParameters();
    return [
      selectionSql(selection, follows ? await entitiesOf(em, entity.tenantId) : [], parameters),
      parameters,
    ];
  }

  private async page(
    em: EntityManager,
    selection: Selection,
    window: Window,
    useIndex = false,
  ): Promise<Found[]> {
    const { limit, offset = 0, after, sort, oldestFirst, lock, counted } = window;
    const [{ where, all, indexed }, parameters] = await this.sql(em, selection);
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
    const triesNewest = indexed && !sort && !useIndex;
    const source = triesNewest
      ? `(select * from records where entity_id = ${parameters.add(selection.entity.id, 'uuid')} and ${rest}
          order by ${order} limit ${NEWEST_TRIED})`
      : (indexed?.() ?? all);
    const rows = await this.database.query<Row>(
      `select id, contact_id as "contactId", data, ${key} as "sortKey", ${counted ? '(count(*) over ())::int as total,' : ''}
         ${isoTimeSql('created_at')} as "createdAt", ${isoTimeSql('updated_at')} as "updatedAt"
       from ${source} as record where ${where} and ${rest} order by ${order}
       limit ${parameters.add(limit, 'int')} offset ${parameters.add(offset, 'int')} ${lock ? `for ${lock}` : ''}`,
      parameters.values,
      em,
    );
    if (triesNewest && rows.length < limit) return this.page(em, selection, window, true);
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
    window: Pick<Window, 'limit' | 'offset' | 'sort' | 'bestFirst'>,
  ): Promise<{ found: StoredRecord[]; total: number }> {
    const { limit, offset = 0, sort } = window;
    // A sort has to see every match anyway. With no filter, counting apart is quicker than holding them all.
    const counted = Boolean(sort && selection.filters?.length);
    const found = await this.find(em, selection, { ...window, counted });
    const isLastPage = found.length < limit && (found.length > 0 || offset === 0);
    const total = isLastPage ? offset + found.length : found[0]?.total;
    const most = window.bestFirst ? offset + MOST_COUNTED : undefined;
    return { found, total: total ?? (await this.count(em, selection, most)) };
  }

  /** The ids of the selected records. With `lock`, none of them can be deleted until the transaction ends. */
  async ids(em: EntityManager, selection: Selection, { lock = false } = {}): Promise<Set<string>> {
    const [{ where, all, indexed }, parameters] = await this.sql(em, selection);
    const text = `select id from ${indexed?.() ?? all} as record where ${where} ${lock ? 'for key share' : ''}`;
    const rows = await this.database.query<{ id: string }>(text, parameters.values, em);
    return new Set(rows.map(({ id }) => id));
  }

  /** It stops counting at `most`. */
  async count(em: EntityManager, selection: Selection, most?: number): Promise<number> {
    const [{ where, all, indexed }, parameters] = await this.sql(em, selection);
    const text = `with found as materialized (select from ${indexed?.() ?? all} as record where ${where})
      select count(*)::int as total from (select from found limit ${parameters.add(most, 'int')}) as counted`;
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
