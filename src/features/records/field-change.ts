import { fold } from '../../engine/text.js';
import { aboutValue } from '../../platform/about-value.js';
import { invalidInput } from '../../platform/errors.js';
import { type Issue, issueAt, type Problem, problem } from '../../sdk/problem.js';
import { hasTime } from './dates.js';
import { isNamed } from './definitions.js';
import type { Entity } from './entities.js';
import type { EntityPatch, Field, RecordData, Value } from './entity-input.js';
import { checkFields } from './fields.js';
import { ValueError } from './notation.js';
import { readValue } from './values.js';

/** A change of an entity's fields, which its stored records must follow. */
export interface FieldChange {
  /** With its new fields. */
  entity: Entity;
  oldFields: Field[];
  /** For each new field, the one whose values it takes, and its options' new names by their old ones. */
  origins: { old: Field | undefined; options: Map<string, string> }[];
  /** Fields whose values the admin agreed to lose. */
  dropped: string[];
  /** Whether a value that does not fit its new field is deleted, and not refused. */
  clears: boolean;
}

export type EffectKind = 'dropped' | 'cleared' | 'altered' | 'reformatted' | 'renamed' | 'filled' | 'refused';

/** What a change does to one value of a record. */
export interface Effect {
  /** The field's new key, or for a dropped value its old one. */
  field: string;
  kind: EffectKind;
  before: Value | null;
  after: Value | null;
  /** Why it is refused or cleared. */
  problem?: Problem;
}

const PLAIN_TRUTHS = new Set(['true', 'false', 'yes', 'no', 'si', 'verdadero', 'falso']);

/** Checks a patch's fields against the entity's, which it leaves as they are. */
export function planChange(entity: Entity, patch: EntityPatch, others: Entity[]): FieldChange {
  const oldFields = entity.fields;
  const oldKeys = oldFields.map(({ key }) => key);
  const dropped = patch.drop_fields ?? [];
  const inputs: NonNullable<EntityPatch['fields']> =
    patch.fields ?? oldFields.filter(({ key }) => !dropped.includes(key));
  const issues: Issue[] = [];
  const expectOld = (key: string, path: string): void => {
    if (!oldKeys.includes(key))
      issues.push(
        issueAt(path, 'not_a_saved_field', '"{key}" is not one of: {keys}', { key, keys: oldKeys }),
      );
  };
  for (const [index, key] of dropped.entries()) expectOld(key, `drop_fields[${index}]`);
  const renamed = new Set(inputs.map((input) => input.renamed_from));
  const origins = inputs.map(({ key, renamed_from: former, renamed_options: renames, options }, index) => {
    if (former) expectOld(former, `fields[${index}].renamed_from`);
    // A new field that takes the key of a renamed one starts empty.
    const formerKey = former ?? (renamed.has(key) ? '' : key);
    const old = oldFields.find((field) => field.key === formerKey && !dropped.includes(formerKey));
    for (const [at, { from, to }] of (renames ?? []).entries()) {
      const path = `fields[${index}].renamed_options[${at}]`;
      const expectOption = (part: string, value: string, known: string[] = []): void => {
        if (known.includes(value)) return;
        const unknown = problem('not_an_option', 'is not one of: {options}', { options: known.slice(0, 30) });
        issues.push({ path: `${path}.${part}`, ...aboutValue(value, unknown) });
      };
      expectOption('from', from, old?.options);
      expectOption('to', to, options ?? []);
    }
    return { old, options: new Map(renames?.map(({ from, to }) => [from, to])) };
  });
  if (issues.length > 0) throw invalidInput(issues);

  const access = patch.access ?? entity.access;
  const changed = { ...entity, access };
  const fields = checkFields(inputs, access, (target) =>
    [changed, ...others].find((one) => isNamed(one, target)),
  );
  return { entity: { ...changed, fields }, oldFields, origins, dropped, clears: patch.clear_unfit ?? false };
}

/** Whether every record stays as it is stored, so that none needs reading. */
export function keepsRecords({ entity, oldFields, origins }: FieldChange): boolean {
  const suits = (field: Field, index: number): boolean => {
    const { old, options: renames } = origins[index] ?? {};
    if (!old) return !field.required;
    const options = new Set(field.options);
    return (
      (['key', 'type', 'unique', 'entity'] as const).every((part) => field[part] === old[part]) &&
      (old.required || !field.required) &&
      !renames?.size &&
      (old.options ?? []).every((option) => options.has(option))
    );
  };
  return oldFields.every((field) => origins.some(({ old }) => old === field)) && entity.fields.every(suits);
}

/**
 * Whether a retyped value says less than it did, or something else. "3,5" as a number is only spelled anew; "08001",
 * "12E3" and "US$30" lose a digit or a sign.
 */
function isAltered(old: Field, field: Field, before: Value, after: Value): boolean {
  if (old.type === field.type) return false;
  // Its id stays, and no longer leads anywhere.
  if (old.type === 'relation' || old.type === 'file') return true;
  const [was, is] = [String(before), String(after)];
  switch (field.type) {
    case 'number':
      return was.replace(/[\s.,'’]/g, '') !== is.replace('.', '');
    case 'phone':
      return was.replace(/\D/g, '') !== is.replace(/\D/g, '');
    case 'boolean':
      return !PLAIN_TRUTHS.has(fold(was).whole);
    case 'date':
      return hasTime(was);
    case 'datetime':
      // A moment is kept to the millisecond.
      return /:\d\d[.,]\d{3}0*[1-9]/.test(was);
    default:
      return fold(was).whole !== fold(is).whole;
  }
}

/** A record's data under the new fields, and each thing that happens to one of its values. */
export function convert(change: FieldChange, stored: RecordData): { data: RecordData; effects: Effect[] } {
  const { entity, oldFields, origins, clears } = change;
  const effects: Effect[] = [];
  for (const field of oldFields) {
    const before = stored[field.key];
    if (before !== undefined && !origins.some(({ old }) => old === field))
      effects.push({ field: field.key, kind: 'dropped', before, after: null });
  }
  const data: RecordData = {};
  for (const [index, field] of entity.fields.entries()) {
    const { key, required } = field;
    const { old, options } = origins[index] ?? {};
    const before = (old && stored[old.key]) ?? null;
    const fallback = (required ? field.default : undefined) ?? null;
    const happens = (kind: EffectKind | null, after: Value | null, why?: Problem): void => {
      if (after !== null) data[key] = after;
      if (kind) effects.push({ field: key, kind, before, after, ...(why && { problem: why }) });
    };
    if (!old || before === null) {
      if (fallback !== null) happens('filled', fallback);
      else if (required)
        happens(
          'refused',
          null,
          problem('field_lacks_values', 'has no "{key}"; fill it in, or set a default', { key }),
        );
      continue;
    }
    try {
      const option = options?.get(String(before));
      const after = option ?? readValue(field, before, {});
      if (option !== undefined) happens(option === before ? null : 'renamed', after);
      else if (isAltered(old, field, before, after)) happens('altered', after);
      else happens(String(before) === String(after) ? null : 'reformatted', after);
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      const isCleared = clears && (!required || fallback !== null);
      happens(
        isCleared ? 'cleared' : 'refused',
        isCleared ? fallback : null,
        aboutValue(before, error.problem),
      );
    }
  }
  return { data, effects };
}
