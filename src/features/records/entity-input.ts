import { z } from 'zod';
import { filledText, says } from '../../platform/input.js';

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
  'file',
] as const;
export type FieldType = (typeof FIELD_TYPES)[number];

const access = z.enum(['customer', 'shared']);
/** Which records a customer reaches: only their own (`customer`), or all (`shared`). */
export type Access = z.infer<typeof access>;

const source = z.enum(['records', 'bookings']);
/** Where an entity's rows are: in its own records, or in the bookings, of which it is a read-only view. */
export type Source = z.infer<typeof source>;

/** What one field of a record holds. */
export type Value = string | number | boolean;
/** A record's values by field key. A field with no value has no key. */
export type RecordData = Record<string, Value>;

/** One field of an entity, as it is stored. */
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

/** A field that is neither required, unique nor staff-only. */
export function plainField(key: string, type: FieldType): Field {
  return { key, type, required: false, unique: false, staff_only: false };
}

// Some providers refuse a tool whose argument has any other letter in its name.
const fieldKey = z
  .string()
  .max(60)
  .regex(
    /^[a-z]\w*$/i,
    says(
      'bad_field_key',
      'must be ASCII letters, digits and _, and start with a letter; a label can be any text',
    ),
  )
  .refine((key) => !(key in Object.prototype), says('reserved_field_key', 'is reserved; choose another key'));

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
    .regex(
      /^[a-z0-9]+(_[a-z0-9]+)*$/,
      says('bad_entity_slug', 'must be lower-case letters and digits, joined by _'),
    )
    .nullish(),
  description: filledText(500).nullish(),
  access,
  customers_may_write: z.boolean().nullish(),
  source: source.nullish(),
  fields: z.array(fieldInput).max(MAX_FIELDS).nullish(),
});

const changedField = fieldInput.extend({
  renamed_from: fieldKey.nullish(),
  renamed_options: z
    .array(z.strictObject({ from: filledText(200), to: filledText(200) }))
    .max(300)
    .nullish(),
});

export const entityPatch = z
  .strictObject({
    name: filledText(200),
    description: filledText(500).nullable(),
    access,
    customers_may_write: z.boolean(),
    fields: z.array(changedField).max(MAX_FIELDS),
    drop_fields: z.array(fieldKey).max(MAX_FIELDS),
    alter_values: z.boolean().nullable().describe('Go on although a new type alters values.'),
    clear_unfit: z.boolean().nullable().describe('Delete the values that do not fit their new field.'),
  })
  .partial();
export type EntityPatch = z.infer<typeof entityPatch>;

export const entityDeletion = z.strictObject({ delete_records: z.boolean().nullish() });
