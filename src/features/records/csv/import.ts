import type { EntityManager } from '@mikro-orm/postgresql';
import { validate as isUuid, v7 as uuid } from 'uuid';
import { type Caller, requireRole } from '../../../core/access/caller.js';
import { eachPaced } from '../../../engine/pace.js';
import type { Database } from '../../../platform/database.js';
import { type Issue, TurnoError } from '../../../platform/errors.js';
import { parseInput } from '../../../platform/input.js';
import { refuseIfView } from '../bookings-view.js';
import { entityToWrite, requireEntity } from '../definitions.js';
import type { Entity } from '../entities.js';
import type { Field, RecordData } from '../entity-input.js';
import { quoted } from '../notation.js';
import { holdContacts } from '../owners.js';
import { RECORDS_AT_A_TIME, type RecordReader, type StoredRecord } from '../query.js';
import type { RuleTrigger } from '../rules/trigger.js';
import { digestOf, type Fault, type RecordStore, type Unbound, type Write } from '../store.js';
import { noting, readValue } from '../values.js';
import { MAX_FAULTS, type ReadRow, type ReadRows, readRows, refuseFaults } from './cells.js';
import { type Column, fieldsByHeader, placeOf, readHeader } from './columns.js';
import { importOptions } from './options.js';
import { decode, readTable } from './table.js';

export interface ImportResult {
  created: number;
  updated: number;
  unchanged: number;
}

/** A file on its way in, with the faults found so far. */
class Sheet {
  readonly now = new Date();
  /** The row that each record comes from. */
  readonly rowOf = new Map<string, number>();
  /** Those that it names, and that exist. */
  readonly contacts = new Set<string>();

  constructor(
    readonly entity: Entity,
    readonly columns: Column[],
    readonly rows: ReadRows,
    readonly issues: Issue[],
  ) {}

  fault(number: number, key: string, message: string): void {
    const title = this.columns.find(({ field }) => field.key === key)?.title ?? key;
    this.issues.push({ path: placeOf({ number }, title), message });
    refuseFaults(this.issues, MAX_FAULTS);
  }
}

function valuesOf(rows: ReadRow[], key: string): string[] {
  return [...new Set(rows.flatMap(({ values }) => values[key]?.toString() ?? []))];
}

export class CsvImport {
  constructor(
    private readonly database: Database,
    private readonly reader: RecordReader,
    private readonly store: RecordStore,
    private readonly trigger: RuleTrigger,
  ) {}

  /** All or nothing. A row whose id the entity has changes that record; any other row is a new one. */
  async run(caller: Caller, entityName: string, bytes: Buffer, input: unknown): Promise<ImportResult> {
    requireRole(caller, 'operator');
    const options = parseInput(importOptions, input);
    const entity = await requireEntity(this.database.em(), caller.tenantId, entityName);
    refuseIfView(entity);

    // The file is read before the transaction opens, since the embedded database serves nobody else during one.
    const fieldFor = fieldsByHeader(entity.fields);
    const table = await readTable(decode(bytes, options.encoding), (cell) => fieldFor(cell) !== undefined);
    if (!table) {
      const keys = entity.fields.map(({ key }) => key).join(',');
      throw new TurnoError(
        'invalid_input',
        `The body must be a CSV file with a header in its first rows, such as: ${keys}`,
      );
    }
    const columns = readHeader(entity.fields, table.header, [options.ignore ?? []].flat());
    const issues: Issue[] = [];
    const sheet = new Sheet(entity, columns, await readRows(table, columns, options, issues), issues);

    return this.database.transaction(async (em) => {
      const { updatedAt } = await entityToWrite(em, entity.tenantId, entity.id);
      if (updatedAt.getTime() !== entity.updatedAt.getTime()) {
        throw new TurnoError(
          'conflict',
          `"${entity.name}" was changed while the file was read. Send it again.`,
        );
      }
      // Two imports that bring one id would both take it for new.
      await this.database.query('select pg_advisory_xact_lock(hashtextextended($1, 0))', [entity.id], em);
      await this.resolveReferences(em, sheet);
      return this.save(em, sheet, options.run_rules ?? true);
    });
  }

  /** Before anything is written, so that a name means the record that had it when the import began. */
  private async resolveReferences(em: EntityManager, sheet: Sheet): Promise<void> {
    const fields = sheet.columns.map(({ field }) => field);
    if (!fields.some(({ entity, key }) => entity || key === 'contact_id')) return;
    for (let start = 0; start < sheet.rows.length; start += RECORDS_AT_A_TIME) {
      const rows = await sheet.rows.slice(start, start + RECORDS_AT_A_TIME);
      for (const field of fields) if (field.entity) await this.resolveRelation(em, sheet, rows, field);
      await sheet.rows.replace(start, rows);
      const owners = valuesOf(rows, 'contact_id');
      if (owners.length === 0) continue;
      for (const id of await holdContacts(this.database, em, sheet.entity.tenantId, owners))
        sheet.contacts.add(id);
    }
  }

  /** A few rows at a time, so that a file is never in memory as records. */
  private async save(em: EntityManager, sheet: Sheet, runRules: boolean): Promise<ImportResult> {
    const { entity } = sheet;
    const result = { created: 0, updated: 0, unchanged: 0 };
    const unbound: Unbound = new Map();
    const faults: Fault[] = [];
    const chainId = uuid();
    for (let start = 0; start < sheet.rows.length; start += RECORDS_AT_A_TIME) {
      const rows = await sheet.rows.slice(start, start + RECORDS_AT_A_TIME);
      const writes = await this.writesOf(em, sheet, rows);
      // The sound rows are saved even beside faulty ones, so that one answer names the faults of both kinds.
      faults.push(...(await this.store.put(em, entity, writes, unbound)));
      if (runRules) await this.trigger.fire(em, entity, writes, chainId);
      for (const { before } of writes) result[before ? 'updated' : 'created'] += 1;
      result.unchanged += rows.length - writes.length;
    }
    faults.push(...(await this.store.bind(em, entity, unbound, 'staff')));
    for (const { recordId, field, message, holderId } of faults) {
      const rival = sheet.rowOf.get(holderId ?? '');
      sheet.fault(
        sheet.rowOf.get(recordId) ?? 0,
        field,
        rival ? message.replace(`record ${holderId}`, `row ${rival}`) : message,
      );
    }
    refuseFaults(sheet.issues);
    return result;
  }

  /** People know a record by its plate or its SKU, so the value of any unique field stands for its id. */
  private async resolveRelation(
    em: EntityManager,
    sheet: Sheet,
    rows: ReadRow[],
    { key, entity = '' }: Field,
  ): Promise<void> {
    const target = await requireEntity(em, sheet.entity.tenantId, entity);
    const uniques = target.fields.filter(({ unique }) => unique);
    const matches = new Map<string, Set<string>>();
    const names = valuesOf(rows, key).filter((text) => !isUuid(text));
    for (const field of names.length > 0 ? uniques : []) {
      const digests = names.map(
        (name) => noting([], '', name, () => digestOf(field, readValue(field, name, {}))) ?? '',
      );
      const holders = await this.store.holders(em, target, field.key, digests);
      for (const [index, name] of names.entries()) {
        const id = holders.get(digests[index] ?? '');
        if (id) matches.set(name, (matches.get(name) ?? new Set<string>()).add(id));
      }
    }
    const known = ['id', ...uniques.map((field) => field.key)].join(' or ');
    for (const { number, values } of rows) {
      const text = values[key]?.toString();
      if (text === undefined) continue;
      const [id, other] = isUuid(text) ? [text.toLowerCase()] : (matches.get(text) ?? []);
      if (!id) sheet.fault(number, key, `${quoted(text)} is not the ${known} of a record of ${target.slug}`);
      if (other)
        sheet.fault(number, key, `${quoted(text)} fits more than one record of ${target.slug}; use its id`);
      values[key] = id ?? text;
    }
  }

  private async writesOf(em: EntityManager, sheet: Sheet, rows: ReadRow[]): Promise<Write[]> {
    const { entity, contacts, rowOf, now } = sheet;
    const ids = valuesOf(rows, 'id');
    const window = { limit: ids.length, lock: 'no key update' } as const;
    const found = ids.length > 0 ? await this.reader.find(em, { entity, viewer: 'staff', ids }, window) : [];
    const existing = new Map(found.map((record) => [record.id, record]));

    const present = new Set(sheet.columns.map(({ field }) => field.key));
    const writes: Write[] = [];
    await eachPaced(rows, (row) => {
      const { number, values } = row;
      const faultsBefore = sheet.issues.length;
      const id = values.id?.toString() ?? uuid();
      if (rowOf.has(id))
        sheet.fault(number, 'id', `${quoted(id)} is in row ${rowOf.get(id)} too; clear it for a new record`);
      else rowOf.set(id, number);
      const ownerId = values.contact_id?.toString() ?? null;
      if (ownerId && !contacts.has(ownerId)) {
        sheet.fault(
          number,
          'contact_id',
          `${quoted(ownerId)} is no contact here; clear it, or pass ignore=contact_id`,
        );
      }

      const old = existing.get(id);
      const data = dataOf(sheet, present, row, old);
      const contactId = old && !present.has('contact_id') ? old.contactId : ownerId;
      const same =
        old?.contactId === contactId && entity.fields.every(({ key }) => old.data[key] === data[key]);
      const unresolved = entity.fields.some(
        ({ key, entity: target }) => target && key in data && !isUuid(data[key]),
      );
      if (same || unresolved || sheet.issues.length > faultsBefore) return;
      const createdAt = old?.createdAt ?? (values.created_at ? new Date(String(values.created_at)) : now);
      writes.push({ id, contactId, data, before: old?.data ?? null, createdAt, updatedAt: now });
    });
    return writes;
  }
}

function dataOf(
  sheet: Sheet,
  present: Set<string>,
  { number, values }: ReadRow,
  old: StoredRecord | undefined,
): RecordData {
  const data: RecordData = {};
  for (const field of sheet.entity.fields) {
    const { key } = field;
    const kept = old ? old.data[key] : field.default;
    // A row with an id comes from an export, where a blank cell is a record's own lack of a value.
    const blankIsMeant = present.has(key) && values.id !== undefined && (old || !field.required);
    const value = values[key] ?? (blankIsMeant ? undefined : kept);
    if (value !== undefined) data[key] = value;
    else if (field.required && (!old || kept !== undefined))
      sheet.fault(number, key, 'is required; fill it in');
  }
  return data;
}
