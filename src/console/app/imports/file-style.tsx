import { type ReactNode, useEffect, useRef } from 'react';
import type { ImportPreview } from '../../../sdk/import-preview.js';
import { t } from '../state/language.js';
import { SelectField, TextField, ZoneField } from '../ui/fields.js';
import type { Bind } from '../ui/form.js';
import type { Settings } from './settings.js';

const NUMBERS = { point: '1,234.50', comma: '1.234,50' };
const DATES = { dmy: '31/12/2027', mdy: '12/31/2027' };
const ENCODINGS: Record<string, string> = { 'windows-1252': 'Windows-1252 (Excel)', 'utf-16': 'UTF-16' };
/** The faults that one of these controls mends. */
const MENDED_HERE = ['ambiguous_number', 'ambiguous_date', 'no_century', 'no_time_zone', 'footer_row'];

/** How the file was read, with the controls that change it. They unfold when a fault calls for one. */
export function FileStyle({
  preview,
  error,
  bind,
}: {
  preview: ImportPreview | undefined;
  error: Error | null;
  bind: Bind<Settings>;
}): ReactNode {
  const details = useRef<HTMLDetailsElement>(null);
  const isNeeded = Boolean(error) || preview?.issues.some(({ code }) => MENDED_HERE.includes(code));
  useEffect(() => {
    if (isNeeded) details.current?.setAttribute('open', '');
  }, [isNeeded]);

  const imported =
    preview?.fields.filter(({ key }) => preview.columns.some(({ field }) => field === key)) ?? [];
  const has = (...types: string[]): boolean => imported.some(({ type }) => types.includes(type));
  const { encoding, decimal, date_order } = preview ?? {};
  const numbers = has('number') && decimal && NUMBERS[decimal];
  const dates = has('date', 'datetime') && date_order && DATES[date_order];
  const format = encoding ? `CSV, ${ENCODINGS[encoding] ?? encoding.toUpperCase()}` : preview && 'Excel';
  const auto = (found: unknown, key: 'decimal' | 'date_order'): string =>
    t('As the file shows', 'Según el archivo') + (found && !bind(key).value ? `: ${found}` : '');
  return (
    <details ref={details}>
      <summary>
        {t('How the file is written', 'Cómo está escrito el archivo')}
        {format && `: ${[format, numbers, dates].filter(Boolean).join(' · ')}`}
      </summary>
      <div className="options">
        {preview?.format !== 'xlsx' && (
          <SelectField<string>
            label={t('Encoding', 'Codificación')}
            blank="UTF-8"
            options={ENCODINGS}
            {...bind('encoding')}
          />
        )}
        {has('number') && (
          <SelectField<string>
            label={t('Numbers', 'Números')}
            blank={auto(numbers, 'decimal')}
            options={NUMBERS}
            {...bind('decimal')}
          />
        )}
        {has('date', 'datetime') && (
          <>
            <SelectField<string>
              label={t('Dates', 'Fechas')}
              blank={auto(dates, 'date_order')}
              options={DATES}
              {...bind('date_order')}
            />
            <TextField
              label={t('Earliest year, for two-digit years', 'Primer año, si tienen dos cifras')}
              type="number"
              placeholder="1950"
              {...bind('earliest_year')}
            />
          </>
        )}
        {has('datetime') && <ZoneField {...bind('timezone')} />}
        <TextField
          label={t('Row of the header', 'Fila de la cabecera')}
          type="number"
          placeholder={preview?.header_row.toString()}
          {...bind('header_row')}
        />
        <TextField
          label={t('Rows to leave out at the end', 'Filas a omitir al final')}
          type="number"
          {...bind('footer_rows')}
        />
      </div>
    </details>
  );
}
