import type { ReactNode } from 'react';
import { gql } from '../api/client.js';
import { type Connection, usePages } from '../api/use-pages.js';
import { useQuery } from '../api/use-query.js';
import { OWN_ZONE, startOfDay, today } from '../state/calendar.js';
import { formatTime, t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { EditButton, Opener } from '../ui/dialog.js';
import { namesById, SelectField, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Page, Tabs } from '../ui/layout.js';
import { Badge, Empty, Loaded } from '../ui/states.js';
import { PagedTable } from '../ui/table.js';
import { type Booking, CancelBooking, EditBooking, NewBooking } from './booking-dialogs.js';
import { Calendars } from './calendars.js';
import { type Bookable, RESOURCES } from './resource.js';
import { ResourceDialog } from './resource-dialogs.js';

const BOOKINGS = gql<{
  page: Connection<Booking>;
}>`query Bookings($resource: ID, $status: BookingStatus, $from: DateTime, $after: String) {
  page: bookings(resource: $resource, status: $status, from: $from, after: $after) {
    nodes { id name notes startsAt endsAt status outsideHours resource { name timezone } contact { name sender } }
    totalCount pageInfo { hasNextPage endCursor }
  }
}`;

const WITH_FREE_TIMES = gql<{
  availableSlots: { resource: Bookable }[];
}>`query WithFreeTimes { availableSlots(limit: 500) { resource { id name timezone } } }`;

function Diary({ resources }: { resources: Bookable[] }): ReactNode {
  const [{ resource, status, from }, bind] = useForm({ resource: '', status: 'CONFIRMED', from: today() });
  const pages = usePages(
    BOOKINGS,
    { resource: resource || undefined, status, from: from ? startOfDay(from) : undefined },
    10_000,
  );
  return (
    <>
      <div className="filters">
        <TextField type="date" label={t('From', 'Desde')} {...bind('from')} />
        <SelectField
          label={t('Calendar', 'Agenda')}
          blank={t('All', 'Todas')}
          options={namesById(resources)}
          {...bind('resource')}
        />
        <SelectField
          label={t('Status', 'Estado')}
          options={{ CONFIRMED: t('Confirmed', 'Confirmadas'), CANCELLED: t('Cancelled', 'Anuladas') }}
          {...bind('status')}
        />
      </div>
      <PagedTable
        pages={pages}
        empty={
          <Empty icon="calendar" title={t('No bookings here', 'No hay reservas aquí')}>
            {t(
              'Those that your agents make appear by themselves.',
              'Las que hagan tus agentes aparecen solas.',
            )}
          </Empty>
        }
        columns={[
          [
            t('When', 'Cuándo'),
            ({ startsAt, endsAt, outsideHours, resource: { timezone: timeZone } }) => (
              <>
                <strong>
                  {formatTime(startsAt, { weekday: 'short', day: 'numeric', month: 'short', timeZone })}
                </strong>{' '}
                {outsideHours && <Badge tone="warn">{t('Outside the hours', 'Fuera de horario')}</Badge>}
                <small>
                  {[startsAt, endsAt]
                    .map((time) => formatTime(time, { timeStyle: 'short', timeZone }))
                    .join(' – ')}
                  {timeZone !== OWN_ZONE && ` · ${timeZone}`}
                </small>
              </>
            ),
          ],
          [t('Who', 'Quién'), ({ name, contact }) => name ?? contact?.name ?? '—'],
          [t('With', 'Con'), (booking) => booking.resource.name],
          [t('Notes', 'Notas'), ({ notes }) => <p className="brief">{notes}</p>],
          [
            '',
            (booking) =>
              booking.status === 'CONFIRMED' && (
                <>
                  <EditButton dialog={(close) => <EditBooking booking={booking} onClose={close} />} />
                  <Opener
                    icon="close"
                    label={t('Cancel this booking', 'Anular esta reserva')}
                    dialog={(close) => <CancelBooking booking={booking} onClose={close} />}
                  />
                </>
              ),
          ],
        ]}
      />
    </>
  );
}

export function BookingsPage({ route: [tab = 'list'] }: { route: string[] }): ReactNode {
  return isAdmin() ? <ForAdmins tab={tab} /> : <ForOperators />;
}

function BookButton({ resources }: { resources: Bookable[] }): ReactNode {
  return (
    resources.length > 0 && (
      <Opener
        look="primary"
        icon="plus"
        dialog={(close) => <NewBooking resources={resources} onClose={close} />}
      >
        {t('New booking', 'Nueva reserva')}
      </Opener>
    )
  );
}

/** An operator may not list resources, and learns of them from their free times. */
function ForOperators(): ReactNode {
  const slots = useQuery(WITH_FREE_TIMES).data?.availableSlots ?? [];
  const resources = [...new Map(slots.map(({ resource }) => [resource.id, resource])).values()];
  return (
    <Page title={t('Bookings', 'Reservas')} actions={<BookButton resources={resources} />}>
      <Diary resources={resources} />
    </Page>
  );
}

function ForAdmins({ tab }: { tab: string }): ReactNode {
  const query = useQuery(RESOURCES);
  const resources = query.data?.resources.nodes ?? [];
  return (
    <Page
      title={t('Bookings', 'Reservas')}
      about={t(
        'Appointments, and the hours in which they can be made.',
        'Las citas y los horarios en que se pueden reservar.',
      )}
      actions={
        <>
          <Opener icon="plus" dialog={(close) => <ResourceDialog onClose={close} />}>
            {t('New calendar', 'Nueva agenda')}
          </Opener>
          <BookButton resources={resources} />
        </>
      }
    >
      <Loaded query={query}>
        {() =>
          resources.length === 0 ? (
            <Empty icon="calendar" title={t('No calendars yet', 'Aún no hay agendas')}>
              {t(
                'Each person or room that takes bookings needs one, with its hours.',
                'Cada persona o sala que recibe reservas necesita una, con su horario.',
              )}
            </Empty>
          ) : (
            <>
              <Tabs
                base="/bookings"
                current={tab}
                tabs={{
                  list: t('Appointments', 'Citas'),
                  hours: t('Calendars and hours', 'Agendas y horarios'),
                }}
              />
              {tab === 'hours' ? <Calendars resources={resources} /> : <Diary resources={resources} />}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
