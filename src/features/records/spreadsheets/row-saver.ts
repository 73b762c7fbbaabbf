import type { EntityManager } from '@mikro-orm/postgresql';
import { validate as isUuid, v7 as uuid } from 'uuid';
import { lockContacts } from '../../../core/contacts/find-contact.js';
import type { EventLog } from '../../../core/events/event-log.js';
import { findFiles } from '../../../core/files/find-files.js';
import type { Outcome } from '../../../core/imports/outcome.js';
import { eachPaced } from '../../../engine/pace.js';
import { aboutValue } from '../../../platform/about-value.js';
import { type Problem, problem } from '../../../sdk/problem.js';
import { requireEntity } from '../definitions.js';
import type { Entity } from '../entities.js';
import type { Field, RecordData, Value } from '../entity-input.js';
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
import type { ParsedRow, ParsedRows } from './cells.js';
import type { RecordsFile } from './columns.js';

/** What reads and writes records. */
export interface RecordParts {
  reader: RecordReader;
  store: RecordStore;
  trigger: RuleTrigger;
  eventLog: EventLog;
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

/** Saves the parsed rows of one file as records, in one transaction. With `key`, that field says which record a row is. */
export class RowSaver {
  private readonly now = new Date();
  /** The row that each record comes from. */
  private readonly rowOf = new Map<string, number>();
  /** Today's id of each contact that the file names. */
  private readonly contacts = new Map<string, string>();
  private readonly present: Set<string>;

  constructor(
    private readonly parts: RecordParts,
    private readonly em: EntityManager,
    private readonly entity: Entity,
    private readonly file: RecordsFile,
    private readonly key: Field | undefined,
    private readonly outcome: Outcome,
  ) {
    this.present = new Set(file.columns.map(({ field }) => field.key));
  }

  /** A few rows at a time, so that a file is never in memory as records. */
  async save(parsed: ParsedRows, raises: { events: boolean; rules: boolean }): Promise<void> {
    const { em, entity } = this;
    const { store, trigger, eventLog } = this.parts;
    await this.resolveReferences(parsed);
    const pendingKeys: PendingKeys = new Map();
    const faults: StoreFault[] = [];
    const chainId = uuid();
    for (let start = 0; start < parsed.length; start += RECORDS_AT_A_TIME) {
      const writes = await this.writesOf(await parsed.slice(start, start + RECORDS_AT_A_TIME));
      faults.push(...(await store.saveRows(em, entity, writes, pendingKeys)));
      if (raises.events) await raiseRecordEvents(eventLog, em, entity, writes);
      if (raises.rules) await trigger.fire(em, entity, writes, chainId);
    }
    faults.push(...(await store.saveKeys(em, entity, pendingKeys, 'staff')));
    for (const { recordId, field, problem: found } of faults)
      this.file.fault(this.rowOf.get(recordId) ?? 0, field, withHolderRow(found, this.rowOf));
  }

  /** Before anything is written, so that a name means the record that had it when the import began. */
  private async resolveReferences(parsed: ParsedRows): Promise<void> {
    const fields = this.file.columns.map(({ field }) => field);
    if (!fields.some(({ entity, key, type }) => entity || type === 'file' || key === 'contact_id')) return;
    for (let start = 0; start < parsed.length; start += RECORDS_AT_A_TIME) {
      const rows = await parsed.slice(start, start + RECORDS_AT_A_TIME);
      for (const field of fields) {
        if (field.entity) await this.resolveRelation(rows, field);
        if (field.type === 'file') await this.resolveFiles(rows, field);
      }
      await parsed.replace(start, rows);
      const owners = valuesOf(rows, 'contact_id');
      if (owners.length === 0) continue;
      for (const [named, id] of await lockContacts(this.em, this.entity.tenantId, owners))
        this.contacts.set(named, id);
    }
  }

  /** People know a record by its plate or its SKU, so the value of any unique field stands for its id. */
  private async resolveRelation(rows: ParsedRow[], { key, entity = '' }: Field): Promise<void> {
    const { em } = this;
    const target = await requireEntity(em, this.entity.tenantId, entity);
    const uniques = target.fields.filter(({ unique }) => unique);
    const matches = new Map<string, Set<string>>();
    const names = valuesOf(rows, key).filter((text) => !isUuid(text));
    for (const field of names.length > 0 ? uniques : []) {
      const digests = names.map(
        (name) => tryRead([], '', name, () => uniqueDigest(field, readValue(field, name, {}))) ?? '',
      );
      const holders = await this.parts.store.holders(em, target, field.key, digests);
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
      if (!id) this.file.fault(number, key, aboutValue(text, missing));
      if (other) this.file.fault(number, key, aboutValue(text, ambiguous));
      values[key] = id ?? text;
    }
  }

  /** A row that names the file which its record has is no change. The store refuses a name that is not found. */
  private async resolveFiles(rows: ParsedRow[], { key }: Field): Promise<void> {
    const find = await findFiles(this.em, this.entity.tenantId, valuesOf(rows, key));
    for (const { values } of rows) {
      const found = key in values && find(String(values[key]));
      if (found && 'id' in found) values[key] = found.id;
    }
  }

  /** For each row, the id of the record that has its key, or else the id that the row has. */
  private async idsOf(rows: ParsedRow[]): Promise<(string | undefined)[]> {
    const { key } = this;
    if (!key) return rows.map(({ values }) => values.id?.toString());
    const digests = rows.map(({ values }) => uniqueDigest(key, values[key.key] ?? ''));
    const holders = await this.parts.store.holders(this.em, this.entity, key.key, digests);
    return rows.map(({ values }, index) => holders.get(digests[index] ?? '') ?? values.id?.toString());
  }

  private async writesOf(rows: ParsedRow[]): Promise<RecordWrite[]> {
    const { entity } = this;
    const rowIds = await this.idsOf(rows);
    const ids = rowIds.filter((id) => id !== undefined);
    const window = { limit: ids.length, lock: 'no key update' } as const;
    const found =
      ids.length > 0 ? await this.parts.reader.find(this.em, { entity, viewer: 'staff', ids }, window) : [];
    const existing = new Map(found.map((record) => [record.id, record]));
    const writes: RecordWrite[] = [];
    await eachPaced(rows.entries(), ([index, row]) => {
      const id = rowIds[index] ?? uuid();
      const write = this.writeOf(row, id, existing.get(id));
      if (write) writes.push(write);
    });
    return writes;
  }

  /** Nothing for a row that changes nothing, or has a fault. */
  private writeOf(row: ParsedRow, id: string, old: StoredRecord | undefined): RecordWrite | undefined {
    const { entity, file, now } = this;
    const { number, values } = row;
    const faultsBefore = file.rowIssues.length;
    this.claim(row, id);
    const owner = values.contact_id?.toString() ?? '';
    const ownerId = this.contacts.get(owner) ?? null;
    if (owner && !ownerId) {
      const unknown = problem('no_such_contact', 'is no contact here; clear it, or pass ignore=contact_id');
      file.fault(number, 'contact_id', aboutValue(owner, unknown));
    }
    const data = this.dataOf(row, old);
    const unresolved = entity.fields.some(
      ({ key, entity: target }) => target && key in data && !isUuid(data[key]),
    );
    if (unresolved || file.rowIssues.length > faultsBefore) return undefined;

    const contactId = old && !this.present.has('contact_id') ? old.contactId : ownerId;
    if (old?.contactId === contactId && entity.fields.every(({ key }) => old.data[key] === data[key])) {
      this.outcome.unchanged(number);
      return undefined;
    }
    const name =
      (this.key ? data[this.key.key] : Object.values(data).find((value) => typeof value === 'string')) ?? id;
    this.outcome.written(number, String(name), old ? { ...old.data, contact_id: old.contactId } : null, {
      ...data,
      contact_id: contactId,
    });
    const createdAt = old?.createdAt ?? (values.created_at ? new Date(String(values.created_at)) : now);
    const reassigned = old && old.contactId !== contactId;
    return { id, contactId, reassigned, data, before: old?.data ?? null, createdAt, updatedAt: now };
  }

  /** Only one row may be about a record. */
  private claim({ number, values }: ParsedRow, id: string): void {
    const other_row = this.rowOf.get(id);
    if (!other_row) this.rowOf.set(id, number);
    else if (this.key) {
      const repeated = problem('repeated_key', 'is in row {other_row} too; keep one of the two', {
        other_row,
      });
      this.file.fault(number, this.key.key, aboutValue(values[this.key.key], repeated));
    } else {
      const text = 'is in row {other_row} too; clear it for a new record';
      this.file.fault(number, 'id', aboutValue(id, problem('repeated_record_id', text, { other_row })));
    }
  }

  private dataOf({ number, values }: ParsedRow, old: StoredRecord | undefined): RecordData {
    const data: RecordData = {};
    for (const field of this.entity.fields) {
      const { key } = field;
      const kept = old ? old.data[key] : field.default;
      // A row with an id comes from an export, where a blank cell is a record's own lack of a value. In a list with a
      // key, a blank must spare a default, or the second import would erase what the first had set.
      const blankIsMeant =
        this.present.has(key) &&
        (values.id === undefined ? field.default === undefined : old || !field.required);
      const value = this.unrounded(values[key], kept) ?? (blankIsMeant ? undefined : kept);
      // Without its key, a row would be added again by each import.
      if (value !== undefined) data[key] = value;
      else if (key === this.key?.key || (field.required && (!old || kept !== undefined)))
        this.file.fault(number, key, problem('required', 'is required; fill it in'));
    }
    return data;
  }

  /** A workbook keeps 15 digits of a number, so one that agrees that far is the stored one. */
  private unrounded(given: Value | undefined, stored: Value | undefined): Value | undefined {
    const isRounded =
      this.file.table.workbook && typeof stored === 'number' && Number(stored.toPrecision(15)) === given;
    return isRounded ? stored : given;
  }
}
