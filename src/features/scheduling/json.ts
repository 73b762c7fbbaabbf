import type { Booking, Resource } from './entities.js';

export function resourceJson(row: Resource): object {
  return {
    id: row.id,
    name: row.name,
    timezone: row.timezone,
    slot_minutes: row.slotMinutes,
    hours: row.hours,
    exceptions: row.exceptions,
    notice_minutes: row.noticeMinutes,
    horizon_days: row.horizonDays,
    reminder_minutes: row.reminderMinutes ?? null,
  };
}

export function bookingJson(row: Booking): object {
  return {
    id: row.id,
    resource_id: row.resourceId,
    contact_id: row.contactId ?? null,
    name: row.name ?? null,
    notes: row.notes ?? null,
    starts_at: row.startsAt,
    ends_at: row.endsAt,
    status: row.status,
  };
}
