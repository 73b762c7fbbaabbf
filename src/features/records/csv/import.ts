import type { EntityManager } from '@mikro-orm/postgresql';
import { validate as isUuid, v7 as uuid } from 'uuid';
import { type Caller, requireRole } from '../../../core/access/caller.js';
import { lockContacts } from '../../../core/contacts/find-contact.js';
import { cellIssue } from '../../../core/csv/columns.js';
import type { ImportResult } from '../../../core/csv/options.js';
import { MAX_FAULTS, refuseFaults } from '../../../core/csv/rows.js';
import { decode, readTable } from '../../../core/csv/table.js';
import type { EventLog } from '../../../core/events/event-log.js';
import { eachPaced } from '../../../engine/pace.js';
import { aboutValue } from '../../../platform/about-value.js';
import type { Database } from '../../../platform/database.js';
import { refusal } from '../../../platform/errors.js';
import { type Input, parseInput } from '../../../platform/input.js';
import { type Issue, type Problem, problem } from '../../../sdk/problem.js';
import { refuseIfView } from '../bookings-view.js';
import { lockEntityForWrite, requireEntity } from '../definitions.js';
import type { Entity } from '../entities.js';
import type { Field, RecordData } from '../entity-input.js';
import { raiseRecordEvents } from '../events.js';
import { RECORDS_AT_A_TIME, type RecordReader, type StoredRecord } from '../query.js';
import type { RuleTrigger } from '../rules/trigger.js';
import {
  type PendingKeys,
  type RecordStore,
  type RecordWrite,
  type StoreFault,
  uniqueDigest,
} from '../store.js';
import { readValue, tryRead } from '../values.js';
import { type ParsedRow, type ParsedRows, parseRows } from './cells.js';
import { type Column, fieldsByHeader, readHeader } from './columns.js';
import { importOptions } from './options.js';

/** A parsed file that is being imported, with the faults found so far. */
class ImportState {
  readonly now = new Date();
  /** The row that each record comes from. */
  readonly rowOf = new Map<string, number>();
  /** Today's id of each contact that it names. */
  readonly contacts = new Map<string, string>();

  constructor(
    readonly entity: Entity,
    readonly columns: Column[],
    readonly rows: ParsedRows,
    readonly issues: Issue[],
  ) {}

  fault(number: number, key: string, found: Problem): void {
    const title = this.columns.find(({ field }) => field.key === key)?.title ?? key;
    this.issues.push(cellIssue(number, title, found));
    refuseFaults(this.issues, MAX_FAULTS);
  }
}

function valuesOf(rows: ParsedRow[], key: string): string[] {
  return [...new Set(rows.flatMap(({ values }) => values[key]?.toString() ?? []))];
}

/** Where the record that has a unique value comes from the same file, names its row in place of its id. */
function withHolderRow({ code, params, message }: Problem, rowOf: Map<string, number>): Problem {
  const row = rowOf.get(String(params.holder));
  if (!row) return { code, params, message };
  return {
    code,
    params: { ...params, other_row: row },
    message: message.replace(`record ${params.holder}`, `row ${row}`),
  };
}

/** The use case that saves the rows of a CSV file as an entity's records. */
export class CsvImport {
  constructor(
    private readonly database: Database,
    private readonly reader: RecordReader,
    private readonly store: RecordStore,
    private readonly trigger: RuleTrigger,
    private readonly eventLog: EventLog,
  ) {}

  /** All or nothing. A row whose id the entity has changes that record; any other row is a new one. */
  async run(
    caller: Caller,
    entityName: string,
    bytes: Buffer,
    input: Input<typeof importOptions>,
  ): Promise<ImportResult> {
    requireRole(caller, 'operator');
    const options = parseInput(importOptions, input);
    const entity = await requireEntity(this.database.em(), caller.tenantId, entityName);
    refuseIfView(entity);

    // The file is read before the transaction opens, since the embedded database serves nobody else during one.
    const fieldFor = fieldsByHeader(entity.fields);
    const table = await readTable(decode(bytes, options.encoding), (cell) => fieldFor(cell) !== undefined);
    if (!table) {
      const header = entity.fields.map(({ key }) => key).join(',');
      const text = 'The body must be a CSV file with a header in its first rows, such as: {header}';
      throw refusal('invalid_input', 'no_csv_header', text, { header });
    }
    const columns = readHeader(entity.fields, table.header, [options.ignore ?? []].flat());
    const issues: Issue[] = [];
    const state = new ImportState(entity, columns, await parseRows(table, columns, options, issues), issues);

    return this.database.transaction(async (em) => {
      const { updatedAt } = await lockEntityForWrite(em, entity.tenantId, entity.id);
      if (updatedAt.getTime() !== entity.updatedAt.getTime()) {
        const text = '"{name}" was changed while the file was read. Send it again.';
        throw refusal('conflict', 'entity_changed', text, { name: entity.name });
      }
      // Two imports that bring one id would both take it for new.
      await this.database.query('select pg_advisory_xact_lock(hashtextextended($1, 0))', [entity.id], em);
      await this.resolveReferences(em, state);
      return this.save(em, state, options.run_rules ?? true);
    });
  }

  /** Before anything is written, so that a name means the record that had it when the import began. */
  private async resolveReferences(em: EntityManager, state: ImportState): Promise<void> {
    const fields = state.columns.map(({ field }) => field);
    if (!fields.some(({ entity, key }) => entity || key === 'contact_id')) return;
    for (let start = 0; start < state.rows.length; start += RECORDS_AT_A_TIME) {
      const rows = await state.rows.slice(start, start + RECORDS_AT_A_TIME);
      for (const field of fields) if (field.entity) await this.resolveRelation(em, state, rows, field);
      await state.rows.replace(start, rows);
      const owners = valuesOf(rows, 'contact_id');
      if (owners.length === 0) continue;
      for (const [named, id] of await lockContacts(em, state.entity.tenantId, owners))
        state.contacts.set(named, id);
    }
  }

  /** A few rows at a time, so that a file is never in memory as records. */
  private async save(em: EntityManager, state: ImportState, runRules: boolean): Promise<ImportResult> {
    const { entity } = state;
    const result = { created: 0, updated: 0, unchanged: 0 };
    const pendingKeys: PendingKeys = new Map();
    const faults: StoreFault[] = [];
    const chainId = uuid();
    for (let start = 0; start < state.rows.length; start += RECORDS_AT_A_TIME) {
      const rows = await state.rows.slice(start, start + RECORDS_AT_A_TIME);
      const writes = await this.writesOf(em, state, rows);
      // The sound rows are saved even beside faulty ones, so that one answer names the faults of both kinds.
      faults.push(...(await this.store.saveRows(em, entity, writes, pendingKeys)));
      await raiseRecordEvents(this.eventLog, em, entity, writes);
      if (runRules) await this.trigger.fire(em, entity, writes, chainId);
      for (const { before } of writes) result[before ? 'updated' : 'created'] += 1;
      result.unchanged += rows.length - writes.length;
    }
    faults.push(...(await this.store.saveKeys(em, entity, pendingKeys, 'staff')));
    for (const { recordId, field, problem: found } of faults) {
      state.fault(state.rowOf.get(recordId) ?? 0, field, withHolderRow(found, state.rowOf));
    }
    refuseFaults(state.issues);
    return result;
  }

  /** People know a record by its plate or its SKU, so the value of any unique field stands for its id. */
  private async resolveRelation(
    em: EntityManager,
    state: ImportState,
    rows: ParsedRow[],
    { key, entity = '' }: Field,
  ): Promise<void> {
    const target = await requireEntity(em, state.entity.tenantId, entity);
    const uniques = target.fields.filter(({ unique }) => unique);
    const matches = new Map<string, Set<string>>();
    const names = valuesOf(rows, key).filter((text) => !isUuid(text));
    for (const field of names.length > 0 ? uniques : []) {
      const digests = names.map(
        (name) => tryRead([], '', name, () => uniqueDigest(field, readValue(field, name, {}))) ?? '',
      );
      const holders = await this.store.holders(em, target, field.key, digests);
      for (const [index, name] of names.entries()) {
        const id = holders.get(digests[index] ?? '');
        if (id) matches.set(name, (matches.get(name) ?? new Set<string>()).add(id));
      }
    }
    const known = ['id', ...uniques.map((field) => field.key)].join(' or ');
    const params = { entity: target.slug };
    const missing = problem('no_such_record', `is not the ${known} of a record of {entity}`, params);
    const ambiguous = problem(
      'ambiguous_record',
      'fits more than one record of {entity}; use its id',
      params,
    );
    for (const { number, values } of rows) {
      const text = values[key]?.toString();
      if (text === undefined) continue;
      const [id, other] = isUuid(text) ? [text.toLowerCase()] : (matches.get(text) ?? []);
      if (!id) state.fault(number, key, aboutValue(text, missing));
      if (other) state.fault(number, key, aboutValue(text, ambiguous));
      values[key] = id ?? text;
    }
  }

  private async writesOf(em: EntityManager, state: ImportState, rows: ParsedRow[]): Promise<RecordWrite[]> {
    const { entity, contacts, rowOf, now } = state;
    const ids = valuesOf(rows, 'id');
    const window = { limit: ids.length, lock: 'no key update' } as const;
    const found = ids.length > 0 ? await this.reader.find(em, { entity, viewer: 'staff', ids }, window) : [];
    const existing = new Map(found.map((record) => [record.id, record]));

    const present = new Set(state.columns.map(({ field }) => field.key));
    const writes: RecordWrite[] = [];
    await eachPaced(rows, (row) => {
      const { number, values } = row;
      const faultsBefore = state.issues.length;
      const id = values.id?.toString() ?? uuid();
      const other_row = rowOf.get(id);
      if (other_row) {
        const repeated = problem(
          'repeated_record_id',
          'is in row {other_row} too; clear it for a new record',
          { other_row },
        );
        state.fault(number, 'id', aboutValue(id, repeated));
      } else rowOf.set(id, number);
      const owner = values.contact_id?.toString() ?? '';
      const ownerId = contacts.get(owner) ?? null;
      if (owner && !ownerId) {
        const unknown = problem('no_such_contact', 'is no contact here; clear it, or pass ignore=contact_id');
        state.fault(number, 'contact_id', aboutValue(owner, unknown));
      }

      const old = existing.get(id);
      const data = dataOf(state, present, row, old);
      const contactId = old && !present.has('contact_id') ? old.contactId : ownerId;
      const same =
        old?.contactId === contactId && entity.fields.every(({ key }) => old.data[key] === data[key]);
      const unresolved = entity.fields.some(
        ({ key, entity: target }) => target && key in data && !isUuid(data[key]),
      );
      if (same || unresolved || state.issues.length > faultsBefore) return;
      const createdAt = old?.createdAt ?? (values.created_at ? new Date(String(values.created_at)) : now);
      writes.push({ id, contactId, data, before: old?.data ?? null, createdAt, updatedAt: now });
    });
    return writes;
  }
}

function dataOf(
  state: ImportState,
  present: Set<string>,
  { number, values }: ParsedRow,
  old: StoredRecord | undefined,
): RecordData {
  const data: RecordData = {};
  for (const field of state.entity.fields) {
    const { key } = field;
    const kept = old ? old.data[key] : field.default;
    // A row with an id comes from an export, where a blank cell is a record's own lack of a value.
    const blankIsMeant = present.has(key) && values.id !== undefined && (old || !field.required);
    const value = values[key] ?? (blankIsMeant ? undefined : kept);
    if (value !== undefined) data[key] = value;
    else if (field.required && (!old || kept !== undefined))
      state.fault(number, key, problem('required', 'is required; fill it in'));
  }
  return data;
}
