import type { ReactNode } from 'react';
import { ImportDialog, importedText } from '../imports/import-dialog.js';
import { t } from '../state/language.js';
import { TextField } from '../ui/fields.js';

export function ImportContacts({ onDone }: { onDone(summary: string): void }): ReactNode {
  const names: Record<string, string> = {
    name: t('Name', 'Nombre'),
    last_name: t('Last name', 'Apellidos'),
    phone: t('Phone', 'Teléfono'),
    email: t('Email', 'Correo'),
    language: t('Language', 'Idioma'),
    tags: t('Tags', 'Etiquetas'),
    notes: t('Notes', 'Notas'),
    consent: t('Agrees to offers', 'Acepta ofertas'),
    consent_source: t('How they agreed', 'Cómo aceptó'),
  };
  return (
    <ImportDialog
      title={t('Import contacts', 'Importar contactos')}
      hint={t(
        'A known phone adds to its contact. You will see what changes before anything is saved.',
        'Un teléfono conocido completa su contacto. Verás qué cambia antes de que se guarde nada.',
      )}
      destination={{
        path: '/contacts/import',
        fieldName: ({ key }) => names[key] ?? key,
      }}
      onDone={(result) => onDone(importedText(result))}
    >
      {(bind) => (
        <TextField
          label={t('A tag for all of them (optional)', 'Una etiqueta para todos (opcional)')}
          {...bind('tag')}
        />
      )}
    </ImportDialog>
  );
}
