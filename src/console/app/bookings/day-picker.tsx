import type { ReactNode } from 'react';
import { addDays } from '../state/dates.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { type Bound, useRawInput } from '../ui/form.js';
import { isDay } from './wall-time.js';

/** Picks a date, or steps `days` at a time. */
export function DayPicker({
  value,
  onChange,
  today,
  days = 1,
}: Bound<string> & { today: string; days?: number }): ReactNode {
  const typed = useRawInput({ value, onChange }, String, (text) => (isDay(text) ? text : value));
  const go = (day: string): void => typed.onChange(day);
  return (
    <div className="row day-picker">
      <Button onClick={() => go(today)}>{t('Today', 'Hoy')}</Button>
      <Button icon="left" label={t('Earlier', 'Anterior')} onClick={() => go(addDays(value, -days))} />
      <input
        type="date"
        aria-label={t('Date', 'Fecha')}
        value={typed.value}
        onChange={({ target }) => go(target.value)}
      />
      <Button icon="right" label={t('Later', 'Siguiente')} onClick={() => go(addDays(value, days))} />
    </div>
  );
}
