import type { Booking, BookingChange, DiarySettings, Resource, Service, Wait } from './entities.js';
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

export function bookingJson(row: Booking): object {
  return {
    id: row.id,
    resource_id: row.resourceId,
    service_id: row.serviceId ?? null,
    contact_id: row.contactId ?? null,
    name: row.name ?? null,
    notes: row.notes ?? null,
    starts_at: row.startsAt,
    ends_at: row.endsAt,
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
