import type { ReactNode } from 'react';
import { request } from '../api/client.js';
import { gql } from '../api/graphql.js';
import { presetLabels } from '../draft/preset-labels.js';
import type { Editor } from '../draft/use-editor.js';
import { t } from '../state/language.js';
import { DialogButton, FormDialog } from '../ui/dialog.js';
import { SelectField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Notice } from '../ui/states.js';

const ADOPT = gql(
  `mutation AdoptPreset($agent: ID!, $preset: ID!) { adoptPreset(agent: $agent, preset: $preset) { id } }`,
);

function AdoptDialog({ editor }: { editor: Editor }): ReactNode {
  const { agent, values, unsaved } = editor;
  const labels = presetLabels();
  const [{ preset }, bind] = useForm({ preset: Object.hasOwn(labels, agent.slug) ? agent.slug : '' });
  const adopt = async (): Promise<void> => {
    // Saved first, so that the flow that is replaced can be had back from the versions.
    if (unsaved) await editor.save();
    await request(ADOPT, { agent: agent.id, preset });
    await editor.reload();
  };
  return (
    <FormDialog
      title={t("Use a preset's flow", 'Usar el flujo de un kit')}
      verb={t('Put it in the draft', 'Ponerlo en el borrador')}
      onSubmit={adopt}
    >
      <SelectField
        label={t('Preset', 'Kit')}
        required
        blank="…"
        hint={labels[preset]?.[2]}
        options={Object.fromEntries(Object.entries(labels).map(([id, [, name]]) => [id, name]))}
        {...bind('preset')}
      />
      <p>
        {t(
          "The draft gets the preset's latest flow, with the tools and intents that it needs. Your rules and instructions stay. Nothing changes for customers until you publish.",
          'El borrador recibe el flujo más reciente del kit, con las herramientas e intenciones que necesita. Tus reglas e instrucciones se quedan. Nada cambia para los clientes hasta que publiques.',
        )}
      </p>
      {values.flow && (
        <Notice tone="warn">
          {t(
            'It replaces the whole flow, with your changes to it. The present one stays under Versions.',
            'Reemplaza todo el flujo, con los cambios que le hayas hecho. El actual queda en Versiones.',
          )}
        </Notice>
      )}
    </FormDialog>
  );
}

/** Brings a preset's or a template's flow of today into an agent's draft. */
export function AdoptButton({ editor }: { editor: Editor }): ReactNode {
  return (
    <DialogButton dialog={<AdoptDialog editor={editor} />}>
      {t("Use a preset's flow", 'Usar el flujo de un kit')}
    </DialogButton>
  );
}
