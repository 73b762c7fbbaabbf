import { expect, test } from 'vitest';
import { read } from '../../../src/engine/language/read.js';
import type { Reading, ReadingContext, When } from '../../../src/engine/language/reading.js';

/** Wednesday 10 March 2027, at 11:00, in a dental clinic. */
export const CLINIC: ReadingContext = {
  now: new Date('2027-03-10T14:00Z'),
  timezone: 'America/Argentina/Buenos_Aires',
  locale: 'es-AR',
  resources: [
    { id: 'lopez', names: ['Dra. Ana López'] },
    { id: 'ruiz', names: ['Dr. Martín Ruiz'] },
  ],
  services: [
    { id: 'consulta', names: ['Consulta', 'check-up'] },
    { id: 'limpieza', names: ['Limpieza', 'cleaning'] },
    { id: 'blanqueamiento', names: ['Blanqueamiento', 'whitening'] },
  ],
};

const shortDay = (day: string): string => day.replace(/^2027-(03-)?/, '');

function shortWhen({ days, weekdays, times, hours }: When): string {
  const dates = days && [...new Set([days.from, days.to])].map(shortDay).join('..');
  return [dates, weekdays && `on ${weekdays}`, times.join('/'), hours && `${hours.from}-${hours.to}`]
    .filter(Boolean)
    .join(' ');
}

/** The given fields of a message's reading in one line, without those that are empty. Days of March are bare. */
export function summary(
  text: string,
  fields: readonly (keyof Reading)[],
  context: Partial<ReadingContext> = {},
): string {
  const reading = read(text, { ...CLINIC, ...context });
  const shown = fields.map((field) => {
    const whens = field === 'when' || field === 'not' || field === 'old';
    const value = whens
      ? reading[field].map(shortWhen).join(' or ')
      : String(reading[field] || (reading[field] === 0 ? 0 : ''));
    return value && (field === fields[0] ? value : `${field} ${value}`);
  });
  return shown.filter(Boolean).join('; ');
}

/** Rows of "message → summary". Several messages with one summary are parted by " | ". */
function rows(table: string): [text: string, expected: string][] {
  return table
    .trim()
    .split('\n')
    .flatMap((line) => {
      const [texts = '', expected = ''] = line.split('→').map((part) => part.trim());
      return texts.split(' | ').map((text): [string, string] => [text, expected]);
    });
}

/** Makes tests out of tables, which look at these fields. */
export function tableOf(fields: readonly (keyof Reading)[]) {
  return (behaviour: string, table: string, context?: Partial<ReadingContext>): void =>
    test(behaviour, () => {
      const cases = rows(table);
      expect(cases.map(([text]) => [text, summary(text, fields, context)])).toEqual(cases);
    });
}
