import { type ReactNode, useState } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, useAllPages, useQuery } from '../api/queries.js';
import { ExportButton } from '../imports/export-button.js';
import { t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { DialogButton, FormDialog } from '../ui/dialog.js';
import { Page, Tabs } from '../ui/layout.js';
import { Empty, Loaded, Notice } from '../ui/states.js';
import { ENTITIES, type Entity, entityTitle, RECORD_COUNT, recordCount } from './entity.js';
import { EntityDialog } from './entity-dialog.js';
import { EntityFromFile, ImportRecords } from './files.js';
import { RecordDialog } from './record-dialog.js';
import { RecordList } from './record-list.js';

const DELETE_ENTITY = gql(`mutation DeleteEntity($entity: ID!, $withRecords: Boolean) {
  deleteEntity(entity: $entity, deleteRecords: $withRecords)
}`);

function DeleteEntityDialog({ entity }: { entity: Entity }): ReactNode {
  const query = useQuery(RECORD_COUNT, { entity: entity.id });
  const count = query.data?.records.totalCount ?? 0;
  const [name, records] = [entityTitle(entity), recordCount(count)];
  return (
    <FormDialog
      danger
      title={t('Delete the entity', 'Eliminar la entidad')}
      verb={t('Confirm', 'Confirmar')}
      onSubmit={() => mutate(DELETE_ENTITY, { entity: entity.id, withRecords: count > 0 })}
    >
      <Loaded query={query}>
        {() => (
          <p>
            {t(
              `Delete “${name}”, with its business rules and ${records}? This cannot be undone.`,
              `¿Eliminar «${name}», con sus reglas de negocio y ${records}? No se puede deshacer.`,
            )}
          </p>
        )}
      </Loaded>
    </FormDialog>
  );
}

function Records({ entity, all }: { entity: Entity; all: Entity[] }): ReactNode {
  const [imported, setImported] = useState('');
  return (
    <>
      <div className="row end">
        {isAdmin() && (
          <>
            <DialogButton icon="edit" dialog={<EntityDialog entity={entity} others={all} />}>
              {t('Fields', 'Campos')}
            </DialogButton>
            <DialogButton
              icon="trash"
              label={t('Delete the entity', 'Eliminar la entidad')}
              dialog={<DeleteEntityDialog entity={entity} />}
            />
          </>
        )}
        <ExportButton path={`/entities/${entity.id}/export`} name={entity.slug}>
          {t('Export', 'Exportar')}
        </ExportButton>
        <DialogButton icon="upload" dialog={<ImportRecords entity={entity} onDone={setImported} />}>
          {t('Import', 'Importar')}
        </DialogButton>
        <DialogButton look="primary" icon="plus" dialog={<RecordDialog entity={entity} />}>
          {t('New record', 'Nuevo registro')}
        </DialogButton>
      </div>
      {imported && <Notice tone="good">{imported}</Notice>}
      <RecordList key={entity.fields.map(({ key, type }) => key + type).join()} entity={entity} />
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
          <>
            <DialogButton icon="upload" dialog={<EntityFromFile />}>
              {t('From a file', 'Desde un archivo')}
            </DialogButton>
            <DialogButton icon="plus" dialog={<EntityDialog others={all} />}>
              {t('New entity', 'Nueva entidad')}
            </DialogButton>
          </>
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
