import type { EntityManager } from '@mikro-orm/postgresql';
import type { AgentConfig } from '../../core/agents/agent-input.js';
import type { DatabaseTool, Tool, ToolContext, ToolOutput, ToolSource } from '../../core/agents/tool.js';
import { lockContacts } from '../../core/contacts/find-contact.js';
import type { Database } from '../../platform/database.js';
import { invalidInput, refusal } from '../../platform/errors.js';
import { type Issue, issueAt } from '../../sdk/problem.js';
import { readOnlyReason } from './bookings-view.js';
import { inZone } from './dates.js';
import { entitiesOf, isNamed, lockEntityForWrite, requireEntity } from './definitions.js';
import type { Entity } from './entities.js';
import type { Field, RecordData } from './entity-input.js';
import { proposalText } from './proposal.js';
import { MOST_COUNTED, type RecordReader, type StoredRecord, type Viewer } from './query.js';
import { withFileIds } from './record-files.js';
import {
  createInput,
  DEFAULT_LIMIT,
  MAX_LIMIT,
  type QueryInput,
  queryInput,
  updateInput,
} from './tool-input.js';
import { isBlank } from './values.js';
import type { RecordWriter, WriteContext } from './writer.js';

const MAX_RESULT_LENGTH = 16_000;
const MAX_SHOWN_TEXT = 2000;
const CUT_MARK = '… [cut]';
const RECEIPTS = {
  create: { en: 'I saved a new record in', es: 'Guardé un registro nuevo en' },
  update: { en: 'I updated a record in', es: 'Actualicé un registro en' },
};

function viewerOf({ staff, contactId }: ToolContext): Viewer {
  return staff ? 'staff' : { contactId };
}

/** A record as a model sees it: flat, in the agent's time zone, with long texts cut, and with no owner. */
function shown(
  { fields }: Entity,
  { id, data, createdAt }: StoredRecord,
  zone: string,
): Record<string, unknown> {
  const longTexts = Object.values(data).filter((value) => String(value).length > 100).length;
  const room = Math.min(MAX_SHOWN_TEXT, Math.floor((MAX_RESULT_LENGTH * 0.75) / longTexts));
  const values = fields.map(({ key, type }) => {
    const value = data[key] ?? null;
    if (typeof value !== 'string') return [key, value];
    if (type === 'datetime') return [key, inZone(value, zone)];
    return [key, value.length > room ? value.slice(0, room) + CUT_MARK : value];
  });
  return { id, ...Object.fromEntries(values), created_at: inZone(createdAt.toISOString(), zone) };
}

function outline({ key, type, options, entity, description }: Field): string {
  const kind = options?.join(' | ') ?? (entity ? `id of ${entity}` : type);
  return `${key} (${kind}${description ? `; ${description}` : ''})`;
}

function withoutStaffFields(entity: Entity): Entity {
  return { ...entity, fields: entity.fields.filter((field) => !field.staff_only) };
}

function about({ name, description }: Entity): string {
  return `"${name}"${description ? ` (${description})` : ''}`;
}

/** Gives agents `query_`, `create_` and `update_` for the entities in their `tools_scope`. */
export class RecordTools implements ToolSource {
  constructor(
    private readonly database: Database,
    private readonly reader: RecordReader,
    private readonly writer: RecordWriter,
  ) {}

  async tools(em: EntityManager, tenantId: string, config: AgentConfig): Promise<Tool[]> {
    const scope = Object.entries(config.tools_scope);
    if (scope.length === 0) return [];
    return (await entitiesOf(em, tenantId)).flatMap((entity) => {
      const allowed = scope.filter(([name]) => isNamed(entity, name)).flatMap(([, operations]) => operations);
      const tools: Tool[] = [];
      if (allowed.includes('query')) tools.push(this.queryTool(entity));
      if (allowed.includes('create')) tools.push(this.createTool(entity));
      if (allowed.includes('update')) tools.push(this.updateTool(entity));
      return tools;
    });
  }

  /** There is nothing to find or change in an entity with no records, and customers cannot write to every entity. */
  async idle(tenantId: string, config: AgentConfig, staff: boolean): Promise<string[]> {
    if (Object.keys(config.tools_scope).length === 0) return [];
    const entities = await this.database.query<{ slug: string; empty: boolean; closed: boolean }>(
      `select slug, access = 'shared' and not customers_may_write as closed,
         case source when 'bookings' then (select 1 from bookings where tenant_id = $1 limit 1)
           else (select 1 from records where entity_id = entities.id order by created_at limit 1) end is null as empty
       from entities where tenant_id = $1`,
      [tenantId],
    );
    return entities.flatMap(({ slug, empty, closed }) => [
      ...(empty ? [`query_${slug}`, `update_${slug}`] : []),
      ...(closed && !staff ? [`create_${slug}`, `update_${slug}`] : []),
    ]);
  }

  /** A write to a shared entity that customers may not write passes, since a staff turn may make it. */
  async check(em: EntityManager, tenantId: string, config: AgentConfig): Promise<Issue[]> {
    const scope = Object.entries(config.tools_scope);
    if (scope.length === 0) return [];
    const entities = await entitiesOf(em, tenantId);
    if (scope.length > 1000)
      return [issueAt('tools_scope', 'scope_too_large', 'names more entities than there can be')];
    return scope.flatMap(([name, operations]) => {
      const path = `tools_scope.${name}`;
      const entity = entities.find((candidate) => isNamed(candidate, name));
      if (!entity) {
        const known = entities.slice(0, 20).map(({ slug }) => slug);
        const choice = known.length > 0 ? ', or use one of: {known}' : '';
        return [issueAt(path, 'no_such_entity', `names no entity; define it first${choice}`, { known })];
      }
      const writes = operations.some((operation) => operation !== 'query');
      return writes && entity.source === 'bookings' ? [{ path, ...readOnlyReason(entity) }] : [];
    });
  }

  // A tool is kept for a while, so it reads its entity anew for each call: the access may have changed.

  private queryTool(offered: Entity): DatabaseTool<QueryInput> {
    const own = offered.access === 'customer' ? ' A customer gets only their own.' : '';
    return {
      reaches: 'database',
      name: `query_${offered.slug}`,
      description: `Finds records of ${about(offered)}.${own} Fields: ${offered.fields.map(outline).join(', ')}.`,
      input: queryInput(offered),
      run: async ({ search, filters, sort, limit = DEFAULT_LIMIT, offset = 0 }, context, em) => {
        const { tenantId, timezone } = context;
        const entity = await requireEntity(em, tenantId, offered.id);
        const selection = { entity, viewer: viewerOf(context), search, filters, notation: { timezone } };
        const { found, total } = await this.reader.findAndCount(em, selection, {
          sort,
          offset,
          bestFirst: Boolean(search),
          limit: Math.min(limit, MAX_LIMIT),
        });
        let length = 0;
        const records = found
          .map((record) => shown(entity, record, timezone))
          .filter((record, index) => {
            length += JSON.stringify(record).length;
            return index === 0 || length <= MAX_RESULT_LENGTH;
          });
        const next = offset + records.length;
        const stopped = search && total === offset + MOST_COUNTED && { total_is_at_least: true };
        return { result: { records, total, ...stopped, ...(next < total && { next_offset: next }) } };
      },
    };
  }

  private createTool(offered: Entity): DatabaseTool<Record<string, unknown>> {
    return {
      reaches: 'database',
      name: `create_${offered.slug}`,
      description: `Saves a new record of ${about(offered)}.`,
      input: createInput(offered),
      customerInput: createInput(withoutStaffFields(offered)),
      run: async (given, context, em) => {
        const writing = await this.writeContext(em, offered, context);
        const values = await withFileIds(em, writing.entity, given, context);
        const record = await this.writer.create(writing, values, context.staff ? null : context.contactId);
        refuseStaffFields(writing, record.data, ({ default: value }) => value);
        if (context.proposing) {
          const text = await proposalText({ ...writing, reader: this.reader }, record.data, context);
          return { result: null, proposal: { text, input: values } };
        }
        return written('create', writing.entity, record, context);
      },
    };
  }

  private updateTool(offered: Entity): DatabaseTool<{ id: string }> {
    return {
      reaches: 'database',
      name: `update_${offered.slug}`,
      description: `Changes a record of ${about(offered)}. Pass only the fields that change; null clears one.`,
      input: updateInput(offered),
      customerInput: updateInput(withoutStaffFields(offered)),
      run: async ({ id, ...given }, context, em) => {
        const writing = await this.writeContext(em, offered, context);
        const before = await this.writer.lock(writing, id);
        refuseCutTexts(given, before.data);
        // A flow's missing variable arrives as blank text, which must not wipe a value.
        const changes = Object.entries(given).filter(([, value]) => value === null || !isBlank(value));
        const record = await this.writer.update(
          writing,
          before,
          await withFileIds(em, writing.entity, Object.fromEntries(changes), context),
        );
        refuseStaffFields(writing, record.data, ({ key }) => before.data[key]);
        return written('update', writing.entity, record, context);
      },
    };
  }

  private async writeContext(
    em: EntityManager,
    offered: Entity,
    context: ToolContext,
  ): Promise<WriteContext> {
    const { tenantId, contactId, staff, timezone } = context;
    const entity = await lockEntityForWrite(em, tenantId, offered.id);
    if (!staff && entity.access === 'shared' && !entity.customersMayWrite) {
      throw refusal(
        'forbidden',
        'staff_only_entity',
        'Customers can read "{name}", but only staff can change it.',
        { name: entity.name },
      );
    }
    await lockContacts(em, tenantId, [contactId]);
    return { em, entity, viewer: viewerOf(context), notation: { timezone } };
  }
}

/** Refuses a text that the model was shown cut short and now writes back, since its end would be lost. */
function refuseCutTexts(given: Record<string, unknown>, before: RecordData): void {
  const isCut = (value: unknown): boolean => typeof value === 'string' && value.includes(CUT_MARK);
  const issues = Object.entries(given)
    .filter(([key, value]) => isCut(value) && !isCut(before[key]))
    .map(([key]) =>
      issueAt(key, 'truncated_text', 'was shown cut short, and would lose its end; leave it out'),
    );
  if (issues.length > 0) throw invalidInput(issues);
}

/**
 * Refuses a customer's change of a staff-only field, which undoes the write. It looks at the saved values, since
 * models repeat values that they do not mean to change.
 */
function refuseStaffFields(
  { entity, viewer }: WriteContext,
  data: RecordData,
  expected: (field: Field) => unknown,
): void {
  if (viewer === 'staff') return;
  const issues = entity.fields
    .filter((field) => field.staff_only && data[field.key] !== expected(field))
    .map(({ key }) => issueAt(key, 'staff_only_field', 'only staff can set this; leave it out'));
  if (issues.length > 0) throw invalidInput(issues, 'forbidden');
}

function written(
  operation: keyof typeof RECEIPTS,
  entity: Entity,
  record: StoredRecord,
  { language, timezone }: ToolContext,
): ToolOutput {
  return {
    result: shown(entity, record, timezone),
    receipt: `${RECEIPTS[operation][language]} ${entity.name}.`,
  };
}
