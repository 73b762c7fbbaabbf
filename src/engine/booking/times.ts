import type { SlotsResult } from '../diary-tools.js';
import { fits, type When } from '../language/reading.js';
import type { Desk } from './desk.js';
import type { Slot, Task } from './state.js';
import {
  ANY_TIME,
  addDays,
  addMinutes,
  clockOf,
  dayByDay,
  dayOf,
  isExact,
  minutesOf,
  onDay,
} from './wish.js';

/** With two other buttons, a page fills the ten rows of a WhatsApp list. */
const PAGE = 8;
const NEAREST_THAT_DAY = 4;
const ASKED_FOR = 60;
/** For the latest times and for recurring weekdays, which are searched a day at a time. */
const DAYS_ON_A_PAGE = 4;
const MAX_DAYS_SEARCHED = 12;
const LATEST_OF_A_DAY = PAGE / DAYS_ON_A_PAGE;

/** The times to offer. They are `nearest` when none of those that were asked for is free. */
export interface FoundTimes {
  slots: Slot[];
  nearest: boolean;
}

const byTime = (a: Slot, b: Slot): number => Date.parse(a.starts_at) - Date.parse(b.starts_at);

/** One slot for each start, in order, whichever resource has it. */
function distinct(slots: Slot[]): Slot[] {
  const starts = new Set<string>();
  return slots.filter(({ starts_at }) => !starts.has(starts_at) && starts.add(starts_at)).sort(byTime);
}

/** A page that runs from the first of these to the last. */
function spread(slots: Slot[]): Slot[] {
  if (slots.length <= PAGE) return slots;
  return Array.from({ length: PAGE }, (_, index) =>
    Math.round((index * (slots.length - 1)) / (PAGE - 1)),
  ).flatMap((index) => slots[index] ?? []);
}

/** The hours to search, in turn. For "the afternoon", 12:00 to 14:00 is tried only if nothing later is free. */
function partsOf(hours: When['hours']): When['hours'][] {
  const isAfternoon = hours?.from === '12:00' && hours.to >= '17:00';
  return isAfternoon
    ? [
        { ...hours, from: '14:00' },
        { ...hours, to: '14:00' },
      ]
    : [hours];
}

/** Whether the whole of a day was refused. */
function isRuledOut(day: string, not: When[]): boolean {
  return not.some(
    (when) => when.days && when.times.length === 0 && !when.hours && fits(when, day, undefined),
  );
}

/** Searches the diary for one task. `service` is the task's, or the one that stands in until it is known. */
export class TimeSearch {
  constructor(
    private readonly desk: Desk,
    private readonly task: Task,
    private readonly service: string | undefined,
  ) {}

  async find(): Promise<FoundTimes> {
    const { task } = this;
    const wishes = task.when.length > 0 ? task.when : [ANY_TIME];
    const free: Slot[] = [];
    for (const wish of wishes) free.push(...(await this.wanted(wish)));
    const fresh = distinct(free).filter(({ starts_at }) => !task.shown.includes(starts_at));
    // One time on any day, spread out, would run months ahead.
    const inOrder =
      task.soonest || task.latest || wishes.every(({ days, times }) => !days && times.length > 0);
    if (fresh.length > 0) return { slots: inOrder ? fresh.slice(0, PAGE) : spread(fresh), nearest: false };

    // The diary gives a few days at a time, and they may all have been turned down.
    const refused = task.when.length > 0 ? [] : task.not.flatMap(({ days }) => days?.to ?? []);
    const last = [...task.shown, ...refused].sort().at(-1)?.slice(0, 10);
    const [wish = ANY_TIME] = wishes;
    if (last) return { slots: await this.daysAfter(last, wish), nearest: false };
    return { slots: await this.nearest(wish), nearest: true };
  }

  /** The same time with someone else, the closest times of that day, and that time on the next days. */
  private async nearest(wish: When): Promise<Slot[]> {
    const { days, weekdays, times, hours } = wish;
    const withOthers = this.task.resources.length > 0 && isExact(this.task) ? await this.free(wish, []) : [];
    const targets = [...times, ...(hours ? [hours.from, hours.to] : [])].map(minutesOf);
    const distance = (slot: Slot): number =>
      Math.min(...targets.map((at) => Math.abs(minutesOf(clockOf(slot)) - at)));
    const thoseDays = targets.length > 0 ? distinct(await this.free({ ...ANY_TIME, days, weekdays })) : [];
    const closest = thoseDays.sort((a, b) => distance(a) - distance(b)).slice(0, NEAREST_THAT_DAY);
    if (weekdays && closest.length > 0) return distinct(closest);
    // Weekdays that are never free give way to the other days of their run.
    const after = days && (weekdays ? addDays(days.from, -1) : days.to);
    const later = after ? await this.daysAfter(after, { ...wish, weekdays: undefined }) : [];
    const found = [...closest, ...withOthers.slice(0, 1), ...later.slice(0, closest.length > 0 ? 2 : PAGE)];
    if (found.length > 0) return distinct(found);
    return spread(distinct(await this.free(ANY_TIME, [])));
  }

  /** The first free times after a day: at the wished time of day if there are any, and else at any. */
  private async daysAfter(day: string, wish: When): Promise<Slot[]> {
    const from = addDays(day, 1);
    const days = { from, to: addDays(from, 365) };
    let slots = await this.wanted({ ...wish, days });
    if (slots.length === 0 && (wish.hours || wish.weekdays || wish.times.length > 0))
      slots = await this.free({ ...ANY_TIME, days });
    const firstDays = [...new Set(slots.map(dayOf))].slice(0, wish.times.length > 0 ? PAGE : 2);
    return spread(distinct(slots).filter((slot) => firstDays.includes(dayOf(slot))));
  }

  /** The free slots that fit a wish, or only the last of each day if they want the latest. */
  private async wanted(wish: When): Promise<Slot[]> {
    const free = await this.free(wish);
    if (!this.task.latest || wish.times.length > 0) return free;
    const latest: Slot[] = [];
    for (const day of [...new Set(free.map(dayOf))].slice(0, DAYS_ON_A_PAGE))
      latest.push(...(await this.latestOn(day, wish.hours)));
    return latest;
  }

  /** A day's last free slots that were not yet listed. A full day comes as a sample, so its end is asked for again. */
  private async latestOn(day: string, hours: When['hours']): Promise<Slot[]> {
    const lastOf = (slots: Slot[]): Slot[] =>
      distinct(slots)
        .filter(({ starts_at }) => !this.task.shown.includes(starts_at))
        .slice(-LATEST_OF_A_DAY);
    const [first] = lastOf(await this.free({ ...onDay(day), hours }));
    if (!first) return [];
    const end = { from: clockOf(first), to: hours?.to ?? '24:00' };
    return lastOf(await this.free({ ...onDay(day), hours: end }));
  }

  /** The free slots of the first days that have a wish's weekdays. A sample of the whole run could miss them all. */
  private async onWeekdays(wish: When): Promise<Slot[]> {
    const { not, shown } = this.task;
    const open = dayByDay(wish).filter(({ days }) => days && !isRuledOut(days.from, not));
    const found: Slot[][] = [];
    for (const oneDay of open.slice(0, MAX_DAYS_SEARCHED)) {
      const slots = await this.free(oneDay);
      if (slots.some(({ starts_at }) => !shown.includes(starts_at))) found.push(slots);
      if (found.length === DAYS_ON_A_PAGE) break;
    }
    return found.flat();
  }

  /** The free slots that fit a wish. Of the two readings of "at 4", the second counts only if the first finds none. */
  private async free(wish: When, resources = this.task.resources): Promise<Slot[]> {
    if (wish.weekdays) return this.onWeekdays(wish);
    const { task } = this;
    const [moved] = task.bookings;
    const { days, times, hours } = wish;
    const windows =
      times.length > 0 ? times.map((time) => ({ from: time, to: addMinutes(time, 1) })) : partsOf(hours);
    // What was ruled out gives way to a time that is asked for by name.
    const not = isExact(task) && task.when.includes(wish) ? [] : task.not;
    // A refused weekday holds in every week, unless they have named the very day.
    const anyWeek = !task.when.some(
      ({ days: own }) => own && own.from === own.to && own.from === days?.from && own.to === days.to,
    );
    for (const window of windows) {
      if (window && window.from >= window.to) continue;
      const from = days?.from ?? this.firstOpenDay();
      const { slots } = await this.desk.query<SlotsResult>('query_available_slots', {
        service: moved ? undefined : this.service,
        booking_id: moved?.booking_id,
        resource: resources.length === 1 ? resources[0] : undefined,
        // With a time of day, the tool gives the next ones in order, and not a sample.
        from: task.soonest ? `${from}T00:00` : days || not.length > 0 ? from : undefined,
        to: days?.to,
        after: window?.from,
        before: window?.to === '24:00' ? undefined : window?.to,
        limit: days || window || not.length > 0 || resources.length > 1 ? ASKED_FOR : 2 * PAGE,
      });
      const fitting = slots.filter(
        (slot) =>
          (resources.length === 0 || resources.includes(slot.resource)) &&
          !not.some((when) => fits(when, dayOf(slot), clockOf(slot), anyWeek)) &&
          !(slot.starts_at === moved?.starts_at && slot.resource === moved.resource),
      );
      if (fitting.length > 0) return fitting;
    }
    return [];
  }

  /** Today, or the first day after it that was not ruled out whole. */
  private firstOpenDay(): string {
    let day = this.desk.today;
    for (let tries = 0; tries < 365 && isRuledOut(day, this.task.not); tries++) day = addDays(day, 1);
    return day;
  }
}
