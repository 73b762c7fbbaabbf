import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate } from '../api/queries.js';
import { WEEKDAYS, weekdayNames } from '../bookings/resource.js';
import { CREATE_RESOURCE, DEFAULT_HOURS, HoursFields } from '../bookings/resource-dialogs.js';
import { t } from '../state/language.js';
import { CountryField } from '../ui/country-field.js';
import { FormDialog } from '../ui/dialog.js';
import { TextField, ZoneField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { ChoicesField, RowsField } from '../ui/list-fields.js';

const SET_COUNTRY = gql(
  `mutation SetCountry($country: String) { updateTenant(input: { country: $country }) { country } }`,
);

/** A new resource with the same hours on each of its days, which is quicker to type than a whole week. */
export function HoursDialog({
  timezone,
  asksCountry,
}: {
  timezone: string;
  asksCountry: boolean;
}): ReactNode {
  const [{ days, hours, country, ...resource }, bind] = useForm({
    name: '',
    timezone,
    days: Array.of<string>(...WEEKDAYS.slice(0, 5)),
    hours: [DEFAULT_HOURS],
    country: '',
  });
  const submit = async (): Promise<void> => {
    if (country) await mutate(SET_COUNTRY, { country });
    const week = WEEKDAYS.filter((weekday) => days.includes(weekday)).flatMap((weekday) =>
      hours.map((span) => ({ weekday, ...span })),
    );
    await mutate(CREATE_RESOURCE, { input: { ...resource, hours: week } });
  };
  return (
    <FormDialog title={t('Who takes bookings, and when', 'Quién atiende, y cuándo')} onSubmit={submit}>
      <TextField label={t('Person or room', 'Persona o sala')} required {...bind('name')} />
      <ChoicesField label={t('Days', 'Días')} options={weekdayNames()} {...bind('days')} />
      <RowsField
        label={t('Hours on those days', 'Horario de esos días')}
        add={t('Add hours after a break', 'Añadir horario tras una pausa')}
        blank={{ from: '', to: '' }}
        {...bind('hours')}
      >
        {(row) => <HoursFields from={row('from')} to={row('to')} />}
      </RowsField>
      <div className="columns">
        <ZoneField {...bind('timezone')} />
        {asksCountry && <CountryField {...bind('country')} />}
      </div>
    </FormDialog>
  );
}
