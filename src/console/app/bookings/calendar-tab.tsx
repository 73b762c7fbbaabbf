import { type ReactNode, useState } from 'react';
import { useQuery } from '../api/queries.js';
import { addDays, BROWSER_ZONE } from '../state/dates.js';
import { formatDay, t } from '../state/language.js';
import { CloseDialog } from '../ui/dialog.js';
import type { Bound } from '../ui/form.js';
import { Loaded } from '../ui/states.js';
import { BookingDetails } from './booking-details.js';
import { MoveBooking } from './booking-dialogs.js';
import { COLUMNS } from './columns.js';
import { DayPicker } from './day-picker.js';
import { Grid } from './grid.js';
import { BookingForm } from './new-booking.js';
import type { Diary } from './use-diary.js';

/** With more resources than this, a week shows one at a time. */
const MOST_IN_A_WEEK = 6;

function mondayOf(day: string): string {
  return addDays(day, -((new Date(day).getUTCDay() + 6) % 7));
}

export function CalendarTab({ diary, day }: { diary: Diary; day: Bound<string> }): ReactNode {
  const [days, setDays] = useState(1);
  const [picked, setPicked] = useState('');
  const [dialog, setDialog] = useState<ReactNode>();
  const allFit = days === 1 || diary.resources.length <= MOST_IN_A_WEEK;
  const resource =
    diary.resources.find(({ id }) => id === picked) ?? (allFit ? undefined : diary.resources[0]);
  const first = days === 1 ? day.value : mondayOf(day.value);
  const query = useQuery(COLUMNS, { day: first, days, resource: resource?.id }, { pollMs: 10_000 });
  const zones = [...new Set((resource ? [resource] : diary.resources).map(({ timezone }) => timezone))];
  return (
    <>
      <div className="row">
        <DayPicker {...day} today={diary.today} days={days} />
        <h2 className="grow calendar-title">
          {days === 1
            ? formatDay(first, { weekday: 'long', day: 'numeric', month: 'long' })
            : [first, addDays(first, days - 1)]
                .map((end) => formatDay(end, { day: 'numeric', month: 'short' }))
                .join(' – ')}
          {zones.length === 1 && zones[0] !== BROWSER_ZONE && <small>{zones[0]}</small>}
        </h2>
        <div className="row calendar-view">
          {diary.resources.length > 1 && (
            <select
              aria-label={t('Resource', 'Recurso')}
              value={resource?.id ?? ''}
              onChange={({ target }) => setPicked(target.value)}
            >
              {allFit && <option value="">{t('Everyone', 'Todos')}</option>}
              {diary.resources.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </select>
          )}
          {[1, 7].map((count) => (
            <button
              key={count}
              type="button"
              className="chip"
              aria-pressed={count === days}
              onClick={() => setDays(count)}
            >
              {count === 1 ? t('Day', 'Día') : t('Week', 'Semana')}
            </button>
          ))}
        </div>
      </div>
      <Loaded query={query}>
        {({ hoursOn }) => (
          <Grid
            columns={hoursOn}
            day={day.value}
            onOpen={({ id }) => setDialog(<BookingDetails id={id} />)}
            onBook={(at) => setDialog(<BookingForm diary={diary} at={at} />)}
            onMove={(booking, to) => setDialog(<MoveBooking booking={booking} to={to} />)}
          />
        )}
      </Loaded>
      <CloseDialog value={() => setDialog(undefined)}>{dialog}</CloseDialog>
    </>
  );
}
