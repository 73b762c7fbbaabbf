import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { contactIdOf, requireContact } from '../../core/contacts/find-contact.js';
import type { Database } from '../../platform/database.js';
import { invalidField, refusal } from '../../platform/errors.js';
import { type Input, parseInput, says, timeZone } from '../../platform/input.js';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE, type Page } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import { storableText } from '../../sdk/storable.js';
import { lockEntityForWrite, requireEntity } from './definitions.js';
import type { Entity } from './entities.js';
import { filterInput, MAX_FILTERS } from './filters.js';
import { recordName } from './names.js';
import { type Position, type RecordReader, type Selection, type StoredRecord, sortInput } from './query.js';
import type { RecordWriter, WriteContext } from './writer.js';

const MAX_IDS = 1000;

/** A record together with its entity. */
export interface EntityRecord extends StoredRecord {
  entity: Entity;
}

/** A record that a relation points to, with its entity's slug. */
export interface Link {
  entity: string;
  id: string;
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

const recordChoice = z.strictObject({
  filters: z.array(filterInput).max(MAX_FILTERS).nullish(),
  search: z.string().max(200).nullish(),
  contact,
  timezone: timeZone.nullish(),
});

/** Which of an entity's records to delete. Without `ids`, `count` guards against deleting more than was meant. */
export const recordsDeletion = recordChoice.extend({
  ids: z.array(z.string()).max(MAX_IDS).nullish().describe('Only these records.'),
  count: z.int().min(0).nullish().describe('How many are expected to go. Required without ids.'),
});

/** Which of an entity's records to list, and which page of them. */
export const recordQuery = recordChoice.extend({
  sort: sortInput.nullish(),
  best_first: z.boolean().nullish().describe('Without a sort: those that fit the search best come first.'),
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

async function selectionOf(
  em: EntityManager,
  entity: Entity,
  { filters, search, contact, timezone }: z.infer<typeof recordChoice>,
): Promise<Selection> {
  return {
    entity,
    viewer: 'staff',
    filters: filters ?? undefined,
    search: search ?? undefined,
    ownerId: typeof contact === 'string' ? await contactIdOf(em, entity.tenantId, contact) : undefined,
    notation: { timezone: timezone ?? undefined },
  };
}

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
    const { sort, best_first: bestFirst, first, after, ...choice } = parseInput(recordQuery, input);
    const em = this.database.em();
    const entity = await requireEntity(em, caller.tenantId, entityName);
    const selection = await selectionOf(em, entity, choice);
    const size = first ?? DEFAULT_PAGE_SIZE;
    const window = {
      limit: size + 1,
      sort: sort ?? undefined,
      after: after ?? undefined,
      bestFirst: bestFirst ?? false,
    };
    const rows = await this.reader.find(em, selection, window);
    return {
      edges: rows.slice(0, size).map((row) => ({ node: { ...row, entity }, cursor: cursorOf(row) })),
      hasNextPage: rows.length > size,
      hasPreviousPage: Boolean(after),
      count: () => this.reader.count(em, selection),
    };
  }

  /** Reads the records that relations point to, and gives what tells each one's name. */
  async names(caller: Caller, links: readonly Link[]): Promise<(link: Link) => string | null> {
    requireRole(caller, 'operator');
    const em = this.database.em();
    const names = new Map<string, string | null>();
    for (const slug of new Set(links.map((link) => link.entity))) {
      const entity = await requireEntity(em, caller.tenantId, slug);
      const ids = links.filter((link) => link.entity === slug).map(({ id }) => id);
      for (const { id, data } of await this.reader.find(
        em,
        { entity, viewer: 'staff', ids },
        { limit: ids.length },
      ))
        names.set(`${slug} ${id}`, recordName(entity, data));
    }
    return ({ entity, id }) => names.get(`${entity} ${id}`) ?? null;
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
      const record = await this.reader.get(em, { entity, viewer: 'staff' }, id, 'update');
      await this.remove(em, entity, [record.id]);
      return record;
    });
  }

  /** Deletes all that are chosen, or none, and gives their number. */
  async deleteMany(
    caller: Caller,
    entityName: string,
    input: Input<typeof recordsDeletion>,
  ): Promise<number> {
    requireRole(caller, 'operator');
    const { ids, count, ...choice } = parseInput(recordsDeletion, input);
    if (!ids && typeof count !== 'number') throw invalidField('count', 'required', 'is required without ids');
    return this.database.transaction(async (em) => {
      const entity = await lockEntityForWrite(em, caller.tenantId, entityName);
      const selection = { ...(await selectionOf(em, entity, choice)), ids: ids?.map(idOrNothing) };
      const found = [...(await this.reader.ids(em, selection))];
      if (typeof count === 'number' && found.length !== count) {
        const text = '{found} records match, and not {count}, so none was deleted. Look at them again.';
        throw refusal('conflict', 'other_record_count', text, { found: found.length, count });
      }
      return this.remove(em, entity, found);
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

  /** Deletes records, unless one that stays points to any of them. */
  private async remove(em: EntityManager, entity: Entity, ids: string[]): Promise<number> {
    const chosen = 'records where entity_id = $1 and id in (select unnest($2::uuid[]))';
    const run = <Row extends object>(text: string): Promise<Row[]> =>
      this.database.query<Row>(text, [entity.id, ids], em);
    // This lock waits for a write that is about to point here.
    const [locked] = await run<{ count: number }>(
      `select count(*)::int from (select from ${chosen} order by id for update) as locked`,
    );
    const [link] = await run<{ entity: string; field: string; record: string }>(
      `select slug as entity, field, record_id as record from record_links join entities on entities.id = entity_id
       where target_entity_id = $1 and target_id = any($2::uuid[]) and not (entity_id = $1 and record_id = any($2::uuid[])) limit 1`,
    );
    if (link) {
      const text =
        'Record {record} of {entity} points in "{field}" to a record that would go. Change or delete that one first.';
      throw refusal('conflict', 'record_is_related', text, {
        record: link.record,
        entity: link.entity,
        field: link.field,
      });
    }
    await run(`delete from ${chosen}`);
    return locked?.count ?? 0;
  }
}
