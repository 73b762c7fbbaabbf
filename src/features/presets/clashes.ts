import type { z } from 'zod';
import type { Entity, entityInput } from '../records/index.js';

type Wanted = z.output<typeof entityInput>;

/** Why a preset's agent could not work, or not safely, with an entity that is already there. */
export function entityClashes(entity: Entity, wanted: Wanted): string[] {
  const source = wanted.source ?? 'records';
  if (entity.slug !== wanted.name) return [`has the slug ${entity.slug}, not ${wanted.name}`];
  if (entity.source !== source) return [`has the source ${entity.source}, not ${source}`];
  if (entity.access !== wanted.access) return [`has ${entity.access} access, not ${wanted.access}`];

  const fields = wanted.fields ?? [];
  const unfit = fields.flatMap(({ key, type, entity: target, staff_only }) => {
    const field = entity.fields.find((own) => own.key === key);
    if (field?.type !== type) return [`has no ${type} field ${key}`];
    if (target && field.entity !== target) return [`has a field ${key} that does not point to ${target}`];
    if (entity.access === 'shared' || field.staff_only === Boolean(staff_only)) return [];
    return [staff_only ? `lets customers set ${key}` : `does not let customers set ${key}`];
  });
  // The agent writes only customers' records.
  const unasked = entity.fields
    .filter(({ required, default: value }) => entity.access === 'customer' && required && value === undefined)
    .filter(({ key }) => !fields.some((field) => field.key === key && field.required))
    .map(({ key }) => `requires ${key}, which the agent does not ask for`);
  return [...unfit, ...unasked];
}
