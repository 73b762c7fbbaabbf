import { type Enum, gql, type ResultOf } from '../api/graphql.js';
import { addDays } from '../state/dates.js';
import { formatDay, t } from '../state/language.js';

export const RESOURCES = gql(`query Resources {
  resources(first: 100) {
    nodes {
      id name aliases timezone slotMinutes noticeMinutes horizonDays reminderMinutes
      hours { weekday from to } exceptions { id from to note hours { from to } }
    }
  }
}`);
export type Resource = ResultOf<typeof RESOURCES>['resources']['nodes'][number];
export type Hours = Resource['exceptions'][number]['hours'][number];

export const WEEKDAYS: Enum<'Weekday'>[] = [
  'MONDAY',
  'TUESDAY',
  'WEDNESDAY',
  'THURSDAY',
  'FRIDAY',
  'SATURDAY',
  'SUNDAY',
];
const A_MONDAY = '2024-01-01';

export function weekdayNames(): Record<string, string> {
  return Object.fromEntries(
    WEEKDAYS.map((day, index) => [day, formatDay(addDays(A_MONDAY, index), { weekday: 'long' })]),
  );
}

export function hoursText(hours: Hours[]): string {
  return hours.map(({ from, to }) => `${from}–${to}`).join(', ') || t('Closed', 'Cerrado');
}

export function daysText({ from, to }: { from: string; to: string }): string {
  return [...new Set([from, to])].map((day) => formatDay(day)).join(' – ');
}
