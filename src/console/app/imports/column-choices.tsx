import type { ReactNode } from 'react';
import type { ImportPreview } from '../../../sdk/import-preview.js';
import { t } from '../state/language.js';
import { SelectField } from '../ui/fields.js';
import type { Bound } from '../ui/form.js';
import type { Destination, Settings } from './settings.js';

/** For each of a file's columns, its first values, and a choice of the field or type that it is read as. */
export function ColumnChoices({
  preview: { columns, fields },
  destination: { types, fieldName },
  value: chosen,
  onChange,
}: Bound<Settings['columns']> & { preview: ImportPreview; destination: Destination }): ReactNode {
  const options = types ?? Object.fromEntries(fields.map((field) => [field.key, fieldName(field)]));
  const found = (key: string | null): string =>
    (types ? fields.find((field) => field.key === key)?.type : key) ?? '';
  const choose = (number: number, choice: string): void => {
    // A field has one column, so the one that had it is left out.
    const former =
      types || !choice ? [] : columns.filter((column) => (chosen[column.number] ?? column.field) === choice);
    onChange({
      ...chosen,
      ...Object.fromEntries(former.map((column) => [column.number, ''])),
      [number]: choice,
    });
  };
  return (
    <section className="stack">
      <h3>{t('Columns', 'Columnas')}</h3>
      <div className="import-columns">
        {columns.map(({ number, title, field, hidden, examples }) => {
          const value = chosen[number] ?? found(field);
          const name = title || t(`Column ${number}`, `Columna ${number}`);
          return (
            <div key={number} className={value ? undefined : 'left-out'}>
              <SelectField<string>
                label={hidden ? t(`${name} (hidden)`, `${name} (oculta)`) : name}
                hint={examples.join(' · ') || t('Empty', 'Vacía')}
                blank={t('Leave out', 'No importar')}
                options={options}
                value={value}
                onChange={(choice) => choose(number, choice)}
              />
            </div>
          );
        })}
      </div>
    </section>
  );
}
