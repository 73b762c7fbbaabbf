import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, useQuery } from '../api/queries.js';
import { presetLabels } from '../draft/preset-labels.js';
import { BROWSER_ZONE } from '../state/dates.js';
import { LANGUAGE, t } from '../state/language.js';
import { DialogButton, FormDialog } from '../ui/dialog.js';
import { LanguageField, ZoneField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { IconTile } from '../ui/icon.js';
import { Loaded } from '../ui/states.js';

const PRESETS = gql(`query Presets { presets { id description } }`);
const INSTALL = gql(`mutation InstallPreset($preset: ID!, $language: String, $timezone: String) {
  installPreset(preset: $preset, language: $language, timezone: $timezone) { agent { id } }
}`);

const FROM_TEMPLATE =
  gql(`mutation InstallTemplate($preset: ID!, $name: String!, $language: String, $timezone: String) {
  createAgentFromTemplate(template: $preset, name: $name, language: $language, timezone: $timezone) { id }
}`);

/** The template that is offered beside the presets, for any other business that takes bookings. */
const APPOINTMENTS = { id: 'citas', description: '' };

interface InstallProps {
  onInstalled(agent: string): void;
}

function InstallDialog({
  preset,
  name,
  onInstalled,
}: InstallProps & { preset: string; name: string }): ReactNode {
  const [values, bind] = useForm({ preset, language: LANGUAGE.get(), timezone: BROWSER_ZONE });
  return (
    <FormDialog
      title={name}
      verb={t('Install', 'Instalar')}
      onSubmit={async () =>
        onInstalled(
          preset === APPOINTMENTS.id
            ? (await mutate(FROM_TEMPLATE, { ...values, name })).createAgentFromTemplate.id
            : (await mutate(INSTALL, values)).installPreset.agent.id,
        )
      }
    >
      <LanguageField label={t("Your customers' language", 'Idioma de tus clientes')} {...bind('language')} />
      <ZoneField {...bind('timezone')} />
    </FormDialog>
  );
}

export function Presets({ onInstalled }: InstallProps): ReactNode {
  return (
    <Loaded query={useQuery(PRESETS, {})}>
      {({ presets }) => (
        <div className="options">
          {[APPOINTMENTS, ...presets].map(({ id, description }) => {
            const [icon, name, about] = presetLabels()[id] ?? ['agent', id, description];
            return (
              <div key={id} className="option">
                <h3>
                  <IconTile name={icon} />
                  {name}
                </h3>
                <p>{about}</p>
                <DialogButton
                  look="primary"
                  label={`${t('Choose', 'Elegir')}: ${name}`}
                  dialog={<InstallDialog preset={id} name={name} onInstalled={onInstalled} />}
                >
                  {t('Choose', 'Elegir')}
                </DialogButton>
              </div>
            );
          })}
        </div>
      )}
    </Loaded>
  );
}
