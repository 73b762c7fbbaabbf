import { z } from 'zod';
import { contentFields } from '../../../core/conversations/message-input.js';
import { filledText, says } from '../../../platform/input.js';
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
        says('not_one_value', 'must be one value, or null'),
      )
      .default(null),
  }),
  z.strictObject({
    type: z.literal('tool'),
    tool: filledText(200),
    arguments: z
      .record(z.string(), z.unknown())
      .refine(
        (given) => JSON.stringify(given).length <= 32_000,
        says('value_too_long', 'is over {maximum} characters', { maximum: 32_000 }),
      )
      .default({}),
    field: field.optional(),
    result_path: filledText(200).optional(),
  }),
  z.strictObject({
    type: z.literal('send_message'),
    agent: filledText(200).optional(),
    text: contentFields.text,
    buttons: contentFields.buttons,
    template: contentFields.template,
  }),
]);
/** One step of a business rule: ask a model, set a field, call a tool, or write to the record's customer. */
export type Action = z.infer<typeof action>;

/** An action as GraphQL has it, which lacks unions of inputs: with null in the parts that its type does not use. */
type FlatAction = Pick<Action, 'type'> &
  Partial<Record<'field' | 'value' | 'prompt_template' | 'tool' | 'arguments' | 'result_path', unknown>> &
  Partial<Record<'agent' | 'text' | 'buttons' | 'template', unknown>>;

function withoutNulls(given: FlatAction): unknown {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return given;
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
}

const event = z.enum(['create', 'update', 'move', 'confirm', 'cancel']);
export type RuleEvent = z.infer<typeof event>;

export const rulePatch = z
  .strictObject({
    name: filledText(200),
    enabled: z.boolean(),
    events: z.array(event).min(1).max(5),
    watch: z.array(field).max(MAX_FIELDS),
    conditions: z.array(filterInput).max(MAX_FILTERS),
    actions: z.array(z.preprocess(withoutNulls, action)).min(1).max(20),
  })
  .partial();

export const ruleInput = rulePatch.required({ name: true, actions: true }).extend({ entity: z.string() });
