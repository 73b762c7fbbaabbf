import { type ReactNode, useState } from 'react';
import { requestFile } from '../api/client.js';
import { refetchAll } from '../api/queries.js';
import { t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { FileField, SelectField, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { LinesField } from '../ui/list-fields.js';

export function ImportContacts({ onDone }: { onDone(summary: string): void }): ReactNode {
  const [file, setFile] = useState<File>();
  const [{ ignore, ...options }, bind] = useForm({
    tag: '',
    encoding: '',
    footer_rows: '',
    ignore: Array.of<string>(),
  });
  const send = async (): Promise<void> => {
    const query = new URLSearchParams([
      ...Object.entries(options).filter(([, value]) => value),
      ...ignore.map((column) => ['ignore', column]),
    ]);
    const { created, updated, unchanged } = await (
      await requestFile(`/contacts/import?${query}`, file)
    ).json();
    refetchAll();
    onDone(
      t(
        `Added: ${created}. Changed: ${updated}. The same as before: ${unchanged}.`,
        `Añadidos: ${created}. Cambiados: ${updated}. Sin cambios: ${unchanged}.`,
      ),
    );
  };
  return (
    <FormDialog
      title={t('Import contacts', 'Importar contactos')}
      verb={t('Import', 'Importar')}
      onSubmit={send}
    >
      <FileField
        label={t('CSV file', 'Archivo CSV')}
        required
        accept=".csv,text/csv"
        hint={t(
          'Its first row names the columns: name, phone, email, language, tags, notes. A known phone adds to its contact. If any row has a fault, nothing is saved.',
          'La primera fila nombra las columnas: nombre, teléfono, correo, idioma, etiquetas, notas. Un teléfono conocido completa su contacto. Si alguna fila tiene un error, no se guarda nada.',
        )}
        onChange={setFile}
      />
      <TextField
        label={t('A tag for all of them (optional)', 'Una etiqueta para todos (opcional)')}
        {...bind('tag')}
      />
      <details>
        <summary>{t('How the file is written', 'Cómo está escrito el archivo')}</summary>
        <div className="options">
          <SelectField
            label={t('Encoding', 'Codificación')}
            blank="UTF-8"
            options={{ 'windows-1252': 'Windows-1252 (Excel)', 'utf-16': 'UTF-16' }}
            {...bind('encoding')}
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
