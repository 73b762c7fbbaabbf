import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import { tenantRow, updatedAt } from '../../platform/columns.js';
import type { ScheduleException, WeeklyHours } from './schedule.js';

export const BOOKING_STATUSES = ['confirmed', 'cancelled'] as const;
export type BookingStatus = (typeof BOOKING_STATUSES)[number];
export type Language = 'en' | 'es';

/** A person, room or machine that takes one booking at a time, with its hours. */
export const Resource = defineEntity({
  name: 'Resource',
  tableName: 'resources',
  properties: (p) => ({
    ...tenantRow,
    /** Given by the database, for the constraint that keeps bookings from overlapping. */
    serial: p.integer().autoincrement(),
    name: p.text(),
    timezone: p.text(),
    slotMinutes: p.integer(),
    hours: p.json<WeeklyHours[]>(),
    exceptions: p.json<ScheduleException[]>(),
    noticeMinutes: p.integer(),
    horizonDays: p.integer(),
    reminderMinutes: p.integer().nullable(),
    updatedAt,
  }),
});
export type Resource = InferEntity<typeof Resource>;

export const Booking = defineEntity({
  name: 'Booking',
  tableName: 'bookings',
  properties: (p) => ({
    ...tenantRow,
    resourceId: p.uuid(),
    resourceSerial: p.integer(),
    contactId: p.uuid().nullable(),
    name: p.text().nullable(),
    notes: p.text().nullable(),
    startsAt: p.datetime(),
    endsAt: p.datetime(),
    status: p.text().$type<BookingStatus>(),
    /** The chat that it came from. These may all be gone by the time of a reminder. */
    conversationId: p.uuid().nullable(),
    channelId: p.uuid().nullable(),
    channelAccount: p.text().nullable(),
    language: p.text().$type<Language>(),
    remindedAt: p.datetime().nullable(),
    updatedAt,
  }),
});
export type Booking = InferEntity<typeof Booking>;
