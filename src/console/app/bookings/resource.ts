import { gql } from '../api/client.js';
import { addDays } from '../state/calendar.js';
import { formatDay, t } from '../state/language.js';

export interface Hours {
  from: string;
  to: string;
}
export interface Resource {
  id: string;
  name: string;
  timezone: string;
  slotMinutes: number | null;
  noticeMinutes: number | null;
  horizonDays: number | null;
  reminderMinutes: number | null;
  hours: (Hours & { weekday: string })[];
  exceptions: { id: string; from: string; to: string; note: string | null; hours: Hours[] }[];
}

export type Bookable = Pick<Resource, 'id' | 'name' | 'timezone'>;

export const RESOURCES = gql<{ resources: { nodes: Resource[] } }>`query Resources {
  resources(first: 100) {
    nodes {
      id name timezone slotMinutes noticeMinutes horizonDays reminderMinutes
      hours { weekday from to } exceptions { id from to note hours { from to } }
    }
  }
}`;

export const WEEKDAYS = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'];
const A_MONDAY = '2024-01-01';

export function weekdayNames(): Record<string, string> {
  return Object.fromEntries(
    WEEKDAYS.map((day, index) => [day, formatDay(addDays(A_MONDAY, index), { weekday: 'long' })]),
  );
}

export function hoursText(hours: Hours[]): string {
  return hours.map(({ from, to }) => `${from}–${to}`).join(', ') || t('Closed', 'Cerrado');
}
