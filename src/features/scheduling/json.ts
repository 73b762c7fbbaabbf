import { z } from 'zod';
import type { LabelledSlot } from './availability.js';
import {
  ATTENDANCES,
  BOOKING_STATUSES,
  type Booking,
  type BookingChange,
  type DiarySettings,
  type Resource,
  type Service,
  type Wait,
} from './entities.js';
import type { Closure } from './schedule.js';

export function resourceJson(row: Resource): object {
  return {
    id: row.id,
    name: row.name,
    aliases: row.aliases,
    timezone: row.timezone,
    slot_minutes: row.slotMinutes,
    hours: row.hours,
    exceptions: row.exceptions,
    notice_minutes: row.noticeMinutes,
    horizon_days: row.horizonDays,
    reminder_minutes: row.reminderMinutes ?? null,
    extra_reminder_minutes: row.extraReminderMinutes,
  };
}

export const slotShape = z.object({ resource: z.string(), starts_at: z.iso.datetime(), label: z.string() });

export function slotJson({ resource, start, label }: LabelledSlot): z.infer<typeof slotShape> {
  return { resource: resource.name, starts_at: new Date(start).toISOString(), label };
}

export const bookingShape = z.object({
  id: z.uuid(),
  resource_id: z.uuid(),
  service_id: z.uuid().nullable(),
  contact_id: z.uuid().nullable(),
  name: z.string().nullable(),
  notes: z.string().nullable(),
  starts_at: z.iso.datetime(),
  ends_at: z.iso.datetime(),
  status: z.enum(BOOKING_STATUSES),
  attendance: z.enum(ATTENDANCES),
});

export function bookingJson(row: Booking): z.infer<typeof bookingShape> {
  return {
    id: row.id,
    resource_id: row.resourceId,
    service_id: row.serviceId ?? null,
    contact_id: row.contactId ?? null,
    name: row.name ?? null,
    notes: row.notes ?? null,
    starts_at: row.startsAt.toISOString(),
    ends_at: row.endsAt.toISOString(),
    status: row.status,
    attendance: row.attendance,
  };
}

export function changeJson({ action, party, author, details, createdAt }: BookingChange): object {
  return { action, party: party ?? null, author: author ?? null, details, at: createdAt };
}

export function serviceJson(row: Service): object {
  return {
    id: row.id,
    name: row.name,
    aliases: row.aliases,
    minutes: row.minutes,
    buffer_minutes: row.bufferMinutes,
    price: row.price ?? null,
    resources: row.resourceIds,
  };
}

export function closureJson({ resourceIds, ...closure }: Closure): object {
  return { ...closure, resources: resourceIds };
}

export function settingsJson(row: DiarySettings): object {
  return {
    cutoff_minutes: row.cutoffMinutes,
    quiet_hours: row.quietHours ?? null,
    offer_minutes: row.offerMinutes ?? null,
    currency: row.currency ?? null,
    wordings: row.wordings,
  };
}

export function waitJson(row: Wait): object {
  return {
    id: row.id,
    contact_id: row.contactId,
    name: row.name ?? null,
    service_id: row.serviceId ?? null,
    resource_id: row.resourceId ?? null,
    from: row.startsAt,
    to: row.endsAt,
    hours: row.hours,
    created_at: row.createdAt,
  };
}
