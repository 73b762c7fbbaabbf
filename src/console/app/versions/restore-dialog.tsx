import { type ReactNode, useState } from 'react';
import { request } from '../api/client.js';
import { gql } from '../api/graphql.js';
import type { Editor } from '../draft/use-editor.js';
import { t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { Notice } from '../ui/states.js';
import { Changes } from './changes.js';

const ROLLBACK =
  gql(`mutation Rollback($agent: ID!, $version: Int!, $asDraft: Boolean, $draft: Int, $live: Int) {
  rollbackAgent(
    agent: $agent, version: $version, asDraft: $asDraft, expectedVersion: $draft, expectedPublishedVersion: $live
  ) { id }
}`);

/** Brings an old version back, to customers or only to the draft, after showing what that replaces. */
export function RestoreDialog({
  editor,
  version,
  verb,
  asDraft,
}: {
  editor: Editor;
  version: number;
  verb: string;
  asDraft: boolean;
}): ReactNode {
  // What was on screen when it opened is what the person agrees to replace.
  const [{ id: agent, currentVersion: draft, publishedVersion: live }] = useState(editor.agent);
  const restore = async (): Promise<void> => {
    await request(ROLLBACK, { agent, version, asDraft, draft, live });
    editor.discard();
    await editor.reload();
  };
  return (
    <FormDialog wide danger title={verb} verb={t('Confirm', 'Confirmar')} onSubmit={restore}>
      <p>
        {asDraft
          ? t(
              `The draft becomes a copy of version ${version}. Nothing changes for customers.`,
              `El borrador pasa a ser una copia de la versión ${version}. Nada cambia para los clientes.`,
            )
          : t(
              `Customers will get version ${version} at once, in place of ${live}, and no checks are run.`,
              `Los clientes recibirán la versión ${version} de inmediato, en lugar de la ${live}, sin comprobaciones.`,
            )}
      </p>
      {draft !== live && (
        <Notice tone="warn">
          {t(
            `The unpublished draft is replaced. It stays in this list as version ${draft}.`,
            `Se reemplaza el borrador sin publicar. Queda en esta lista como versión ${draft}.`,
          )}
        </Notice>
      )}
      {editor.unsaved && (
        <Notice tone="warn">
          {t(
            'The changes that you have not saved will be lost.',
            'Se perderán los cambios que no has guardado.',
          )}
        </Notice>
      )}
      <Changes agent={agent} from={asDraft ? draft : live} to={version} />
    </FormDialog>
  );
}
