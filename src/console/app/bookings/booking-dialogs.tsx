import { type ReactNode, useState } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { mutate, useQuery } from '../api/queries.js';
import { today } from '../state/dates.js';
import { formatTime, t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { namesById, SelectField, TextArea, TextField, Toggle } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { ErrorNotice } from '../ui/states.js';
import type { ResourceOption } from './resource.js';

export const BOOKING = gql(`fragment Booking on Booking {
  id name notes startsAt endsAt status outsideHours resource { name timezone } contact { name sender }
}`);
export type Booking = ResultOf<typeof BOOKING>;

const SLOTS = gql(`query Slots($resource: ID, $day: String) {
  availableSlots(resource: $resource, from: $day, to: $day, limit: 200) { startsAt }
}`);
const CREATE = gql(`mutation CreateBooking($input: BookingInput!) { createBooking(input: $input) { id } }`);
const UPDATE = gql(`mutation UpdateBooking($id: ID!, $input: BookingPatch!) {
  updateBooking(booking: $id, input: $input) { id }
}`);
const CANCEL = gql(`mutation CancelBooking($id: ID!, $notify: Boolean) {
  cancelBooking(booking: $id, notify: $notify) { id }
}`);

export function NewBooking({ resources }: { resources: ResourceOption[] }): ReactNode {
  const [{ resource, day, startsAt, name, notes }, bind] = useForm({
    resource: resources[0]?.id ?? '',
    day: today(),
    startsAt: '',
    name: '',
    notes: '',
  });
  const slots = useQuery(SLOTS, day ? { resource, day } : null);
  const timeZone = resources.find(({ id }) => id === resource)?.timezone;
  const times = Object.fromEntries(
    slots.data?.availableSlots.map((slot) => [
      slot.startsAt,
      formatTime(slot.startsAt, { timeStyle: 'short', timeZone }),
    ]) ?? [],
  );
  return (
    <FormDialog
      title={t('New booking', 'Nueva reserva')}
      verb={t('Book', 'Reservar')}
      onSubmit={() => mutate(CREATE, { input: { resource, startsAt, name, notes: notes || undefined } })}
    >
      <SelectField label={t('Resource', 'Recurso')} options={namesById(resources)} {...bind('resource')} />
      <div className="columns">
        <TextField type="date" label={t('Day', 'Día')} required {...bind('day')} />
        <SelectField
          label={t('Time', 'Hora')}
          required
          blank={
            slots.data?.availableSlots.length === 0 ? t('Nothing free that day', 'Nada libre ese día') : '—'
          }
          options={times}
          {...bind('startsAt')}
          value={startsAt in times ? startsAt : ''}
        />
      </div>
      <ErrorNotice error={slots.error} />
      <TextField label={t('Name', 'Nombre')} required {...bind('name')} />
      <TextArea label={t('Notes', 'Notas')} {...bind('notes')} />
    </FormDialog>
  );
}

export function EditBooking({ booking }: { booking: Booking }): ReactNode {
  const [{ name, notes }, bind] = useForm(booking);
  return (
    <FormDialog
      title={t('Booking', 'Reserva')}
      onSubmit={() => mutate(UPDATE, { id: booking.id, input: { name: name || null, notes: notes || null } })}
    >
      <TextField label={t('Name', 'Nombre')} {...bind('name')} />
      <TextArea label={t('Notes', 'Notas')} {...bind('notes')} />
    </FormDialog>
  );
}

export function CancelBooking({
  booking: { id, name, startsAt, resource, contact },
}: {
  booking: Booking;
}): ReactNode {
  const [notify, setNotify] = useState(contact !== null);
  return (
    <FormDialog
      danger
      title={t('Cancel this booking', 'Anular esta reserva')}
      verb={t('Cancel the booking', 'Anular la reserva')}
      dismiss={t('Keep it', 'Mantenerla')}
      onSubmit={() => mutate(CANCEL, { id, notify })}
    >
      <p>
        {[
          name,
          formatTime(startsAt, { dateStyle: 'full', timeStyle: 'short', timeZone: resource.timezone }),
          resource.name,
        ]
          .filter(Boolean)
          .join(' · ')}
      </p>
      {contact && (
        <Toggle label={t('Tell the customer', 'Avisar al cliente')} value={notify} onChange={setNotify} />
      )}
    </FormDialog>
  );
}
