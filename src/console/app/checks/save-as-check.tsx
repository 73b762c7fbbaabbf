import { type ReactNode, useState } from 'react';
import { gql } from '../api/graphql.js';
import { mutate } from '../api/queries.js';
import { t } from '../state/language.js';
import { DialogButton, FormDialog } from '../ui/dialog.js';
import { TextField } from '../ui/fields.js';

const SAVE = gql(`mutation SaveAsCheck($session: ID!, $name: String!) {
  saveSessionAsCheck(session: $session, name: $name) { currentVersion }
}`);

export function SaveAsCheck({ session, onSaved }: { session: string; onSaved?: () => unknown }): ReactNode {
  const [name, setName] = useState('');
  const title = t('Save as a check', 'Guardar como comprobación');
  const save = async (): Promise<void> => {
    await mutate(SAVE, { session, name });
    await onSaved?.();
  };
  return (
    <DialogButton
      icon="bookmark"
      label={title}
      dialog={
        <FormDialog title={title} onSubmit={save}>
          <p className="muted">
            {t(
              'This conversation will be replayed before each publish, and must go the same way. Its messages are copied into the agent’s draft.',
              'Esta conversación se repetirá antes de cada publicación y deberá ir igual. Sus mensajes se copian al borrador del agente.',
            )}
          </p>
          <TextField label={t('Name', 'Nombre')} required path="name" value={name} onChange={setName} />
        </FormDialog>
      }
    />
  );
}
