import { type ReactNode, useState } from 'react';
import { requestFile } from '../api/client.js';
import { refetchAll } from '../api/queries.js';
import { BROWSER_ZONE } from '../state/dates.js';
import { t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { FileField, SelectField, TextField, ZoneField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { LinesField } from '../ui/list-fields.js';
import type { Entity } from './entity.js';

export async function exportRecords(entity: Entity): Promise<void> {
  const href = URL.createObjectURL(await (await requestFile(`/entities/${entity.id}/export`)).blob());
  Object.assign(document.createElement('a'), { href, download: `${entity.slug}.csv` }).click();
  URL.revokeObjectURL(href);
}

export function ImportDialog({
  entity,
  onDone,
}: {
  entity: Entity;
  onDone(summary: string): void;
}): ReactNode {
  const [file, setFile] = useState<File>();
  const [{ ignore, ...options }, bind] = useForm({
    encoding: '',
    decimal: '',
    date_order: '',
    earliest_year: '',
    footer_rows: '',
    timezone: BROWSER_ZONE,
    ignore: Array.of<string>(),
  });
  const send = async (): Promise<void> => {
    const query = new URLSearchParams([
      ...Object.entries(options).filter(([, value]) => value),
      ...ignore.map((column) => ['ignore', column]),
    ]);
    const { created, updated, unchanged } = await (
      await requestFile(`/entities/${entity.id}/import?${query}`, file)
    ).json();
    refetchAll();
    onDone(
      t(
        `Added: ${created}. Changed: ${updated}. The same as before: ${unchanged}.`,
        `Añadidos: ${created}. Cambiados: ${updated}. Sin cambios: ${unchanged}.`,
      ),
    );
  };
  const auto = t('As the file shows', 'Según el archivo');
  return (
    <FormDialog
      title={t('Import from a spreadsheet', 'Importar de una hoja de cálculo')}
      verb={t('Import', 'Importar')}
      onSubmit={send}
    >
      <FileField
        label={t('CSV file', 'Archivo CSV')}
        required
        accept=".csv,text/csv"
        hint={t(
          'Its first row names the fields. If any row has a fault, nothing is saved.',
          'La primera fila nombra los campos. Si alguna fila tiene un error, no se guarda nada.',
        )}
        onChange={setFile}
      />
      <details>
        <summary>{t('How the file is written', 'Cómo está escrito el archivo')}</summary>
        <div className="options">
          <SelectField
            label={t('Dates', 'Fechas')}
            blank={auto}
            options={{ dmy: '31/12/2027', mdy: '12/31/2027' }}
            {...bind('date_order')}
          />
          <SelectField
            label={t('Numbers', 'Números')}
            blank={auto}
            options={{ point: '1,234.50', comma: '1.234,50' }}
            {...bind('decimal')}
          />
          <SelectField
            label={t('Encoding', 'Codificación')}
            blank="UTF-8"
            options={{ 'windows-1252': 'Windows-1252 (Excel)', 'utf-16': 'UTF-16' }}
            {...bind('encoding')}
          />
          <ZoneField {...bind('timezone')} />
          <TextField
            label={t('Earliest year, for two-digit years', 'Primer año, si tienen dos cifras')}
            type="number"
            placeholder="1950"
            {...bind('earliest_year')}
          />
          <TextField
            label={t('Rows to leave out at the end', 'Filas a omitir al final')}
            type="number"
            {...bind('footer_rows')}
          />
          <LinesField label={t('Columns to leave out', 'Columnas a omitir')} {...bind('ignore')} />
        </div>
      </details>
    </FormDialog>
  );
}
