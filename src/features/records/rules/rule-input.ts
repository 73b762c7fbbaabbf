import { z } from 'zod';
import { filledText } from '../../../platform/input.js';
import { slug } from '../../../platform/slug.js';
import { MAX_FIELDS } from '../entity-input.js';
import { filterInput, MAX_FILTERS } from '../filters.js';
import { MAX_TEXT_LENGTH } from '../values.js';

const field = z.string().max(100);

const action = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('ai_call'), prompt_template: slug, field }),
  z.strictObject({
    type: z.literal('set_field'),
    field,
    value: z
      .union(
        [z.string().max(MAX_TEXT_LENGTH), z.number(), z.boolean(), z.null()],
        'must be one value, or null',
      )
      .default(null),
  }),
  z.strictObject({
    type: z.literal('tool'),
    tool: filledText(200),
    arguments: z
      .record(z.string(), z.unknown())
      .refine((given) => JSON.stringify(given).length <= 32_000, 'is over 32000 characters')
      .default({}),
    field: field.optional(),
    result_path: filledText(200).optional(),
  }),
]);
export type Action = z.infer<typeof action>;

const event = z.enum(['create', 'update']);
export type RuleEvent = z.infer<typeof event>;

export const rulePatch = z
  .strictObject({
    name: filledText(200),
    enabled: z.boolean(),
    events: z.array(event).min(1).max(2),
    watch: z.array(field).max(MAX_FIELDS),
    conditions: z.array(filterInput).max(MAX_FILTERS),
    actions: z.array(action).min(1).max(20),
  })
  .partial();

export const ruleInput = rulePatch.required({ name: true, actions: true }).extend({ entity: z.string() });
