import type { ReactNode } from 'react';
import {
  type ImportPreview,
  isSpareColumn,
  type RowChange,
  type ShownValue,
} from '../../../sdk/import-preview.js';
import type { Issue } from '../../../sdk/problem.js';
import { cellText } from '../state/cell-text.js';
import { formatNumber, t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { Toggle } from '../ui/fields.js';
import type { Bind } from '../ui/form.js';
import { mapByIndex } from '../ui/layout.js';
import { Badge, Notice } from '../ui/states.js';
import { type Column, Table } from '../ui/table.js';
import { problemText } from '../words/index.js';
import { placeName } from '../words/places.js';
import type { Destination, PreviewField, Settings } from './settings.js';

const ADDED_SHOWN = 5;

/** What stands in the way of the import. A spare column does not, since the dialog leaves it out. */
export function refusalsOf({ issues }: ImportPreview): Issue[] {
  return issues.filter((issue) => !isSpareColumn(issue));
}

/** The counts, which stay in view beside the button. */
export function Counts({
  preview,
  isWaiting,
}: {
  preview: ImportPreview | undefined;
  isWaiting: boolean;
}): ReactNode {
  const refused = preview?.refused_rows.length;
  return (
    <div className="chips" role="status">
      {isWaiting && <Badge>{t('Reading the file…', 'Leyendo el archivo…')}</Badge>}
      {preview?.complete && (
        <>
          <Badge tone="good">{`${t('To add', 'Nuevos')}: ${formatNumber(preview.created)}`}</Badge>
          <Badge tone="info">{`${t('To change', 'Cambian')}: ${formatNumber(preview.updated)}`}</Badge>
          <Badge>{`${t('The same', 'Iguales')}: ${formatNumber(preview.unchanged)}`}</Badge>
        </>
      )}
      {refused ? (
        <Badge tone="bad">{`${t('Refused', 'Rechazados')}: ${formatNumber(refused)}${preview.complete ? '' : '+'}`}</Badge>
      ) : (
        preview?.complete === false && (
          <Badge tone="bad">{t('Something needs correcting', 'Hay algo que corregir')}</Badge>
        )
      )}
    </div>
  );
}

function Refusals({ preview, bind }: { preview: ImportPreview; bind: Bind<Settings> }): ReactNode {
  const refusals = refusalsOf(preview);
  const rows = preview.refused_rows;
  const [skipped, columns] = [bind('skip_rows'), bind('columns')];
  const headless = Object.fromEntries(
    refusals.flatMap(({ params }) => (params.column_number ? [[params.column_number, '']] : [])),
  );
  if (preview.columns.every(({ field }) => !field))
    return (
      <Notice tone="warn">
        {t('Choose what at least one column is.', 'Elige qué es al menos una columna.')}
      </Notice>
    );
  if (refusals.length === 0) return null;
  return (
    <Notice tone="bad">
      <div className="stack grow">
        <strong>
          {t('Nothing is imported until this is settled.', 'No se importa nada hasta resolver esto.')}
        </strong>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls must be reachable by keyboard */}
        <ul className="import-faults" tabIndex={0}>
          {mapByIndex(refusals, (issue) => (
            <li>
              {issue.path && <b>{placeName(issue.path)}: </b>}
              {problemText(issue)}
            </li>
          ))}
        </ul>
        <div className="row">
          {Object.keys(headless).length > 0 && (
            <Button onClick={() => columns.onChange({ ...columns.value, ...headless })}>
              {t('Leave out the columns with no header', 'Omitir las columnas sin nombre')}
            </Button>
          )}
          {preview.complete && rows.length > 0 && (
            <Button onClick={() => skipped.onChange([...skipped.value, ...rows])}>
              {rows.length === 1
                ? t('Leave out this row', 'Omitir esta fila')
                : t(`Leave out these ${rows.length} rows`, `Omitir estas ${rows.length} filas`)}
            </Button>
          )}
        </div>
      </div>
    </Notice>
  );
}

/** What is left out or erased, which is easily missed in the tables. */
function Warnings({ preview, bind }: { preview: ImportPreview; bind: Bind<Settings> }): ReactNode {
  const { hidden_rows: hidden, heading_rows: headings, cleared } = preview;
  const skipped = bind('skip_rows');
  const rows = skipped.value.toSorted((a, b) => a - b).join(', ');
  const columns = preview.columns
    .flatMap(({ field, title, examples }) => (!field && title && examples.length > 0 ? title : []))
    .join(', ');
  return (
    <>
      {hidden > 0 && (
        <Toggle
          label={t(
            `Leave out the hidden or crossed-out rows (${hidden})`,
            `Omitir las filas ocultas o tachadas (${hidden})`,
          )}
          {...bind('skip_hidden')}
        />
      )}
      {headings > 0 && (
        <small>
          {t(
            `Headings across the table are left out: ${headings}.`,
            `Se omiten los títulos que ocupan toda una fila: ${headings}.`,
          )}
        </small>
      )}
      {columns && (
        <Notice tone="warn">
          {t(`Columns that are left out: ${columns}.`, `Columnas que no se importan: ${columns}.`)}
        </Notice>
      )}
      {rows && (
        <Notice tone="warn">
          <span className="grow">
            {t(`Rows that are left out: ${rows}.`, `Filas que se omiten: ${rows}.`)}
          </span>
          <Button onClick={() => skipped.onChange([])}>{t('Put them back', 'Volver a incluirlas')}</Button>
        </Notice>
      )}
      {preview.kept_withdrawn && (
        <Notice tone="warn">
          {t(
            `Contacts who have withdrawn their consent, and stay so though the file says yes: ${preview.kept_withdrawn}.`,
            `Contactos que se dieron de baja, y siguen así aunque el archivo diga que sí: ${preview.kept_withdrawn}.`,
          )}
        </Notice>
      )}
      {cleared > 0 && (
        <Notice tone="warn">
          {t(
            `Blank cells will erase saved values: ${cleared}. Leave a column out to keep what it has.`,
            `Las celdas vacías borrarán valores guardados: ${cleared}. No importes una columna para conservar lo que tiene.`,
          )}
        </Notice>
      )}
    </>
  );
}

function Examples({
  title,
  total,
  rows,
  columns,
}: {
  title: string;
  total: number;
  rows: RowChange[];
  columns: Column<RowChange>[];
}): ReactNode {
  if (rows.length === 0) return null;
  const all = formatNumber(total);
  return (
    <section className="stack">
      <h3>
        {title}{' '}
        {total > rows.length && (
          <span className="muted">
            {t(`(the first ${rows.length} of ${all})`, `(${rows.length} primeras filas de ${all})`)}
          </span>
        )}
      </h3>
      <Table rows={rows} columns={[[t('Row', 'Fila'), ({ row }) => row], ...columns]} />
    </section>
  );
}

/** What the import will refuse, change and add. */
export function Outcome({
  preview,
  destination: { fieldName },
  bind,
}: {
  preview: ImportPreview;
  destination: Destination;
  bind: Bind<Settings>;
}): ReactNode {
  const { examples, fields } = preview;
  const added = examples.created.slice(0, ADDED_SHOWN);
  const valueIn = ({ values }: RowChange, { key }: PreviewField): ShownValue | undefined =>
    values.find(({ field }) => field === key)?.after;
  const changes = ({ values }: RowChange): ReactNode =>
    values.map(({ field: key, before, after }) => {
      const field = fields.find((known) => known.key === key);
      // Of a related record, a file or an owner, only the id of the former one is known.
      const isId = key === 'contact_id' || field?.type === 'relation' || field?.type === 'file';
      return (
        <p key={key}>
          <span className="muted">{field ? fieldName(field) : key}:</span>{' '}
          {before && isId ? '…' : cellText(field, before)} → <b>{cellText(field, after)}</b>
        </p>
      );
    });
  return (
    <>
      <Refusals preview={preview} bind={bind} />
      <Warnings preview={preview} bind={bind} />
      {preview.complete && (
        <>
          <Examples
            title={t('What changes', 'Qué cambia')}
            total={preview.updated}
            rows={examples.updated}
            columns={[
              [t('Name or code', 'Nombre o código'), ({ name }) => name],
              [t('Changes', 'Cambios'), changes],
            ]}
          />
          <Examples
            title={t('What is added', 'Qué se añade')}
            total={preview.created}
            rows={added}
            columns={fields
              .filter((field) => added.some((row) => valueIn(row, field) !== undefined))
              .map((field) => [
                fieldName(field),
                (row) => (
                  <p className={field.type === 'text' ? 'brief' : 'clip'}>
                    {cellText(field, valueIn(row, field))}
                  </p>
                ),
              ])}
          />
        </>
      )}
    </>
  );
}
