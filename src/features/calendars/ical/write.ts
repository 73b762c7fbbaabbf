import { eachPaced } from '../../../engine/pace.js';
import type { Entry } from '../service.js';

/** Bookings as an iCalendar file. A feed has a name, and a single event for CalDAV has none. */
export async function icalendarOf(entries: Entry[], name?: string): Promise<string> {
  const { default: ICAL } = await import('ical.js');
  const line = (property: string, type: string, value: string): string =>
    ICAL.stringify.property([property, {}, type, value], ICAL.design.icalendar, false);
  const text = (property: string, value: string): string =>
    line(property, 'text', value.replace(/\p{Cc}+/gu, ' '));
  const time = (property: string, at: Date): string =>
    line(property, 'date-time', `${at.toISOString().slice(0, 19)}Z`);

  const lines = ['BEGIN:VCALENDAR', 'VERSION:2.0', 'PRODID:-//Turno//Bookings//EN'];
  if (name) lines.push(text('x-wr-calname', name).replace(';VALUE=TEXT', ''));
  await eachPaced(entries, ({ id, title, startsAt, endsAt, updatedAt }) => {
    const times = [time('dtstamp', updatedAt), time('dtstart', startsAt), time('dtend', endsAt)];
    lines.push('BEGIN:VEVENT', text('uid', id), ...times, text('summary', title), 'END:VEVENT');
  });
  return [...lines, 'END:VCALENDAR', ''].join('\r\n');
}
