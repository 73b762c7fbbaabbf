import { type ReactNode, useState } from 'react';
import { gql, jsonObject } from '../api/graphql.js';
import { mutate, useAction, useAllPages, usePagedQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { useDebounced } from '../state/use-debounced.js';
import { Button } from '../ui/button.js';
import { DeleteButton, DialogButton, EditButton } from '../ui/dialog.js';
import { TextField } from '../ui/fields.js';
import { Page, Tabs } from '../ui/layout.js';
import { Empty, ErrorNotice, Loaded, Notice } from '../ui/states.js';
import { type Column, PagedTable } from '../ui/table.js';
import {
  cellText,
  ENTITIES,
  type Entity,
  type EntityRecord,
  entityTitle,
  RECORDS,
  recordTitle,
} from './entity.js';
import { EntityDialog } from './entity-dialog.js';
import { exportRecords, ImportDialog } from './files.js';
import { RecordDialog } from './record-dialog.js';

const DELETE_RECORD = gql(`mutation DeleteRecord($entity: ID!, $record: ID!) {
  deleteRecord(entity: $entity, record: $record)
}`);
const DELETE_ENTITY = gql(`mutation DeleteEntity($entity: ID!) { deleteEntity(entity: $entity) }`);
const COLUMNS_SHOWN = 6;

function Records({ entity, all }: { entity: Entity; all: Entity[] }): ReactNode {
  const [search, setSearch] = useState('');
  const [imported, setImported] = useState('');
  const pages = usePagedQuery(RECORDS, {
    entity: entity.id,
    search: useDebounced(search).trim() || undefined,
  });
  const action = useAction();
  // A relation holds only an id, so it is left to the record's form, which names it.
  const columns = entity.fields
    .filter(({ type }) => type !== 'RELATION')
    .slice(0, COLUMNS_SHOWN)
    .map(
      (field): Column<EntityRecord> => [
        field.label ?? field.key,
        ({ data }) => <p className="brief">{cellText(field, jsonObject(data)[field.key])}</p>,
      ],
    );
  if (entity.access === 'CUSTOMER')
    columns.push([
      t('Contact', 'Contacto'),
      ({ contact }) => <p className="brief">{contact?.name ?? contact?.sender ?? '—'}</p>,
    ]);
  return (
    <>
      <div className="filters">
        <TextField type="search" label={t('Search', 'Buscar')} value={search} onChange={setSearch} />
        <span className="grow" />
        <div className="row">
          {isAdmin() && (
            <>
              <DialogButton icon="edit" dialog={<EntityDialog entity={entity} others={all} />}>
                {t('Fields', 'Campos')}
              </DialogButton>
              {!search && pages.data?.page.totalCount === 0 && (
                <DeleteButton
                  name={entityTitle(entity)}
                  onConfirm={() => mutate(DELETE_ENTITY, { entity: entity.id })}
                />
              )}
            </>
          )}
          <Button
            icon="download"
            busy={action.isPending}
            onClick={() => action.mutate(() => exportRecords(entity))}
          >
            {t('Export', 'Exportar')}
          </Button>
          <DialogButton icon="upload" dialog={<ImportDialog entity={entity} onDone={setImported} />}>
            {t('Import', 'Importar')}
          </DialogButton>
          <DialogButton look="primary" icon="plus" dialog={<RecordDialog entity={entity} />}>
            {t('New record', 'Nuevo registro')}
          </DialogButton>
        </div>
      </div>
      <ErrorNotice error={action.error} />
      {imported && <Notice tone="good">{imported}</Notice>}
      <PagedTable
        pages={pages}
        empty={
          <Empty
            icon="table"
            title={
              search ? t('Nothing matches', 'Nada coincide') : t('No records yet', 'Aún no hay registros')
            }
          >
            {entity.description}
          </Empty>
        }
        columns={[
          ...columns,
          [
            '',
            (record) => (
              <>
                <EditButton dialog={<RecordDialog entity={entity} record={record} />} />
                <DeleteButton
                  name={recordTitle(record)}
                  onConfirm={() => mutate(DELETE_RECORD, { entity: entity.id, record: record.id })}
                />
              </>
            ),
          ],
        ]}
      />
    </>
  );
}

export function RecordsPage({ route: [slug] }: { route: string[] }): ReactNode {
  const query = useAllPages(ENTITIES);
  const all = query.data?.filter(({ source }) => source === 'RECORDS').toReversed() ?? [];
  const entity = all.find((other) => other.slug === slug) ?? all[0];
  return (
    <Page
      title={t('Records', 'Registros')}
      about={t(
        'The entities that your agents look things up in and add to.',
        'Las entidades que tus agentes consultan y completan.',
      )}
      actions={
        isAdmin() && (
          <DialogButton icon="plus" dialog={<EntityDialog others={all} />}>
            {t('New entity', 'Nueva entidad')}
          </DialogButton>
        )
      }
    >
      <Loaded query={query}>
        {() =>
          entity ? (
            <>
              <Tabs
                base="/records"
                current={entity.slug}
                tabs={Object.fromEntries(all.map((other) => [other.slug, entityTitle(other)]))}
              />
              <Records key={entity.id} entity={entity} all={all} />
            </>
          ) : (
            <Empty icon="table" title={t('No entities yet', 'Aún no hay entidades')}>
              {t(
                'An entity holds records of one kind, such as patients, treatments or prices.',
                'Una entidad guarda registros de un tipo, como pacientes, tratamientos o precios.',
              )}
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
