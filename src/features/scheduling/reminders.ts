import type { EntityManager } from '@mikro-orm/postgresql';
import type { Agent } from '../../core/agents/entities.js';
import type { AgentHooks } from '../../core/agents/hooks.js';
import type { Messages, NoticeCheck, NoticeStatus } from '../../core/conversations/messages.js';
import type { Database } from '../../platform/database.js';
import { refusal } from '../../platform/errors.js';
import { type Job, type JobRun, type Jobs, RESCHEDULE } from '../../platform/jobs.js';
import { Diary } from './diary.js';
import type { Booking, Resource } from './entities.js';
import { recordChange } from './history.js';
import { lockBooking } from './lock-booking.js';
import type { BookingNotifier } from './notifier.js';
import { quietSpanAt, reminderTimes } from './reminder-times.js';
import type { Span } from './schedule.js';

export const REMINDER_JOB = 'booking_reminder';
const AT_A_TIME = 1000;

/**
 * Bookings that came by a chat, those of a contact with a phone, and those that staff made for a contact of a chat.
 * It is asked when a reminder is due, since a contact can get a phone or be merged until then.
 */
const REMINDABLE = `(channel_id is not null or exists (select from contacts where id = contact_id and (phone is not null
  or (conversation_id is null and exists (select from identities where contact_id = contacts.id and external_type <> 'api')))))`;

const NO_ROUTE =
  'The reminder was not sent: no connected channel reaches this customer in a private chat. Connect theirs again and retry, or remind them another way.';
const NO_ADDRESS = 'The reminder was not sent: this customer has no phone or chat. Remind them another way.';
const ONLY_WEB_CHAT =
  'The reminder is only in the web chat, which this customer may not open again. Remind them another way.';

type Reminded = Pick<Booking, 'id' | 'remindedAt' | 'reminderFailure'>;

const jobFor = ({ id, tenantId }: Booking): Job => ({ kind: REMINDER_JOB, key: id, tenantId });

const passed = (times: number[]): number => times.filter((time) => time <= Date.now()).length;

function timesOf(diary: Diary, booking: Booking): number[] {
  return reminderTimes(diary.resourceOf(booking), diary.settings.quietHours, booking.startsAt.getTime());
}

function quietNow(diary: Diary, booking: Booking): Span | null {
  return quietSpanAt(diary.settings.quietHours, diary.resourceOf(booking).timezone, Date.now());
}

/** Plans and sends reminders. A booking has one job, due at its next reminder and saved in the booking's transaction. */
export class Reminders implements AgentHooks {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly messages: Messages,
    private readonly notifier: BookingNotifier,
  ) {}

  /** Plans a booking's next reminder. Those whose time has passed are left out, since the customer has only just been told. */
  async plan(em: EntityManager, diary: Diary, booking: Booking): Promise<void> {
    const times = timesOf(diary, booking);
    booking.remindersDone = passed(times);
    const next = times[booking.remindersDone];
    if (next === undefined) return;
    await this.database.query(
      `insert into jobs (kind, key, tenant_id, run_at)
       select $1, id::text, tenant_id, $4 from bookings where tenant_id = $2 and id = $3 and contact_id is not null ${RESCHEDULE}`,
      [REMINDER_JOB, booking.tenantId, booking.id, new Date(next)],
      em,
    );
  }

  /** For a booking that has a new time. */
  async planAgain(em: EntityManager, diary: Diary, booking: Booking): Promise<void> {
    await this.cancel(em, booking);
    Object.assign(booking, { remindedAt: null, reminderFailure: null });
    await this.plan(em, diary, booking);
  }

  /** It also withdraws one that is queued and has not left. */
  async cancel(em: EntityManager, booking: Booking): Promise<void> {
    await this.jobs.cancel(em, jobFor(booking));
    await this.messages.withdraw(em, booking.tenantId, { kind: 'booking', id: booking.id });
  }

  /**
   * Moves a resource's reminders to their times as they are now. With `all`, a booking that has had none starts over,
   * so one whose new time has passed leaves at once. With `planned`, only the jobs that wait are moved.
   */
  async reschedule(
    em: EntityManager,
    diary: Diary,
    resource: Resource,
    which: 'all' | 'planned',
  ): Promise<void> {
    const { database } = this;
    for (let after: Date | undefined = new Date(); after; ) {
      const page: { id: string; start: number; done: number; reminded: boolean }[] = await database.query(
        `select id, date_part('epoch', starts_at) * 1000 as start, reminders_done as done, reminded_at is not null as reminded
         from bookings where tenant_id = $1 and resource_id = $2 and status = 'confirmed' and starts_at > $3 and contact_id is not null
           and ($4 or exists (select from jobs where kind = $5 and key = id::text and failed_at is null))
         order by starts_at limit ${AT_A_TIME} for no key update`,
        [resource.tenantId, resource.id, after, which === 'all', REMINDER_JOB],
        em,
      );
      const plans = page.map(({ id, start, done: had, reminded }) => {
        const times = reminderTimes(resource, diary.settings.quietHours, start);
        const done = which === 'planned' ? had : reminded ? Math.max(1, passed(times)) : 0;
        const next = times[done];
        return { id, done, at: next === undefined ? null : new Date(next) };
      });
      await database.query(
        `with plan as (select * from jsonb_to_recordset($3) as given(id uuid, done integer, at timestamptz)),
           counted as (update bookings set reminders_done = done from plan where plan.id = bookings.id and reminders_done <> done),
           dropped as (delete from jobs where kind = $1 and key in (select id::text from plan where at is null))
         insert into jobs (kind, key, tenant_id, run_at) select $1, id::text, $2, at from plan where at is not null ${RESCHEDULE}`,
        [REMINDER_JOB, resource.tenantId, JSON.stringify(plans)],
        em,
      );
      const last = page[AT_A_TIME - 1];
      after = last && new Date(last.start);
    }
  }

  /** A deleted agent takes its outbox with it, so the reminders that had not left are due again. */
  async beforeAgentDelete(em: EntityManager, agent: Agent): Promise<undefined> {
    await this.dueAgain(em, agent.tenantId, await this.messages.queuedBy(em, agent, 'booking'));
  }

  /** A reminder that the quiet hours have overtaken leaves the queue, where replies would have to wait behind it. */
  readonly check: NoticeCheck = (tenantId, id) =>
    this.database.transaction(async (em) => {
      const booking = await lockBooking(this.database, em, { tenantId }, id);
      if (booking?.status !== 'confirmed' || booking.startsAt <= new Date())
        return { reason: 'It was not sent: the booking has started, or was cancelled.' };
      // With no reminder queued, this is the news of a move, which staff chose to send now.
      if (!booking.remindedAt) return 'send';
      const diary = await Diary.read(em, tenantId);
      if (!quietNow(diary, booking)) return 'send';
      await this.messages.withdraw(em, tenantId, { kind: 'booking', id });
      await this.dueAgain(em, tenantId, [id]);
      return 'withdrawn';
    });

  /** Makes the latest reminder of these bookings due again, since it was queued and will not leave. */
  private async dueAgain(em: EntityManager, tenantId: string, ids: string[]): Promise<void> {
    await this.database.query(
      `with unsent as (
         update bookings set reminded_at = null, reminders_done = greatest(reminders_done - 1, 0)
         where tenant_id = $2 and id = any($3) and reminded_at is not null returning id
       )
       insert into jobs (kind, key, tenant_id, run_at) select $1, id::text, $2, now() from unsent ${RESCHEDULE}`,
      [REMINDER_JOB, tenantId, ids],
      em,
    );
  }

  /** How far the latest reminder of each booking has come. One that has had none is left out. */
  async statusOf(
    em: EntityManager,
    tenantId: string,
    bookings: readonly Reminded[],
  ): Promise<Map<string, NoticeStatus>> {
    const reminded = bookings.filter(({ remindedAt }) => remindedAt).map(({ id }) => id);
    const statuses = await this.messages.statusOf(em, tenantId, 'booking', reminded);
    for (const { id, reminderFailure: reason } of bookings)
      if (reason) statuses.set(id, { status: 'failed', reason });
    return statuses;
  }

  /** The ids of the upcoming bookings whose latest reminder failed. */
  async unreached(em: EntityManager, tenantId: string): Promise<string[]> {
    const tried = await this.database.query<Reminded>(
      `select id, reminded_at as "remindedAt", reminder_failure as "reminderFailure" from bookings
       where tenant_id = $1 and starts_at > now() and status = 'confirmed' and (reminded_at is not null or reminder_failure is not null)`,
      [tenantId],
      em,
    );
    return [...(await this.statusOf(em, tenantId, tried))].flatMap(([id, { status }]) =>
      status === 'failed' ? id : [],
    );
  }

  /** With no route the job fails, so it is tried again and then listed for the admin, unless a later reminder remains. */
  async remind(job: JobRun): Promise<void> {
    const unreached = await this.database.transaction((em) => this.sendNext(em, job));
    if (unreached) throw refusal('conflict', 'no_chat_to_remind', NO_ROUTE);
  }

  /** The count is written with the message, so a job that runs twice queues one. True when it must be tried again. */
  private async sendNext(em: EntityManager, job: JobRun): Promise<boolean> {
    const { tenantId, key } = job;
    const booking = await lockBooking(this.database, em, { tenantId }, key);
    if (booking?.status !== 'confirmed' || booking.startsAt <= new Date()) return false;
    // A move since this run began has taken its claim, and planned it anew.
    const stillDue = 'select from jobs where kind = $1 and key = $2 and claim is not null';
    if ((await this.database.query(stillDue, [REMINDER_JOB, key], em)).length === 0) return false;
    const diary = await Diary.read(em, tenantId);
    const times = timesOf(diary, booking);
    if (booking.remindersDone >= times.length) return false;

    const done = Math.max(booking.remindersDone + 1, passed(times));
    const next = times[done];
    const remindable = `select from bookings where id = $1 and ${REMINDABLE}`;
    if ((await this.database.query(remindable, [key], em)).length === 0) {
      booking.remindersDone = done;
      if (next !== undefined) await this.jobs.schedule(em, job, new Date(next));
      else booking.reminderFailure = NO_ADDRESS;
      return false;
    }

    const quiet = quietNow(diary, booking);
    if (quiet) {
      if (quiet.end < booking.startsAt.getTime()) await this.jobs.schedule(em, job, new Date(quiet.end));
      else
        booking.reminderFailure = 'The reminder was not sent: the quiet hours last until the booking starts.';
      return false;
    }

    // An earlier one that still waits for its channel would arrive together with this.
    await this.messages.withdraw(em, tenantId, { kind: 'booking', id: key });
    const route = await this.notifier.notify(em, diary, 'reminder', booking);
    if (route) {
      Object.assign(booking, {
        remindedAt: new Date(),
        reminderFailure: route.pushes ? null : ONLY_WEB_CHAT,
      });
      recordChange(em, booking, 'reminded', { party: 'turno' });
    } else {
      booking.reminderFailure = NO_ROUTE;
      if (!job.lastAttempt || next === undefined) return true;
    }
    booking.remindersDone = done;
    if (next !== undefined) await this.jobs.schedule(em, job, new Date(next));
    return false;
  }
}
