import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { contactIdOf, requireContact } from '../../core/contacts/find-contact.js';
import type { Database } from '../../platform/database.js';
import { invalidField, refusal } from '../../platform/errors.js';
import { type Input, parseInput, says, timeZone } from '../../platform/input.js';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE, type Page } from '../../platform/page.js';
import { storableText } from '../../sdk/storable.js';
import { lockEntityForWrite, requireEntity } from './definitions.js';
import type { Entity } from './entities.js';
import { filterInput, MAX_FILTERS } from './filters.js';
import { type Position, type RecordReader, type Selection, type StoredRecord, sortInput } from './query.js';
import type { RecordWriter, WriteContext } from './writer.js';

/** A record together with its entity. */
export interface EntityRecord extends StoredRecord {
  entity: Entity;
}

const position = z
  .tuple([
    z.iso.datetime().regex(/^[1-9]/),
    z.uuid(),
    z.union([z.string().transform(storableText), z.number(), z.boolean(), z.null()]),
  ])
  .transform(([createdAt, id, sortKey]): Position => ({ createdAt: new Date(createdAt), id, sortKey }));

function cursorOf({ createdAt, id, sortKey }: Position): string {
  return Buffer.from(JSON.stringify([createdAt, id, sortKey])).toString('base64url');
}

function positionOf(cursor: string): Position | undefined {
  try {
    return position.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    return undefined;
  }
}

const contact = z.string().nullish().describe('The id of the contact that it belongs to.');

/** Which of an entity's records to list, and which page of them. */
export const recordQuery = z.strictObject({
  filters: z.array(filterInput).max(MAX_FILTERS).nullish(),
  search: z.string().max(200).nullish(),
  sort: sortInput.nullish(),
  contact,
  timezone: timeZone.nullish(),
  first: z.int().min(0).max(MAX_PAGE_SIZE).nullish(),
  after: z
    .string()
    .transform(positionOf)
    .refine((found) => found !== undefined, says('bad_cursor', 'is not a cursor that this list gave out'))
    .nullish(),
});
export const recordPatch = z.strictObject({
  data: z
    .record(z.string(), z.unknown(), says('bad_record_data', 'must be an object with a value for each field'))
    .describe('Values by field key. Null clears a field.'),
});
const ownerInput = z.strictObject({ contact });
export const recordInput = recordPatch.extend({ contact });

/** The use cases by which staff read and write records. */
export class Records {
  constructor(
    private readonly database: Database,
    private readonly reader: RecordReader,
    private readonly writer: RecordWriter,
  ) {}

  async get(caller: Caller, entityName: string, id: string): Promise<EntityRecord> {
    requireRole(caller, 'operator');
    const em = this.database.em();
    const entity = await requireEntity(em, caller.tenantId, entityName);
    return { ...(await this.reader.get(em, { entity, viewer: 'staff' }, id)), entity };
  }

  async list(
    caller: Caller,
    entityName: string,
    input: Input<typeof recordQuery>,
  ): Promise<Page<EntityRecord>> {
    requireRole(caller, 'operator');
    const { filters, search, sort, contact, timezone, first, after } = parseInput(recordQuery, input);
    const em = this.database.em();
    const entity = await requireEntity(em, caller.tenantId, entityName);
    const selection: Selection = {
      entity,
      viewer: 'staff',
      filters: filters ?? undefined,
      search: search ?? undefined,
      ownerId: typeof contact === 'string' ? await contactIdOf(em, caller.tenantId, contact) : undefined,
      notation: { timezone: timezone ?? undefined },
    };
    const size = first ?? DEFAULT_PAGE_SIZE;
    const window = { limit: size + 1, sort: sort ?? undefined, after: after ?? undefined };
    const rows = await this.reader.find(em, selection, window);
    return {
      edges: rows.slice(0, size).map((row) => ({ node: { ...row, entity }, cursor: cursorOf(row) })),
      hasNextPage: rows.length > size,
      hasPreviousPage: Boolean(after),
      count: () => this.reader.count(em, selection),
    };
  }

  async create(caller: Caller, entityName: string, input: Input<typeof recordInput>): Promise<EntityRecord> {
    requireRole(caller, 'operator');
    const { data, contact } = parseInput(recordInput, input);
    return this.write(caller, entityName, async (context) =>
      this.writer.create(context, data, await this.owner(context, contact)),
    );
  }

  async update(
    caller: Caller,
    entityName: string,
    id: string,
    input: Input<typeof recordPatch>,
  ): Promise<EntityRecord> {
    requireRole(caller, 'operator');
    const { data } = parseInput(recordPatch, input);
    return this.write(caller, entityName, async (context) =>
      this.writer.update(context, await this.writer.lock(context, id), data),
    );
  }

  async assign(
    caller: Caller,
    entityName: string,
    id: string,
    input: Input<typeof ownerInput>,
  ): Promise<EntityRecord> {
    requireRole(caller, 'operator');
    const { contact } = parseInput(ownerInput, input);
    return this.write(caller, entityName, async (context) => {
      const ownerId = await this.owner(context, contact);
      return this.writer.assign(context, await this.writer.lock(context, id), ownerId);
    });
  }

  async delete(caller: Caller, entityName: string, id: string): Promise<EntityRecord> {
    requireRole(caller, 'operator');
    return this.write(caller, entityName, async ({ em, entity }) => {
      // This lock waits for a write that is about to point here.
      const record = await this.reader.get(em, { entity, viewer: 'staff' }, id, 'update');
      await this.refuseIfPointedTo(em, entity, record.id);
      await this.database.query(
        'delete from records where tenant_id = $1 and entity_id = $2 and id = $3',
        [entity.tenantId, entity.id, record.id],
        em,
      );
      return record;
    });
  }

  private write(
    { tenantId }: Caller,
    entityName: string,
    work: (context: WriteContext) => Promise<StoredRecord>,
  ): Promise<EntityRecord> {
    return this.database.transaction(async (em) => {
      const entity = await lockEntityForWrite(em, tenantId, entityName);
      return { ...(await work({ em, entity, viewer: 'staff', prefix: 'data.' })), entity };
    });
  }

  private async owner(
    { em, entity }: WriteContext,
    contact: string | null | undefined,
  ): Promise<string | null> {
    if (contact === null || contact === undefined) return null;
    if (entity.access === 'shared') {
      const text = 'every customer sees the records of "{name}", so none can be given to one';
      throw invalidField('contact', 'shared_record_owner', text, { name: entity.name });
    }
    return (await requireContact(em, entity.tenantId, contact)).id;
  }

  private async refuseIfPointedTo(em: EntityManager, entity: Entity, id: string): Promise<void> {
    const [link] = await this.database.query<{ entity: string; field: string; record: string }>(
      `select slug as entity, field, record_id as record from record_links join entities on entities.id = entity_id
       where target_entity_id = $1 and target_id = $2 and (entity_id, record_id) <> ($1, $2) limit 1`,
      [entity.id, id],
      em,
    );
    if (!link) return;
    throw refusal(
      'conflict',
      'record_is_related',
      'Record {record} of {entity} points to this one in "{field}". Change or delete that one first.',
      link,
    );
  }
}
