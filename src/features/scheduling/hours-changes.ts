import type { EntityManager } from '@mikro-orm/postgresql';
import type { Caller } from '../../core/access/caller.js';
import type { Database } from '../../platform/database.js';
import { codeOf, refusal } from '../../platform/errors.js';
import { firstInstantAt, isoInZone, wallTimeAt } from './clock.js';
import { type Diary, scheduleOf } from './diary.js';
import { Booking, type Resource } from './entities.js';
import type { Reminders } from './reminders.js';
import { isOpenDuring, type Schedule, type Span } from './schedule.js';
import type { WaitingList } from './waiting-list.js';
import type { BookingWriter } from './writer.js';

export const ZONE_CHOICES = ['keep_local_time', 'keep_instant'] as const;
const EXCLUSION_VIOLATION = '23P01';
const AT_A_TIME = 1000;

export interface ChangeOptions {
  /** Make the change although it leaves upcoming bookings outside the hours. They stay as they are. */
  keepBookings?: boolean | null;
  /** What upcoming bookings keep when the zone changes. */
  zoneChange?: (typeof ZONE_CHOICES)[number] | null;
}

interface Upcoming extends Span {
  id: string;
}

/** What a change of hours, closures or zone does to upcoming bookings: nothing that staff did not choose. New hours go to the waiting list. */
export class HoursChanges {
  constructor(
    private readonly database: Database,
    private readonly writer: BookingWriter,
    private readonly reminders: Reminders,
    private readonly waitingList: WaitingList,
  ) {}

  /** `before` has the schedule that each of the changed resources had. They are locked, and `diary` has the change. */
  async settle(
    em: EntityManager,
    diary: Diary,
    caller: Caller,
    before: Map<Resource, Schedule>,
    { keepBookings, zoneChange = keepBookings ? 'keep_instant' : null }: ChangeOptions,
  ): Promise<void> {
    const outside: string[] = [];
    for (const [resource, old] of before) {
      const schedule = scheduleOf(resource, diary.settings);
      const shifted = new Map<string, number>();
      for await (const booking of this.upcoming(em, resource)) {
        const sameLocal = sameLocalTime(booking.start, old.timezone, resource.timezone);
        if (sameLocal !== booking.start) shifted.set(booking.id, sameLocal);
        const start = zoneChange === 'keep_local_time' ? sameLocal : booking.start;
        const span = { start, end: start + booking.end - booking.start };
        // One that an earlier change left outside the hours was accepted then, and does not count again.
        if (!isOpenDuring(schedule, span) && isOpenDuring(old, booking))
          outside.push(isoInZone(resource.timezone, start));
      }
      if (shifted.size > 0 && !zoneChange) {
        const text =
          'In the new zone, upcoming bookings ({count}) would read as other times. Pass zoneChange: KEEP_LOCAL_TIME for 17:00 to stay 17:00, or KEEP_INSTANT to keep the moment.';
        throw refusal('conflict', 'zone_shifts_bookings', text, { count: shifted.size });
      }
      if (shifted.size > 0 && zoneChange === 'keep_local_time') await this.shift(em, diary, caller, shifted);
      if (old.timezone !== resource.timezone) await this.reminders.reschedule(em, diary, resource, 'planned');
      await this.waitingList.opened(em, resource, old, schedule);
    }
    if (outside.length === 0 || keepBookings) return;
    const text =
      'This leaves upcoming bookings outside the hours ({count}), starting with {first}. Cancel them first, or pass keepBookings to keep them as they are.';
    const first = outside.sort().slice(0, 5);
    throw refusal('conflict', 'bookings_outside_hours', text, { count: outside.length, first });
  }

  /** A page at a time, so that a full calendar does not hold the event loop. */
  private async *upcoming(em: EntityManager, { id, tenantId }: Resource): AsyncGenerator<Upcoming> {
    for (let after: number | undefined = Date.now(); after !== undefined; ) {
      const page: Upcoming[] = await this.database.query<Upcoming>(
        `select id, date_part('epoch', starts_at) * 1000 as start, date_part('epoch', ends_at) * 1000 as "end" from bookings
         where tenant_id = $1 and resource_id = $2 and status = 'confirmed' and starts_at > $3
         order by starts_at limit ${AT_A_TIME}`,
        [tenantId, id, new Date(Math.round(after))],
        em,
      );
      yield* page;
      after = page[AT_A_TIME - 1]?.start;
    }
  }

  /** Gives bookings new starts. Their customers were told the local time, which stays, so attendance and reminders do too. */
  private async shift(
    em: EntityManager,
    diary: Diary,
    { tenantId, name: author }: Caller,
    starts: Map<string, number>,
  ): Promise<void> {
    // The constraint is checked row by row, so all leave it before any takes its new time.
    const lifted = await this.database.query<{ id: string }>(
      `update bookings set status = 'cancelled' where id = any($1) and status = 'confirmed' returning id`,
      [[...starts.keys()]],
      em,
    );
    for (const { id } of lifted) {
      // A unit of work for each, or every flush would compare all those before it.
      const own = em.fork({ keepTransactionContext: true });
      const booking = await own.findOneOrFail(Booking, { tenantId, id });
      const before = { ...booking };
      booking.startsAt = new Date(starts.get(id) ?? before.startsAt);
      booking.endsAt = new Date(+booking.startsAt + (+before.endsAt - +before.startsAt));
      booking.status = 'confirmed';
      await this.writer.recordMove(own, diary, { tenantId, staff: true, author }, booking, before);
      await own.flush().catch((error: unknown) => {
        if (codeOf(error) !== EXCLUSION_VIOLATION) throw error;
        const text =
          'At its local time in the new zone, the booking of {start} would overlap another. Move it first.';
        const start = isoInZone(diary.resourceOf(booking).timezone, +booking.startsAt);
        throw refusal('conflict', 'zone_overlaps_bookings', text, { start });
      });
    }
  }
}

/** The instant at which the clocks of one zone show what another's show at `instant`. */
function sameLocalTime(instant: number, from: string, to: string): number {
  const wall = wallTimeAt(from, instant);
  return wall === wallTimeAt(to, instant) ? instant : firstInstantAt(to, wall);
}
