import type { ReactNode } from 'react';
import { addDays, startOfDay, today } from '../state/dates.js';
import { t } from '../state/language.js';
import { SelectField, TextField } from '../ui/fields.js';
import { type Bound, bindFields } from '../ui/form.js';

/** The first day and the last. */
export type Days = { from: string; to: string };

const lastDays = (count: number): Days => ({ from: addDays(today(), 1 - count), to: today() });
export const defaultDays = (): Days => lastDays(30);

function usualPeriods(): Record<string, [name: string, days: Days]> {
  const first = `${today().slice(0, 8)}01`;
  const before = addDays(first, -1);
  return {
    week: [t('The last 7 days', 'Últimos 7 días'), lastDays(7)],
    days: [t('The last 30 days', 'Últimos 30 días'), lastDays(30)],
    month: [t('This month', 'Este mes'), { from: first, to: today() }],
    before: [t('Last month', 'El mes pasado'), { from: `${before.slice(0, 8)}01`, to: before }],
    year: [t('This year', 'Este año'), { from: `${today().slice(0, 4)}-01-01`, to: today() }],
  };
}

/** The instants that bound the days in the browser's zone. Null while a day is half typed, or they are reversed. */
export function instantsOf({ from, to }: Days): Days | null {
  const whole = [from, to].every((day) => /^[12]\d{3}-/.test(day));
  return whole && from <= to ? { from: startOfDay(from), to: startOfDay(addDays(to, 1)) } : null;
}

export function PeriodFields(days: Bound<Days>): ReactNode {
  const bind = bindFields(days);
  const periods = usualPeriods();
  const entries = Object.entries(periods);
  const [chosen = ''] =
    entries.find(([, [, { from, to }]]) => from === days.value.from && to === days.value.to) ?? [];
  return (
    <>
      <SelectField
        label={t('Period', 'Periodo')}
        blank={chosen ? undefined : t('Other dates', 'Otras fechas')}
        options={Object.fromEntries(entries.map(([id, [name]]) => [id, name]))}
        value={chosen}
        onChange={(id) => days.onChange(periods[id]?.[1] ?? days.value)}
      />
      <TextField type="date" label={t('First day', 'Primer día')} {...bind('from')} />
      <TextField type="date" label={t('Last day', 'Último día')} {...bind('to')} />
    </>
  );
}
