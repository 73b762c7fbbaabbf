import type { EntityManager } from '@mikro-orm/postgresql';
import type { Agent } from '../../core/agents/entities.js';
import type { AgentHooks } from '../../core/agents/hooks.js';
import type { Database } from '../../platform/database.js';
import { refusal } from '../../platform/errors.js';
import { type Job, type Jobs, RESCHEDULE } from '../../platform/jobs.js';
import { MINUTE } from './clock.js';
import { type Booking, Resource } from './entities.js';
import { lockBooking } from './lock-booking.js';
import type { BookingNotifier } from './notifier.js';
import { bookingMessage } from './wording.js';

export const REMINDER_JOB = 'booking_reminder';

/** Bookings that came by a chat, and those that staff made for a contact of one. */
const REMINDABLE = `(channel_id is not null or (conversation_id is null
  and exists (select from contacts where id = contact_id and external_type <> 'api')))`;

const jobFor = ({ id, tenantId }: Booking): Job => ({ kind: REMINDER_JOB, key: id, tenantId });

/** Schedules and sends reminders. A booking whose customer can be written to has one job, saved in its transaction. */
export class Reminders implements AgentHooks {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly notifier: BookingNotifier,
  ) {}

  /** Someone who books after the reminder's time has just had the confirmation, and gets none. */
  async schedule(em: EntityManager, booking: Booking, { reminderMinutes }: Resource): Promise<void> {
    if (!reminderMinutes) return;
    const at = booking.startsAt.getTime() - reminderMinutes * MINUTE;
    if (at <= Date.now()) return;
    await this.database.query(
      `insert into jobs (kind, key, tenant_id, run_at)
       select $1, id::text, tenant_id, $4 from bookings where tenant_id = $2 and id = $3 and ${REMINDABLE} ${RESCHEDULE}`,
      [REMINDER_JOB, booking.tenantId, booking.id, new Date(at)],
      em,
    );
  }

  cancel(em: EntityManager, booking: Booking): Promise<void> {
    return this.jobs.cancel(em, jobFor(booking));
  }

  /** Moves the reminders that are still to come. One whose new time has passed leaves at once. */
  async reschedule(em: EntityManager, { id, tenantId, reminderMinutes }: Resource): Promise<void> {
    const waiting = `from bookings where tenant_id = $2 and resource_id = $3 and status = 'confirmed'
      and starts_at > now() and ${REMINDABLE} and reminded_at is null`;
    if (!reminderMinutes) {
      const sql = `delete from jobs where kind = $1 and key in (select id::text ${waiting})`;
      await this.database.query(sql, [REMINDER_JOB, tenantId, id], em);
      return;
    }
    await this.database.query(
      `insert into jobs (kind, key, tenant_id, run_at)
       select $1, id::text, tenant_id, starts_at - make_interval(mins => $4) ${waiting} ${RESCHEDULE}`,
      [REMINDER_JOB, tenantId, id, reminderMinutes],
      em,
    );
  }

  /** A deleted agent takes its outbox with it, so the reminders that had not left are due again. */
  async beforeAgentDelete(em: EntityManager, { tenantId, id }: Agent): Promise<undefined> {
    await this.database.query(
      `with unsent as (
         update bookings set reminded_at = null where tenant_id = $2 and id in (
           select (about ->> 'id')::uuid from outbox join outgoing using (source_id, position) join conversations c on c.id = outbox.conversation_id where c.agent_id = $3)
         returning id
       )
       insert into jobs (kind, key, tenant_id, run_at) select $1, id::text, $2, now() from unsent ${RESCHEDULE}`,
      [REMINDER_JOB, tenantId, id],
      em,
    );
  }

  /**
   * `reminded_at` is written with the notice, so a job that runs twice queues one. With no chat the job fails, so
   * it is tried again and then listed for the admin.
   */
  remind({ tenantId, key }: Job): Promise<void> {
    return this.database.transaction(async (em) => {
      const booking = await lockBooking(this.database, em, { tenantId }, key);
      if (booking?.status !== 'confirmed' || booking.remindedAt) return;
      const resource = await em.findOneOrFail(Resource, { tenantId, id: booking.resourceId });
      if (!resource.reminderMinutes) return;
      if (booking.startsAt <= new Date()) return;
      const text = bookingMessage('reminder', booking, resource, booking.language);
      if (!(await this.notifier.notify(em, booking, text, { about: { kind: 'booking', id: key } }))) {
        throw refusal(
          'conflict',
          'no_chat_to_remind',
          'The reminder was not sent: no connected channel reaches this customer in a private chat. Connect theirs again and retry, or remind them another way.',
        );
      }
      booking.remindedAt = new Date();
    });
  }
}
