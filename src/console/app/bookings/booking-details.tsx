import type { ReactNode } from 'react';
import { gql, jsonObject, type ResultOf } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import { formatRecent, t } from '../state/language.js';
import { Dialog, DialogButton } from '../ui/dialog.js';
import { mapByIndex } from '../ui/layout.js';
import { Loaded } from '../ui/states.js';
import {
  AttendanceButtons,
  attendanceNames,
  BOOKING,
  lengthOf,
  PhoneLink,
  Warnings,
  whoOf,
} from './booking.js';
import { CancelBooking, EditBooking, MoveBooking } from './booking-dialogs.js';
import { formatMoment } from './wall-time.js';

const DETAILS = gql(
  `query BookingDetails($id: ID!) {
  booking(booking: $id) { ...Booking history { action party author details at } }
}`,
  [BOOKING],
);
type Change = NonNullable<ResultOf<typeof DETAILS>['booking']>['history'][number];

function whatOf({ action, details }: Change, zone: string): string {
  const { previous, attendance, note } = jsonObject(details);
  const place = (json: unknown): string => {
    const { starts_at: start, resource } = jsonObject(json);
    return start ? `${formatMoment(String(start), zone)} (${resource})` : '';
  };
  const attendances: Record<string, string> = attendanceNames();
  return {
    CREATED: `${t('Booked', 'Reservada')} ${place(details)}`,
    MOVED: `${t('Moved', 'Movida')}: ${place(previous)} → ${place(details)}`,
    CANCELLED: t('Cancelled', 'Anulada'),
    EDITED: t('Name or notes changed', 'Cambio de nombre o notas'),
    NOTED: `${t('Note', 'Nota')}: ${note}`,
    REMINDED: t('Reminder', 'Recordatorio'),
    ATTENDANCE: `${t('Attendance', 'Asistencia')}: ${attendances[String(attendance).toUpperCase()]}`,
  }[action];
}

function whoMade({ party, author }: Change): string | null {
  return (
    author ??
    (party &&
      { CUSTOMER: t('The customer', 'El cliente'), STAFF: t('The team', 'El equipo'), TURNO: 'Turno' }[party])
  );
}

/** A dialog with all about one booking, and all that staff can do to it. */
export function BookingDetails({ id }: { id: string }): ReactNode {
  const query = useQuery(DETAILS, { id });
  const found = query.data?.booking;
  return (
    <Dialog title={found ? whoOf(found) : t('Booking', 'Reserva')}>
      <Loaded query={query}>
        {({ booking }) =>
          booking && (
            <>
              <div>
                <p>
                  <strong>{formatMoment(booking.startsAt, booking.resource.timezone)}</strong>{' '}
                  <Warnings booking={booking} />
                </p>
                <p className="muted">
                  {[booking.service?.name, `${lengthOf(booking)} min`, booking.resource.name]
                    .filter(Boolean)
                    .join(' · ')}
                </p>
                <p>
                  {booking.contact?.name !== whoOf(booking) && booking.contact?.name}{' '}
                  <PhoneLink phone={booking.contact?.phone} />
                </p>
              </div>
              {booking.notes && <p className="item as-typed">{booking.notes}</p>}
              {booking.status === 'CONFIRMED' && (
                <>
                  <AttendanceButtons booking={booking} />
                  <div className="row">
                    <DialogButton icon="calendar" dialog={<MoveBooking booking={booking} />}>
                      {t('Move', 'Mover')}
                    </DialogButton>
                    <DialogButton icon="edit" dialog={<EditBooking booking={booking} />}>
                      {t('Edit', 'Editar')}
                    </DialogButton>
                    <DialogButton icon="close" dialog={<CancelBooking booking={booking} />}>
                      {t('Cancel it', 'Anular')}
                    </DialogButton>
                  </div>
                </>
              )}
              <h3>{t('History', 'Historial')}</h3>
              <ol className="stack tight booking-history">
                {mapByIndex(booking.history, (change) => (
                  <li>
                    {whatOf(change, booking.resource.timezone)}
                    <small>{[whoMade(change), formatRecent(change.at)].filter(Boolean).join(' · ')}</small>
                  </li>
                ))}
              </ol>
            </>
          )
        }
      </Loaded>
    </Dialog>
  );
}
