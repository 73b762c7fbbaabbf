import { type ReactNode, useState } from 'react';
import { gql } from '../api/graphql.js';
import { usePagedQuery, useQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { CloseDialog } from '../ui/dialog.js';
import type { Bound } from '../ui/form.js';
import { Badge, Empty, Loaded } from '../ui/states.js';
import { PagedTable, Table, type Column as TableColumn, withNote } from '../ui/table.js';
import {
  AttendanceButtons,
  BOOKING,
  type Booking,
  isUnreached,
  PhoneLink,
  placeOf,
  Warnings,
  whoOf,
} from './booking.js';
import { BookingDetails } from './booking-details.js';
import { COLUMNS, markOf } from './columns.js';
import { DayPicker } from './day-picker.js';
import type { Diary } from './use-diary.js';
import { formatMinutes, formatMoment, minutesOf } from './wall-time.js';

const BOOKINGS = gql(
  `query Bookings($status: BookingStatus, $unreached: Boolean, $day: String, $after: String) {
  page: bookings(status: $status, unreached: $unreached, day: $day, first: 25, after: $after) {
    nodes { ...Booking }
    totalCount pageInfo { hasNextPage endCursor }
  }
}`,
  [BOOKING],
);

const POLL = { pollMs: 15_000 };

const FILTERS = {
  all: () => true,
  unconfirmed: ({ attendance }: Booking) => attendance === 'UNKNOWN',
  unreached: isUnreached,
};

/** One day's bookings in order of time, for calling those who have not confirmed and marking who came. */
export function BookingList({ diary, day }: { diary: Diary; day: Bound<string> }): ReactNode {
  const [filter, setFilter] = useState<keyof typeof FILTERS | 'cancelled'>('all');
  // A row that has just been marked stays in its filter, so that a second press does not hit the next one.
  const [marked, setMarked] = useState<string[]>([]);
  const [opened, setOpened] = useState<string>();
  const query = useQuery(COLUMNS, { day: day.value }, POLL);
  const cancelled = usePagedQuery(BOOKINGS, { status: 'CANCELLED', day: day.value }, POLL);
  const unreached = usePagedQuery(BOOKINGS, { unreached: true }, POLL);
  const resourceDays = query.data?.hoursOn ?? [];
  const bookings = resourceDays
    .flatMap((column) => column.bookings)
    .filter((booking) => placeOf(booking).day === day.value)
    .sort((one, other) => one.startsAt.localeCompare(other.startsAt));
  const filters = [
    ['all', t('All', 'Todas'), bookings.length],
    ['unconfirmed', t('Not confirmed', 'Sin confirmar'), bookings.filter(FILTERS.unconfirmed).length],
    ['unreached', t('Not reached', 'Sin avisar'), bookings.filter(FILTERS.unreached).length],
    ['cancelled', t('Cancelled', 'Anuladas'), cancelled.data?.page.totalCount ?? 0],
  ] as const;
  const timeText = (booking: Booking): string =>
    placeOf(booking).day === day.value
      ? formatMinutes(minutesOf(placeOf(booking).time))
      : formatMoment(booking.startsAt, booking.resource.timezone);
  const columns: TableColumn<Booking>[] = [
    [
      t('Time', 'Hora'),
      (booking) => (
        <>
          <strong>{timeText(booking)}</strong> <Warnings booking={booking} />
        </>
      ),
    ],
    [t('Who', 'Quién'), (booking) => withNote(whoOf(booking), <PhoneLink phone={booking.contact?.phone} />)],
    [
      t('For', 'Para'),
      ({ service, resource, notes }) =>
        withNote(
          [service?.name, resource.name].filter(Boolean).join(' · '),
          notes && <span className="brief">{notes}</span>,
        ),
    ],
    [
      t('Attendance', 'Asistencia'),
      (booking) =>
        booking.status === 'CONFIRMED' && (
          <AttendanceButtons booking={booking} onMark={() => setMarked([...marked, booking.id])} />
        ),
    ],
    ['', (booking) => <Button onClick={() => setOpened(booking.id)}>{t('Open', 'Abrir')}</Button>],
  ];
  const empty = <Empty icon="calendar" title={t('No bookings', 'Sin reservas')} />;
  const rows =
    filter === 'cancelled'
      ? []
      : bookings.filter((booking) => FILTERS[filter](booking) || marked.includes(booking.id));
  return (
    <>
      <div className="row spread">
        <DayPicker {...day} today={diary.today} />
        <div className="row calendar-view">
          {filters.map(([id, name, count]) => (
            <button
              key={id}
              type="button"
              className="chip"
              aria-pressed={id === filter}
              onClick={() => {
                setFilter(id);
                setMarked([]);
              }}
            >
              {name} ({count})
            </button>
          ))}
        </div>
      </div>
      {resourceDays.some(({ usual }) => !usual) && (
        <p className="row day-marks">
          {resourceDays
            .filter(({ usual }) => !usual)
            .map((column) => (
              <Badge key={column.resource.id} tone="warn">
                {column.resource.name}: {markOf(column)}
              </Badge>
            ))}
        </p>
      )}
      {filter === 'cancelled' ? (
        <PagedTable pages={cancelled} columns={columns} empty={empty} />
      ) : (
        <Loaded query={query}>
          {() => (rows.length > 0 ? <Table rows={rows} columns={columns} /> : empty)}
        </Loaded>
      )}
      {filter === 'unreached' && Boolean(unreached.data?.page.totalCount) && (
        <>
          <h2>
            {t(
              'Reminders that failed, on all days to come',
              'Recordatorios fallidos, de todos los días por venir',
            )}
          </h2>
          <PagedTable pages={unreached} columns={columns} empty={null} />
        </>
      )}
      <CloseDialog value={() => setOpened(undefined)}>{opened && <BookingDetails id={opened} />}</CloseDialog>
    </>
  );
}
