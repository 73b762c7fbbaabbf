import { type ReactNode, useState } from 'react';
import { gql, jsonObject } from '../api/graphql.js';
import { mutate } from '../api/queries.js';
import { t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { type Entity, type EntityRecord, labelOf } from './entity.js';
import { ValueField } from './value-field.js';

const CREATE = gql(`mutation CreateRecord($entity: ID!, $data: JSON!) {
  createRecord(entity: $entity, data: $data) { id }
}`);
const UPDATE = gql(`mutation UpdateRecord($entity: ID!, $record: ID!, $data: JSON!) {
  updateRecord(entity: $entity, record: $record, data: $data) { id }
}`);

/** A record's form. It sends only the edited fields, so an agent's writes to the others are kept. */
export function RecordDialog({
  entity,
  record,
}: {
  entity: Entity;
  record?: Pick<EntityRecord, 'id' | 'data'>;
}): ReactNode {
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
          label={labelOf(field)}
          hint={field.description ?? undefined}
          required={field.required}
          path={`data.${field.key}`}
          value={shown.get(field.key)}
          onChange={(value) => setData({ ...data, [field.key]: value })}
        />
      ))}
    </FormDialog>
  );
}
