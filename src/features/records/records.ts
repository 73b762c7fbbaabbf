import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import type { Database } from '../../platform/database.js';
import { invalidInput, notFound, TurnoError } from '../../platform/errors.js';
import { parseInput, timeZone } from '../../platform/input.js';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE, type Page } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import { storableText } from '../../sdk/storable.js';
import { entityToWrite, requireEntity } from './definitions.js';
import type { Entity } from './entities.js';
import { filterInput, MAX_FILTERS } from './filters.js';
import { holdContacts } from './owners.js';
import { type Position, type RecordReader, type Selection, type StoredRecord, sortInput } from './query.js';
import type { RecordWriter, Writing } from './writer.js';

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

const listInput = z.strictObject({
  filters: z.array(filterInput).max(MAX_FILTERS).nullish(),
  search: z.string().max(200).nullish(),
  sort: sortInput.nullish(),
  contact: z.string().nullish(),
  timezone: timeZone.nullish(),
  first: z.int().min(0).max(MAX_PAGE_SIZE).nullish(),
  after: z
    .string()
    .transform(positionOf)
    .refine((found) => found !== undefined, 'is not a cursor that this list gave out')
    .nullish(),
});
const updateInput = z.strictObject({
  data: z.record(z.string(), z.unknown(), 'must be an object with a value for each field'),
});
const assignInput = z.strictObject({ contact: z.string().nullish() });
const createInput = updateInput.extend(assignInput.shape);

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
    const [record] = await this.reader.find(
      em,
      { entity, viewer: 'staff', ids: [idOrNothing(id)] },
      { limit: 1 },
    );
    if (!record) throw notFound('record', id);
    return { ...record, entity };
  }

  async list(caller: Caller, entityName: string, input: unknown): Promise<Page<EntityRecord>> {
    requireRole(caller, 'operator');
    const { filters, search, sort, contact, timezone, first, after } = parseInput(listInput, input);
    const em = this.database.em();
    const entity = await requireEntity(em, caller.tenantId, entityName);
    const selection: Selection = {
      entity,
      viewer: 'staff',
      filters: filters ?? undefined,
      search: search ?? undefined,
      ownerId: typeof contact === 'string' ? idOrNothing(contact) : undefined,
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

  async create(caller: Caller, entityName: string, input: unknown): Promise<EntityRecord> {
    requireRole(caller, 'operator');
    const { data, contact } = parseInput(createInput, input);
    return this.write(caller, entityName, async (writing) =>
      this.writer.create(writing, data, await this.owner(writing, contact)),
    );
  }

  async update(caller: Caller, entityName: string, id: string, input: unknown): Promise<EntityRecord> {
    requireRole(caller, 'operator');
    const { data } = parseInput(updateInput, input);
    return this.write(caller, entityName, async (writing) =>
      this.writer.update(writing, await this.writer.lock(writing, id), data),
    );
  }

  async assign(caller: Caller, entityName: string, id: string, input: unknown): Promise<EntityRecord> {
    requireRole(caller, 'operator');
    const { contact } = parseInput(assignInput, input);
    return this.write(caller, entityName, async (writing) => {
      const ownerId = await this.owner(writing, contact);
      return this.writer.assign(writing, await this.writer.lock(writing, id), ownerId);
    });
  }

  async delete(caller: Caller, entityName: string, id: string): Promise<EntityRecord> {
    requireRole(caller, 'operator');
    return this.write(caller, entityName, async ({ em, entity }) => {
      // This lock waits for a write that is about to point here.
      const selection: Selection = { entity, viewer: 'staff', ids: [idOrNothing(id)] };
      const [record] = await this.reader.find(em, selection, { limit: 1, lock: 'update' });
      if (!record) throw notFound('record', id);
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
    work: (writing: Writing) => Promise<StoredRecord>,
  ): Promise<EntityRecord> {
    return this.database.transaction(async (em) => {
      const entity = await entityToWrite(em, tenantId, entityName);
      return { ...(await work({ em, entity, viewer: 'staff', prefix: 'data.' })), entity };
    });
  }

  private async owner({ em, entity }: Writing, contact: string | null | undefined): Promise<string | null> {
    if (contact === null || contact === undefined) return null;
    if (entity.access === 'shared') {
      const message = `every customer sees the records of "${entity.name}", so none can be given to one`;
      throw invalidInput([{ path: 'contact', message }]);
    }
    const [id] = await holdContacts(this.database, em, entity.tenantId, [idOrNothing(contact)]);
    if (!id) throw notFound('contact', contact);
    return id;
  }

  private async refuseIfPointedTo(em: EntityManager, entity: Entity, id: string): Promise<void> {
    const [link] = await this.database.query<{ slug: string; field: string; id: string }>(
      `select slug, field, record_id as id from record_links join entities on entities.id = entity_id
       where target_entity_id = $1 and target_id = $2 and (entity_id, record_id) <> ($1, $2) limit 1`,
      [entity.id, id],
      em,
    );
    if (!link) return;
    throw new TurnoError(
      'conflict',
      `Record ${link.id} of ${link.slug} points to this one in "${link.field}". Change or delete that one first.`,
    );
  }
}
