import { type Caller, requireRole } from '../../core/access/caller.js';
import type { Database } from '../../platform/database.js';
import { invalidField, invalidInput, notFound, refusal } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { dayFilter } from './booking-input.js';
import { DAY, dateOf } from './clock.js';
import { Diary, includes, lockResource, scheduleOf, settingsOf } from './diary.js';
import type { Resource } from './entities.js';
import type { ChangeOptions, HoursChanges } from './hours-changes.js';
import { named } from './names.js';
import {
  exceptionInput,
  hoursIssues,
  MAX_EXCEPTIONS,
  MAX_RESOURCES,
  resourceNames,
} from './resource-input.js';
import { newException } from './resources.js';
import { type Closure, type Hours, hoursOn } from './schedule.js';
import type { WaitingList } from './waiting-list.js';

export const closureInput = exceptionInput.safeExtend({ resources: resourceNames.nullish() });

/** A resource's hours on one date. They are not `usual` where an exception or a closure holds. */
export interface DayHours {
  resource: Resource;
  day: string;
  hours: Hours[];
  usual: boolean;
  note: string | null;
}

/** Today's date in the zone that is furthest behind. A closure that ends before it is over everywhere. */
export const earliestToday = (): string => dateOf(Date.now() - DAY / 2);

const isOver = ({ to }: Closure): boolean => to < earliestToday();

/** The use cases for closures: days off for the whole business, or for some of its resources. Operators enter them too. */
export class Closures {
  constructor(
    private readonly database: Database,
    private readonly hoursChanges: HoursChanges,
    private readonly waitingList: WaitingList,
  ) {}

  /** Those that are not over, soonest first. */
  async list(caller: Caller): Promise<Closure[]> {
    requireRole(caller, 'operator');
    const { closures } = await settingsOf(this.database.em(), caller.tenantId);
    return closures.filter((one) => !isOver(one)).sort((one, other) => one.from.localeCompare(other.from));
  }

  /** The hours that each resource keeps on a date, and on the days that follow it. */
  async onDay(caller: Caller, filter: Input<typeof dayFilter>): Promise<DayHours[]> {
    requireRole(caller, 'operator');
    const { day: first, days, resource: wanted } = parseInput(dayFilter, filter);
    const { resources, settings } = await Diary.read(this.database.em(), caller.tenantId);
    const asked = wanted ? [named('resource', resources, wanted)] : resources;
    const dates = Array.from({ length: days ?? 1 }, (_, index) => dateOf(Date.parse(first) + index * DAY));
    if (dates.length * asked.length > MAX_RESOURCES) {
      const text = 'times the resources must be at most {maximum}; name a resource';
      throw invalidField('days', 'too_many_resource_days', text, { maximum: MAX_RESOURCES });
    }
    return dates.flatMap((day) =>
      asked.map((resource) => {
        const schedule = scheduleOf(resource, settings);
        const special = [...schedule.exceptions, ...(schedule.closures ?? [])].findLast(
          ({ from, to }) => from <= day && day <= to,
        );
        const hours = hoursOn(schedule, Date.parse(day));
        return { resource, day, hours, usual: !special, note: special?.note ?? null };
      }),
    );
  }

  async add(caller: Caller, input: Input<typeof closureInput>, options: ChangeOptions): Promise<Closure> {
    requireRole(caller, 'operator');
    const checked = parseInput(closureInput, input);
    const issues = hoursIssues(checked.hours ?? [], 1, 'hours');
    if (issues.length > 0) throw invalidInput(issues);
    return this.database.transaction(async (em) => {
      const diary = await Diary.readLocked(em, caller.tenantId);
      const closure = { ...newException(checked), resourceIds: diary.idsOf(checked.resources) };
      if (isOver(closure)) throw invalidField('from', 'days_are_over', 'these days are over; check the year');
      const current = diary.settings.closures.filter((one) => !isOver(one));
      if (current.length >= MAX_EXCEPTIONS) {
        const text =
          'A tenant can have {maximum} closures to come. Join days that follow each other into one.';
        throw refusal('too_large', 'too_many_closures', text, { maximum: MAX_EXCEPTIONS });
      }
      const closed = diary.resources.filter(({ id }) => includes(closure, id));
      for (const resource of closed) await lockResource(em, resource);
      const before = new Map(closed.map((resource) => [resource, scheduleOf(resource, diary.settings)]));
      diary.settings.closures = [...current, closure];
      await this.hoursChanges.settle(em, diary, caller, before, options);
      return closure;
    });
  }

  async remove(caller: Caller, id: string): Promise<Closure> {
    requireRole(caller, 'operator');
    return this.database.transaction(async (em) => {
      const diary = await Diary.readLocked(em, caller.tenantId);
      const closure = diary.settings.closures.find((one) => one.id === id);
      if (!closure) throw notFound('closure', id);
      const before = { closures: diary.settings.closures };
      diary.settings.closures = before.closures.filter((one) => one !== closure);
      for (const resource of diary.resources.filter(({ id }) => includes(closure, id)))
        await this.waitingList.opened(
          em,
          resource,
          scheduleOf(resource, before),
          scheduleOf(resource, diary.settings),
        );
      return closure;
    });
  }
}
