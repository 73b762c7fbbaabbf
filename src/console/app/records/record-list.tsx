import { type ReactNode, useState } from 'react';
import { gql, jsonObject } from '../api/graphql.js';
import { mutate, usePagedQuery, useQuery } from '../api/queries.js';
import { cellText } from '../state/cell-text.js';
import { BROWSER_ZONE } from '../state/dates.js';
import { formatNumber, t } from '../state/language.js';
import { useDebounced } from '../state/use-debounced.js';
import { Button } from '../ui/button.js';
import { ConfirmButton, DeleteButton, DialogButton, EditButton } from '../ui/dialog.js';
import { SelectField, TextField } from '../ui/fields.js';
import { Icon } from '../ui/icon.js';
import { mapByIndex } from '../ui/layout.js';
import { Empty } from '../ui/states.js';
import { type Column, PagedTable } from '../ui/table.js';
import {
  type Entity,
  type EntityField,
  type EntityRecord,
  labelOf,
  RECORD_COUNT,
  RECORDS,
  recordCount,
  recordTitle,
} from './entity.js';
import { type Filter, FilterDialog, FilterText } from './filter-dialog.js';
import { RecordDialog } from './record-dialog.js';

const DELETE_ONE = gql(`mutation DeleteRecord($entity: ID!, $record: ID!) {
  deleteRecord(entity: $entity, record: $record)
}`);
const DELETE_MANY =
  gql(`mutation DeleteRecords($entity: ID!, $ids: [ID!], $search: String, $filters: [RecordFilterInput!], $timezone: String, $count: Int
) {
  deleteRecords(entity: $entity, ids: $ids, search: $search, filters: $filters, timezone: $timezone, count: $count)
}`);
const COLUMNS_SHOWN = 6;

/** The stored id of a relation or a file has no order that a reader would know. */
const isSortable = ({ type }: EntityField): boolean => type !== 'RELATION' && type !== 'FILE';

function Cell({ field, record }: { field: EntityField; record: EntityRecord }): ReactNode {
  const value = jsonObject(record.relatedNames)[field.key] ?? jsonObject(record.data)[field.key];
  return (
    <p className="brief">
      {field.type === 'FILE' && value ? t('Attached', 'Adjunto') : cellText(field, value)}
    </p>
  );
}

/** `order` is a field's key, with a minus before it for the greatest first, or nothing. */
function fieldColumn(
  field: EntityField,
  order: string,
  setOrder: (order: string) => void,
): Column<EntityRecord> {
  const [isUp, isDown] = [order === field.key, order === `-${field.key}`];
  const header = isSortable(field) && (
    <button
      type="button"
      className="sorter"
      aria-pressed={isUp || isDown}
      onClick={() => setOrder(isUp ? `-${field.key}` : isDown ? '' : field.key)}
    >
      {labelOf(field)}
      {(isUp || isDown) && <Icon name={isUp ? 'up' : 'down'} />}
    </button>
  );
  return [labelOf(field), (record) => <Cell field={field} record={record} />, header];
}

function orderNames({ fields }: Entity): Record<string, string> {
  return Object.fromEntries(
    fields.filter(isSortable).flatMap((field) => [
      [field.key, `${labelOf(field)}, ${t('ascending', 'ascendente')}`],
      [`-${field.key}`, `${labelOf(field)}, ${t('descending', 'descendente')}`],
    ]),
  );
}

function Tick({
  label,
  value,
  onChange,
}: {
  label: string;
  value: boolean;
  onChange(value: boolean): void;
}): ReactNode {
  return (
    <input
      type="checkbox"
      aria-label={label}
      checked={value}
      onChange={({ target }) => onChange(target.checked)}
    />
  );
}

/** An entity's records, to search, filter, sort, pick and delete. */
export function RecordList({ entity }: { entity: Entity }): ReactNode {
  const [typed, setTyped] = useState('');
  const [filters, setFilters] = useState<Filter[]>([]);
  const [order, setOrder] = useState('');
  const search = useDebounced(typed).trim().slice(0, 200) || undefined;
  const choice = {
    entity: entity.id,
    search,
    filters,
    timezone: BROWSER_ZONE,
  };
  const sort = order
    ? ({ field: order.replace('-', ''), direction: order.startsWith('-') ? 'DESC' : 'ASC' } as const)
    : undefined;
  const pages = usePagedQuery(RECORDS, { ...choice, sort });
  const total = useQuery(RECORD_COUNT, choice).data?.records.totalCount;
  const onPage = pages.data?.page.nodes.map(({ id }) => id) ?? [];

  // What is picked is forgotten with the page, so that nothing out of sight goes unless "all" was chosen.
  const view = JSON.stringify([choice, order, pages.number]);
  const [picked, setPicked] = useState<{ view: string; ids: string[]; all?: number }>();
  const { ids = [], all } = picked?.view === view ? picked : {};
  const chosen = all ? onPage : ids.filter((id) => onPage.includes(id));
  const count = all ?? chosen.length;
  const pick = (next: string[]): void => setPicked({ view, ids: next });
  const deleteChosen = async (): Promise<void> => {
    await mutate(DELETE_MANY, all ? { ...choice, count: all } : { entity: entity.id, ids: chosen });
    pick([]);
  };

  // A field that the list is sorted or filtered by is shown too.
  const isUsed = ({ key }: EntityField): boolean =>
    key === sort?.field || filters.some(({ field }) => field === key);
  const columns: Column<EntityRecord>[] = [
    [
      t('Select', 'Elegir'),
      (record) => (
        <Tick
          label={`${t('Select', 'Elegir')} ${recordTitle(record)}`}
          value={chosen.includes(record.id)}
          onChange={(on) => pick(on ? [...chosen, record.id] : chosen.filter((id) => id !== record.id))}
        />
      ),
      <Tick
        key="page"
        label={t('Select this page', 'Elegir esta página')}
        value={chosen.length === onPage.length}
        onChange={(on) => pick(on ? onPage : [])}
      />,
    ],
    ...entity.fields
      .filter((field, at) => at < COLUMNS_SHOWN || isUsed(field))
      .map((field) => fieldColumn(field, order, setOrder)),
  ];
  if (entity.access === 'CUSTOMER')
    columns.push([
      t('Contact', 'Contacto'),
      ({ contact }) => <p className="brief">{contact?.name ?? contact?.sender ?? '—'}</p>,
    ]);
  columns.push([
    '',
    (record) => (
      <>
        <EditButton dialog={<RecordDialog entity={entity} record={record} />} />
        <DeleteButton
          name={recordTitle(record)}
          onConfirm={() => mutate(DELETE_ONE, { entity: entity.id, record: record.id })}
        />
      </>
    ),
  ]);

  const isNarrowed = Boolean(search) || filters.length > 0;
  return (
    <div className="stack record-list">
      <div className="filters">
        <TextField type="search" label={t('Search', 'Buscar')} value={typed} onChange={setTyped} />
        <SelectField<string>
          label={t('Order', 'Orden')}
          blank={
            search ? t('Best match first', 'Mejor coincidencia') : t('Newest first', 'Más recientes primero')
          }
          options={orderNames(entity)}
          value={order}
          onChange={setOrder}
        />
        <DialogButton
          icon="plus"
          dialog={<FilterDialog entity={entity} onAdd={(filter) => setFilters([...filters, filter])} />}
        >
          {t('Filter', 'Filtrar')}
        </DialogButton>
        {mapByIndex(filters, (filter, at) => (
          <button
            type="button"
            className="chip"
            title={t('Remove the filter', 'Quitar el filtro')}
            onClick={() => setFilters(filters.toSpliced(at, 1))}
          >
            <FilterText entity={entity} filter={filter} />
            <Icon name="close" />
          </button>
        ))}
      </div>
      <div className="row picked">
        <span className="muted grow" role="status">
          {count > 0
            ? t(`Selected: ${recordCount(count)}`, `Selección: ${recordCount(count)}`)
            : total
              ? recordCount(total)
              : null}
        </span>
        {count > 0 && total !== undefined && count !== total && (
          <Button onClick={() => setPicked({ view, ids: [], all: total })}>
            {t(`Select all ${formatNumber(total)}`, `Elegir los ${formatNumber(total)}`)}
          </Button>
        )}
        {count > 0 && (
          <ConfirmButton
            verb={t('Delete the selected', 'Eliminar la selección')}
            question={t(
              `Delete ${recordCount(count)}? This cannot be undone.`,
              `¿Eliminar ${recordCount(count)}? No se puede deshacer.`,
            )}
            onConfirm={deleteChosen}
          />
        )}
      </div>
      <PagedTable
        pages={pages}
        columns={columns}
        empty={
          <Empty
            icon="table"
            title={
              isNarrowed ? t('Nothing matches', 'Nada coincide') : t('No records yet', 'Aún no hay registros')
            }
          >
            {entity.description}
          </Empty>
        }
      />
    </div>
  );
}
