import type { ReactNode } from 'react';
import { jsonObject } from '../api/graphql.js';
import { t } from '../state/language.js';
import {
  AreaField,
  asOptions,
  type Labelled,
  NumberField,
  SelectField,
  TextField,
  Toggle,
} from '../ui/fields.js';
import { type Bound, binder, readLoose, useTyped, writeLoose } from '../ui/form.js';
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

function LooseField({ value, onChange, ...field }: Labelled & Bound<unknown>): ReactNode {
  return (
    <AreaField
      {...field}
      {...useTyped({ value, onChange }, writeLoose, (text) => (text ? readLoose(text) : undefined))}
    />
  );
}

function SchemaField({
  schema,
  saved,
  value,
  onChange,
  ...field
}: Labelled & Bound<unknown> & { schema: JsonSchema; saved: boolean }): ReactNode {
  if (schema.enum)
    return (
      <SelectField<string>
        {...field}
        blank="—"
        options={asOptions(schema.enum.map(writeLoose))}
        value={writeLoose(value)}
        onChange={(text) => onChange(text ? readLoose(text) : undefined)}
      />
    );
  if (schema.type === 'boolean')
    return <Toggle {...field} value={Boolean(value ?? schema.default)} onChange={onChange} />;
  if (schema.type === 'number' || schema.type === 'integer')
    return (
      <NumberField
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
            : writeLoose(schema.default)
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
        <SchemaFields schema={schema} value={jsonObject(value)} onChange={onChange} />
      </fieldset>
    );
  return <LooseField {...field} value={value} onChange={onChange} />;
}

/** A form for an object's JSON Schema. What has no field of its own kind is typed as JSON. */
export function SchemaFields({
  schema,
  secretsSet = [],
  value,
  onChange,
}: Bound<Values> & { schema: JsonSchema; secretsSet?: string[] }): ReactNode {
  const bind = binder(value, onChange);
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
