import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import { type Caller, requireRole } from '../../core/access/caller.js';
import type { Database } from '../../platform/database.js';
import { invalidField, invalidInput, notFound, refusal } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import type { Issue } from '../../sdk/problem.js';
import { dateOf } from './clock.js';
import { Diary, findResource, lockResource, lockSettings, resourcesOf, scheduleOf } from './diary.js';
import { Booking, Resource } from './entities.js';
import type { ChangeOptions, HoursChanges } from './hours-changes.js';
import { exactlyNamed, named, refuseTakenName } from './names.js';
import type { Reminders } from './reminders.js';
import {
  type ExceptionInput,
  exceptionInput,
  hoursIssues,
  MAX_EXCEPTIONS,
  MAX_RESOURCES,
  resourceInput,
  resourcePatch,
  scheduleIssues,
} from './resource-input.js';
import { localDay, type Schedule, type ScheduleException } from './schedule.js';

/** Checks snake_case input and creates the resource, in the caller's transaction. A taken name is a `conflict`. */
export async function createResource(
  em: EntityManager,
  tenantId: string,
  input: Input<typeof resourceInput>,
): Promise<Resource> {
  const checked = parseInput(resourceInput, input);
  const schedule = {
    timezone: checked.timezone,
    slotMinutes: checked.slot_minutes,
    hours: checked.hours,
    exceptions: checked.exceptions.map(newException),
  };
  refuse(scheduleIssues(schedule));
  await lockSettings(em, tenantId);
  const existing = await resourcesOf(em, tenantId);
  if (existing.length >= MAX_RESOURCES) {
    throw refusal(
      'too_large',
      'too_many_resources',
      'A tenant can have {maximum} resources. Delete one first.',
      {
        maximum: MAX_RESOURCES,
      },
    );
  }
  refuseTakenName('resource', existing, checked.name);
  const resource = em.create(Resource, {
    ...schedule,
    tenantId,
    name: checked.name,
    aliases: checked.aliases,
    noticeMinutes: checked.notice_minutes,
    horizonDays: checked.horizon_days,
    reminderMinutes: checked.reminder_minutes,
    extraReminderMinutes: checked.extra_reminder_minutes,
  });
  await em.flush();
  return resource;
}

/** The use cases for resources: who or what can be booked, and when. */
export class Resources {
  constructor(
    private readonly database: Database,
    private readonly reminders: Reminders,
    private readonly hoursChanges: HoursChanges,
  ) {}

  async get(caller: Caller, name: string): Promise<Resource> {
    requireRole(caller, 'admin');
    return findResource(this.database.em(), caller.tenantId, name);
  }

  async list(caller: Caller, page: PageRequest): Promise<Page<Resource>> {
    requireRole(caller, 'admin');
    return findPage(this.database.em(), Resource, { tenantId: caller.tenantId }, page);
  }

  /** For the bookings that operators read. */
  async byIds(caller: Caller, ids: readonly string[]): Promise<Resource[]> {
    requireRole(caller, 'operator');
    return this.database.em().find(Resource, { tenantId: caller.tenantId, id: { $in: [...ids] } });
  }

  async create(caller: Caller, input: Input<typeof resourceInput>): Promise<Resource> {
    requireRole(caller, 'admin');
    return this.database.transaction((em) => createResource(em, caller.tenantId, input));
  }

  async update(
    caller: Caller,
    name: string,
    input: Input<typeof resourcePatch>,
    options: ChangeOptions,
  ): Promise<Resource> {
    requireRole(caller, 'admin');
    const patch = parseInput(resourcePatch, input);
    return this.change(caller, name, options, async (resource, diary, em) => {
      if (patch.name) {
        const others = diary.resources.filter(({ id }) => id !== resource.id);
        refuseTakenName('resource', others, patch.name);
      }
      const leads = (): string => [resource.reminderMinutes, resource.extraReminderMinutes].join();
      const leadsBefore = leads();
      const changes = {
        name: patch.name,
        aliases: patch.aliases,
        timezone: patch.timezone,
        slotMinutes: patch.slot_minutes,
        hours: patch.hours,
        noticeMinutes: patch.notice_minutes,
        horizonDays: patch.horizon_days,
        reminderMinutes: patch.reminder_minutes,
        extraReminderMinutes: patch.extra_reminder_minutes,
      };
      em.assign(resource, changes, { ignoreUndefined: true });
      refuse(scheduleIssues(resource));
      if (leads() !== leadsBefore) await this.reminders.reschedule(em, diary, resource, 'all');
    });
  }

  async addException(
    caller: Caller,
    name: string,
    input: Input<typeof exceptionInput>,
    options: ChangeOptions,
  ): Promise<Resource> {
    requireRole(caller, 'admin');
    const exception = newException(parseInput(exceptionInput, input));
    return this.change(caller, name, options, (resource) => {
      if (isOver(exception, resource))
        throw invalidField('from', 'days_are_over', 'these days are over; check the year');
      refuse(hoursIssues(exception.hours, resource.slotMinutes, 'hours'));
      if (resource.exceptions.length >= MAX_EXCEPTIONS) {
        const text =
          'A resource can have {maximum} exceptions to come. Join days that follow each other into one.';
        throw refusal('too_large', 'too_many_exceptions', text, { maximum: MAX_EXCEPTIONS });
      }
      resource.exceptions = [...resource.exceptions, exception];
    });
  }

  async removeException(caller: Caller, name: string, id: string, options: ChangeOptions): Promise<Resource> {
    requireRole(caller, 'admin');
    return this.change(caller, name, options, (resource) => {
      const removed = resource.exceptions.find((exception) => exception.id === id);
      if (!removed) throw notFound('exception', id);
      resource.exceptions = resource.exceptions.filter((exception) => exception !== removed);
    });
  }

  async delete(caller: Caller, name: string, options: { withHistory?: boolean | null }): Promise<Resource> {
    requireRole(caller, 'admin');
    const { tenantId } = caller;
    return this.database.transaction(async (em) => {
      await lockSettings(em, tenantId);
      const found = exactlyNamed(await resourcesOf(em, tenantId), name);
      if (!found) throw notFound('resource', name);
      const resource = await lockResource(em, found);
      const own = { tenantId, resourceId: resource.id };
      const upcoming = await em.count(Booking, { ...own, status: 'confirmed', endsAt: { $gt: new Date() } });
      if (upcoming > 0) {
        const text = '{name} has upcoming bookings ({count}). Cancel them first.';
        throw refusal('conflict', 'has_upcoming_bookings', text, { name: resource.name, count: upcoming });
      }
      const history = await em.count(Booking, own);
      if (history > 0 && !options.withHistory) {
        const text =
          '{name} has past or cancelled bookings ({count}). Pass withHistory to delete them too, or keep them and empty its hours.';
        throw refusal('conflict', 'has_past_bookings', text, { name: resource.name, count: history });
      }
      await em.nativeDelete(Booking, own);
      em.remove(resource);
      return resource;
    });
  }

  private change(
    caller: Caller,
    name: string,
    options: ChangeOptions,
    edit: (resource: Resource, diary: Diary, em: EntityManager) => Promise<void> | void,
  ): Promise<Resource> {
    const { tenantId } = caller;
    return this.database.transaction(async (em) => {
      const diary = await Diary.readLocked(em, tenantId);
      const resource = await lockResource(em, named('resource', diary.resources, name));
      const before = scheduleOf(resource, diary.settings);
      resource.exceptions = currentExceptions(resource);
      await edit(resource, diary, em);
      await this.hoursChanges.settle(em, diary, caller, new Map([[resource, before]]), options);
      return resource;
    });
  }
}

/** The closed days and special hours that are not over yet. */
export function currentExceptions(schedule: Schedule): ScheduleException[] {
  return schedule.exceptions.filter((exception) => !isOver(exception, schedule));
}

function isOver({ to }: ScheduleException, schedule: Schedule): boolean {
  return to < dateOf(localDay(schedule, Date.now()));
}

export function newException({ from, to, hours, note }: ExceptionInput): ScheduleException {
  return { id: uuid(), from, to: to ?? from, hours: hours ?? [], note: note ?? null };
}

function refuse(issues: Issue[]): void {
  if (issues.length > 0) throw invalidInput(issues);
}
