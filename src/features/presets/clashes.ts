import type { z } from 'zod';
import { type Problem, problem } from '../../sdk/problem.js';
import type { Entity, entityInput } from '../records/index.js';

type Wanted = z.output<typeof entityInput>;

/** Why a preset's agent could not work, or not safely, with an entity that is already there. */
export function entityClashes(entity: Entity, wanted: Wanted): Problem[] {
  const source = wanted.source ?? 'records';
  if (entity.slug !== wanted.name)
    return [
      problem('preset_slug_differs', 'has the slug {actual}, not {expected}', {
        actual: entity.slug,
        expected: wanted.name,
      }),
    ];
  if (entity.source !== source)
    return [
      problem('preset_source_differs', 'has the source {actual}, not {expected}', {
        actual: entity.source,
        expected: source,
      }),
    ];
  if (entity.access !== wanted.access)
    return [
      problem('preset_access_differs', 'has {actual} access, not {expected}', {
        actual: entity.access,
        expected: wanted.access ?? null,
      }),
    ];

  const fields = wanted.fields ?? [];
  const unfit = fields.flatMap(({ key, type, entity: target, staff_only }) => {
    const field = entity.fields.find((own) => own.key === key);
    // The agent works without a photo.
    if (type === 'file') return [];
    if (field?.type !== type)
      return [problem('preset_field_missing', 'has no {type} field {key}', { type, key })];
    if (target && field.entity !== target)
      return [
        problem('preset_relation_differs', 'has a field {key} that does not point to {target}', {
          key,
          target,
        }),
      ];
    if (entity.access === 'shared' || field.staff_only === Boolean(staff_only)) return [];
    return [
      staff_only
        ? problem('preset_field_open', 'lets customers set {key}', { key })
        : problem('preset_field_closed', 'does not let customers set {key}', { key }),
    ];
  });
  // The agent writes only customers' records.
  const unasked = entity.fields
    .filter(({ required, default: value }) => entity.access === 'customer' && required && value === undefined)
    .filter(({ key }) => !fields.some((field) => field.key === key && field.required))
    .map(({ key }) =>
      problem('preset_field_required', 'requires {key}, which the agent does not ask for', { key }),
    );
  return [...unfit, ...unasked];
}
