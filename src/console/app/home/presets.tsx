import type { ReactNode } from 'react';
import { gql, mutate } from '../api/client.js';
import { useQuery } from '../api/use-query.js';
import { OWN_ZONE } from '../state/calendar.js';
import { LANGUAGE, t } from '../state/language.js';
import { type Closable, FormDialog, Opener } from '../ui/dialog.js';
import { SelectField, ZoneField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Loaded } from '../ui/states.js';

const PRESETS = gql<{
  presets: { id: string; description: string }[];
}>`query Presets { presets { id description } }`;
const INSTALL = gql`mutation InstallPreset($preset: ID!, $language: String, $timezone: String) { installPreset(preset: $preset, language: $language, timezone: $timezone) { agent { id } } }`;

function wordsFor(preset: string): [name: string, about: string] | undefined {
  const words: Record<string, [string, string]> = {
    clinica: [
      t('Clinic', 'Clínica'),
      t(
        'Patients, doctors and treatments, with a receptionist that books and cancels.',
        'Pacientes, profesionales y tratamientos, con una recepción que reserva y cancela.',
      ),
    ],
    taller: [
      t('Workshop', 'Taller'),
      t(
        'Vehicles, repairs and parts, with an assistant that takes requests and reports on them.',
        'Vehículos, reparaciones y repuestos, con un asistente que toma solicitudes e informa de ellas.',
      ),
    ],
    tienda: [
      t('Shop', 'Tienda'),
      t(
        'Products, customers and orders, with an assistant that finds products and takes orders.',
        'Productos, clientes y pedidos, con un asistente que busca productos y toma pedidos.',
      ),
    ],
  };
  return words[preset];
}

function InstallDialog({ preset, name, onClose }: Closable & { preset: string; name: string }): ReactNode {
  const [values, bind] = useForm({ preset, language: LANGUAGE.get(), timezone: OWN_ZONE });
  return (
    <FormDialog
      title={name}
      verb={t('Install', 'Instalar')}
      onClose={onClose}
      onSubmit={() => mutate(INSTALL, values)}
    >
      <SelectField
        label={t("Your customers' language", 'Idioma de tus clientes')}
        options={{ es: 'Español', en: 'English' }}
        {...bind('language')}
      />
      <ZoneField {...bind('timezone')} />
    </FormDialog>
  );
}

export function Presets(): ReactNode {
  return (
    <Loaded query={useQuery(PRESETS)}>
      {({ presets }) => (
        <div className="options">
          {presets.map(({ id, description }) => {
            const [name, about] = wordsFor(id) ?? [id, description];
            return (
              <div key={id} className="option">
                <h3>{name}</h3>
                <p>{about}</p>
                <Opener
                  look="primary"
                  label={`${t('Choose', 'Elegir')}: ${name}`}
                  dialog={(close) => <InstallDialog preset={id} name={name} onClose={close} />}
                >
                  {t('Choose', 'Elegir')}
                </Opener>
              </div>
            );
          })}
        </div>
      )}
    </Loaded>
  );
}
