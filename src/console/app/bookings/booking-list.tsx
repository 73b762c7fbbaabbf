import type { ReactNode } from 'react';
import { gql, type VariablesOf } from '../api/graphql.js';
import { usePagedQuery, useQuery } from '../api/queries.js';
import { addDays, BROWSER_ZONE, today } from '../state/dates.js';
import { formatDay, formatTime, t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { DialogButton, EditButton } from '../ui/dialog.js';
import { namesById, SelectField, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Badge } from '../ui/states.js';
import { PagedList, Table } from '../ui/table.js';
import { BOOKING, type Booking, CancelBooking, EditBooking } from './booking-dialogs.js';
import { hoursText, type ResourceOption } from './resource.js';

const BOOKINGS = gql(
  `query Bookings($resource: ID, $status: BookingStatus, $day: String, $after: String) {
  page: bookings(resource: $resource, status: $status, day: $day, first: 100, after: $after) {
    nodes { ...Booking }
    totalCount pageInfo { hasNextPage endCursor }
  }
}`,
  [BOOKING],
);

const HOURS = gql(`query HoursOn($day: String!, $resource: ID) {
  hoursOn(day: $day, resource: $resource) { usual note hours { from to } resource { id name } }
}`);

const DAYS_SHOWN = 7;

function BookingTime({ booking }: { booking: Booking }): ReactNode {
  const { startsAt, endsAt, outsideHours } = booking;
  const timeZone = booking.resource.timezone;
  return (
    <>
      <strong>
        {[startsAt, endsAt].map((time) => formatTime(time, { timeStyle: 'short', timeZone })).join(' – ')}
      </strong>{' '}
      {outsideHours && <Badge tone="warn">{t('Outside the hours', 'Fuera de horario')}</Badge>}
      {timeZone !== BROWSER_ZONE && <small>{timeZone}</small>}
    </>
  );
}

/** Says that the business is closed on a day, or who is off or keeps other hours. */
function DayMarks({ day, resource }: { day: string; resource: string | null | undefined }): ReactNode {
  const all = useQuery(HOURS, { day, resource }).data?.hoursOn ?? [];
  const closed = all.length > 0 && all.every(({ hours }) => hours.length === 0);
  const marks = closed
    ? [[hoursText([]), ...new Set(all.map(({ note }) => note))]]
    : all
        .filter(({ usual }) => !usual)
        .map(({ resource, hours, note }) => [
          `${resource.name}: ${hours.length > 0 ? hoursText(hours) : t('day off', 'día libre')}`,
          note,
        ]);
  const texts = marks.map((parts) => parts.filter(Boolean).join(' · '));
  return (
    texts.length > 0 && (
      <p className="row">
        {texts.map((text) => (
          <Badge key={text} tone="warn">
            {text}
          </Badge>
        ))}
      </p>
    )
  );
}

/** One day's bookings, each by its resource's own clock. The API orders them by creation, so they are sorted by time here. */
function Day({ day, filter }: { day: string; filter: VariablesOf<typeof BOOKINGS> }): ReactNode {
  const pages = usePagedQuery(BOOKINGS, { ...filter, day }, { pollMs: 30_000 });
  return (
    <section className="day">
      <h2>{formatDay(day, { weekday: 'long', day: 'numeric', month: 'long' })}</h2>
      <DayMarks day={day} resource={filter.resource} />
      <PagedList pages={pages} empty={<p className="muted">{t('No bookings', 'Sin reservas')}</p>}>
        {(bookings) => (
          <Table
            rows={bookings.toSorted((a, b) => a.startsAt.localeCompare(b.startsAt))}
            columns={[
              [t('Time', 'Hora'), (booking) => <BookingTime booking={booking} />],
              [t('Who', 'Quién'), ({ name, contact }) => name ?? contact?.name ?? '—'],
              [t('Resource', 'Recurso'), (booking) => booking.resource.name],
              [t('Notes', 'Notas'), ({ notes }) => notes && <p className="brief">{notes}</p>],
              [
                '',
                (booking) =>
                  booking.status === 'CONFIRMED' && (
                    <>
                      <EditButton dialog={<EditBooking booking={booking} />} />
                      <DialogButton
                        icon="close"
                        label={t('Cancel this booking', 'Anular esta reserva')}
                        dialog={<CancelBooking booking={booking} />}
                      />
                    </>
                  ),
              ],
            ]}
          />
        )}
      </PagedList>
    </section>
  );
}

export function BookingList({ resources }: { resources: ResourceOption[] }): ReactNode {
  const [{ resource, status, from }, bind] = useForm<{
    resource: string;
    status: Booking['status'];
    from: string;
  }>({ resource: '', status: 'CONFIRMED', from: today() });
  const first = /^\d{4}-/.test(from) ? from : today();
  const days = Array.from({ length: DAYS_SHOWN }, (_, index) => addDays(first, index));
  return (
    <>
      <div className="filters">
        <TextField type="date" label={t('From', 'Desde')} {...bind('from')} />
        <SelectField
          label={t('Resource', 'Recurso')}
          blank={t('All', 'Todos')}
          options={namesById(resources)}
          {...bind('resource')}
        />
        <SelectField
          label={t('Status', 'Estado')}
          options={{ CONFIRMED: t('Confirmed', 'Confirmadas'), CANCELLED: t('Cancelled', 'Anuladas') }}
          {...bind('status')}
        />
        <div>
          <Button
            icon="left"
            label={t('Previous week', 'Semana anterior')}
            onClick={() => bind('from').onChange(addDays(first, -DAYS_SHOWN))}
          />
          <Button
            icon="right"
            label={t('Next week', 'Semana siguiente')}
            onClick={() => bind('from').onChange(addDays(first, DAYS_SHOWN))}
          />
        </div>
      </div>
      {days.map((day) => (
        <Day key={day} day={day} filter={{ resource: resource || undefined, status }} />
      ))}
    </>
  );
}
