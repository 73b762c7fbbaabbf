import type { Feature } from '../../core/feature.js';
import { Bookings } from './bookings.js';
import { contactBookings } from './contact-bookings.js';
import { Booking, Resource } from './entities.js';
import { BookingNotifier } from './notifier.js';
import { REMINDER_JOB, Reminders } from './reminders.js';
import { Resources } from './resources.js';
import { schedulingTools } from './tools.js';
import { BookingWriter } from './writer.js';

export { findResource, lockResource, resourcesOf } from './find-resource.js';
export { createResource } from './resources.js';
export { Resource };

/** Resources with their hours, the bookings of them, and reminders. */
export const scheduling = {
  tables: [Booking, Resource],
  start({ database, jobs, messages }) {
    const notifier = new BookingNotifier(messages);
    const reminders = new Reminders(database, jobs, notifier);
    const writer = new BookingWriter(database, reminders);
    return {
      use: {
        bookings: new Bookings(database, writer, notifier),
        resources: new Resources(database, reminders),
      },
      tools: schedulingTools(database, writer),
      jobs: { [REMINDER_JOB]: (job) => reminders.remind(job) },
      agentHooks: reminders,
      contactData: contactBookings(reminders),
    };
  },
} satisfies Feature;
