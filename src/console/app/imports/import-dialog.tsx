import { type ReactNode, useState } from 'react';
import type { ImportPreview } from '../../../sdk/import-preview.js';
import { asApiError, requestFile } from '../api/client.js';
import { refetchAll, useRead } from '../api/queries.js';
import { t } from '../state/language.js';
import { useDebounced } from '../state/use-debounced.js';
import { FormDialog } from '../ui/dialog.js';
import { asOptions, FileField, SelectField } from '../ui/fields.js';
import { type Bind, bindFields } from '../ui/form.js';
import { ErrorNotice, Loading } from '../ui/states.js';
import { ColumnChoices } from './column-choices.js';
import { FileStyle } from './file-style.js';
import { Counts, Outcome, refusalsOf } from './outcome.js';
import { type Destination, NO_SETTINGS, queryOf, type Settings } from './settings.js';

/** What an import answers. A new entity's also has its `slug`. */
export type Imported = Pick<ImportPreview, 'created' | 'updated' | 'unchanged'> & { slug?: string };

export function importedText({ created, updated, unchanged }: Imported): string {
  return t(
    `Added: ${created}. Changed: ${updated}. The same as before: ${unchanged}.`,
    `Añadidos: ${created}. Cambiados: ${updated}. Sin cambios: ${unchanged}.`,
  );
}

/** The file that was picked. `count` tells it from an earlier one of the same name. */
type Picked = { file: File; count: number };

/** The gateway's preview of a file. The last one stays on screen while the next is read, or if that fails. */
function usePreview(path: string, picked: Picked | undefined, query: string) {
  const settled = useDebounced(query);
  const count = picked?.count;
  const { data, error, refetch } = useRead(
    ['import preview', path, count, settled],
    picked && settled === query
      ? async (signal): Promise<ImportPreview> =>
          (await requestFile(`${path}/preview?${settled}`, picked.file, signal)).json()
      : null,
  );
  const [last, setLast] = useState<{ count?: number; preview?: ImportPreview; sheets?: unknown }>({});
  const { problem } = asApiError(error);
  const sheets = problem.code === 'which_sheet' ? problem.params.sheets : data?.sheets;
  if (sheets && sheets !== last.sheets) setLast({ count, preview: data, sheets });
  const known = last.count === count ? last : {};
  return {
    preview: known.preview,
    sheets: Array.isArray(known.sheets) ? known.sheets.map(String) : [],
    isCurrent: Boolean(data) && !error && settled === query,
    error: problem.code === 'which_sheet' ? null : error,
    isWaiting: !error && !(data && settled === query),
    refetch,
  };
}

/** Imports a CSV file or a workbook, after showing how it is read and what it will change. */
export function ImportDialog({
  title,
  hint,
  destination,
  start,
  onDone,
  children,
}: {
  title: string;
  hint: string;
  destination: Destination;
  /** The settings that a newly picked file starts with. */
  start?(file: File): Partial<Settings>;
  onDone(result: Imported): void;
  /** The destination's own controls. */
  children?(bind: Bind<Settings>, preview: ImportPreview | undefined): ReactNode;
}): ReactNode {
  const [picked, setPicked] = useState<Picked>();
  const [settings, setSettings] = useState(NO_SETTINGS);
  const change = (next: Settings): void => {
    const isOtherTable = next.sheet !== settings.sheet || next.header_row !== settings.header_row;
    const key = destination.types ? '' : next.key;
    setSettings(isOtherTable ? { ...next, key, columns: {}, skip_rows: [] } : next);
  };
  const bind = bindFields({ value: settings, onChange: change, path: '' });
  const pick = (file: File | undefined): void => {
    setPicked(file && { file, count: Date.now() });
    const { name, access, tag } = settings;
    const started = { ...NO_SETTINGS, access, tag, ...(file && start?.(file)) };
    setSettings({ ...started, name: name || started.name });
  };

  // Who will see a new entity changes nothing in its preview, and is asked for without a default.
  const previewed = destination.types ? { ...settings, access: 'customer' } : settings;
  const { preview, sheets, isCurrent, isWaiting, error, refetch } = usePreview(
    destination.path,
    picked,
    queryOf(previewed),
  );
  const isReady = isCurrent && preview?.complete && refusalsOf(preview).length === 0;
  const send = async (): Promise<void> => {
    // What the preview showed as left out is left out.
    const leftOut = preview?.columns
      .filter(({ field, title }) => title && !field)
      .map(({ number }) => [number, '']);
    const query = queryOf({
      ...settings,
      columns: { ...Object.fromEntries(leftOut ?? []), ...settings.columns },
    });
    const result = await (await requestFile(`${destination.path}?${query}`, picked?.file)).json();
    setPicked(undefined);
    refetchAll();
    onDone(result);
  };

  return (
    <FormDialog
      wide
      title={title}
      verb={t('Import', 'Importar')}
      disabled={!isReady}
      summary={picked && <Counts preview={isCurrent ? preview : undefined} isWaiting={isWaiting} />}
      onSubmit={send}
    >
      <FileField
        label={t('Excel or CSV file', 'Archivo de Excel o CSV')}
        required
        accept=".xlsx,.xlsm,.csv,.tsv,.txt,text/csv"
        hint={hint}
        onChange={pick}
      />
      {sheets.length > 1 && (
        <SelectField<string>
          label={t('Sheet', 'Hoja')}
          required
          blank={t('Choose which to import', 'Elige cuál importar')}
          options={asOptions(sheets)}
          {...bind('sheet')}
        />
      )}
      {picked && (
        <>
          {children?.(bind, preview)}
          <ErrorNotice error={error} retry={asApiError(error).code.startsWith('un') ? refetch : undefined} />
          {/* It stays while the file is read again, so that the control being typed in keeps the focus. */}
          {(sheets.length < 2 || settings.sheet) && <FileStyle preview={preview} error={error} bind={bind} />}
          {!preview && isWaiting && <Loading />}
          {preview && <ColumnChoices preview={preview} destination={destination} {...bind('columns')} />}
          {preview && !error && <Outcome preview={preview} destination={destination} bind={bind} />}
        </>
      )}
    </FormDialog>
  );
}
