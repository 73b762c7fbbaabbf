import type { Feature } from '../../core/feature.js';
import { BOOKING_JOB, Calendars } from './calendars.js';
import { accountOwner, Calendar } from './entities.js';
import { CalendarFeeds, FEED_TOKENS } from './feeds.js';
import { CalendarSync, SYNC_JOB } from './sync.js';

/** Resources' bookings in outside calendars, and those calendars' events as busy times. */
export const calendars = {
  tables: [Calendar],
  secrets: [
    { table: 'calendars', column: 'sealed_account', id: 'id', name: 'name', owner: accountOwner },
    FEED_TOKENS,
  ],
  start(needs) {
    const sync = new CalendarSync(needs);
    return {
      use: { calendars: new Calendars(needs, sync), calendarFeeds: new CalendarFeeds(needs) },
      jobs: {
        [SYNC_JOB]: Object.assign(sync.run.bind(sync), { atOnce: 24 }),
        // Every calendar of the tenant is woken, since a booking may have left its resource. Most find nothing to do.
        [BOOKING_JOB]: needs.eventLog.handler(async ({ tenantId }, id) => {
          const em = needs.database.em();
          if ((await em.count(Calendar, { tenantId, id })) === 0) return 'gone';
          await sync.wake(em, { tenantId, id });
          return undefined;
        }),
      },
    };
  },
} satisfies Feature;
