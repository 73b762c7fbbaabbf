import type { ReactNode } from 'react';
import { request } from '../api/client.js';
import { gql, jsonObject } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import { formatNumber, t } from '../state/language.js';
import { navigate } from '../state/router.js';
import { Dialog, DialogButton, FormDialog } from '../ui/dialog.js';
import { DownloadButton } from '../ui/download-button.js';
import { Card } from '../ui/layout.js';
import { Loaded, Notice } from '../ui/states.js';
import { type Contact, contactName } from './contact.js';

const EXPORT = gql(`query ExportContact($id: ID!) { exportContact(contact: $id) }`);
const ERASE = gql(`mutation EraseContact($id: ID!) { eraseContact(contact: $id) { messages } }`);

/** The items of a list, or of the lists in an object. */
function sizeOf(part: unknown): number {
  if (Array.isArray(part)) return part.length;
  return part instanceof Object
    ? Object.values(part).reduce((sum: number, inner) => sum + sizeOf(inner), 0)
    : 0;
}

/** What an erasure takes is what the export holds, so that is what is counted. */
function EraseDialog({ contact }: { contact: Contact }): ReactNode {
  const query = useQuery(EXPORT, { id: contact.id });
  const title = t(`Erase ${contactName(contact)}`, `Borrar a ${contactName(contact)}`);
  if (!query.data) {
    return (
      <Dialog title={title}>
        <Loaded query={query}>{() => null}</Loaded>
      </Dialog>
    );
  }
  const held = jsonObject(query.data.exportContact);
  const parts = Object.entries({
    messages: t('Their messages, with the replies', 'Sus mensajes, con las respuestas'),
    notices: t('Messages from the team, and reminders', 'Mensajes del equipo y recordatorios'),
    bookings: t('Bookings', 'Reservas'),
    waitlist: t('Places on the waiting list', 'Lugares en la lista de espera'),
    records: t('Records', 'Registros'),
    files: t('Files', 'Archivos'),
    memories: t('What agents remember', 'Lo que recuerdan los agentes'),
  }).filter(([key]) => sizeOf(held[key]) > 0);
  const erase = async (): Promise<void> => {
    await request(ERASE, { id: contact.id });
    navigate('/contacts');
  };
  return (
    <FormDialog title={title} verb={t('Erase for good', 'Borrar para siempre')} danger onSubmit={erase}>
      <p>{t('This goes, and cannot be brought back:', 'Esto se borra, y no se puede recuperar:')}</p>
      <ul>
        <li>
          {t('Their name, phones, email, tags and notes', 'Su nombre, teléfonos, correo, etiquetas y notas')}
        </li>
        {parts.map(([key, name]) => (
          <li key={key}>{`${name}: ${formatNumber(sizeOf(held[key]))}`}</li>
        ))}
        <li>
          {t(
            'Notes on their chats and on groups that they wrote in, and what integrations keep on them',
            'Las notas de sus chats y de los grupos donde escribió, y lo que guardan las integraciones',
          )}
        </li>
      </ul>
      {sizeOf(held.bookings) > 0 && (
        <Notice tone="warn">
          {t(
            'Their coming bookings are freed for others, and they are not told.',
            'Sus próximas reservas quedan libres para otros, y no se le avisa.',
          )}
        </Notice>
      )}
    </FormDialog>
  );
}

export function PrivacyCard({ contact }: { contact: Contact }): ReactNode {
  const read = async (): Promise<Response> =>
    new Response(JSON.stringify((await request(EXPORT, { id: contact.id })).exportContact, null, 2));
  return (
    <Card
      title={t('Their data', 'Sus datos')}
      about={t(
        'For a customer who asks what you hold on them, or to be forgotten.',
        'Para un cliente que pide saber qué guardas de él, o que lo borres.',
      )}
    >
      <div className="row">
        <DownloadButton name={`contact-${contact.id}.json`} read={read}>
          {t('Export all of it', 'Exportar todo')}
        </DownloadButton>
        <DialogButton icon="trash" dialog={<EraseDialog contact={contact} />}>
          {t('Erase this contact', 'Borrar este contacto')}
        </DialogButton>
      </div>
    </Card>
  );
}
