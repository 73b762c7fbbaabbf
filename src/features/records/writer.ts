import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import type { EventLog } from '../../core/events/event-log.js';
import { invalidInput } from '../../platform/errors.js';
import type { Entity } from './entities.js';
import { raiseRecordEvents } from './events.js';
import type { Notation } from './notation.js';
import type { RecordReader, StoredRecord, Viewer } from './query.js';
import type { RuleTrigger } from './rules/trigger.js';
import type { RecordStore, RecordWrite } from './store.js';
import { readData } from './values.js';

/** What a write of one record needs: the transaction, the entity, and who is writing. */
export interface WriteContext {
  em: EntityManager;
  /** As `lockEntityForWrite` gave it. */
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
    private readonly eventLog: EventLog,
  ) {}

  create(
    context: WriteContext,
    given: Record<string, unknown>,
    contactId: string | null,
  ): Promise<StoredRecord> {
    const data = readData(context.entity.fields, given, { ...context, before: null });
    const now = new Date();
    return this.save(context, { id: uuid(), contactId, data, before: null, createdAt: now, updatedAt: now });
  }

  /** Reads a record, and locks it for `update` or `assign`. */
  lock({ em, entity, viewer }: WriteContext, id: string): Promise<StoredRecord> {
    return this.reader.get(em, { entity, viewer }, id, 'no key update');
  }

  /** Takes the record as `lock` gave it. */
  async update(
    context: WriteContext,
    record: StoredRecord,
    given: Record<string, unknown>,
  ): Promise<StoredRecord> {
    const { fields } = context.entity;
    const before = record.data;
    const data = readData(fields, given, { ...context, before });
    if (fields.every(({ key }) => data[key] === before[key])) return record;
    return this.save(context, { ...record, data, before, updatedAt: new Date() });
  }

  assign(context: WriteContext, record: StoredRecord, contactId: string | null): Promise<StoredRecord> {
    const reassigned = contactId !== record.contactId;
    return this.save(context, {
      ...record,
      contactId,
      reassigned,
      before: record.data,
      updatedAt: new Date(),
    });
  }

  private async save(context: WriteContext, write: RecordWrite): Promise<StoredRecord> {
    const { em, entity, viewer, prefix = '' } = context;
    const faults = await this.store.save(em, entity, [write], viewer);
    if (faults.length > 0) {
      throw invalidInput(
        faults.map(({ field, problem }) => ({ path: prefix + field, ...problem })),
        faults.every(({ kind }) => kind === 'taken') ? 'conflict' : 'invalid_input',
      );
    }
    await raiseRecordEvents(this.eventLog, em, entity, [write]);
    await this.trigger.fire(em, entity, [write], context.chainId);
    return write;
  }
}
