import { createHash } from 'node:crypto';
import type { EntityManager } from '@mikro-orm/postgresql';
import { eachPaced } from '../../engine/pace.js';
import { aboutValue } from '../../platform/about-value.js';
import type { Database } from '../../platform/database.js';
import { type Problem, problem } from '../../sdk/problem.js';
import { requireEntity } from './definitions.js';
import type { Entity } from './entities.js';
import type { Field, RecordData, Value } from './entity-input.js';
import type { RecordReader, StoredRecord, Viewer } from './query.js';
import type { RecordFiles } from './record-files.js';
import { comparable, isFolded } from './values.js';

const MAX_RECORD_LENGTH = 100_000;
const AT_A_TIME = 1000;
/** Of the JSON in one statement, which the driver encodes in one piece. */
const CHARACTERS_AT_A_TIME = 1_000_000;

/** A record to save, with the values that it had before. */
export interface RecordWrite extends StoredRecord {
  /** Null for a new record. The writer holds the lock on any other. */
  before: RecordData | null;
  /** Its contact changes, so the files that it holds are checked again. */
  reassigned?: boolean;
}

/** Why a record cannot be saved: it is too long, a unique value is taken, or a relation points nowhere. */
export interface StoreFault {
  recordId: string;
  field: string;
  kind: 'invalid' | 'taken';
  problem: Problem;
}

interface Change {
  recordId: string;
  value: Value;
}

/** By field key, the unique values and relations that `saveRows` has collected and `saveKeys` has yet to insert. */
export type PendingKeys = Map<string, { recordIds: string[]; values: Value[] }>;

export function* inBatches<Item>(items: Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += AT_A_TIME) yield items.slice(start, start + AT_A_TIME);
}

/** The hash by which a unique field's value is indexed. Values that differ only in case or accents get the same. */
export function uniqueDigest(field: Field, value: Value): string {
  return createHash('sha256')
    .update(String(comparable(field, value)))
    .digest('base64url');
}

function foldedOf(fields: Field[], data: RecordData): RecordData {
  const folded: RecordData = {};
  for (const field of fields) {
    const value = data[field.key];
    if (value !== undefined && isFolded(field)) folded[field.key] = comparable(field, value);
  }
  return folded;
}

function sizeFaults({ id, data }: RecordWrite): StoreFault[] {
  const lengths = Object.entries(data).map(([key, value]) => ({ key, length: String(value).length }));
  if (lengths.reduce((sum, { length }) => sum + length, 0) <= MAX_RECORD_LENGTH) return [];
  const { key } = lengths.reduce((longest, next) => (next.length > longest.length ? next : longest));
  const tooLong = problem('record_too_long', 'takes the record over {maximum} characters; shorten it', {
    maximum: MAX_RECORD_LENGTH,
  });
  return [{ recordId: id, field: key, kind: 'invalid', problem: tooLong }];
}

/** Writes records together with the rows that hold their unique values and their relations. */
export class RecordStore {
  constructor(
    private readonly database: Database,
    private readonly reader: RecordReader,
    private readonly files: RecordFiles,
  ) {}

  /** The caller holds the entity's lock, and rolls its transaction back if there is a fault. */
  async save(
    em: EntityManager,
    entity: Entity,
    writes: RecordWrite[],
    viewer: Viewer,
  ): Promise<StoreFault[]> {
    const pendingKeys: PendingKeys = new Map();
    const faults = await this.saveRows(em, entity, writes, pendingKeys, viewer);
    return [...faults, ...(await this.saveKeys(em, entity, pendingKeys, viewer))];
  }

  /**
   * The first half of `save`, for a caller with more records than fit in memory. Every row goes in before any key, so
   * that a record can point to a later one, and two can swap a unique value.
   */
  async saveRows(
    em: EntityManager,
    entity: Entity,
    writes: RecordWrite[],
    pendingKeys: PendingKeys,
    viewer: Viewer = 'staff',
  ): Promise<StoreFault[]> {
    const faults: StoreFault[] = await this.files.resolve(em, entity, writes, viewer);
    const statements: string[][] = [];
    let room = 0;
    await eachPaced(writes, (write) => {
      const { before: _, reassigned: __, ...record } = write;
      const row = JSON.stringify({ ...record, folded: foldedOf(entity.fields, record.data) });
      if (row.length > MAX_RECORD_LENGTH) faults.push(...sizeFaults(write));
      if (room <= 0) {
        statements.push([]);
        room = CHARACTERS_AT_A_TIME;
      }
      statements.at(-1)?.push(row);
      room -= row.length;
    });
    for (const rows of statements) await this.upsert(em, entity, `[${rows.join()}]`);
    if (faults.length === 0)
      await this.files.link(
        em,
        entity,
        writes.map(({ id }) => id),
      );

    for (const { key } of entity.fields.filter(({ unique, type }) => unique || type === 'relation')) {
      const changed = writes.filter(({ before, data }) => before?.[key] !== data[key]);
      const replaced = changed.filter(({ before }) => before?.[key] !== undefined).map(({ id }) => id);
      for (const ids of inBatches(replaced)) await this.deleteKeys(em, entity, key, ids);
      const pending = pendingKeys.get(key) ?? { recordIds: [], values: [] };
      pendingKeys.set(key, pending);
      for (const { id, data } of changed) {
        const value = data[key];
        if (value === undefined) continue;
        pending.recordIds.push(id);
        pending.values.push(value);
      }
    }
    return faults;
  }

  /** The second half of `save`. It stops early once it has more faults than anyone is shown. */
  async saveKeys(
    em: EntityManager,
    entity: Entity,
    pendingKeys: PendingKeys,
    viewer: Viewer,
  ): Promise<StoreFault[]> {
    const faults: StoreFault[] = [];
    for (const field of entity.fields) {
      const { recordIds = [], values = [] } = pendingKeys.get(field.key) ?? {};
      const changes = values.map((value, index) => ({ recordId: recordIds[index] ?? '', value }));
      for (const batch of inBatches(changes)) {
        if (faults.length >= AT_A_TIME) return faults;
        // A relation that the viewer may not set must not tell whether it is taken either.
        const broken = field.entity ? await this.insertLinks(em, entity, field, batch, viewer) : [];
        faults.push(...broken);
        if (field.unique && broken.length === 0)
          faults.push(...(await this.insertUniqueKeys(em, entity, field, batch, viewer)));
      }
    }
    return faults;
  }

  /** The ids of the records that have these values in a unique field, by digest. */
  async holders(
    em: EntityManager,
    entity: Entity,
    key: string,
    digests: string[],
  ): Promise<Map<string, string>> {
    const rows = await this.database.query<{ digest: string; id: string }>(
      'select digest, record_id as id from record_keys where entity_id = $1 and field = $2 and digest = any($3)',
      [entity.id, key, digests],
      em,
    );
    return new Map(rows.map(({ digest, id }) => [digest, id]));
  }

  /** Forgets a field's unique values, relations and files: those of some records, or with null those of all. */
  async deleteKeys(em: EntityManager, entity: Entity, key: string, ids: string[] | null): Promise<void> {
    const mine = `entity_id = $1 and field = $2 ${ids ? 'and record_id = any($3)' : ''}`;
    await this.database.query(
      `with keys as (delete from record_keys where ${mine}), files as (delete from record_files where ${mine})
       delete from record_links where ${mine}`,
      ids ? [entity.id, key, ids] : [entity.id, key],
      em,
    );
  }

  private async upsert(em: EntityManager, entity: Entity, rows: string): Promise<void> {
    const given = `jsonb_to_recordset($3) as given(
      id uuid, "contactId" uuid, data jsonb, folded jsonb, "createdAt" timestamptz, "updatedAt" timestamptz)`;
    await this.database.query(
      `insert into records (tenant_id, entity_id, id, contact_id, data, folded, created_at, updated_at)
       select $1, $2, given.* from ${given}
       on conflict (entity_id, id) do update set contact_id = excluded.contact_id, data = excluded.data,
         folded = excluded.folded, updated_at = excluded.updated_at`,
      [entity.tenantId, entity.id, rows],
      em,
    );
  }

  /** The index decides: of two transactions with one value, the second waits for the first and then loses. */
  private async insertUniqueKeys(
    em: EntityManager,
    entity: Entity,
    field: Field,
    changes: Change[],
    viewer: Viewer,
  ): Promise<StoreFault[]> {
    const claims: (Change & { digest: string })[] = [];
    await eachPaced(changes, (change) =>
      claims.push({ ...change, digest: uniqueDigest(field, change.value) }),
    );
    const won = await this.database.query<{ id: string }>(
      `insert into record_keys (entity_id, field, record_id, digest)
       select $1, $2, * from unnest($3::uuid[], $4::text[]) on conflict do nothing returning record_id as id`,
      [entity.id, field.key, claims.map(({ recordId }) => recordId), claims.map(({ digest }) => digest)],
      em,
    );
    const winners = new Set(won.map(({ id }) => id));
    const lost = claims.filter(({ recordId }) => !winners.has(recordId));
    if (lost.length === 0) return [];
    const holders = await this.holders(
      em,
      entity,
      field.key,
      lost.map(({ digest }) => digest),
    );
    const visible = await this.reader.ids(em, { entity, viewer, ids: [...holders.values()] });
    return lost.map(({ recordId, value, digest }) => {
      const holder = holders.get(digest) ?? '';
      const taken = visible.has(holder)
        ? aboutValue(value, problem('value_taken', 'must be unique, and record {holder} has it', { holder }))
        : problem('value_refused', 'this value cannot be used here; check it, or ask the business');
      return { recordId, field: field.key, kind: 'taken', problem: taken };
    });
  }

  private async insertLinks(
    em: EntityManager,
    entity: Entity,
    field: Field,
    changes: Change[],
    viewer: Viewer,
  ): Promise<StoreFault[]> {
    const target = await requireEntity(em, entity.tenantId, field.entity ?? '');
    const ids = changes.map(({ value }) => String(value));
    const found = await this.reader.ids(em, { entity: target, viewer, ids }, { lock: true });
    const broken = changes.filter(({ value }) => !found.has(String(value)));
    if (broken.length === 0) {
      await this.database.query(
        `insert into record_links (entity_id, field, target_entity_id, record_id, target_id)
         select $1, $2, $3, * from unnest($4::uuid[], $5::uuid[])`,
        [entity.id, field.key, target.id, changes.map(({ recordId }) => recordId), ids],
        em,
      );
    }
    const missing = problem('no_such_record', 'is not the id of a record of {entity}', {
      entity: target.slug,
    });
    return broken.map(({ recordId, value }) => ({
      recordId,
      field: field.key,
      kind: 'invalid',
      problem: aboutValue(value, missing),
    }));
  }
}
