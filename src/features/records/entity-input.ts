import { z } from 'zod';
import { filledText } from '../../platform/input.js';

export const MAX_FIELDS = 100;

const FIELD_TYPES = [
  'text',
  'number',
  'boolean',
  'date',
  'datetime',
  'email',
  'phone',
  'select',
  'relation',
] as const;
export type FieldType = (typeof FIELD_TYPES)[number];

const access = z.enum(['customer', 'shared']);
export type Access = z.infer<typeof access>;

const source = z.enum(['records', 'bookings']);
export type Source = z.infer<typeof source>;

export type Value = string | number | boolean;
/** A field with no value has no key. */
export type RecordData = Record<string, Value>;

export interface Field {
  key: string;
  type: FieldType;
  label?: string;
  description?: string;
  required: boolean;
  unique: boolean;
  staff_only: boolean;
  default?: Value;
  /** Of a select. */
  options?: string[];
  /** Of a relation: the slug of the entity that it points to. */
  entity?: string;
}

export function plainField(key: string, type: FieldType): Field {
  return { key, type, required: false, unique: false, staff_only: false };
}

// Some providers refuse a tool whose argument has any other letter in its name.
const fieldKey = z
  .string()
  .max(60)
  .regex(
    /^[a-z]\w*$/i,
    'must be ASCII letters, digits and _, and start with a letter; a label can be any text',
  )
  .refine((key) => !(key in Object.prototype), 'is reserved; choose another key');

const fieldInput = z.strictObject({
  key: fieldKey,
  type: z.enum(FIELD_TYPES),
  label: filledText(200).nullish(),
  description: filledText(500).nullish(),
  required: z.boolean().nullish(),
  unique: z.boolean().nullish(),
  staff_only: z.boolean().nullish(),
  default: z.unknown().optional(),
  options: z.array(filledText(200)).max(300).nullish(),
  entity: filledText(200).nullish(),
});
export type FieldInput = z.infer<typeof fieldInput>;

export const entityInput = z.strictObject({
  name: filledText(200),
  slug: z
    .string()
    .max(52)
    .regex(/^[a-z0-9]+(_[a-z0-9]+)*$/, 'must be lower-case letters and digits, joined by _')
    .nullish(),
  description: filledText(500).nullish(),
  access,
  customers_may_write: z.boolean().nullish(),
  source: source.nullish(),
  fields: z.array(fieldInput).max(MAX_FIELDS).nullish(),
});

export const entityPatch = z
  .strictObject({
    name: filledText(200),
    description: filledText(500).nullable(),
    access,
    customers_may_write: z.boolean(),
    fields: z.array(fieldInput.extend({ renamed_from: fieldKey.nullish() })).max(MAX_FIELDS),
    drop_fields: z.array(fieldKey).max(MAX_FIELDS),
  })
  .partial();
