import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate } from '../api/queries.js';
import { t } from '../state/language.js';
import { Dialog, FormDialog } from '../ui/dialog.js';
import { SelectField, TextArea } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Loaded, Notice } from '../ui/states.js';
import { type Customer, CustomerField, customerInput, type KnownCustomer } from './customer-field.js';
import { type Place, PlaceFields, placeInput } from './place-fields.js';
import { type Diary, gives, useDiary } from './use-diary.js';

const CREATE = gql(`mutation BookForCustomer($input: BookingInput!) { createBooking(input: $input) { id } }`);

interface Props {
  /** Whom it is for. Without one, the dialog finds or adds the customer. */
  contact?: KnownCustomer;
  at?: Partial<Place>;
}

/** The dialog in which staff book. It reads what it needs, so any page can open it. */
export function BookingDialog(props: Props): ReactNode {
  const diary = useDiary();
  if (diary.data?.resources.length) return <BookingForm diary={diary.data} {...props} />;
  return (
    <Dialog title={t('New booking', 'Nueva reserva')}>
      <Loaded query={diary}>
        {() => (
          <Notice>
            {t(
              'Nothing can be booked yet. An admin must add a resource and its hours, under Bookings.',
              'Aún no se puede reservar. Un administrador debe añadir un recurso y su horario, en Reservas.',
            )}
          </Notice>
        )}
      </Loaded>
    </Dialog>
  );
}

export function BookingForm({
  diary,
  contact,
  at,
  ...wanted
}: Props & { diary: Diary; name?: string | null; service?: string }): ReactNode {
  const [values, bind] = useForm<{ customer: Customer; service: string; place: Place; notes: string }>({
    customer: { contact, name: wanted.name ?? '', phone: '' },
    service: wanted.service ?? '',
    place: { resource: '', day: diary.today, time: '', ...at },
    notes: '',
  });
  const service = diary.services.find(({ id }) => id === values.service);
  const resources = diary.resources.filter(({ id }) => gives(id, service));
  const resource = resources.find(({ id }) => id === values.place.resource) ?? resources[0];
  const place = { ...values.place, resource: resource?.id ?? '' };
  const input = {
    ...customerInput(values.customer),
    ...placeInput(place),
    service: service?.id,
    notes: values.notes.trim() || undefined,
  };
  // A click in someone's column offers only what they give, so that choosing a service does not change who is booked.
  const services = diary.services.filter((one) => !at?.resource || gives(place.resource, one));
  return (
    <FormDialog
      title={t('New booking', 'Nueva reserva')}
      verb={t('Book', 'Reservar')}
      onSubmit={() => mutate(CREATE, { input })}
    >
      <CustomerField {...bind('customer')} />
      {services.length > 0 && (
        <SelectField
          label={t('Service', 'Servicio')}
          blank="—"
          options={Object.fromEntries(
            services.map(({ id, name, minutes }) => [id, `${name} · ${minutes} min`]),
          )}
          {...bind('service')}
        />
      )}
      <PlaceFields
        {...bind('place')}
        value={place}
        resources={resources}
        service={service?.id}
        contact={values.customer.contact?.id}
        usualMinutes={service?.minutes}
      />
      <TextArea
        rows={2}
        label={t('Notes', 'Notas')}
        hint={t('The customer can read them.', 'El cliente puede leerlas.')}
        {...bind('notes')}
      />
    </FormDialog>
  );
}
