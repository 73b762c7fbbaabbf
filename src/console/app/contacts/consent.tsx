import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, useQuery } from '../api/queries.js';
import { formatTime, t } from '../state/language.js';
import { DialogButton, FormDialog } from '../ui/dialog.js';
import { TextArea } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Card } from '../ui/layout.js';
import { Badge, Loaded, Notice } from '../ui/states.js';
import { Table, withNote } from '../ui/table.js';

const LOG = gql(`query ConsentOfContact($id: ID!) {
  contact(contact: $id) { consentLog { id granted via source author createdAt } }
}`);
const SET = gql(`mutation SetConsent($contact: ID!, $granted: Boolean!, $source: String!) {
  setConsent(contact: $contact, granted: $granted, source: $source) { id }
}`);

const verbFor = (granted: boolean): string =>
  granted ? t('Record consent', 'Registrar consentimiento') : t('Record a withdrawal', 'Registrar baja');

function ConsentDialog({
  contact,
  granted,
  withdrew,
}: {
  contact: string;
  granted: boolean;
  withdrew: boolean;
}): ReactNode {
  const [{ source }, bind] = useForm({ source: '' });
  return (
    <FormDialog title={verbFor(granted)} onSubmit={() => mutate(SET, { contact, granted, source })}>
      {withdrew && (
        <Notice tone="warn">
          {t(
            'They have said no before. Go on only if they have asked for offers again.',
            'Ya dijo que no. Sigue solo si ha vuelto a pedir las ofertas.',
          )}
        </Notice>
      )}
      <TextArea
        required
        label={
          granted
            ? t('What they agreed to, and how', 'Qué aceptó, y cómo')
            : t('How they asked', 'Cómo lo pidió')
        }
        hint={t(
          'Such as “Said so at the desk”. It stays in the log.',
          'Por ejemplo, «Lo dijo en recepción». Queda en el registro.',
        )}
        {...bind('source')}
      />
    </FormDialog>
  );
}

/** Whether a contact gets broadcasts, with the log of how they agreed and withdrew. */
export function ConsentCard({ id }: { id: string }): ReactNode {
  const query = useQuery(LOG, { id });
  const log = query.data?.contact?.consentLog;
  const granted = log?.[0]?.granted;
  const ways = {
    STAFF: t('Recorded by the team', 'Registrado por el equipo'),
    IMPORT: t('Imported', 'Importado'),
    FLOW: t("Answered the agent's question", 'Respondió a la pregunta del agente'),
    MESSAGE: t('Wrote it', 'Lo escribió'),
    SERVICE: t("In WhatsApp's settings", 'En los ajustes de WhatsApp'),
    MERGE: t('Merged with a contact who had withdrawn', 'Se unió a un contacto dado de baja'),
  };
  return (
    <Card
      title={t('Offers and news', 'Ofertas y novedades')}
      about={
        log &&
        (granted
          ? t('They have agreed, and get broadcasts.', 'Ha aceptado, y recibe las difusiones.')
          : t(
              'They get no broadcasts. Reminders and answers still reach them.',
              'No recibe difusiones. Sí le llegan los recordatorios y las respuestas.',
            ))
      }
      actions={
        log &&
        [true, false]
          .filter((choice) => choice !== granted)
          .map((choice) => (
            <DialogButton
              key={String(choice)}
              dialog={<ConsentDialog contact={id} granted={choice} withdrew={granted === false} />}
            >
              {verbFor(choice)}
            </DialogButton>
          ))
      }
    >
      <Loaded query={query}>
        {() =>
          log?.[0] && (
            <Table
              rows={log}
              columns={[
                [t('When', 'Cuándo'), ({ createdAt }) => formatTime(createdAt)],
                [
                  t('Choice', 'Decisión'),
                  (entry) =>
                    entry.granted ? (
                      <Badge tone="good">{t('Agreed', 'Aceptó')}</Badge>
                    ) : (
                      <Badge tone="warn">{t('Said no', 'Dijo que no')}</Badge>
                    ),
                ],
                [
                  t('How', 'Cómo'),
                  ({ via, author, source }) =>
                    withNote([ways[via], author].filter(Boolean).join(' · '), via !== 'SERVICE' && source),
                ],
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}
