import { headerKey } from '../../core/imports/columns.js';
import { fold } from '../../engine/text.js';
import { invalidInput } from '../../platform/errors.js';
import { type Issue, issueAt, type Problem, problem } from '../../sdk/problem.js';
import type { Access, Field, FieldInput, Source } from './entity-input.js';
import { isBlank, readValue, tryRead } from './values.js';

interface Target {
  slug: string;
  access: Access;
  source: Source;
}

const OWN_COLUMNS = ['id', 'contact_id', 'created_at', 'updated_at'].map(headerKey);

/** Checks an entity's fields together, and returns them as they are stored. `targetNamed` finds a relation's entity. */
export function checkFields(
  inputs: FieldInput[],
  access: Access,
  targetNamed: (name: string) => Target | undefined,
): Field[] {
  const issues: Issue[] =
    inputs.length === 0 ? [issueAt('fields', 'no_fields', 'must have at least one field')] : [];
  const taken = new Set<string>();
  const fields = inputs.map((input, index) => {
    const refuse = (part: string, found: Problem): void =>
      void issues.push({ path: `fields[${index}].${part}`, ...found });
    const { key, type } = input;
    if (OWN_COLUMNS.includes(headerKey(key)))
      refuse('key', problem('reserved_field_key', 'is a column that every record has; choose another'));
    if (taken.has(headerKey(key)))
      refuse('key', problem('repeated_field_key', 'repeats an earlier key, apart from case and _'));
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
      if (distinct.size === 0) refuse('options', problem('no_options', 'a select needs its options'));
      if (distinct.size < field.options.length)
        refuse('options', problem('repeated_options', 'two differ only in case or accents'));
    } else if (input.options?.length)
      refuse('options', problem('unwanted_options', 'only a select has options'));

    if (type === 'relation') {
      const target = input.entity ? targetNamed(input.entity) : undefined;
      const found = relationProblem(access, target);
      if (found) refuse('entity', found);
      field.entity = target?.slug;
    } else if (input.entity)
      refuse('entity', problem('unwanted_entity', 'only a relation points to an entity'));

    if (isBlank(input.default)) return field;
    if (field.unique || type === 'relation')
      refuse('default', problem('unwanted_default', 'a unique field or a relation cannot have one'));
    else if (type === 'file') refuse('default', problem('file_default', 'a file field cannot have one'));
    else {
      const path = `fields[${index}].default`;
      field.default = tryRead(issues, path, input.default, () => readValue(field, input.default, {}));
    }
    return field;
  });
  if (issues.length > 0) throw invalidInput(issues);
  return fields;
}

function relationProblem(access: Access, target: Target | undefined): Problem | undefined {
  if (!target)
    return problem(
      'no_relation_target',
      'must name the entity that the relation points to; define that one first',
    );
  if (target.source === 'bookings')
    return problem('relation_to_view', 'a relation cannot point to a view of the bookings');
  if (access === 'shared' && target.access === 'customer') {
    const text =
      "every customer reads a shared record, so it cannot point to a customer's; put the relation on {entity}";
    return problem('relation_to_private', text, { entity: target.slug });
  }
  return undefined;
}
