import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import { type Caller, requireRole } from '../../core/access/caller.js';
import type { EventType } from '../../core/events/event.js';
import type { FeatureNeeds } from '../../core/feature.js';
import { notFound, refusal, TurnoError } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { idOrNothing } from '../../platform/slug.js';
import { problem } from '../../sdk/problem.js';
import { storableText } from '../../sdk/storable.js';
import { findResource, lockResource } from '../scheduling/index.js';
import { type Account, accountOf, calendarInput, serviceOf } from './account.js';
import { accountOwner, Calendar } from './entities.js';
import { calendarFetch } from './http.js';
import { CalendarError } from './service.js';
import { type CalendarSync, windowOf } from './sync.js';

/** Wakes a calendar when any booking of its tenant changes. */
export const BOOKING_JOB = 'calendar_booking';

const MAX_OF_A_RESOURCE = 10;
const CHANGES: EventType[] = ['booking.created', 'booking.moved', 'booking.cancelled'];

const addressOf = (account: Account | null): string | undefined =>
  account?.kind === 'google' ? account.calendarId : account?.url;

/** An admin connects resources to outside calendars. */
export class Calendars {
  constructor(
    private readonly needs: FeatureNeeds,
    private readonly sync: CalendarSync,
  ) {}

  /** An operator may see them too, since a failing one means that free times may be wrong. */
  async list(caller: Caller, resource?: string | null): Promise<Calendar[]> {
    requireRole(caller, 'operator');
    const { tenantId } = caller;
    const em = this.needs.database.em();
    const ofResource = resource ? { resourceId: (await findResource(em, tenantId, resource)).id } : {};
    return em.find(Calendar, { tenantId, ...ofResource }, { orderBy: { id: 'asc' } });
  }

  /** Nothing is saved unless the calendar can be read. Connecting the same one again replaces its credentials. */
  async connect(caller: Caller, resourceName: string, input: Input<typeof calendarInput>): Promise<Calendar> {
    requireRole(caller, 'admin');
    const { database, cipher, outbound, eventLog, googleApiRoot } = this.needs;
    const { tenantId } = caller;
    const resource = await findResource(database.em(), tenantId, resourceName);
    const given = parseInput(calendarInput, input);
    const fetch = calendarFetch(outbound);
    const { account, name } = await accountOf(fetch, given).catch(unreadable);
    const service = serviceOf(fetch, googleApiRoot, account);
    const periods = await service.busy(windowOf(resource)).catch(unreadable);

    return database.transaction(async (em) => {
      await lockResource(em, resource);
      const others = await em.find(Calendar, { tenantId, resourceId: resource.id });
      const same = others.find((other) => addressOf(this.sync.accountOf(other)) === addressOf(account));
      if (!same && others.length >= MAX_OF_A_RESOURCE) {
        const text = 'A resource may have {maximum} calendars. Disconnect one first.';
        throw refusal('conflict', 'too_many_calendars', text, { maximum: MAX_OF_A_RESOURCE });
      }
      const id = same?.id ?? uuid();
      const sealedAccount = cipher.seal(JSON.stringify(account), accountOwner({ tenantId, id }));
      const fields = {
        kind: account.kind,
        name: storableText(name),
        sealedAccount,
        error: null,
        readAt: new Date(),
      };
      const calendar = same
        ? em.assign(same, fields)
        : em.create(Calendar, { id, tenantId, resourceId: resource.id, ...fields });
      await em.flush();
      await this.sync.store(em, calendar, periods);
      await eventLog.listen(em, { tenantId, jobKind: BOOKING_JOB, id }, service.writes ? CHANGES : []);
      await this.sync.wake(em, calendar);
      return calendar;
    });
  }

  /** Reads it now, and gives it with the outcome. */
  async read(caller: Caller, id: string): Promise<Calendar> {
    requireRole(caller, 'operator');
    await this.sync.readNow(await findCalendar(this.needs.database.em(), caller, id));
    return findCalendar(this.needs.database.em(), caller, id);
  }

  /** Its busy times go. The events that were written into it stay there. */
  async disconnect(caller: Caller, id: string): Promise<Calendar> {
    requireRole(caller, 'admin');
    return this.needs.database.transaction(async (em) => {
      const calendar = await findCalendar(em, caller, id);
      await this.sync.store(em, calendar, []);
      em.remove(calendar);
      return calendar;
    });
  }
}

function unreadable(error: unknown): never {
  if (!(error instanceof CalendarError)) throw error;
  const refused = problem('calendar_unreadable', 'The calendar was not connected. {cause}', {
    cause: error.message,
  });
  throw new TurnoError('invalid_input', refused, [{ path: '', ...error.problem }]);
}

async function findCalendar(em: EntityManager, { tenantId }: Caller, id: string): Promise<Calendar> {
  const calendar = await em.findOne(Calendar, { tenantId, id: idOrNothing(id) });
  if (!calendar) throw notFound('calendar', id);
  return calendar;
}
