import { z } from 'zod';
import type { Entity } from './entities.js';
import type { Field, FieldType } from './entity-input.js';
import { comparableFields, filterInput, MAX_FILTERS } from './filters.js';
import { sortInput } from './query.js';
import { LATEST_FILE } from './record-files.js';
import { isBlank } from './values.js';

export const DEFAULT_LIMIT = 10;
export const MAX_LIMIT = 50;

const FORMS: Partial<Record<FieldType, string>> = {
  date: 'A date, as 2027-03-20.',
  datetime: "A date and time, as 2027-03-20T10:00, in the business's time zone unless it has an offset.",
  email: 'An email address.',
  phone: 'A phone number.',
  file: `"${LATEST_FILE}" for the photo or document that the customer sent last.`,
};

/** The model is told the type, but anything passes here: a flow sends what a customer typed, and `readValue` judges it. */
function argumentFor(field: Field): z.ZodType {
  const { type, label, description, options, entity } = field;
  const notes = [
    label && `${label}.`,
    description,
    entity ? `The id of a record of ${entity}.` : FORMS[type],
    field.default !== undefined && `A new record has ${JSON.stringify(field.default)} unless it is given.`,
    field.staff_only && 'Only staff can set it.',
  ].filter(Boolean);
  return z.unknown().meta({
    type: type === 'number' || type === 'boolean' ? type : 'string',
    ...(options && { enum: options }),
    ...(notes.length > 0 && { description: notes.join(' ') }),
  });
}

/** The arguments of an entity's `create_` tool. */
export function createInput({ fields }: Entity): z.ZodType<Record<string, unknown>> {
  const shape = fields.map((field): [string, z.ZodType] => {
    const needed = field.required && field.default === undefined;
    return [field.key, needed ? argumentFor(field) : argumentFor(field).optional()];
  });
  return z.strictObject(Object.fromEntries(shape));
}

/** The arguments of an entity's `update_` tool. */
export function updateInput({ fields }: Entity): z.ZodType<{ id: string }> {
  const shape = fields.map((field): [string, z.ZodType] => [field.key, argumentFor(field).optional()]);
  return z.strictObject({ id: z.string().trim().describe("The record's id."), ...Object.fromEntries(shape) });
}

/** Models send null for what they leave out, and a flow's template sends blank text. */
function omissible<Output>(
  schema: z.ZodType<Output>,
  fromText: (text: string) => unknown = (text) => text,
): z.ZodType<Output | undefined> {
  const prepare = (given: unknown): unknown => {
    if (isBlank(given)) return undefined;
    return typeof given === 'string' ? fromText(given.trim()) : given;
  };
  return z.preprocess(prepare, schema.optional()).optional();
}

/** `price`, `-price` and `price desc`. */
function sortFromText(text: string): unknown {
  const [, minus, field, direction] = /^(-)?(\w+)(?:[ :](asc|desc))?$/i.exec(text) ?? [];
  return field ? { field, direction: direction?.toLowerCase() ?? (minus ? 'desc' : 'asc') } : text;
}

export interface QueryInput {
  search?: string;
  filters?: z.infer<typeof filterInput>[];
  sort?: z.infer<typeof sortInput>;
  limit?: number;
  offset?: number;
}

/** The arguments of an entity's `query_` tool. */
export function queryInput({ fields }: Entity): z.ZodType<QueryInput> {
  const field = z.enum(comparableFields(fields).map(({ key }) => key));
  const value = z
    .unknown()
    .meta({
      anyOf: [
        { type: 'string' },
        { type: 'number' },
        { type: 'boolean' },
        { type: 'array', items: { type: 'string' } },
      ],
      description: 'A list for "in". Text ignores case and accents. A date alone matches that whole day.',
    })
    .optional();
  return z.strictObject({
    search: omissible(z.string().max(200).describe('Words that must all be in it. The best come first.')),
    filters: omissible(
      z.array(filterInput.extend({ field, value })).max(MAX_FILTERS).describe('All must hold.'),
    ),
    sort: omissible(sortInput.extend({ field }).describe('Newest first if left out.'), sortFromText),
    limit: omissible(
      z.int().min(0).describe(`${DEFAULT_LIMIT} if left out, and at most ${MAX_LIMIT}.`),
      Number,
    ),
    offset: omissible(z.int().min(0).max(1_000_000).describe('How many to pass over.'), Number),
  });
}
