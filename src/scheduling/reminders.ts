import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../platform/database.js';
import { type Job, type Jobs, RESCHEDULE } from '../platform/jobs.js';
import { queueNotice } from '../sessions/notices.js';
import { MINUTE } from './clock.js';
import { type Booking, Resource } from './entities.js';
import { lockBooking } from './lock-booking.js';
import { sentence } from './wording.js';

const KIND = 'booking_reminder';

const jobFor = ({ id, tenantId }: Booking): Job => ({ kind: KIND, key: id, tenantId });

/** Each booking whose customer can be written to has one job, which changes in the booking's transaction. */
export class Reminders {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
  ) {
    jobs.handle(KIND, (job) => this.remind(job));
  }

  /** Someone who books after the reminder's time has just had the confirmation, and gets none. */
  async schedule(em: EntityManager, booking: Booking, { reminderMinutes }: Resource): Promise<void> {
    if (!booking.channelId || !reminderMinutes) return;
    const at = booking.startsAt.getTime() - reminderMinutes * MINUTE;
    if (at > Date.now()) await this.jobs.schedule(em, jobFor(booking), new Date(at));
  }

  cancel(em: EntityManager, booking: Booking): Promise<void> {
    return this.jobs.cancel(em, jobFor(booking));
  }

  /** Moves the reminders that are still to come. One whose new time has passed leaves at once. */
  async follow(em: EntityManager, { id, tenantId, reminderMinutes }: Resource): Promise<void> {
    const waiting = `from bookings where tenant_id = $2 and resource_id = $3 and status = 'confirmed'
      and starts_at > now() and channel_id is not null and reminded_at is null`;
    if (!reminderMinutes) {
      const sql = `delete from jobs where kind = $1 and key in (select id::text ${waiting})`;
      await this.database.query(sql, [KIND, tenantId, id], em);
      return;
    }
    await this.database.query(
      `insert into jobs (kind, key, tenant_id, run_at)
       select $1, id::text, tenant_id, starts_at - make_interval(mins => $4) ${waiting} ${RESCHEDULE}`,
      [KIND, tenantId, id, reminderMinutes],
      em,
    );
  }

  /** `reminded_at` is written with the notice, so a job that runs twice queues one. */
  private remind({ tenantId, key }: Job): Promise<void> {
    return this.database.transaction(async (em) => {
      const booking = await lockBooking(this.database, em, { tenantId }, key);
      if (booking?.status !== 'confirmed' || booking.remindedAt || booking.startsAt <= new Date()) return;
      const resource = await em.findOneOrFail(Resource, { tenantId, id: booking.resourceId });
      if (!resource.reminderMinutes) return;
      const text = sentence('reminder', booking, resource, booking.language);
      if (await tellCustomer(this.database, em, booking, text)) booking.remindedAt = new Date();
    });
  }
}

/** Writes to where the booking came from. False when that is the API, or a conversation that is gone. */
export async function tellCustomer(
  database: Database,
  em: EntityManager,
  { tenantId, conversationId, channelId, contactId }: Booking,
  text: string,
): Promise<boolean> {
  if (!conversationId || !channelId) return false;
  return queueNotice(database, em, {
    tenantId,
    conversationId,
    channelId,
    contactId,
    reply: { text, buttons: [] },
  });
}
