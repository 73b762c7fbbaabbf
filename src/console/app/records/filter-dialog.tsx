import type { ReactNode } from 'react';
import { request } from '../api/client.js';
import type { Enum } from '../api/graphql.js';
import { cellText } from '../state/cell-text.js';
import { t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { SelectField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { type Entity, type EntityField, labelOf, operatorNames, RECORD_COUNT } from './entity.js';
import { RelatedName, ValueField } from './value-field.js';

type Operator = Enum<'FilterOperator'>;
export interface Filter {
  field: string;
  op: Operator;
  value?: unknown;
}

const ORDERED: Operator[] = ['EQ', 'NEQ', 'GT', 'GTE', 'LT', 'LTE'];
const WRITTEN: Operator[] = ['CONTAINS', 'STARTS_WITH', 'EQ', 'NEQ'];
const CHOSEN: Operator[] = ['EQ', 'NEQ'];
const VALUELESS: Operator[] = ['EXISTS', 'NOT_EXISTS'];
const OPERATORS: Record<Enum<'FieldType'>, Operator[]> = {
  TEXT: WRITTEN,
  EMAIL: WRITTEN,
  PHONE: WRITTEN,
  NUMBER: ORDERED,
  DATE: ORDERED,
  DATETIME: ORDERED,
  BOOLEAN: CHOSEN,
  SELECT: CHOSEN,
  RELATION: CHOSEN,
  FILE: [],
};

const operatorsOf = ({ type }: EntityField): Operator[] => [...OPERATORS[type], ...VALUELESS];

/** A moment is filtered by its day, and a part of an email address is no address. */
function asTyped(field: EntityField): EntityField {
  return {
    ...field,
    type: field.type === 'DATETIME' ? 'DATE' : field.type === 'EMAIL' ? 'TEXT' : field.type,
  };
}

/** A filter in words, such as "Price is at least 20". */
export function FilterText({ entity, filter }: { entity: Entity; filter: Filter }): ReactNode {
  const field = entity.fields.find(({ key }) => key === filter.field);
  if (!field) return null;
  const value = field.entity ? (
    <RelatedName entity={field.entity} record={String(filter.value)} />
  ) : (
    cellText(asTyped(field), filter.value)
  );
  return (
    <span>
      {labelOf(field)} {operatorNames()[filter.op]} {!VALUELESS.includes(filter.op) && value}
    </span>
  );
}

export function FilterDialog({ entity, onAdd }: { entity: Entity; onAdd(filter: Filter): void }): ReactNode {
  const blank = (key?: string): Filter => {
    const first = entity.fields.find((field) => field.key === (key ?? field.key));
    return { field: first?.key ?? '', op: (first && operatorsOf(first)[0]) ?? 'EXISTS' };
  };
  const [{ filter }, bind] = useForm({ filter: blank() });
  const set = bind('filter').onChange;
  const field = entity.fields.find(({ key }) => key === filter.field);
  const add = async (): Promise<void> => {
    // The gateway judges the value while it can still be corrected.
    await request(RECORD_COUNT, { entity: entity.id, filters: [filter] });
    onAdd(filter);
  };
  return (
    <FormDialog title={t('Filter', 'Filtrar')} verb={t('Apply', 'Aplicar')} onSubmit={add}>
      <SelectField<string>
        label={t('Field', 'Campo')}
        options={Object.fromEntries(entity.fields.map((one) => [one.key, labelOf(one)]))}
        value={filter.field}
        onChange={(key) => set(blank(key))}
      />
      <SelectField<Operator>
        label={t('Condition', 'Condición')}
        options={Object.fromEntries((field ? operatorsOf(field) : []).map((op) => [op, operatorNames()[op]]))}
        value={filter.op}
        onChange={(op) => set({ ...filter, op, value: VALUELESS.includes(op) ? undefined : filter.value })}
      />
      {field && !VALUELESS.includes(filter.op) && (
        <ValueField
          key={field.key}
          field={asTyped(field)}
          label={t('Value', 'Valor')}
          required
          path="filters[0].value"
          value={filter.value}
          onChange={(value) => set({ ...filter, value })}
        />
      )}
    </FormDialog>
  );
}
