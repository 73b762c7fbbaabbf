import type { Feature } from '../../core/feature.js';
import { Agenda } from './agenda.js';
import { Bookings } from './bookings.js';
import { Closures } from './closures.js';
import { contactBookings } from './contact-bookings.js';
import { resourcesOf } from './diary.js';
import { Booking, BookingChange, DiarySettings, Offer, Resource, Service, Wait } from './entities.js';
import { HoursChanges } from './hours-changes.js';
import { BookingNotifier } from './notifier.js';
import { Offers } from './offers.js';
import { REMINDER_JOB, Reminders } from './reminders.js';
import { Resources } from './resources.js';
import { Services } from './services.js';
import { Settings } from './settings.js';
import { diaryParts } from './setup.js';
import { schedulingTools } from './tools/index.js';
import { upcomingBookings } from './upcoming.js';
import { OFFER_JOB, WaitingList } from './waiting-list.js';
import { Waits } from './waits.js';
import { BookingWriter } from './writer.js';

export { findResource, lockResource, resourcesOf, settingsOf } from './diary.js';
export { dateAndTime } from './labels.js';
export { quietSpanAt } from './reminder-times.js';
export { hoursIssues, weeklyHours } from './resource-input.js';
export { createResource } from './resources.js';
export { nextOpening, type WeeklyHours } from './schedule.js';
export { createService } from './services.js';
export { announceFreed } from './waiting-list.js';
export type { Bookings, Resources, Services };
export { Resource };

/** The diary: resources and their hours, services, bookings, reminders and the waiting list. */
export const scheduling = {
  tables: [Booking, BookingChange, DiarySettings, Offer, Resource, Service, Wait],
  start({ database, jobs, eventLog, messages, contacts }) {
    const notifier = new BookingNotifier(database, messages);
    const reminders = new Reminders(database, jobs, messages, notifier);
    const waitingList = new WaitingList(jobs, messages, notifier);
    const writer = new BookingWriter(database, eventLog, reminders, waitingList);
    const offers = new Offers(database, messages, notifier, waitingList, writer);
    const hoursChanges = new HoursChanges(database, writer, reminders, waitingList);
    const use = {
      agenda: new Agenda(database),
      bookings: new Bookings(database, contacts, writer, notifier, reminders),
      resources: new Resources(database, reminders, hoursChanges),
      services: new Services(database, waitingList),
      closures: new Closures(database, hoursChanges, waitingList),
      waits: new Waits(database, contacts, waitingList, notifier),
      diarySettings: new Settings(database, reminders, waitingList),
    };
    return {
      use,
      setup: diaryParts(database, use),
      tools: schedulingTools(database, { writer, notifier, waitingList, offers, contacts }),
      jobs: { [REMINDER_JOB]: (job) => reminders.remind(job), [OFFER_JOB]: (job) => offers.passOn(job) },
      turnHooks: upcomingBookings(database),
      agentHooks: reminders,
      zoneOf: async (tenantId) => (await resourcesOf(database.em(), tenantId))[0]?.timezone,
      noticeChecks: { booking: reminders.check, waitlist_offer: offers.check },
      contactData: contactBookings(writer, waitingList),
      expiring: [{ table: 'waitlist', where: '(closed_at is not null or ends_at < now())' }],
    };
  },
} satisfies Feature;
