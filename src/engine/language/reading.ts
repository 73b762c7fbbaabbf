import { dayNumber, weekdayOf } from './calendar.js';

/** A day on the agent's calendar: "2026-03-05". */
export type Day = string;
/** A time on the agent's clock: "09:30". The end of the day is "24:00". */
export type Clock = string;

/** One stretch of time that a message speaks of. What it leaves out is null or empty, and means any. */
export interface When {
  /** Both ends count. For one day they are the same. */
  days: { from: Day; to: Day } | null;
  /** 1 (Monday) to 7, if the day was named by its weekday alone. `days` is then the next such day. */
  weekday: number | null;
  /** The only weekdays that count among `days`: "Tuesdays or Thursdays from the 18th". */
  weekdays?: number[];
  /** The readings of one time, the likelier first: "at 4" is 16:00 or 04:00, and opening hours choose. */
  times: Clock[];
  /** A part of the day, or "after 5". `to` does not count. Null when there are `times`. */
  hours: { from: Clock; to: Clock } | null;
}

/** What a customer can want of a front desk, the most pressing first. */
export const WANTS = [
  'emergency',
  'person',
  'late',
  'move',
  'cancel',
  'waitlist',
  'list',
  'confirm',
  'book',
  'back_out',
  'thanks',
  'greeting',
] as const;
export type Want = (typeof WANTS)[number];

/** What a customer can be asked to agree to. */
export type Confirming = 'book' | 'move' | 'cancel';

/** A resource or a service, with its name and its other names. */
export interface Named {
  id: string;
  names: readonly string[];
}

/** One entry of a list that the customer was just shown. */
export interface Offer {
  /** Its words, by which it can be picked: a choice's label, or a slot's resource. */
  names?: readonly string[];
  day?: Day;
  time?: Clock;
}

/** What a business has that a message can name. */
export interface Catalogue {
  resources?: readonly Named[];
  services?: readonly Named[];
}

/** What a message is read against. */
export interface ReadingContext extends Catalogue {
  now: Date;
  timezone: string;
  /** Such as "es-AR". It decides whether 3/4 is in April or in March. */
  locale: string;
  /** What was just asked for. It decides what a bare "10" or "Ana" is. */
  expects?: 'name' | 'number' | 'date' | 'time' | 'yes_no' | 'email' | 'phone' | 'choice';
  /** What a yes would agree to, if not to a booking. "Sí, cancelalo" is a sure yes only to `cancel`. */
  confirming?: Confirming;
  /** The list just shown, in its order. A list of one is a proposal, which a yes may repeat: "sí, el jueves". */
  offered?: readonly Offer[];
  /** The day being talked about, for "that day" and "the day after". */
  focus?: Day;
}

/** Everything that a message holds. */
export interface Reading {
  /** In the order of `WANTS`. A bare "cancel" is both `cancel` and `back_out`: the dialogue knows which. */
  wants: Want[];
  /** What it says that it does not want: "no quiero turno", "don't cancel". */
  declines: Want[];
  /** The times that would do. Several are alternatives. */
  when: When[];
  /** The times that would not: "el lunes no puedo". */
  not: When[];
  /** The time of a booking that they already have: "pasar el del martes", "cancel my 3 pm". */
  old: When[];
  /**
   * A wish with no time in it. `latest` is as late in the day as possible, `other` is "another day", and `same_time`
   * keeps a moved booking's hour.
   */
  prefers: 'earlier' | 'later' | 'soonest' | 'latest' | 'any' | 'other' | 'same_time' | null;
  /** A yes only when nothing in the message qualifies it. Only this may lead to a write. */
  answer: 'yes' | 'no' | null;
  /** The yes or no that it holds, sure or not: "yes, but how much is it?" leans to yes. */
  leans: 'yes' | 'no' | null;
  /** The index in `offered` of the one entry that it picks, or that none of them will do. */
  pick: number | 'none' | null;
  /** Ids. Several are alternatives, or one name that fits them all. */
  resources: string[];
  services: string[];
  /** "con cualquiera menos López". */
  notResources: string[];
  /** "con quien sea", "any doctor". */
  anyResource: boolean;
  /** Its one number that is no day, time or phone: a quantity, or the minutes of "10 min late". */
  number: number | null;
  email: string | null;
  /** Digits, after a plus if it had one. */
  phone: string | null;
  /** A person's name: the answer when one is expected, else only after "me llamo", "for my son" and the like. */
  name: string | null;
  /** Whom it is for: "a mi nombre" is `self`, and "para mi hijo" is `other`. */
  whose: 'self' | 'other' | null;
  /** It asks something. "¿Hay lugar el jueves?" does, and also wants to book. */
  question: boolean;
  /** Digits and time words that could not be placed. With any, do not trust `when`: ask. */
  unread: string[];
}

/**
 * Whether a day and a time are within a `When`. With `anyWeek`, a bare weekday stands for every such day, as it
 * does in a reading's `not` and `old`.
 */
export function fits(when: When, day: Day | undefined, time: Clock | undefined, anyWeek = false): boolean {
  const { days, weekday, weekdays, times, hours } = when;
  if (day && weekdays && !weekdays.includes(weekdayOf(dayNumber(day)))) return false;
  if (day && anyWeek && weekday) {
    if (weekdayOf(dayNumber(day)) !== weekday) return false;
  } else if (day && days && (day < days.from || day > days.to)) return false;
  if (!time) return true;
  if (times.length > 0) return times.includes(time);
  return !hours || (time >= hours.from && time < hours.to);
}
