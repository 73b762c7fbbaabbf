import { type ReactNode, useState } from 'react';
import { gql } from '../api/graphql.js';
import { useAllPages, useQuery } from '../api/queries.js';
import { PhoneLink } from '../bookings/booking.js';
import { BookingDetails } from '../bookings/booking-details.js';
import { BookingDialog } from '../bookings/new-booking.js';
import { CONTACT_CARD, networkName } from '../contacts/contact.js';
import { ContactDialog } from '../contacts/contact-dialog.js';
import { ENTITIES, type Entity, entityTitle, recordTitle } from '../records/entity.js';
import { RecordDialog } from '../records/record-dialog.js';
import { startOfDay, today } from '../state/dates.js';
import { formatRecent, formatTime, t } from '../state/language.js';
import { Link } from '../state/router.js';
import { Button } from '../ui/button.js';
import { DialogButton } from '../ui/dialog.js';
import { Chips } from '../ui/layout.js';
import { Badge, ErrorNotice, Loaded } from '../ui/states.js';
import type { Conversation } from './conversation.js';
import { StartConversation } from './start-conversation.js';

const CONTACT = gql(
  `query ChatContact($id: ID!, $from: DateTime) {
  contact(contact: $id) { ...ContactCard sender }
  bookings(contact: $id, from: $from, first: 10) {
    nodes { id name startsAt status attendance service { name } resource { name timezone } }
    totalCount
  }
  conversations(contact: $id, order: ACTIVITY, first: 6) { nodes { id externalType activeAt agent { name } } }
}`,
  [CONTACT_CARD],
);
const RECORDS = gql(`query ChatRecords($entity: ID!, $contact: ID) {
  records(entity: $entity, contact: $contact, first: 5) { nodes { id name data } totalCount }
}`);

function More({ hidden, to }: { hidden: number; to: string }): ReactNode {
  return hidden > 0 && <Link to={to}>{t(`And ${hidden} more`, `Y ${hidden} más`)}</Link>;
}

function TheirRecords({ entity, contact }: { entity: Entity; contact: string }): ReactNode {
  const { data, error } = useQuery(RECORDS, { entity: entity.id, contact });
  if (!data?.records.nodes.length) return <ErrorNotice error={error} />;
  const { nodes, totalCount } = data.records;
  return (
    <section>
      <h3>{entityTitle(entity)}</h3>
      {nodes.map((record) => (
        <DialogButton key={record.id} dialog={<RecordDialog entity={entity} record={record} />}>
          <span className="clip">{recordTitle(record)}</span>
        </DialogButton>
      ))}
      <More hidden={totalCount - nodes.length} to={`/records/${entity.slug}`} />
    </section>
  );
}

/** Who is in the chat, with their bookings from today on, their records and their other conversations. */
export function ContactPanel({ conversation }: { conversation: Conversation }): ReactNode {
  // A group's contact is whoever wrote last. The panel keeps its own, so that a form in it is not lost to a new message.
  const latest = conversation.contact;
  const [id, setId] = useState(latest?.id);
  if (latest && latest.id !== id && !(id && conversation.isGroup)) setId(latest.id);
  const query = useQuery(CONTACT, id ? { id, from: startOfDay(today()) } : null, { pollMs: 15_000 });
  // A view of the bookings would repeat the list above it.
  const entities = useAllPages(ENTITIES).data?.filter(
    ({ access, source }) => access !== 'SHARED' && source !== 'BOOKINGS',
  );
  if (!id)
    return (
      <p className="muted">{t('No contact has written here yet.', 'Aún no ha escrito ningún contacto.')}</p>
    );
  return (
    <Loaded query={query}>
      {({ contact, bookings, conversations }) => {
        if (!contact) return null;
        const others = conversations.nodes.filter((other) => other.id !== conversation.id);
        return (
          <div className="contact-panel">
            <section>
              {conversation.isGroup &&
                latest &&
                (latest.id === id ? (
                  <small>{t('The last to write', 'Quien escribió último')}</small>
                ) : (
                  <Button onClick={() => setId(latest.id)}>
                    {t('Show the last to write', 'Ver a quien escribió último')}
                  </Button>
                ))}
              <div className="row spread">
                <h2 className="grow">{contact.name ?? t('No name', 'Sin nombre')}</h2>
                <DialogButton
                  icon="edit"
                  label={t('Edit the contact', 'Editar el contacto')}
                  dialog={<ContactDialog contact={contact} />}
                />
              </div>
              <PhoneLink phone={contact.phone} />
              {contact.email && <p>{contact.email}</p>}
              <Chips items={contact.tags} />
              {contact.notes && <p className="muted">{contact.notes}</p>}
            </section>
            <section>
              <h3>{t('Bookings', 'Reservas')}</h3>
              {bookings.nodes.length === 0 && (
                <small>{t('None is coming up.', 'No tiene ninguna próxima.')}</small>
              )}
              {bookings.nodes.map(({ id, name, startsAt, status, attendance, service, resource }) => (
                <DialogButton key={id} dialog={<BookingDetails id={id} />}>
                  <span className="their-booking">
                    {formatTime(startsAt, {
                      dateStyle: 'medium',
                      timeStyle: 'short',
                      timeZone: resource.timezone,
                    })}{' '}
                    {status === 'CANCELLED' ? (
                      <Badge tone="bad">{t('Cancelled', 'Anulada')}</Badge>
                    ) : (
                      attendance === 'CONFIRMED' && <Badge tone="good">{t('Confirmed', 'Confirmada')}</Badge>
                    )}
                    <small>
                      {[service?.name, resource.name, name !== contact.name && name]
                        .filter(Boolean)
                        .join(' · ')}
                    </small>
                  </span>
                </DialogButton>
              ))}
              <More hidden={bookings.totalCount - bookings.nodes.length} to="/bookings" />
              <DialogButton icon="calendar" dialog={<BookingDialog contact={contact} />}>
                {t('New booking', 'Nueva reserva')}
              </DialogButton>
            </section>
            {entities?.map((entity) => (
              <TheirRecords key={entity.id} entity={entity} contact={contact.id} />
            ))}
            <section>
              {others.length > 0 && <h3>{t('Other conversations', 'Otras conversaciones')}</h3>}
              {others.map(({ id, externalType, agent, activeAt }) => (
                <Link key={id} to={`/inbox/all/${id}`}>
                  {networkName(externalType)} · {agent.name} · {formatRecent(activeAt)}
                </Link>
              ))}
              <DialogButton
                icon="send"
                dialog={<StartConversation contact={contact} agent={conversation.agent.id} />}
              >
                {t('Message or template', 'Mensaje o plantilla')}
              </DialogButton>
            </section>
          </div>
        );
      }}
    </Loaded>
  );
}
