import { type ReactNode, useState } from 'react';
import { gql, jsonObject } from '../api/graphql.js';
import { mutate, useQuery } from '../api/queries.js';
import { localTime } from '../state/dates.js';
import { t } from '../state/language.js';
import { useDebounced } from '../state/use-debounced.js';
import { FormDialog } from '../ui/dialog.js';
import { asOptions, type FieldProps, NumberField, SelectField, TextArea, TextField } from '../ui/fields.js';
import type { Bound } from '../ui/form.js';
import { type Entity, type EntityField, type EntityRecord, RECORDS, recordTitle } from './entity.js';

const CREATE = gql(`mutation CreateRecord($entity: ID!, $data: JSON!) {
  createRecord(entity: $entity, data: $data) { id }
}`);
const UPDATE = gql(`mutation UpdateRecord($entity: ID!, $record: ID!, $data: JSON!) {
  updateRecord(entity: $entity, record: $record, data: $data) { id }
}`);
const RELATED = gql(`query RelatedRecord($entity: ID!, $record: ID!) {
  record(entity: $entity, record: $record) { id data }
}`);

function RelationField({
  entity,
  label,
  required,
  ...bound
}: FieldProps & Bound<string> & { entity: string }): ReactNode {
  const [search, setSearch] = useState('');
  const page = useQuery(
    RECORDS,
    { entity, search: useDebounced(search).trim() || undefined },
    { keepPrevious: true },
  ).data?.page;
  const current = useQuery(RELATED, bound.value ? { entity, record: bound.value } : null).data?.record;
  const options = Object.fromEntries(
    [...(current ? [current] : []), ...(page?.nodes ?? [])].map((record) => [record.id, recordTitle(record)]),
  );
  return (
    <div className="columns">
      <SelectField label={label} required={required} blank="—" options={options} {...bound} />
      {(search || page?.pageInfo.hasNextPage) && (
        <TextField label={t('Narrow the list', 'Filtrar la lista')} value={search} onChange={setSearch} />
      )}
    </div>
  );
}

function ValueField({ field, value, onChange }: Bound<unknown> & { field: EntityField }): ReactNode {
  const about = {
    label: field.label ?? field.key,
    hint: field.description ?? undefined,
    required: field.required,
    path: `data.${field.key}`,
  };
  const text = { value: String(value ?? ''), onChange: (next: string) => onChange(next || null) };
  switch (field.type) {
    case 'BOOLEAN':
      return (
        <SelectField<string>
          {...about}
          blank="—"
          options={{ true: t('Yes', 'Sí'), false: 'No' }}
          value={text.value}
          onChange={(next) => onChange(next ? next === 'true' : null)}
        />
      );
    case 'NUMBER':
      return <NumberField {...about} value={typeof value === 'number' ? value : null} onChange={onChange} />;
    case 'SELECT':
      return <SelectField {...about} blank="—" options={asOptions(field.options ?? [])} {...text} />;
    case 'RELATION':
      return <RelationField {...about} entity={field.entity ?? ''} {...text} />;
    case 'DATETIME':
      return (
        <TextField
          {...about}
          type="datetime-local"
          value={text.value && localTime(text.value)}
          onChange={(next) => onChange(next ? new Date(next).toISOString() : null)}
        />
      );
    case 'FILE':
      return (
        <TextField
          {...about}
          hint={t("An uploaded file's name or id.", 'El nombre o el id de un archivo subido.')}
          {...text}
        />
      );
    case 'TEXT':
      return <TextArea {...about} rows={1} {...text} />;
    default:
      return (
        <TextField {...about} type={{ DATE: 'date', EMAIL: 'email', PHONE: 'tel' }[field.type]} {...text} />
      );
  }
}

/** A record's form. It sends only the edited fields, so an agent's writes to the others are kept. */
export function RecordDialog({ entity, record }: { entity: Entity; record?: EntityRecord }): ReactNode {
  const [data, setData] = useState<Record<string, unknown>>({});
  const shown = new Map([
    ...(record
      ? Object.entries(jsonObject(record.data))
      : entity.fields.map((field) => [field.key, field.default] as const)),
    ...Object.entries(data),
  ]);
  return (
    <FormDialog
      title={record ? t('Edit record', 'Editar registro') : t('New record', 'Nuevo registro')}
      onSubmit={() =>
        record
          ? mutate(UPDATE, { entity: entity.id, record: record.id, data })
          : mutate(CREATE, { entity: entity.id, data })
      }
    >
      {entity.fields.map((field) => (
        <ValueField
          key={field.key}
          field={field}
          value={shown.get(field.key)}
          onChange={(value) => setData({ ...data, [field.key]: value })}
        />
      ))}
    </FormDialog>
  );
}
