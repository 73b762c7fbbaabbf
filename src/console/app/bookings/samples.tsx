import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, useQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { DialogButton, FormDialog } from '../ui/dialog.js';
import { Notice } from '../ui/states.js';

export const SAMPLES = gql(
  `query Samples { samples { agent resources services documents records bookings } }`,
);
const REMOVE = gql(`mutation RemoveSamples { removeSamples { agent } }`);

/** While the demo's samples are there, says so and offers to remove them. */
export function SamplesNotice({ children }: { children?: ReactNode }): ReactNode {
  const samples = useQuery(SAMPLES, {}).data?.samples;
  if (!samples) return null;
  const { agent, resources, services, documents, records, bookings } = samples;
  const going: [string, string[]][] = [
    [t('Resources', 'Recursos'), resources],
    [t('Bookings with them', 'Reservas con ellos'), bookings > 0 ? [String(bookings)] : []],
    [t('Services', 'Servicios'), services],
    [t('Documents', 'Documentos'), documents],
    [t('Records', 'Registros'), records],
  ];
  const verb = t('Remove the samples', 'Quitar los ejemplos');
  const dialog = (
    <FormDialog danger title={verb} verb={t('Remove', 'Quitar')} onSubmit={() => mutate(REMOVE, {})}>
      <p>
        {t(
          'These are deleted. What you have added or renamed stays.',
          'Se elimina lo siguiente. Lo que hayas añadido o renombrado se queda.',
        )}
      </p>
      <ul>
        {going
          .filter(([, names]) => names.length > 0)
          .map(([kind, names]) => (
            <li key={kind}>
              <b>{kind}:</b> {names.join(', ')}
            </li>
          ))}
      </ul>
      {agent && (
        <p>
          {t(
            'The sample agent is paused, and stops answering on all its channels.',
            'El agente de ejemplo se pausa, y deja de responder en todos sus canales.',
          )}
        </p>
      )}
    </FormDialog>
  );
  return (
    <Notice tone="warn">
      <span className="grow">
        {t(
          'The sample clinic is still here. Your agents would offer its made-up doctors, services and address along with yours.',
          'La clínica de ejemplo sigue aquí. Tus agentes ofrecerían sus profesionales, servicios y dirección ficticios junto a los tuyos.',
        )}
      </span>
      <DialogButton dialog={dialog}>{verb}</DialogButton>
      {children}
    </Notice>
  );
}
