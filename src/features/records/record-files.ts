import type { EntityManager } from '@mikro-orm/postgresql';
import type { AgentConfig } from '../../core/agents/agent-input.js';
import type { ToolContext } from '../../core/agents/tool.js';
import { StoredFile } from '../../core/files/entities.js';
import { ANOTHERS_FILE, findFiles } from '../../core/files/find-files.js';
import type { Database } from '../../platform/database.js';
import { invalidField } from '../../platform/errors.js';
import { type Problem, problem } from '../../sdk/problem.js';
import { entitiesOf, isNamed } from './definitions.js';
import type { Entity } from './entities.js';
import type { StoredRecord, Viewer } from './query.js';

/** What a tool's caller writes for the file that the customer sent last. */
export const LATEST_FILE = 'latest';

const NOT_THEIRS = problem('file_not_theirs', 'must be a file that this customer has sent');

type Write = StoredRecord & { before: StoredRecord['data'] | null; reassigned?: boolean };

/** A file field's value that cannot be saved. */
export interface FileFault {
  recordId: string;
  field: string;
  kind: 'invalid';
  problem: Problem;
}

const fileKeys = ({ fields }: Entity): string[] =>
  fields.filter(({ type }) => type === 'file').map(({ key }) => key);

/** The values of file fields. Each has a row in `record_files`, which keeps its file from being deleted. */
export class RecordFiles {
  constructor(private readonly database: Database) {}

  /** Checks the files that these writes set or give to another contact, and puts each one's id in the place of its name. */
  async resolve(em: EntityManager, entity: Entity, writes: Write[], viewer: Viewer): Promise<FileFault[]> {
    const faults: FileFault[] = [];
    for (const field of fileKeys(entity)) {
      const changed = writes.filter(
        ({ data, before, reassigned }) =>
          data[field] !== undefined && (reassigned || data[field] !== before?.[field]),
      );
      const names = changed.map(({ data }) => String(data[field]));
      const find = await findFiles(em, entity.tenantId, names);
      for (const write of changed) {
        const found = find(String(write.data[field]));
        const fault = faultOf(found, entity, write, field, viewer);
        if (fault) faults.push({ recordId: write.id, field, kind: 'invalid', problem: fault });
        else if ('id' in found) write.data[field] = found.id;
      }
    }
    return faults;
  }

  /** Brings `record_files` in line with records that have just been stored. */
  async link(em: EntityManager, entity: Entity, ids: string[]): Promise<void> {
    const keys = fileKeys(entity);
    if (keys.length === 0) return;
    await this.database.query(
      'delete from record_files where entity_id = $1 and record_id = any($2)',
      [entity.id, ids],
      em,
    );
    await this.database.query(
      `insert into record_files (entity_id, record_id, field, file_id)
       select entity_id, id, field, (data ->> field)::uuid from records, unnest($3::text[]) as field
       where entity_id = $1 and id = any($2) and data ->> field is not null`,
      [entity.id, ids, keys],
      em,
    );
  }

  /** The entities that an agent may query, and that have a file field. */
  async entitiesWithFiles(
    em: EntityManager,
    tenantId: string,
    { tools_scope }: AgentConfig,
  ): Promise<Entity[]> {
    const names = Object.keys(tools_scope).filter((name) => tools_scope[name]?.includes('query'));
    if (names.length === 0) return [];
    return (await entitiesOf(em, tenantId)).filter(
      (entity) => fileKeys(entity).length > 0 && names.some((name) => isNamed(entity, name)),
    );
  }

  /** Whether the file is in a record that this agent may show to this customer, and is no other customer's. */
  async shows(
    em: EntityManager,
    config: AgentConfig,
    context: ToolContext,
    file: StoredFile,
  ): Promise<boolean> {
    const { tenantId, contactId, staff } = context;
    if (!staff && file.contactId && file.contactId !== contactId) return false;
    const entities = await this.entitiesWithFiles(em, tenantId, config);
    const open = entities.filter(({ access }) => staff || access === 'shared');
    const rows = await this.database.query(
      `select from record_files link join records on (records.entity_id, id) = (link.entity_id, record_id)
       where file_id = $1 and (link.entity_id = any($2) or (link.entity_id = any($3) and contact_id = $4)) limit 1`,
      [file.id, open.map(({ id }) => id), entities.map(({ id }) => id), contactId],
      em,
    );
    return rows.length > 0;
  }
}

/** A customer can set only a file that they sent. Nobody can put a customer's file where another would see it. */
function faultOf(
  found: StoredFile | Problem,
  { access }: Entity,
  record: Write,
  field: string,
  viewer: Viewer,
): Problem | undefined {
  if (viewer !== 'staff' && !('id' in found && found.messageId && found.contactId === viewer.contactId))
    return NOT_THEIRS;
  if (!('id' in found)) return found;
  if (found.status === 'lost' && found.id !== record.before?.[field])
    return problem('file_lost', 'is a file that could not be kept; it must be sent again');
  const isPrivate = access === 'customer' && (record.contactId ?? found.contactId) === found.contactId;
  return found.contactId && !isPrivate ? ANOTHERS_FILE : undefined;
}

/** A tool's arguments, with ids for `latest` and for the file that a flow's question was answered with. */
export async function withFileIds(
  em: EntityManager,
  entity: Entity,
  given: Record<string, unknown>,
  { tenantId, contactId, conversationId }: ToolContext,
): Promise<Record<string, unknown>> {
  const values = { ...given };
  for (const key of fileKeys(entity)) {
    const value = given[key];
    if (typeof value === 'object' && value !== null && 'id' in value) values[key] = value.id;
    if (value !== LATEST_FILE) continue;
    const newestFirst = { orderBy: { createdAt: 'desc', id: 'desc' } } as const;
    const pictureOrDocument = { $not: { mimeType: { $like: 'audio/%' } } };
    const file = await em.findOne(
      StoredFile,
      { tenantId, contactId, conversationId, ...pictureOrDocument },
      newestFirst,
    );
    if (!file) throw invalidField(key, 'no_file_sent', 'the customer has sent no file; ask them for it');
    values[key] = file.id;
  }
  return values;
}
