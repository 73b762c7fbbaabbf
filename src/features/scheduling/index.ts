import type { EntitySchema } from '@mikro-orm/postgresql';
import type { Feature, FeatureNeeds } from '../../core/feature.js';
import { Bookings } from './bookings.js';
import { contactBookings } from './contact-bookings.js';
import { Diary } from './diary.js';
import { Booking, Resource } from './entities.js';
import { Reminders } from './reminders.js';
import { Resources } from './resources.js';
import { schedulingTools } from './tools.js';

export const SCHEDULING_TABLES: EntitySchema[] = [Booking, Resource];

export interface SchedulingUseCases {
  bookings: Bookings;
  resources: Resources;
}

export function schedulingFeature({
  database,
  jobs,
}: FeatureNeeds): Feature<SchedulingUseCases> & { reminders: Reminders } {
  const reminders = new Reminders(database, jobs);
  const diary = new Diary(database, reminders);
  return {
    use: { bookings: new Bookings(database, diary), resources: new Resources(database, reminders) },
    tools: schedulingTools(database, diary),
    reminders,
    contactData: contactBookings(reminders),
  };
}
