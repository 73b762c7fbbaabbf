import { type ReactNode, useState } from 'react';
import { gql } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import { localTime } from '../state/dates.js';
import { editableNumber, t } from '../state/language.js';
import { useDebounced } from '../state/use-debounced.js';
import { asOptions, type FieldProps, SelectField, TextArea, TextField } from '../ui/fields.js';
import type { Bound } from '../ui/form.js';
import { type EntityField, recordTitle } from './entity.js';

const RELATED = gql(`query RelatedRecord($entity: ID!, $record: ID!) {
  record(entity: $entity, record: $record) { id name }
}`);
const CHOICES = gql(`query RelatedChoices($entity: ID!, $search: String) {
  page: records(entity: $entity, search: $search, bestFirst: true) { nodes { id name } pageInfo { hasNextPage } }
}`);

export function RelatedName(link: { entity: string; record: string }): ReactNode {
  const record = useQuery(RELATED, link).data?.record;
  return record ? recordTitle(record) : '…';
}

function RelationField({
  entity,
  label,
  required,
  ...bound
}: FieldProps & Bound<string> & { entity: string }): ReactNode {
  const [search, setSearch] = useState('');
  const page = useQuery(
    CHOICES,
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

/** The input for one value of a field of this type. */
export function ValueField({
  field,
  value,
  onChange,
  ...about
}: FieldProps &
  Bound<unknown> & {
    field: Pick<EntityField, 'type'> & Partial<Pick<EntityField, 'options' | 'entity'>>;
  }): ReactNode {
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
      // The gateway reads what is typed, as it does an imported cell.
      return (
        <TextField
          {...about}
          {...text}
          value={typeof value === 'number' ? editableNumber(value) : text.value}
        />
      );
    case 'SELECT':
      return <SelectField {...about} blank="—" options={asOptions(field.options ?? [])} {...text} />;
    case 'RELATION':
      return <RelationField {...about} entity={field.entity ?? ''} {...text} />;
    case 'DATETIME':
      return (
        <TextField
          {...about}
          type="datetime-local"
          value={Number.isNaN(Date.parse(text.value)) ? '' : localTime(text.value)}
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
