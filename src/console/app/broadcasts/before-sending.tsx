import { type ReactNode, useState } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, useAction, useQuery } from '../api/queries.js';
import { CONTACTS, contactLine, contactName } from '../contacts/contact.js';
import { localTime } from '../state/dates.js';
import { formatNumber, t } from '../state/language.js';
import { Link } from '../state/router.js';
import { useDebounced } from '../state/use-debounced.js';
import { Button } from '../ui/button.js';
import { FormDialog } from '../ui/dialog.js';
import { TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Card } from '../ui/layout.js';
import { ErrorNotice, Loaded, Notice } from '../ui/states.js';
import { problemText } from '../words/index.js';
import type { Broadcast } from './broadcast.js';

const AUDIENCE = gql(`query BroadcastAudience($id: ID!) {
  broadcast(broadcast: $id) { audience { agreed reachable asTemplate leftOut { count problem { code params message } } } }
}`);
const TEST = gql(
  `mutation TestBroadcast($id: ID!, $contact: ID!) { testBroadcast(broadcast: $id, contact: $contact) { id } }`,
);
const TESTED = gql(
  `query TestedBroadcast($id: ID!) { sentMessage(message: $id) { delivery { status reason } } }`,
);
export const START = gql(
  `mutation StartBroadcast($id: ID!, $at: DateTime) { startBroadcast(broadcast: $id, at: $at) { id } }`,
);

/** How many would get a broadcast now, and why the rest would not. */
export function Audience({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useQuery(AUDIENCE, { id })}>
      {({ broadcast }) => {
        if (!broadcast) return null;
        const { agreed, reachable, asTemplate, leftOut } = broadcast.audience;
        const [all, reached, templates] = [agreed, reachable, asTemplate].map((count) => formatNumber(count));
        if (agreed === 0)
          return (
            <Notice tone="warn">
              <p>
                {t(
                  'It would reach nobody: no contact has agreed, or none of them has its tags. Consent is recorded in ',
                  'No llegaría a nadie: ningún contacto ha aceptado, o ninguno tiene sus etiquetas. El consentimiento se registra en ',
                )}
                <Link to="/contacts">{t('Contacts', 'Contactos')}</Link>.
              </p>
            </Notice>
          );
        return (
          <>
            <p>
              <strong>{t(`It would reach ${reached}`, `Llegaría a ${reached}`)}</strong>
              {t(` of the ${all} who agreed.`, ` de ${all} con consentimiento.`)}
              {asTemplate > 0 &&
                t(
                  ` By template, which Meta charges for: ${templates}.`,
                  ` Por plantilla, que Meta cobra: ${templates}.`,
                )}
            </p>
            {leftOut.map(({ count, problem }) => (
              <Notice key={problem.code} tone="warn">
                {t('Left out', 'Quedan fuera')}: {formatNumber(count)}. {problemText(problem)}
              </Notice>
            ))}
          </>
        );
      }}
    </Loaded>
  );
}

/** Sends the broadcast to one contact, and follows that message until it has left or failed. */
export function TestCard({ id }: { id: string }): ReactNode {
  const [typed, setTyped] = useState('');
  const search = useDebounced(typed.trim());
  const found = useQuery(CONTACTS, search.length > 1 ? { search, first: 5 } : null, { keepPrevious: true });
  const sending = useAction<string>();
  const tested = useQuery(TESTED, sending.data ? { id: sending.data } : null, { pollMs: 2000 });
  const delivery = tested.data?.sentMessage?.delivery;
  return (
    <Card
      title={t('Send a test', 'Enviar una prueba')}
      about={t(
        'Write to the business from your own phone, and then find yourself here.',
        'Escribe al negocio desde tu teléfono, y luego búscate aquí.',
      )}
    >
      <TextField
        type="search"
        label={t('Name or phone', 'Nombre o teléfono')}
        value={typed}
        onChange={setTyped}
      />
      {found.data?.page.nodes.length === 0 && (
        <p className="muted">{t('Nobody matches.', 'Nadie coincide.')}</p>
      )}
      {found.data?.page.nodes.map((contact) => (
        <div key={contact.id} className="item">
          <div className="grow">
            <strong>{contactName(contact)}</strong>
            <small>{contactLine(contact)}</small>
          </div>
          <Button
            disabled={sending.isPending}
            onClick={() =>
              sending.mutate(async () => (await mutate(TEST, { id, contact: contact.id })).testBroadcast.id)
            }
          >
            {t('Send test', 'Enviar prueba')}
          </Button>
        </div>
      ))}
      <ErrorNotice error={found.error ?? sending.error} />
      {delivery?.status === 'QUEUED' && (
        <Notice>
          {t('The test is on its way.', 'La prueba va en camino.')} {delivery.reason}
        </Notice>
      )}
      {delivery?.status === 'FAILED' && (
        <Notice tone="bad">
          {t('The test failed.', 'La prueba falló.')} {delivery.reason}
        </Notice>
      )}
      {delivery && delivery.status !== 'QUEUED' && delivery.status !== 'FAILED' && (
        <Notice tone="good">{t('The test was sent.', 'La prueba se envió.')}</Notice>
      )}
    </Card>
  );
}

export function StartDialog({ broadcast: { id, name, startsAt } }: { broadcast: Broadcast }): ReactNode {
  const [{ at }, bind] = useForm({ at: startsAt ? localTime(startsAt) : '' });
  return (
    <FormDialog
      title={t(`Send “${name}”`, `Enviar «${name}»`)}
      verb={at ? t('Schedule', 'Programar') : t('Send now', 'Enviar ahora')}
      onSubmit={() => mutate(START, { id, at: at ? new Date(at).toISOString() : null })}
    >
      <Audience id={id} />
      <TextField
        type="datetime-local"
        label={t('When', 'Cuándo')}
        hint={t(
          'By your clock. Leave it empty to start now. What has been sent cannot be taken back.',
          'Según tu reloj. Déjalo vacío para empezar ahora. Lo enviado no se puede retirar.',
        )}
        {...bind('at')}
      />
    </FormDialog>
  );
}
