import type { ReactNode } from 'react';
import { jsonObject } from '../api/graphql.js';
import { t } from '../state/language.js';
import {
  asOptions,
  type FieldProps,
  NumberField,
  SelectField,
  TextArea,
  TextField,
  Toggle,
} from '../ui/fields.js';
import { type Bound, bindFields, parseJsonOrText, toJsonOrText, useRawInput } from '../ui/form.js';
import { LinesField } from '../ui/list-fields.js';

export interface JsonSchema {
  type?: string | string[];
  title?: string;
  description?: string;
  format?: string;
  enum?: unknown[];
  default?: unknown;
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
}
type Values = Record<string, unknown>;

function JsonField({ value, onChange, ...field }: FieldProps & Bound<unknown>): ReactNode {
  return (
    <TextArea
      {...field}
      {...useRawInput({ value, onChange }, toJsonOrText, (text) =>
        text ? parseJsonOrText(text) : undefined,
      )}
    />
  );
}

function SchemaField({
  schema,
  saved,
  value,
  onChange,
  ...field
}: FieldProps & Bound<unknown> & { schema: JsonSchema; saved: boolean }): ReactNode {
  if (schema.enum)
    return (
      <SelectField<string>
        {...field}
        blank="—"
        options={asOptions(schema.enum.map(toJsonOrText))}
        value={toJsonOrText(value)}
        onChange={(text) => onChange(text ? parseJsonOrText(text) : undefined)}
      />
    );
  if (schema.type === 'boolean')
    return <Toggle {...field} value={Boolean(value ?? schema.default)} onChange={onChange} />;
  if (schema.type === 'number' || schema.type === 'integer')
    return (
      <NumberField
        signed
        {...field}
        value={typeof value === 'number' ? value : null}
        onChange={(number) => onChange(number ?? undefined)}
      />
    );
  if (schema.type === 'string')
    return (
      <TextField
        {...field}
        type={schema.format === 'secret' ? 'password' : 'text'}
        placeholder={
          saved
            ? t('Saved. Type to replace it.', 'Guardado. Escribe para cambiarlo.')
            : toJsonOrText(schema.default)
        }
        value={String(value ?? '')}
        onChange={(text) => onChange(text || undefined)}
      />
    );
  if (schema.items?.type === 'string')
    return <LinesField {...field} value={Array.isArray(value) ? value : []} onChange={onChange} />;
  if (schema.properties)
    return (
      <fieldset className="item stack">
        <legend>{field.label}</legend>
        <SchemaFields schema={schema} path={field.path} value={jsonObject(value)} onChange={onChange} />
      </fieldset>
    );
  return <JsonField {...field} value={value} onChange={onChange} />;
}

/** A form for an object's JSON Schema. A property with no suitable input is typed as JSON. */
export function SchemaFields({
  schema,
  secretsSet = [],
  ...bound
}: Bound<Values> & { schema: JsonSchema; secretsSet?: string[] }): ReactNode {
  const bind = bindFields(bound);
  return Object.entries(schema.properties ?? {}).map(([key, property]) => {
    const saved = secretsSet.includes(key);
    return (
      <SchemaField
        key={key}
        schema={property}
        saved={saved}
        label={property.title ?? key.charAt(0).toUpperCase() + key.slice(1).replaceAll('_', ' ')}
        hint={property.description}
        required={!saved && property.default === undefined && schema.required?.includes(key)}
        {...bind(key)}
      />
    );
  });
}
