import { type ReactNode, useState } from 'react';
import { type Enum, gql } from '../api/graphql.js';
import { mutate } from '../api/queries.js';
import { BROWSER_ZONE, today } from '../state/dates.js';
import { t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { NumberField, SelectField, TextField, Toggle, ZoneField } from '../ui/fields.js';
import { type Bound, bindFields, useForm } from '../ui/form.js';
import { LinesField, RowsField } from '../ui/list-fields.js';
import { type Hours, type Resource, WEEKDAYS, weekdayNames } from './resource.js';

export const CREATE_RESOURCE = gql(`mutation CreateResource($input: ResourceInput!) {
  createResource(input: $input) { id }
}`);
const UPDATE =
  gql(`mutation UpdateResource($id: ID!, $input: ResourcePatch!, $keep: Boolean, $zoneChange: ZoneChange) {
  updateResource(resource: $id, input: $input, keepBookings: $keep, zoneChange: $zoneChange) { id }
}`);
const ADD_EXCEPTION = gql(`mutation AddException($id: ID!, $input: ScheduleExceptionInput!, $keep: Boolean) {
  addScheduleException(resource: $id, input: $input, keepBookings: $keep) { id }
}`);

export const DEFAULT_HOURS = { from: '09:00', to: '17:00' };
export const DEFAULT_WEEK = WEEKDAYS.slice(0, 5).map((weekday) => ({ weekday, ...DEFAULT_HOURS }));
const BLANK: Resource = {
  id: '',
  name: '',
  aliases: [],
  timezone: BROWSER_ZONE,
  slotMinutes: 30,
  noticeMinutes: 0,
  horizonDays: 365,
  reminderMinutes: 1440,
  exceptions: [],
  hours: DEFAULT_WEEK,
};

function KeepBookings(bound: Bound<boolean>): ReactNode {
  return (
    <Toggle
      label={t(
        'Save even if bookings fall outside the new hours',
        'Guardar aunque haya reservas fuera del nuevo horario',
      )}
      {...bound}
    />
  );
}

export function HoursFields({ from, to }: Record<keyof Hours, Bound<string>>): ReactNode {
  return (
    <>
      <TextField label={t('From', 'Desde')} placeholder="09:00" required {...from} />
      <TextField label={t('To', 'Hasta')} placeholder="17:00" required {...to} />
    </>
  );
}

export function WeeklyHoursField(bound: Bound<Resource['hours']>): ReactNode {
  return (
    <RowsField
      label={t('Weekly hours', 'Horario semanal')}
      add={t('Add hours', 'Añadir horario')}
      blank={{ weekday: 'MONDAY', ...DEFAULT_HOURS }}
      {...bound}
    >
      {(row) => (
        <>
          <SelectField label={t('Day', 'Día')} options={weekdayNames()} {...row('weekday')} />
          <HoursFields from={row('from')} to={row('to')} />
        </>
      )}
    </RowsField>
  );
}

export function AliasesField(bound: Bound<string[]>): ReactNode {
  return (
    <LinesField
      label={t('Other names that customers use', 'Otros nombres que usan los clientes')}
      {...bound}
    />
  );
}

export function ResourceDialog({ resource = BLANK }: { resource?: Resource }): ReactNode {
  const [{ id, exceptions: _, ...input }, bind] = useForm(resource);
  const [keep, setKeep] = useState(false);
  const [{ zoneChange }, bindZone] = useForm<{ zoneChange: Enum<'ZoneChange'> }>({
    zoneChange: 'KEEP_LOCAL_TIME',
  });
  const rezoned = id !== '' && input.timezone !== resource.timezone;
  return (
    <FormDialog
      wide
      title={resource.name || t('New resource', 'Nuevo recurso')}
      onSubmit={() =>
        id
          ? mutate(UPDATE, { id, input, keep, zoneChange: rezoned ? zoneChange : null })
          : mutate(CREATE_RESOURCE, { input })
      }
    >
      <div className="options">
        <TextField label={t('Person or room', 'Persona o sala')} required {...bind('name')} />
        <ZoneField {...bind('timezone')} />
        {rezoned && (
          <SelectField
            label={t('Upcoming bookings', 'Reservas pendientes')}
            options={{
              KEEP_LOCAL_TIME: t('Keep their time of day', 'Conservan su hora del día'),
              KEEP_INSTANT: t(
                'Keep their moment, and show another time',
                'Conservan su momento, y muestran otra hora',
              ),
            }}
            {...bindZone('zoneChange')}
          />
        )}
        <NumberField
          label={t('Minutes for each booking', 'Minutos por reserva')}
          required
          {...bind('slotMinutes')}
        />
        <NumberField
          label={t('Least notice (minutes)', 'Antelación mínima (minutos)')}
          required
          {...bind('noticeMinutes')}
        />
        <NumberField
          label={t('Furthest ahead (days)', 'Antelación máxima (días)')}
          required
          {...bind('horizonDays')}
        />
        <NumberField
          label={t('Reminder (minutes before)', 'Recordatorio (minutos antes)')}
          {...bind('reminderMinutes')}
        />
      </div>
      <WeeklyHoursField {...bind('hours')} />
      <AliasesField {...bind('aliases')} />
      {id && <KeepBookings value={keep} onChange={setKeep} />}
    </FormDialog>
  );
}

/** Days that are closed or keep other hours, as their form holds them. */
interface Days {
  from: string;
  to: string;
  note: string;
  hours: Hours[];
  keep: boolean;
}

export function daysFrom(from: string): Days {
  return { from, to: '', note: '', hours: [], keep: false };
}

export function daysInput({ from, to, note, hours }: Days): Omit<Days, 'keep' | 'note'> & { note?: string } {
  return { from, to: to || from, note: note || undefined, hours };
}

export function DaysFields(bound: Bound<Days>): ReactNode {
  const bind = bindFields({ ...bound, path: '' });
  return (
    <>
      <div className="columns">
        <TextField type="date" label={t('First day', 'Primer día')} required {...bind('from')} />
        <TextField type="date" label={t('Last day', 'Último día')} {...bind('to')} />
      </div>
      <TextField label={t('Note', 'Nota')} {...bind('note')} />
      <RowsField
        label={t(
          'Hours on those days (closed if there are none)',
          'Horario de esos días (cerrado si no hay)',
        )}
        add={t('Add hours', 'Añadir horario')}
        blank={DEFAULT_HOURS}
        {...bind('hours')}
      >
        {(row) => <HoursFields from={row('from')} to={row('to')} />}
      </RowsField>
      <KeepBookings {...bind('keep')} />
    </>
  );
}

export function ExceptionDialog({ id }: { id: string }): ReactNode {
  const [days, setDays] = useState(daysFrom(today()));
  return (
    <FormDialog
      title={t('Days off or special hours', 'Días libres u horario especial')}
      onSubmit={() => mutate(ADD_EXCEPTION, { id, keep: days.keep, input: daysInput(days) })}
    >
      <DaysFields value={days} onChange={setDays} />
    </FormDialog>
  );
}
