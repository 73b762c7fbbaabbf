import { type ReactNode, useState } from 'react';
import { gql, jsonObject } from '../api/graphql.js';
import { useAllPages, usePagedQuery, useQuery } from '../api/queries.js';
import { BookingDialog } from '../bookings/new-booking.js';
import { ENTITIES, type Entity, entityTitle, labelOf } from '../records/entity.js';
import { cellText } from '../state/cell-text.js';
import { formatRecent, formatTime, t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { Link } from '../state/router.js';
import { DialogButton } from '../ui/dialog.js';
import { Card, Chips, Page } from '../ui/layout.js';
import { Badge, Empty, ErrorNotice, Loaded } from '../ui/states.js';
import { type Column, PagedTable, withNote } from '../ui/table.js';
import { ConsentCard } from './consent.js';
import { CONTACT_CARD, type Contact, contactName, servicesOf } from './contact.js';
import { ContactDialog } from './contact-dialog.js';
import { MergeDialog } from './merge-dialog.js';
import { PrivacyCard } from './privacy.js';

const ONE = gql(`query OneContact($id: ID!) { contact(contact: $id) { ...ContactCard } }`, [CONTACT_CARD]);
const BOOKINGS = gql(`query BookingsOfContact($id: ID!, $from: DateTime, $to: DateTime, $after: String) {
  page: bookings(contact: $id, from: $from, to: $to, first: 10, after: $after) {
    nodes { id startsAt status attendance name service { name } resource { name timezone } }
    totalCount pageInfo { hasNextPage endCursor }
  }
}`);
const CHATS = gql(`query ChatsOfContact($id: ID!, $after: String) {
  page: sessions(contact: $id, first: 5, after: $after) {
    nodes { id conversationId audience lastMessageAt agent { name } } pageInfo { hasNextPage endCursor }
  }
}`);
const RECORDS = gql(`query RecordsOfContact($id: ID!, $entity: ID!, $after: String) {
  page: records(entity: $entity, contact: $id, first: 5, after: $after) {
    nodes { id data relatedNames } totalCount pageInfo { hasNextPage endCursor }
  }
}`);

function Bookings({
  id,
  from,
  to,
  empty,
}: {
  id: string;
  from?: string;
  to?: string;
  empty: ReactNode;
}): ReactNode {
  const states = {
    UNKNOWN: <Badge>{t('Booked', 'Reservada')}</Badge>,
    CONFIRMED: <Badge tone="good">{t('Confirmed', 'Confirmada')}</Badge>,
    ATTENDED: <Badge tone="good">{t('Came', 'Asistió')}</Badge>,
    NO_SHOW: <Badge tone="bad">{t('Did not come', 'No vino')}</Badge>,
  };
  return (
    <PagedTable
      pages={usePagedQuery(BOOKINGS, { id, from, to })}
      empty={empty}
      columns={[
        [
          from ? t('Coming', 'Próximas') : t('Past', 'Pasadas'),
          ({ startsAt, name, resource }) =>
            withNote(
              formatTime(startsAt, { dateStyle: 'medium', timeStyle: 'short', timeZone: resource.timezone }),
              name,
            ),
        ],
        [t('With', 'Con'), ({ resource, service }) => withNote(resource.name, service?.name)],
        [
          t('Status', 'Estado'),
          ({ status, attendance }) =>
            status === 'CANCELLED' ? (
              <Badge tone="warn">{t('Cancelled', 'Cancelada')}</Badge>
            ) : (
              states[attendance]
            ),
        ],
      ]}
    />
  );
}

function Records({ id, entity }: { id: string; entity: Entity }): ReactNode {
  const pages = usePagedQuery(RECORDS, { id, entity: entity.id });
  if (!pages.data?.page.totalCount && pages.number === 1) return <ErrorNotice error={pages.error} />;
  const columns = entity.fields
    .filter(({ type }) => type !== 'FILE')
    .slice(0, 5)
    .map(
      (field): Column<{ data: unknown; relatedNames: unknown }> => [
        labelOf(field),
        ({ data, relatedNames }) =>
          cellText(field, jsonObject(relatedNames)[field.key] ?? jsonObject(data)[field.key]),
      ],
    );
  return (
    <Card
      title={entityTitle(entity)}
      actions={<Link to={`/records/${entity.slug}`}>{t('Open in Records', 'Abrir en Registros')}</Link>}
    >
      <PagedTable pages={pages} empty={null} columns={columns} />
    </Card>
  );
}

function Details({ contact }: { contact: Contact }): ReactNode {
  const { id } = contact;
  const [now] = useState(() => new Date().toISOString());
  const entities = useAllPages(ENTITIES).data ?? [];
  const chats = usePagedQuery(CHATS, { id });
  const lines = [
    [t('Phone', 'Teléfono'), [contact.phone, ...contact.otherPhones].filter(Boolean).join(', ')],
    [t('Email', 'Correo'), contact.email],
    [t('Writes by', 'Escribe por'), servicesOf(contact)],
    [t('Since', 'Desde'), formatTime(contact.createdAt, { dateStyle: 'medium' })],
    [t('Notes', 'Notas'), contact.notes],
  ].filter(([, value]) => value);
  return (
    <Page
      title={contactName(contact)}
      about={<Link to="/contacts">{t('All contacts', 'Todos los contactos')}</Link>}
      actions={
        <>
          <DialogButton dialog={<MergeDialog keep={contact} />}>{t('Merge', 'Unir')}</DialogButton>
          <DialogButton icon="edit" dialog={<ContactDialog contact={contact} />}>
            {t('Edit', 'Editar')}
          </DialogButton>
        </>
      }
    >
      <section className="card stack">
        <div className="options">
          {lines.map(([name, value]) => (
            <p key={name} className="as-typed">
              <small>{name}</small>
              {value}
            </p>
          ))}
        </div>
        <Chips items={contact.tags} />
      </section>
      <Card
        title={t('Bookings', 'Reservas')}
        actions={
          <DialogButton icon="plus" dialog={<BookingDialog contact={contact} />}>
            {t('Book', 'Reservar')}
          </DialogButton>
        }
      >
        <Bookings
          id={id}
          from={now}
          empty={<p className="muted">{t('None to come.', 'Ninguna próxima.')}</p>}
        />
        <Bookings id={id} to={now} empty={null} />
      </Card>
      <Card title={t('Conversations', 'Conversaciones')}>
        <PagedTable
          pages={chats}
          empty={<p className="muted">{t('They have not written.', 'No ha escrito.')}</p>}
          columns={[
            [t('Last message', 'Último mensaje'), ({ lastMessageAt }) => formatRecent(lastMessageAt)],
            [t('Agent', 'Agente'), ({ agent }) => agent.name],
            [
              '',
              ({ audience, conversationId }) =>
                audience === 'CUSTOMER' ? (
                  <Link to={`/inbox/all/${conversationId}`}>{t('Open', 'Abrir')}</Link>
                ) : (
                  <Badge>{audience === 'TRIAL' ? t('Test', 'Prueba') : t('Team', 'Equipo')}</Badge>
                ),
            ],
          ]}
        />
      </Card>
      {entities.map(
        (entity) => entity.source === 'RECORDS' && <Records key={entity.id} id={id} entity={entity} />,
      )}
      <ConsentCard id={id} />
      {isAdmin() && <PrivacyCard contact={contact} />}
    </Page>
  );
}

export function ContactPage({ id }: { id: string }): ReactNode {
  const query = useQuery(ONE, { id });
  if (query.data?.contact) return <Details contact={query.data.contact} />;
  return (
    <Page
      title={t('Contact', 'Contacto')}
      about={<Link to="/contacts">{t('All contacts', 'Todos los contactos')}</Link>}
    >
      <Loaded query={query}>
        {() => <Empty icon="alert" title={t('There is no such contact', 'Ese contacto no existe')} />}
      </Loaded>
    </Page>
  );
}
