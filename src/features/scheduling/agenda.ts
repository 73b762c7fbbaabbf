import { type Caller, requireRole } from '../../core/access/caller.js';
import type { Database } from '../../platform/database.js';
import { type Busy, busySpans } from './availability.js';
import { DAY } from './clock.js';
import type { DayHours } from './closures.js';
import { Booking } from './entities.js';
import { type Span, spanOfDate } from './schedule.js';

const spanOf = ({ resource, day }: DayHours): Span => spanOfDate(resource.timezone, day);

function wholeOf(days: readonly DayHours[]): Span & { ids: string[] } {
  const spans = days.map(spanOf);
  return {
    ids: [...new Set(days.map(({ resource }) => resource.id))],
    start: Math.min(...spans.map(({ start }) => start)),
    end: Math.max(...spans.map(({ end }) => end)),
  };
}

/** What takes up resources' days, for a calendar. Each method reads all the days at once, and gives a way to look one up. */
export class Agenda {
  constructor(private readonly database: Database) {}

  async bookings(caller: Caller, days: readonly DayHours[]): Promise<(day: DayHours) => Booking[]> {
    requireRole(caller, 'operator');
    const whole = wholeOf(days);
    const bookings = await this.database.em().find(
      Booking,
      {
        tenantId: caller.tenantId,
        resourceId: { $in: whole.ids },
        status: 'confirmed',
        // No booking is longer than a day.
        startsAt: { $gt: new Date(whole.start - DAY), $lt: new Date(whole.end) },
        endsAt: { $gt: new Date(whole.start) },
      },
      { orderBy: { startsAt: 'asc' } },
    );
    return (day) => {
      const { start, end } = spanOf(day);
      return bookings.filter(
        ({ resourceId, startsAt, endsAt }) =>
          resourceId === day.resource.id && +startsAt < end && +endsAt > start,
      );
    };
  }

  /** Outside calendars' events, and times held for the waiting list. */
  async busy(caller: Caller, days: readonly DayHours[]): Promise<(day: DayHours) => Busy[]> {
    requireRole(caller, 'operator');
    const whole = wholeOf(days);
    const busy = await busySpans(this.database, this.database.em(), caller.tenantId, whole.ids, whole, {});
    return (day) => {
      const { start, end } = spanOf(day);
      return (
        busy
          .get(day.resource.id)
          ?.filter((one) => one.kind !== 'booking' && one.start < end && one.end > start) ?? []
      );
    };
  }
}
