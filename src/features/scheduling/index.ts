import type { Feature } from '../../core/feature.js';
import { Bookings } from './bookings.js';
import { contactBookings } from './contact-bookings.js';
import { Diary } from './diary.js';
import { Booking, Resource } from './entities.js';
import { REMINDER_JOB, Reminders } from './reminders.js';
import { Resources } from './resources.js';
import { Routes } from './route.js';
import { schedulingTools } from './tools.js';

export { resourcesOf } from './find-resource.js';
export { createResource } from './resources.js';

/** Resources with their hours, the bookings of them, and reminders. */
export const scheduling = {
  tables: [Booking, Resource],
  start({ database, jobs, registry }) {
    const routes = new Routes(database, registry);
    const reminders = new Reminders(database, jobs, routes);
    const diary = new Diary(database, reminders);
    return {
      use: { bookings: new Bookings(database, diary, routes), resources: new Resources(database, reminders) },
      tools: schedulingTools(database, diary),
      jobs: { [REMINDER_JOB]: (job) => reminders.remind(job) },
      agentHooks: reminders,
      contactData: contactBookings(reminders),
    };
  },
} satisfies Feature;
