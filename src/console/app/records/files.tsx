import type { ReactNode } from 'react';
import { ImportDialog, importedText } from '../imports/import-dialog.js';
import { BROWSER_ZONE } from '../state/dates.js';
import { t } from '../state/language.js';
import { navigate } from '../state/router.js';
import { Button } from '../ui/button.js';
import { SelectField, TextField, withLowerCaseKeys } from '../ui/fields.js';
import { Notice } from '../ui/states.js';
import { accessNames, type Entity, labelOf } from './entity.js';
import { typeNames } from './field-row.js';

export function ImportRecords({
  entity,
  onDone,
}: {
  entity: Entity;
  onDone(summary: string): void;
}): ReactNode {
  const uniques = entity.fields.filter(({ unique }) => unique);
  return (
    <ImportDialog
      title={t('Import from a spreadsheet', 'Importar de una hoja de cálculo')}
      hint={t(
        'You will see what it changes before anything is saved.',
        'Verás qué cambia antes de que se guarde nada.',
      )}
      destination={{ path: `/entities/${entity.id}/import`, fieldName: labelOf }}
      start={() => ({ timezone: BROWSER_ZONE })}
      onDone={(result) => onDone(importedText(result))}
    >
      {(bind, preview) => {
        const key = bind('key');
        const taken = preview?.issues.find(({ code, params }) => code === 'value_taken' && !params.other_row);
        const column = preview?.columns.find(({ title }) => title === taken?.params.column);
        const likelyKey = key.value ? undefined : uniques.find((field) => field.key === column?.field);
        if (uniques.length === 0)
          return (
            <small>
              {t(
                'Each row is added, unless it comes from an export. To update a list, tick “No repeats” in a field such as its code.',
                'Cada fila se añade, salvo que venga de una exportación. Para actualizar una lista, marca «Sin repetidos» en un campo como su código.',
              )}
            </small>
          );
        return (
          <>
            <SelectField<string>
              label={t('Update the records that have the same', 'Actualizar los registros que coincidan en')}
              blank={t('Nothing: add each row', 'Nada: añadir cada fila')}
              options={Object.fromEntries(uniques.map((field) => [field.key, labelOf(field)]))}
              {...key}
            />
            {likelyKey && (
              <Notice>
                <span className="grow">
                  {t('Some rows are already here.', 'Algunas filas ya están aquí.')}
                </span>
                <Button onClick={() => key.onChange(likelyKey.key)}>
                  {t('Update them', 'Actualizarlas')}
                </Button>
              </Notice>
            )}
          </>
        );
      }}
    </ImportDialog>
  );
}

export function EntityFromFile(): ReactNode {
  const { SELECT: _select, RELATION: _relation, FILE: _file, ...names } = typeNames();
  const types = withLowerCaseKeys(names);
  return (
    <ImportDialog
      title={t('New entity from a file', 'Nueva entidad desde un archivo')}
      hint={t('Each column becomes a field.', 'Cada columna será un campo.')}
      destination={{ path: '/entities/import', types, fieldName: labelOf }}
      start={(file) => ({ timezone: BROWSER_ZONE, name: file.name.replace(/\.\w+$/, '') })}
      onDone={({ slug }) => navigate(`/records/${slug}`)}
    >
      {(bind, preview) => (
        <div className="options">
          <TextField label={t('Name', 'Nombre')} required {...bind('name')} />
          <SelectField<string>
            label={t('Who sees a record', 'Quién ve cada registro')}
            required
            blank={t('Choose', 'Elige')}
            options={withLowerCaseKeys(accessNames())}
            {...bind('access')}
          />
          <SelectField<string>
            label={t('Column with no repeats', 'Columna sin repetidos')}
            hint={t(
              'Such as a code. Later files can update by it.',
              'Como un código. Servirá para actualizar con otro archivo.',
            )}
            blank={t('None', 'Ninguna')}
            options={Object.fromEntries(preview?.fields.map((field) => [field.key, labelOf(field)]) ?? [])}
            {...bind('key')}
          />
        </div>
      )}
    </ImportDialog>
  );
}
