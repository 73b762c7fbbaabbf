import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import { BROWSER_ZONE } from '../state/dates.js';
import { t } from '../state/language.js';
import { NumberField, namesById, SelectField, TextField, Toggle } from '../ui/fields.js';
import { type Bound, bindFields } from '../ui/form.js';
import { ErrorNotice } from '../ui/states.js';
import type { DiaryResource } from './use-diary.js';
import { formatMinutes, isDay, minutesOf, wallTime } from './wall-time.js';

const SLOTS = gql(`query FreeTimes($resource: ID, $service: ID, $booking: ID, $contact: ID, $day: String) {
  availableSlots(resource: $resource, service: $service, booking: $booking, contact: $contact, from: $day, to: $day, limit: 300) { startsAt }
}`);

/** Where and when a booking is, by its resource's clock. With no `minutes` it has its usual length. */
export interface Place {
  resource: string;
  day: string;
  time: string;
  minutes?: number | null;
  force?: boolean;
}

export function placeInput({
  day,
  time,
  ...rest
}: Place): Omit<Place, 'day' | 'time'> & { startsAt: string } {
  return { ...rest, startsAt: `${day}T${time}` };
}

/** Takes any start and length, and offers the day's free times for the `service`, or for the `booking` that moves. */
export function PlaceFields({
  value,
  onChange,
  resources,
  usualMinutes,
  ...purpose
}: Bound<Place> & {
  resources: DiaryResource[];
  usualMinutes?: number;
  service?: string;
  booking?: string;
  contact?: string;
}): ReactNode {
  const { resource, day, time, minutes } = value;
  const bind = bindFields({ value, onChange, path: '' });
  const { timezone = BROWSER_ZONE, slotMinutes } = resources.find(({ id }) => id === resource) ?? {};
  const slots = useQuery(SLOTS, resource && isDay(day) ? { ...purpose, resource, day } : null);
  const free = new Set(slots.data?.availableSlots.map(({ startsAt }) => wallTime(startsAt, timezone).time));
  return (
    <>
      <div className="columns pairs place">
        <SelectField label={t('With', 'Con')} required options={namesById(resources)} {...bind('resource')} />
        <TextField type="date" label={t('Day', 'Día')} required {...bind('day')} />
        <TextField
          type="time"
          label={t('Time', 'Hora')}
          hint={timezone === BROWSER_ZONE ? undefined : timezone}
          required
          {...bind('time')}
          path="startsAt"
        />
        <NumberField
          label={t('Minutes', 'Minutos')}
          {...bind('minutes')}
          value={minutes === undefined ? (usualMinutes ?? slotMinutes) : minutes}
        />
      </div>
      <fieldset>
        <legend>{t('Free times', 'Horas libres')}</legend>
        <ErrorNotice error={slots.error} />
        <div className="chips free-times">
          {slots.data && free.size === 0 && (
            <span className="muted">{t('Nothing free that day', 'Nada libre ese día')}</span>
          )}
          {[...free].map((start) => (
            <button
              key={start}
              type="button"
              className="chip"
              aria-pressed={start === time}
              onClick={() => bind('time').onChange(start)}
            >
              {formatMinutes(minutesOf(start))}
            </button>
          ))}
        </div>
      </fieldset>
      <Toggle
        label={t(
          'Even if it is closed, past or busy in a calendar',
          'Aunque esté cerrado, haya pasado o esté ocupado en un calendario',
        )}
        {...bind('force')}
      />
    </>
  );
}
