import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import { invalidInput, notFound } from '../../platform/errors.js';
import { idOrNothing } from '../../platform/slug.js';
import type { Entity } from './entities.js';
import type { Notation } from './notation.js';
import type { RecordReader, StoredRecord, Viewer } from './query.js';
import type { RuleTrigger } from './rules/trigger.js';
import type { RecordStore, Write } from './store.js';
import { readData } from './values.js';

export interface Writing {
  em: EntityManager;
  /** As `entityToWrite` gave it. */
  entity: Entity;
  viewer: Viewer;
  notation?: Notation;
  /** What the paths of issues start with. */
  prefix?: string;
  /** For a rule's write: the chain of its execution. */
  chainId?: string;
}

/** How the API, the tools and the rules write one record. */
export class RecordWriter {
  constructor(
    private readonly reader: RecordReader,
    private readonly store: RecordStore,
    private readonly trigger: RuleTrigger,
  ) {}

  create(writing: Writing, given: Record<string, unknown>, contactId: string | null): Promise<StoredRecord> {
    const data = readData(writing.entity.fields, given, { ...writing, before: null });
    const now = new Date();
    return this.save(writing, { id: uuid(), contactId, data, before: null, createdAt: now, updatedAt: now });
  }

  /** A record that the viewer may not see gets the same answer as one that does not exist. */
  async lock({ em, entity, viewer }: Writing, id: string): Promise<StoredRecord> {
    const selection = { entity, viewer, ids: [idOrNothing(id)] };
    const [record] = await this.reader.find(em, selection, { limit: 1, lock: 'no key update' });
    if (!record) throw notFound('record', id);
    return record;
  }

  /** Takes the record as `lock` gave it. */
  async update(
    writing: Writing,
    record: StoredRecord,
    given: Record<string, unknown>,
  ): Promise<StoredRecord> {
    const { fields } = writing.entity;
    const before = record.data;
    const data = readData(fields, given, { ...writing, before });
    if (fields.every(({ key }) => data[key] === before[key])) return record;
    return this.save(writing, { ...record, data, before, updatedAt: new Date() });
  }

  assign(writing: Writing, record: StoredRecord, contactId: string | null): Promise<StoredRecord> {
    return this.save(writing, { ...record, contactId, before: record.data, updatedAt: new Date() });
  }

  private async save(writing: Writing, write: Write): Promise<StoredRecord> {
    const { em, entity, viewer, prefix = '' } = writing;
    const faults = await this.store.save(em, entity, [write], viewer);
    if (faults.length > 0) {
      throw invalidInput(
        faults.map(({ field, message }) => ({ path: prefix + field, message })),
        faults.every(({ kind }) => kind === 'taken') ? 'conflict' : 'invalid_input',
      );
    }
    await this.trigger.fire(em, entity, [write], writing.chainId);
    return write;
  }
}
