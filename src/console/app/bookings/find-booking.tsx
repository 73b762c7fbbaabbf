import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { usePagedQuery } from '../api/queries.js';
import { startOfDay, today } from '../state/dates.js';
import { t } from '../state/language.js';
import { useDebounced } from '../state/use-debounced.js';
import { Dialog, DialogButton } from '../ui/dialog.js';
import { TextField, Toggle } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { PagedList } from '../ui/table.js';
import { BOOKING, summaryOf, Warnings } from './booking.js';
import { BookingDetails } from './booking-details.js';

const FIND = gql(
  `query FindBookings($search: String, $from: DateTime, $after: String) {
  page: bookings(search: $search, from: $from, first: 10, after: $after) {
    nodes { ...Booking } pageInfo { hasNextPage endCursor }
  }
}`,
  [BOOKING],
);

function Matches({ search, past }: { search: string; past: boolean }): ReactNode {
  const pages = usePagedQuery(FIND, { search, from: past ? null : startOfDay(today()) });
  return (
    <PagedList pages={pages} empty={<p className="muted">{t('No bookings', 'Sin reservas')}</p>}>
      {(bookings) =>
        bookings.map((booking) => (
          <div key={booking.id} className="item">
            <p className="grow">
              {summaryOf(booking)} <Warnings booking={booking} />
            </p>
            <DialogButton dialog={<BookingDetails id={booking.id} />}>{t('Open', 'Abrir')}</DialogButton>
          </div>
        ))
      }
    </PagedList>
  );
}

/** For the customer who calls and does not remember their day. */
export function FindBooking(): ReactNode {
  const [{ text, past }, bind] = useForm({ text: '', past: false });
  const search = useDebounced(text.trim());
  return (
    <Dialog title={t('Find a booking', 'Buscar una reserva')}>
      <TextField type="search" label={t('Name or phone', 'Nombre o teléfono')} {...bind('text')} />
      <Toggle label={t('Past ones too', 'También las pasadas')} {...bind('past')} />
      {search && <Matches search={search} past={past} />}
    </Dialog>
  );
}
