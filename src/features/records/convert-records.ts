import type { EntityManager } from '@mikro-orm/postgresql';
import { eachPaced } from '../../engine/pace.js';
import { invalidInput } from '../../platform/errors.js';
import { type Issue, issueAt, type Problem } from '../../sdk/problem.js';
import type { Entity } from './entities.js';
import type { Field, RecordData } from './entity-input.js';
import type { RecordReader, StoredRecord } from './query.js';
import type { RecordStore, RecordWrite } from './store.js';
import { readValue, tryRead } from './values.js';

/** A change of an entity's fields, which its stored records must follow. */
export interface FieldChange {
  /** With its new fields. */
  entity: Entity;
  oldFields: Field[];
  /** The key that each new field had before. */
  formerKeys: string[];
  /** Fields whose values the admin agreed to lose. */
  dropped: string[];
}

/** Whether every record that suited `old` suits `field`, as it is stored. */
function suits(field: Field, old: Field | undefined): boolean {
  if (!old) return !field.required;
  const options = new Set(field.options);
  return (
    (['key', 'type', 'unique', 'entity'] as const).every((part) => field[part] === old[part]) &&
    (old.required || !field.required) &&
    (old.options ?? []).every((option) => options.has(option))
  );
}

function inRecord(record: string, { code, params, message }: Problem): Problem {
  return { code, params: { ...params, record }, message: `record ${record}: ${message}` };
}

function convert({ entity, formerKeys, dropped }: FieldChange, { id, data: old }: StoredRecord): RecordData {
  const issues: Issue[] = Object.keys(old)
    .filter((key) => !formerKeys.includes(key) && !dropped.includes(key))
    .map((key) =>
      issueAt(
        'fields',
        'field_has_values',
        'has a value in "{key}"; keep that field, or name it in drop_fields to delete its values',
        { key },
      ),
    );
  const data: RecordData = {};
  for (const [index, field] of entity.fields.entries()) {
    const { key } = field;
    const path = `fields[${index}]`;
    const formerKey = formerKeys[index] ?? key;
    const value =
      (dropped.includes(formerKey) ? undefined : old[formerKey]) ??
      (field.required ? field.default : undefined);
    if (value === undefined) {
      if (field.required)
        issues.push(
          issueAt(path, 'field_lacks_values', 'has no "{key}"; fill it in, or set a default', { key }),
        );
      continue;
    }
    const converted = tryRead(issues, path, value, () => readValue(field, value, {}));
    if (converted !== undefined) data[key] = converted;
  }
  if (issues.length === 0) return data;
  throw invalidInput(
    issues.map(({ path, ...found }) => ({ path, ...inRecord(id, found) })),
    'conflict',
  );
}

/** Brings every record to an entity's new fields, and refuses if one would lose a value or break a field's rule. */
export async function convertRecords(
  em: EntityManager,
  reader: RecordReader,
  store: RecordStore,
  change: FieldChange,
): Promise<void> {
  const { entity, oldFields, formerKeys, dropped } = change;
  const unchanged =
    dropped.length === 0 &&
    oldFields.every(({ key }) => formerKeys.includes(key)) &&
    entity.fields.every((field, index) =>
      suits(
        field,
        oldFields.find(({ key }) => key === formerKeys[index]),
      ),
    );
  if (unchanged) return;

  for (const { key, unique, type } of oldFields) {
    if (unique || type === 'relation' || type === 'file') await store.deleteKeys(em, entity, key, null);
  }
  for await (const batch of reader.batches(em, { entity, viewer: 'staff' })) {
    const writes: RecordWrite[] = [];
    await eachPaced(batch, (record) =>
      writes.push({ ...record, data: convert(change, record), before: null }),
    );
    const faults = await store.save(em, entity, writes, 'staff');
    if (faults.length === 0) continue;
    const issues = faults.slice(0, 20).map(({ recordId, field, problem }) => ({
      path: `fields[${entity.fields.findIndex(({ key }) => key === field)}]`,
      ...inRecord(recordId, problem),
    }));
    throw invalidInput(issues, 'conflict');
  }
}
