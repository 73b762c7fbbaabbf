import type { EntityManager } from '@mikro-orm/postgresql';
import type { FeatureNeeds } from '../../core/feature.js';
import type { JobRun } from '../../platform/jobs.js';
import { failureColumns } from '../../platform/stored-problem.js';
import { announceFreed, Resource } from '../scheduling/index.js';
import { type Account, serviceOf } from './account.js';
import { accountOwner, Calendar } from './entities.js';
import { ENTRIES, type EntryRow, entryOf, KEEP } from './entries.js';
import { calendarFetch } from './http.js';
import {
  CalendarError,
  type CalendarService,
  calendarError,
  DAY_MS,
  type Period,
  type Window,
} from './service.js';

/** Keeps one calendar current, for as long as it is connected. */
export const SYNC_JOB = 'calendar';

const EVERY_MS = 5 * 60_000;
/** Read beyond the last day that can be booked, so that days which open during an outage do not look free. */
const SPARE_DAYS = 60;
const WRITES_AT_A_TIME = 50;

/** The bookings whose events are missing, out of date or no longer wanted. A past booking gets no new event. */
const CHANGES = `
  with wanted as (select *, md5(concat_ws(' ', title, extract(epoch from "startsAt"), extract(epoch from "endsAt"))) as fingerprint
    from ${ENTRIES} entry),
  written as (select * from calendar_entries where tenant_id = $1 and calendar_id = $3)
  select coalesce("bookingId", booking_id) as "bookingId", wanted.fingerprint, title, "startsAt", "endsAt", "updatedAt"
  from wanted full join written on booking_id = "bookingId"
  where wanted.fingerprint is distinct from written.fingerprint and (booking_id is not null or "endsAt" > now())
  order by "startsAt" nulls first limit ${WRITES_AT_A_TIME}`;

/** The time for which a resource's busy times are kept. */
export function windowOf({ timezone, horizonDays }: Resource): Window {
  return {
    from: Date.now() - 7 * DAY_MS,
    to: Date.now() + (horizonDays + SPARE_DAYS) * DAY_MS,
    zone: timezone,
  };
}

/** Reads calendars' busy times, and writes bookings into those that take them. */
export class CalendarSync {
  constructor(private readonly needs: FeatureNeeds) {}

  /** Has a calendar's bookings written now. */
  wake(em: EntityManager, { tenantId, id }: Pick<Calendar, 'tenantId' | 'id'>): Promise<void> {
    return this.needs.jobs.runAgain(em, { kind: SYNC_JOB, key: id, tenantId });
  }

  async run({ tenantId, key: id, signal }: JobRun): Promise<Date | undefined> {
    const calendar = await this.needs.database.em().findOne(Calendar, { tenantId, id });
    if (!calendar) return undefined;
    const readDue = calendar.readAt.getTime() + EVERY_MS;
    const read = readDue <= Date.now() || Boolean(calendar.error);
    let more = false;
    const worked = await this.reporting(calendar, async () => {
      const service = this.open(calendar, signal);
      if (read) await this.read(calendar, service);
      more = await this.write(calendar, service);
    });
    return new Date(more ? Date.now() : read || !worked ? Date.now() + EVERY_MS : readDue);
  }

  /** Reads a calendar at once. Its job does the writing, so that two never write to one calendar. */
  async readNow(calendar: Calendar): Promise<void> {
    await this.reporting(calendar, () => this.read(calendar, this.open(calendar)));
    await this.wake(this.needs.database.em(), calendar);
  }

  /** Replaces a calendar's busy times. Those that have gone are offered to the waiting list. */
  async store(em: EntityManager, { tenantId, id, resourceId }: Calendar, periods: Period[]): Promise<void> {
    const { database, jobs } = this.needs;
    // The update also makes two readings of one calendar take turns.
    await em.nativeUpdate(Calendar, { tenantId, id }, { readAt: new Date() });
    const [freed] = await database.query<{ start: number; end: number }>(
      `with fresh as (
         select distinct to_timestamp((period ->> 0)::numeric / 1000) as starts_at, to_timestamp((period ->> 1)::numeric / 1000) as ends_at
         from jsonb_array_elements($3) period),
       kept as (select starts_at, ends_at from busy_times where tenant_id = $1 and calendar_id = $2),
       gone as (
         delete from busy_times where tenant_id = $1 and calendar_id = $2 and (starts_at, ends_at) in (table kept except table fresh)
         returning starts_at, ends_at),
       stored as (
         insert into busy_times (tenant_id, resource_id, calendar_id, starts_at, ends_at)
         select tenant_id, resource_id, id, added.* from calendars, (table fresh except table kept) added
         where tenant_id = $1 and id = $2 and starts_at < ends_at)
       select round(date_part('epoch', min(starts_at)) * 1000) as start, round(date_part('epoch', max(ends_at)) * 1000) as "end"
       from gone where ends_at > now() having count(*) > 0`,
      [tenantId, id, JSON.stringify(periods)],
      em,
    );
    if (freed) await announceFreed(jobs, em, { tenantId, id: resourceId }, freed);
  }

  /** The calendar's account, or null if it was saved under another server key. */
  accountOf(calendar: Calendar): Account | null {
    return JSON.parse(this.needs.cipher.open(calendar.sealedAccount, accountOwner(calendar)) ?? 'null');
  }

  private open(calendar: Calendar, signal?: AbortSignal): CalendarService {
    const account = this.accountOf(calendar);
    if (!account)
      throw calendarError(
        'calendar_account_unreadable',
        'It was saved under another server key. Connect it again.',
      );
    return serviceOf(calendarFetch(this.needs.outbound, signal), this.needs.googleApiRoot, account);
  }

  private async read(calendar: Calendar, service: CalendarService): Promise<void> {
    const { database } = this.needs;
    const resource = await database
      .em()
      .findOne(Resource, { tenantId: calendar.tenantId, id: calendar.resourceId });
    if (!resource) return;
    const periods = await service.busy(windowOf(resource));
    await database.transaction((em) => this.store(em, calendar, periods));
  }

  /** Whether more may be left to write. */
  private async write({ tenantId, id, resourceId }: Calendar, { writes }: CalendarService): Promise<boolean> {
    if (!writes) return false;
    const { database } = this.needs;
    const OWN = 'calendar_entries where tenant_id = $1 and calendar_id = $2';
    // Old events stay in the calendar. The day's margin keeps one from leaving `ENTRIES` first, and so being removed.
    await database.query(
      `delete from ${OWN} and exists (
         select from bookings where id = booking_id and starts_at < now() - ${KEEP} + interval '1 day')`,
      [tenantId, id],
    );
    const changes = await database.query<EntryRow & { fingerprint: string | null }>(CHANGES, [
      tenantId,
      resourceId,
      id,
    ]);
    for (const change of changes) {
      const { bookingId, fingerprint } = change;
      const entry = entryOf(change, resourceId);
      const record = (written: string): Promise<unknown> =>
        database.query(
          `insert into calendar_entries (tenant_id, calendar_id, booking_id, fingerprint)
           select tenant_id, id, $3, $4 from calendars where tenant_id = $1 and id = $2
           on conflict (calendar_id, booking_id) do update set fingerprint = $4`,
          [tenantId, id, bookingId, written],
        );
      // Noted first, so that an event whose write had no answer is still removed when its booking is cancelled.
      await record('');
      if (fingerprint) {
        await writes.put(entry);
        await record(fingerprint);
      } else {
        await writes.remove(entry.id);
        await database.query(`delete from ${OWN} and booking_id = $3`, [tenantId, id, bookingId]);
      }
    }
    return changes.length === WRITES_AT_A_TIME;
  }

  /** Stores whether `work` succeeded, and raises an event when a calendar that worked begins to fail. */
  private async reporting(calendar: Calendar, work: () => Promise<void>): Promise<boolean> {
    const { database, eventLog } = this.needs;
    const { tenantId, id, resourceId, kind, name } = calendar;
    const failure = failureColumns(
      await work().then(
        () => null,
        (cause: unknown) => (cause instanceof CalendarError ? cause.problem : Promise.reject(cause)),
      ),
    );
    const { error } = failure;
    if (error === (calendar.error ?? null) && failure.problem?.code === calendar.problem?.code) return !error;
    await database.transaction(async (em) => {
      const began = await em.nativeUpdate(Calendar, { tenantId, id, error: null }, failure);
      if (!began) await em.nativeUpdate(Calendar, { tenantId, id }, failure);
      const data = { calendar_id: id, resource_id: resourceId, kind, name, error };
      if (began && error) await eventLog.raise(em, { tenantId, type: 'calendar.failed', data });
    });
    return !error;
  }
}
