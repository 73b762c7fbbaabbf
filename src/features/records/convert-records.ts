import type { EntityManager } from '@mikro-orm/postgresql';
import { eachPaced } from '../../engine/pace.js';
import { aboutValue } from '../../platform/about-value.js';
import { invalidInput } from '../../platform/errors.js';
import { type Issue, type Problem, problem } from '../../sdk/problem.js';
import { cutText } from '../../sdk/storable.js';
import { requireEntity } from './definitions.js';
import type { Field, Value } from './entity-input.js';
import { convert, type Effect, type EffectKind, type FieldChange, keepsRecords } from './field-change.js';
import { recordName } from './names.js';
import type { RecordReader } from './query.js';
import type { RecordFiles } from './record-files.js';
import { type RecordStore, type RecordWrite, uniqueDigest } from './store.js';

const MAX_EXAMPLES = 5;
const EXAMPLE_LENGTH = 200;

export interface ValueExample extends Pick<Effect, 'before' | 'after' | 'problem'> {
  record: string;
  name: string | null;
}

/** The values of one field that the same thing would happen to. */
export interface ValueChange {
  field: string;
  kind: EffectKind;
  count: number;
  examples: ValueExample[];
}

type Converted = RecordWrite & { effects: Effect[]; name: string | null };

function issueOf(
  { entity }: FieldChange,
  record: string,
  field: string,
  { code, params, message }: Problem,
): Issue {
  const index = entity.fields.findIndex(({ key }) => key === field);
  const path = code === 'field_has_values' ? 'fields' : `fields[${index}]`;
  return { path, code, params: { ...params, record }, message: `record ${record}: ${message}` };
}

/** Why an effect may not happen, given what the admin has agreed to. */
function objection(
  { dropped }: FieldChange,
  { field: key, kind, problem: why }: Effect,
): Problem | undefined {
  if (kind !== 'dropped' || dropped.includes(key)) return kind === 'refused' ? why : undefined;
  const text = 'has a value in "{key}"; keep that field, or name it in drop_fields to delete its values';
  return problem('field_has_values', text, { key });
}

const shortened = (value: Value | null): Value | null =>
  typeof value === 'string' ? cutText(value, EXAMPLE_LENGTH) : value;

/** Adds a record's effects to the counts, keeping the first few different values of each as examples. */
function tally(changes: Map<string, ValueChange>, { id, name, effects }: Converted): void {
  for (const { field, kind, problem: why, ...values } of effects) {
    const change = changes.get(`${field} ${kind}`) ?? { field, kind, count: 0, examples: [] };
    changes.set(`${field} ${kind}`, change);
    change.count += 1;
    if (change.examples.length === MAX_EXAMPLES) continue;
    const [before, after] = [shortened(values.before), shortened(values.after)];
    if (before === null || !change.examples.some((example) => example.before === before))
      change.examples.push({
        record: id,
        name: name && cutText(name, EXAMPLE_LENGTH),
        before,
        after,
        problem: why,
      });
  }
}

/** Brings an entity's records to its new fields, or says what that would do. Both go by the same `convert`. */
export class RecordConverter {
  constructor(
    private readonly reader: RecordReader,
    private readonly store: RecordStore,
    private readonly files: RecordFiles,
  ) {}

  /** It reads every record that could change, and writes and locks nothing. */
  async preview(em: EntityManager, change: FieldChange): Promise<ValueChange[]> {
    const changes = new Map<string, ValueChange>();
    const holders = new Map<string, string>();
    for await (const batch of this.converted(em, change)) {
      for (const [index, field] of change.entity.fields.entries()) {
        const { old } = change.origins[index] ?? {};
        const isNew = old?.type !== field.type || old.entity !== field.entity;
        if (isNew && field.type === 'file') await this.checkFiles(em, change, field, batch);
        if (isNew && field.entity) await this.checkRelations(em, change, field, batch);
        if (field.unique) checkRepeats(field, batch, holders);
      }
      for (const record of batch) tally(changes, record);
    }
    return [...changes.values()];
  }

  /** The caller rolls back if it refuses: when a value would be lost or altered unasked, or break a field's rule. */
  async apply(em: EntityManager, change: FieldChange, mayAlter: boolean): Promise<void> {
    if (keepsRecords(change)) return;
    const { entity, oldFields } = change;
    for (const { key, unique, type } of oldFields) {
      if (unique || type === 'relation' || type === 'file')
        await this.store.deleteKeys(em, entity, key, null);
    }
    const altered = new Map<string, ValueChange>();
    for await (const batch of this.converted(em, change)) {
      for (const record of batch) {
        const issues = record.effects.flatMap((effect) => {
          const why = objection(change, effect);
          return why ? issueOf(change, record.id, effect.field, why) : [];
        });
        if (issues.length > 0) throw invalidInput(issues, 'conflict');
        if (!mayAlter)
          tally(altered, { ...record, effects: record.effects.filter(({ kind }) => kind === 'altered') });
      }
      // It is going to be refused, and reads on only to count.
      if (altered.size > 0) continue;
      const writes = batch.map(({ effects: _, name: __, ...write }) => write);
      const faults = (await this.store.save(em, entity, writes, 'staff')).slice(0, 20);
      const issues = faults.map(({ recordId, field, problem: why }) => issueOf(change, recordId, field, why));
      if (issues.length > 0) throw invalidInput(issues, 'conflict');
    }
    if (altered.size > 0)
      throw invalidInput(
        [...altered.values()].map((one) => alteredIssue(change, one)),
        'conflict',
      );
  }

  private async *converted(em: EntityManager, change: FieldChange): AsyncGenerator<Converted[]> {
    if (keepsRecords(change)) return;
    const old = { fields: change.oldFields };
    for await (const batch of this.reader.batches(em, { entity: change.entity, viewer: 'staff' })) {
      const records: Converted[] = [];
      await eachPaced(batch, (record) =>
        records.push({
          ...record,
          ...convert(change, record.data),
          name: recordName(old, record.data),
          before: null,
        }),
      );
      yield records;
    }
  }

  /** A file's name becomes its id. */
  private async checkFiles(
    em: EntityManager,
    { entity }: FieldChange,
    field: Field,
    batch: Converted[],
  ): Promise<void> {
    const { key } = field;
    const names = batch.map(({ data }) => data[key] ?? null);
    const faults = await this.files.resolve(em, { ...entity, fields: [field] }, batch, 'staff');
    for (const [at, record] of batch.entries()) {
      const fault = faults.find(({ recordId }) => recordId === record.id);
      const [before = null, after = null] = [names[at], record.data[key]];
      if (fault) refuse(record, key, fault.problem);
      else if (before !== after) record.effects.push({ field: key, kind: 'reformatted', before, after });
    }
  }

  private async checkRelations(
    em: EntityManager,
    { entity }: FieldChange,
    field: Field,
    batch: Converted[],
  ): Promise<void> {
    const { key } = field;
    const target = await requireEntity(em, entity.tenantId, field.entity ?? '');
    const pointing = batch.filter(({ data }) => key in data);
    const ids = pointing.map(({ data }) => String(data[key]));
    const found = await this.reader.ids(em, { entity: target, viewer: 'staff', ids });
    const missing = problem('no_such_record', 'is not the id of a record of {entity}', {
      entity: target.slug,
    });
    for (const record of pointing) if (!found.has(String(record.data[key]))) refuse(record, key, missing);
  }
}

/** Puts a refusal in the place of whatever else would have happened to a value. */
function refuse(record: Converted, key: string, why: Problem): void {
  const own = record.effects.find(({ field, kind }) => field === key && kind !== 'dropped');
  const before = own?.before ?? record.data[key] ?? null;
  record.effects = record.effects.filter((effect) => effect !== own);
  record.effects.push({ field: key, kind: 'refused', before, after: null, problem: aboutValue(before, why) });
  delete record.data[key];
}

function checkRepeats(field: Field, batch: Converted[], holders: Map<string, string>): void {
  for (const record of batch) {
    const value = record.data[field.key];
    if (value === undefined) continue;
    const digest = `${field.key} ${uniqueDigest(field, value)}`;
    const holder = holders.get(digest);
    if (holder)
      refuse(
        record,
        field.key,
        problem('value_taken', 'must be unique, and record {holder} has it', { holder }),
      );
    else holders.set(digest, record.id);
  }
}

function alteredIssue({ entity }: FieldChange, { field, count, examples }: ValueChange): Issue {
  const shown = examples.map(({ before, after }) => `${JSON.stringify(before)} → ${JSON.stringify(after)}`);
  const text = 'would alter values ({count}), such as {examples}; pass alter_values to go on';
  const path = `fields[${entity.fields.findIndex(({ key }) => key === field)}].type`;
  return { path, ...problem('values_would_change', text, { count, examples: shown }) };
}
