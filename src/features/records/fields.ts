import { fold } from '../../engine/text.js';
import { type Issue, invalidInput } from '../../platform/errors.js';
import type { Access, Field, FieldInput, Source } from './entity-input.js';
import { isBlank, noting, readValue } from './values.js';

interface Target {
  slug: string;
  access: Access;
  source: Source;
}

/** How a key, a label and a CSV header are matched: `Fecha de alta` is `fecha_de_alta`. */
export function headerKey(text: string): string {
  const { whole } = fold(text);
  return whole.replace(/[^\p{L}\p{M}\p{N}]/gu, '') || whole;
}

const OWN_COLUMNS = ['id', 'contact_id', 'created_at', 'updated_at'].map(headerKey);

/** The fields as they are stored, once they make sense together. `targetNamed` finds a relation's entity. */
export function checkFields(
  inputs: FieldInput[],
  access: Access,
  targetNamed: (name: string) => Target | undefined,
): Field[] {
  const issues: Issue[] =
    inputs.length === 0 ? [{ path: 'fields', message: 'must have at least one field' }] : [];
  const taken = new Set<string>();
  const fields = inputs.map((input, index) => {
    const fault = (part: string, message: string): void =>
      void issues.push({ path: `fields[${index}].${part}`, message });
    const { key, type } = input;
    if (OWN_COLUMNS.includes(headerKey(key)))
      fault('key', 'is a column that every record has; choose another');
    if (taken.has(headerKey(key))) fault('key', 'repeats an earlier key, apart from case and _');
    taken.add(headerKey(key));

    const field: Field = {
      key,
      type,
      label: input.label ?? undefined,
      description: input.description ?? undefined,
      required: input.required ?? false,
      unique: input.unique ?? false,
      staff_only: input.staff_only ?? false,
    };
    if (type === 'select') {
      field.options = input.options ?? [];
      const distinct = new Set(field.options.map((option) => fold(option).whole));
      if (distinct.size === 0) fault('options', 'a select needs its options');
      if (distinct.size < field.options.length) fault('options', 'two differ only in case or accents');
    } else if (input.options?.length) fault('options', 'only a select has options');

    if (type === 'relation') {
      const target = input.entity ? targetNamed(input.entity) : undefined;
      const problem = relationProblem(access, target);
      if (problem) fault('entity', problem);
      field.entity = target?.slug;
    } else if (input.entity) fault('entity', 'only a relation points to an entity');

    if (isBlank(input.default)) return field;
    if (field.unique || type === 'relation') fault('default', 'a unique field or a relation cannot have one');
    else {
      const path = `fields[${index}].default`;
      field.default = noting(issues, path, input.default, () => readValue(field, input.default, {}));
    }
    return field;
  });
  if (issues.length > 0) throw invalidInput(issues);
  return fields;
}

function relationProblem(access: Access, target: Target | undefined): string | undefined {
  if (!target) return 'must name the entity that the relation points to; define that one first';
  if (target.source === 'bookings') return 'a relation cannot point to a view of the bookings';
  if (access === 'shared' && target.access === 'customer') {
    return `every customer reads a shared record, so it cannot point to a customer's; put the relation on ${target.slug}`;
  }
  return undefined;
}
