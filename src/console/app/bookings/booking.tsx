import type { ReactNode } from 'react';
import { type Enum, gql, type ResultOf } from '../api/graphql.js';
import { mutate, useAction } from '../api/queries.js';
import { t } from '../state/language.js';
import { Badge, ErrorNotice, type Tone } from '../ui/states.js';
import type { Place } from './place-fields.js';
import { formatMoment, wallTime } from './wall-time.js';

export const BOOKING = gql(`fragment Booking on Booking {
  id name notes startsAt endsAt bufferMinutes status attendance outsideHours reminder { status }
  resource { id name timezone } service { id name } contact { id name phone sender }
}`);
export type Booking = ResultOf<typeof BOOKING>;

export const UPDATE_BOOKING = gql(`mutation UpdateBooking($id: ID!, $input: BookingPatch!) {
  updateBooking(booking: $id, input: $input) { id }
}`);

export function whoOf({ name, contact }: Booking): string {
  return name ?? contact?.name ?? contact?.phone ?? t('No name', 'Sin nombre');
}

export function summaryOf(booking: Booking): string {
  const { service, startsAt, resource } = booking;
  return [whoOf(booking), service?.name, formatMoment(startsAt, resource.timezone), resource.name]
    .filter(Boolean)
    .join(' · ');
}

export function lengthOf({ startsAt, endsAt }: Booking): number {
  return (Date.parse(endsAt) - Date.parse(startsAt)) / 60_000;
}

export function placeOf(booking: Booking): Place {
  const { id, timezone } = booking.resource;
  return { resource: id, ...wallTime(booking.startsAt, timezone), minutes: lengthOf(booking) };
}

export function attendanceNames(): Record<Enum<'Attendance'>, string> {
  return {
    UNKNOWN: t('Not confirmed', 'Sin confirmar'),
    CONFIRMED: t('Confirmed', 'Confirmó'),
    ATTENDED: t('Came', 'Vino'),
    NO_SHOW: t('Did not come', 'No vino'),
  };
}

const ATTENDANCES = ['UNKNOWN', 'CONFIRMED', 'ATTENDED', 'NO_SHOW'] as const;
export const TONES: Record<Enum<'Attendance'>, Tone> = {
  UNKNOWN: 'info',
  CONFIRMED: 'good',
  ATTENDED: 'plain',
  NO_SHOW: 'bad',
};

/** Its reminder failed, and nobody has heard from the customer since. */
export function isUnreached({ reminder, attendance }: Booking): boolean {
  return reminder?.status === 'FAILED' && attendance === 'UNKNOWN';
}

/** What staff should know about a booking at a glance. */
export function Warnings({ booking }: { booking: Booking }): ReactNode {
  if (booking.status === 'CANCELLED') return <Badge tone="bad">{t('Cancelled', 'Anulada')}</Badge>;
  return (
    <>
      {isUnreached(booking) && <Badge tone="bad">{t('Not reached', 'No se le pudo avisar')}</Badge>}{' '}
      {booking.outsideHours && <Badge tone="warn">{t('Outside the hours', 'Fuera de horario')}</Badge>}
    </>
  );
}

export function PhoneLink({ phone }: { phone: string | null | undefined }): ReactNode {
  return phone && <a href={`tel:${phone}`}>{phone}</a>;
}

/** Marks attendance with one press. */
export function AttendanceButtons({ booking, onMark }: { booking: Booking; onMark?(): void }): ReactNode {
  const action = useAction();
  return (
    <>
      <fieldset
        className="chips attendance"
        aria-label={`${t('Attendance', 'Asistencia')}: ${whoOf(booking)}`}
      >
        {ATTENDANCES.map((attendance) => (
          <button
            key={attendance}
            type="button"
            className={`chip ${TONES[attendance]}`}
            aria-pressed={attendance === booking.attendance}
            onClick={() => {
              onMark?.();
              action.mutate(() => mutate(UPDATE_BOOKING, { id: booking.id, input: { attendance } }));
            }}
          >
            {attendanceNames()[attendance]}
          </button>
        ))}
      </fieldset>
      <ErrorNotice error={action.error} />
    </>
  );
}
