import type { ReactNode } from 'react';
import { gql, type RowOf } from '../api/graphql.js';
import { mutate, usePagedQuery } from '../api/queries.js';
import { BROWSER_ZONE } from '../state/dates.js';
import { formatRecent, t } from '../state/language.js';
import { ConfirmButton, DialogButton, FormDialog } from '../ui/dialog.js';
import { namesById, SelectField, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Badge, Empty } from '../ui/states.js';
import { PagedTable, withNote } from '../ui/table.js';
import { PhoneLink } from './booking.js';
import { type Customer, CustomerField, customerInput } from './customer-field.js';
import { BookingForm } from './new-booking.js';
import type { Place } from './place-fields.js';
import { daysText, hoursText } from './resource.js';
import type { Diary } from './use-diary.js';
import { formatMoment, wallTime } from './wall-time.js';

const WAITLIST = gql(`query Waitlist($after: String) {
  page: waitlist(first: 25, after: $after) {
    nodes {
      id name from to createdAt hours { from to } contact { id name phone sender }
      service { id name } resource { id name timezone } offer { startsAt expiresAt resource { id timezone } }
    }
    totalCount pageInfo { hasNextPage endCursor }
  }
}`);
const ADD = gql(`mutation AddToWaitlist($input: WaitlistInput!) { addToWaitlist(input: $input) { id } }`);
const REMOVE = gql(`mutation RemoveFromWaitlist($id: ID!) { removeFromWaitlist(entry: $id) }`);
type Entry = RowOf<typeof WAITLIST>;

const whoWaits = ({ name, contact }: Entry): string => name ?? contact.name ?? contact.sender;

const zoneOf = ({ resource }: Entry, diary: Diary): string =>
  (resource ?? diary.resources[0])?.timezone ?? BROWSER_ZONE;

/** Where booking for someone who waits starts from: the time that is held for them, or the first day that suits. */
function likelyPlace(entry: Entry, diary: Diary): Partial<Place> {
  const { offer, resource, from } = entry;
  if (offer) {
    const { day, time } = wallTime(offer.startsAt, offer.resource.timezone);
    return { resource: offer.resource.id, day, time };
  }
  const { day } = wallTime(Math.max(Date.parse(from), Date.now()), zoneOf(entry, diary));
  return { day, ...(resource && { resource: resource.id }) };
}

function WaitDialog({ diary }: { diary: Diary }): ReactNode {
  const customer: Customer = { name: '', phone: '' };
  const [{ who, ...wish }, bind] = useForm({
    who: customer,
    service: '',
    resource: '',
    from: '',
    to: '',
    after: '',
    before: '',
  });
  const given = Object.fromEntries(Object.entries(wish).filter(([, value]) => value));
  return (
    <FormDialog
      title={t('Add to the waiting list', 'Añadir a la lista de espera')}
      onSubmit={() => mutate(ADD, { input: { ...customerInput(who), ...given } })}
    >
      <CustomerField {...bind('who')} needsPhone />
      <div className="columns place">
        <SelectField
          label={t('Service', 'Servicio')}
          blank="—"
          options={namesById(diary.services)}
          {...bind('service')}
        />
        <SelectField
          label={t('With', 'Con')}
          blank={t('Anyone', 'Cualquiera')}
          options={namesById(diary.resources)}
          {...bind('resource')}
        />
        <TextField type="date" label={t('First day', 'Primer día')} {...bind('from')} />
        <TextField
          type="date"
          label={t('Last day', 'Último día')}
          hint={t('30 days on, if blank.', '30 días después, si se deja vacío.')}
          {...bind('to')}
        />
        <TextField type="time" label={t('Not before', 'No antes de')} {...bind('after')} />
        <TextField type="time" label={t('Starting before', 'Que empiece antes de')} {...bind('before')} />
      </div>
    </FormDialog>
  );
}

export function WaitlistTab({ diary }: { diary: Diary }): ReactNode {
  const when = (entry: Entry): ReactNode => {
    const { from, to, hours } = entry;
    const zone = zoneOf(entry, diary);
    // `to` is the first instant that no longer suits.
    const days = daysText({ from: wallTime(from, zone).day, to: wallTime(Date.parse(to) - 1, zone).day });
    return withNote(days, (hours.from !== '00:00' || hours.to !== '24:00') && hoursText([hours]));
  };
  return (
    <>
      <div>
        <DialogButton icon="plus" dialog={<WaitDialog diary={diary} />}>
          {t('Add to the waiting list', 'Añadir a la lista de espera')}
        </DialogButton>
      </div>
      <PagedTable
        pages={usePagedQuery(WAITLIST, {}, { pollMs: 15_000 })}
        empty={
          <Empty icon="calendar" title={t('Nobody is waiting', 'Nadie está esperando')}>
            {t(
              'When a time is freed, it is offered to whoever has waited longest for it.',
              'Cuando se libera una hora, se le ofrece a quien lleva más tiempo esperándola.',
            )}
          </Empty>
        }
        columns={[
          [
            t('Who', 'Quién'),
            (entry) => withNote(whoWaits(entry), <PhoneLink phone={entry.contact.phone} />),
          ],
          [
            t('For', 'Para'),
            ({ service, resource }) => [service?.name, resource?.name].filter(Boolean).join(' · ') || '—',
          ],
          [t('When', 'Cuándo'), when],
          [t('Since', 'Desde'), ({ createdAt }) => formatRecent(createdAt)],
          [
            t('Offered', 'Ofrecido'),
            ({ offer }) =>
              offer &&
              withNote(
                <Badge tone="info">{formatMoment(offer.startsAt, offer.resource.timezone)}</Badge>,
                `${t('Held until', 'Apartado hasta')} ${formatRecent(offer.expiresAt)}`,
              ),
          ],
          [
            '',
            (entry) => (
              <>
                <DialogButton
                  dialog={
                    <BookingForm
                      diary={diary}
                      contact={entry.contact}
                      name={entry.name}
                      service={entry.service?.id}
                      at={likelyPlace(entry, diary)}
                    />
                  }
                >
                  {t('Book', 'Reservar')}
                </DialogButton>
                <ConfirmButton
                  icon="trash"
                  verb={t('Remove', 'Quitar')}
                  question={t(
                    `Take ${whoWaits(entry)} off the waiting list?`,
                    `¿Quitar a ${whoWaits(entry)} de la lista de espera?`,
                  )}
                  onConfirm={() => mutate(REMOVE, { id: entry.id })}
                />
              </>
            ),
          ],
        ]}
      />
    </>
  );
}
