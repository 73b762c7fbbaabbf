import { type ReactNode, useState } from 'react';
import { gql } from '../api/graphql.js';
import { mutate } from '../api/queries.js';
import { t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { TextArea, TextField, Toggle } from '../ui/fields.js';
import { type Bound, useForm } from '../ui/form.js';
import { ErrorNotice } from '../ui/states.js';
import { type Booking, lengthOf, placeOf, summaryOf, UPDATE_BOOKING } from './booking.js';
import { type Place, PlaceFields, placeInput } from './place-fields.js';
import { gives, useDiary } from './use-diary.js';

const MOVE =
  gql(`mutation MoveBooking($id: ID!, $startsAt: String!, $resource: ID, $minutes: Int, $force: Boolean, $notify: Boolean) {
  moveBooking(booking: $id, startsAt: $startsAt, resource: $resource, minutes: $minutes, force: $force, notify: $notify) { id }
}`);
const CANCEL = gql(`mutation CancelBooking($id: ID!, $notify: Boolean) {
  cancelBooking(booking: $id, notify: $notify) { id }
}`);

function TellCustomer({ booking, ...bound }: Bound<boolean> & { booking: Booking }): ReactNode {
  return booking.contact && <Toggle label={t('Tell the customer', 'Avisar al cliente')} {...bound} />;
}

export function EditBooking({ booking }: { booking: Booking }): ReactNode {
  const [before] = useState(booking);
  const [values, bind] = useForm(booking);
  // Only what was changed is sent, since the customer may leave a note meanwhile.
  const changed = (key: 'name' | 'notes'): string | null | undefined =>
    values[key] === before[key] ? undefined : values[key] || null;
  return (
    <FormDialog
      title={t('Booking', 'Reserva')}
      onSubmit={() =>
        mutate(UPDATE_BOOKING, { id: booking.id, input: { name: changed('name'), notes: changed('notes') } })
      }
    >
      <TextField label={t('Name', 'Nombre')} {...bind('name')} />
      <TextArea label={t('Notes', 'Notas')} {...bind('notes')} />
    </FormDialog>
  );
}

/** Asks before a move. `to` is where the booking was dropped. */
export function MoveBooking({ booking, to }: { booking: Booking; to?: Place }): ReactNode {
  const { data: diary, error } = useDiary();
  const [{ place, notify }, bind] = useForm({
    place: to ?? placeOf(booking),
    notify: booking.contact !== null,
  });
  const service = diary?.services.find(({ id }) => id === booking.service?.id);
  return (
    <FormDialog
      title={t('Move this booking', 'Mover esta reserva')}
      verb={t('Move', 'Mover')}
      onSubmit={() => mutate(MOVE, { id: booking.id, notify, ...placeInput(place) })}
    >
      <p>{summaryOf(booking)}</p>
      <TellCustomer booking={booking} {...bind('notify')} />
      <ErrorNotice error={error} />
      {diary && (
        <PlaceFields
          {...bind('place')}
          resources={diary.resources.filter(({ id }) => id === place.resource || gives(id, service))}
          booking={booking.id}
          usualMinutes={lengthOf(booking)}
        />
      )}
    </FormDialog>
  );
}

export function CancelBooking({ booking }: { booking: Booking }): ReactNode {
  const [notify, setNotify] = useState(booking.contact !== null);
  return (
    <FormDialog
      danger
      title={t('Cancel this booking', 'Anular esta reserva')}
      verb={t('Cancel the booking', 'Anular la reserva')}
      dismiss={t('Keep it', 'Mantenerla')}
      onSubmit={() => mutate(CANCEL, { id: booking.id, notify })}
    >
      <p>{summaryOf(booking)}</p>
      <TellCustomer booking={booking} value={notify} onChange={setNotify} />
    </FormDialog>
  );
}
