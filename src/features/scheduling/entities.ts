import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import { tenantRow, updatedAt } from '../../platform/columns.js';
import type { TemplateUse } from '../../sdk/message.js';
import type { Closure, Hours, ScheduleException, WeeklyHours } from './schedule.js';

export const BOOKING_STATUSES = ['confirmed', 'cancelled'] as const;
export type BookingStatus = (typeof BOOKING_STATUSES)[number];
export const ATTENDANCES = ['unknown', 'confirmed', 'attended', 'no_show'] as const;
export type Attendance = (typeof ATTENDANCES)[number];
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
    aliases: p.json<string[]>(),
    timezone: p.text(),
    slotMinutes: p.integer(),
    hours: p.json<WeeklyHours[]>(),
    exceptions: p.json<ScheduleException[]>(),
    noticeMinutes: p.integer(),
    horizonDays: p.integer(),
    reminderMinutes: p.integer().nullable(),
    extraReminderMinutes: p.json<number[]>(),
    updatedAt,
  }),
});
export type Resource = InferEntity<typeof Resource>;

/** What a customer comes for. It sets the length of their booking. */
export const Service = defineEntity({
  name: 'Service',
  tableName: 'services',
  properties: (p) => ({
    ...tenantRow,
    name: p.text(),
    aliases: p.json<string[]>(),
    minutes: p.integer(),
    bufferMinutes: p.integer(),
    price: p.double().$type<number>().nullable(),
    /** Empty for all. A deleted resource's id stays, or its service would pass to all the others. */
    resourceIds: p.json<string[]>(),
    /** Its row stays for the bookings that have it. */
    deletedAt: p.datetime().nullable(),
    updatedAt,
  }),
});
export type Service = InferEntity<typeof Service>;

/** The messages that Turno starts about a booking or a free time. */
export const NOTICE_KINDS = ['reminder', 'offer', 'moved', 'cancelled'] as const;
export type NoticeKind = (typeof NOTICE_KINDS)[number];

/** A tenant's own words for one kind of message in one language, and its template on the WhatsApp Cloud API. */
export interface Wording {
  kind: NoticeKind;
  language: Language;
  text?: string | null;
  template?: TemplateUse | null;
}

/** What holds for all of a tenant's resources. A tenant has no row until it changes something. */
export const DiarySettings = defineEntity({
  name: 'DiarySettings',
  tableName: 'diary_settings',
  properties: (p) => ({
    tenantId: p.uuid().primary(),
    closures: p.json<Closure[]>(),
    cutoffMinutes: p.integer(),
    quietHours: p.json<Hours>().nullable(),
    /** How long a freed time is held for someone who waits. Null for no waiting list. */
    offerMinutes: p.integer().nullable(),
    currency: p.text().nullable(),
    wordings: p.json<Wording[]>(),
  }),
});
export type DiarySettings = InferEntity<typeof DiarySettings>;

/** The chat that a booking or a wait came from. Messages about it prefer that way, which may be gone by then. */
const origin = {
  conversationId: defineEntity.properties.uuid().nullable(),
  channelId: defineEntity.properties.uuid().nullable(),
  channelAccount: defineEntity.properties.text().nullable(),
  language: defineEntity.properties.text().$type<Language>(),
};

export const Booking = defineEntity({
  name: 'Booking',
  tableName: 'bookings',
  properties: (p) => ({
    ...tenantRow,
    ...origin,
    resourceId: p.uuid(),
    resourceSerial: p.integer(),
    serviceId: p.uuid().nullable(),
    contactId: p.uuid().nullable(),
    name: p.text().nullable(),
    notes: p.text().nullable(),
    startsAt: p.datetime(),
    endsAt: p.datetime(),
    /** The resource stays busy this long after `endsAt`. */
    bufferMinutes: p.integer(),
    status: p.text().$type<BookingStatus>(),
    attendance: p.text().$type<Attendance>(),
    /** When the latest reminder of its present time was queued. */
    remindedAt: p.datetime().nullable(),
    /** How many of its reminders, earliest first, were sent or passed over. */
    remindersDone: p.integer(),
    /** Why its latest reminder could not even be queued. */
    reminderFailure: p.text().nullable(),
    updatedAt,
  }),
});
export type Booking = InferEntity<typeof Booking>;

export type BookingAction =
  'created' | 'moved' | 'cancelled' | 'edited' | 'noted' | 'reminded' | 'attendance';
export type Party = 'customer' | 'staff' | 'turno';

/** One line of a booking's history. */
export const BookingChange = defineEntity({
  name: 'BookingChange',
  tableName: 'booking_changes',
  properties: (p) => ({
    ...tenantRow,
    bookingId: p.uuid(),
    action: p.text().$type<BookingAction>(),
    /** Null for what happened before histories were kept. */
    party: p.text().$type<Party>().nullable(),
    /** The name of the staff's key. */
    author: p.text().nullable(),
    details: p.json<object>(),
  }),
});
export type BookingChange = InferEntity<typeof BookingChange>;

/** A place on the waiting list: someone wants a time that starts from `startsAt` until `endsAt`, within `hours`. */
export const Wait = defineEntity({
  name: 'Wait',
  tableName: 'waitlist',
  properties: (p) => ({
    ...tenantRow,
    ...origin,
    contactId: p.uuid(),
    serviceId: p.uuid().nullable(),
    resourceId: p.uuid().nullable(),
    name: p.text().nullable(),
    startsAt: p.datetime(),
    endsAt: p.datetime(),
    hours: p.json<Hours>(),
    closedAt: p.datetime().nullable(),
  }),
});
export type Wait = InferEntity<typeof Wait>;

/** A freed time that was offered to someone who waits. Nobody else can book it until `expiresAt`. */
export const Offer = defineEntity({
  name: 'Offer',
  tableName: 'waitlist_offers',
  properties: (p) => ({
    ...tenantRow,
    waitId: p.uuid(),
    resourceId: p.uuid(),
    /** The key of the job that offers this time to one customer after another. */
    jobKey: p.text(),
    startsAt: p.datetime(),
    busyUntil: p.datetime(),
    expiresAt: p.datetime(),
    bookingId: p.uuid().nullable(),
  }),
});
export type Offer = InferEntity<typeof Offer>;
