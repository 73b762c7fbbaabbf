import { type BookingResult, NEEDS_A_PERSON } from '../diary-tools.js';
import type { ToolStep } from '../steps.js';
import { type Desk, DiaryTrouble, inFull, withoutNotes } from './desk.js';
import type { Task } from './state.js';
import { ANY_TIME, addMinutes, dayByDay, exactly, wishFor } from './wish.js';

const TIME_IS_GONE = [
  'slot_taken',
  'slot_in_past',
  'slot_too_soon',
  'slot_too_far',
  'slot_skipped',
  'closed_that_day',
  'no_such_slot',
];

const OUTCOMES = {
  book: 'booked',
  offer: 'booked',
  move: 'moved',
  cancel: 'cancelled',
  attend: 'confirmed',
} as const;

function callsFor({
  goal,
  bookings,
  slot,
  service,
  name,
  forOther,
  note,
  offer,
}: Task): [string, Record<string, unknown>][] {
  const time = { starts_at: slot?.starts_at, resource: slot?.resource };
  if (goal === 'book')
    return [['create_booking', { ...time, service, name, for_other: forOther, notes: note }]];
  if (goal === 'offer') return [['answer_offer', { offer_id: offer, accept: true }]];
  return bookings.map(({ booking_id }) =>
    goal === 'move'
      ? ['move_booking', { booking_id, ...time }]
      : [goal === 'cancel' ? 'cancel_booking' : 'confirm_booking', { booking_id }],
  );
}

/**
 * Does what the customer has just said yes to, and says the tool's receipt. It is the only place where the node books,
 * moves or cancels. `again`: the diary has changed since, and the task must be asked about again.
 */
export async function carryOut(desk: Desk, task: Task): Promise<'done' | 'again' | 'refused'> {
  if (task.goal === 'change' || task.goal === 'wait')
    throw new Error(`Nothing is confirmed for "${task.goal}"`);
  const outcome = OUTCOMES[task.goal];
  // Whatever happens from here, the yes is spent.
  desk.dialogue.question = undefined;
  if (await changedMeanwhile(desk, task)) return 'again';
  for (const [tool, input] of callsFor(task)) {
    const step = await desk.call(tool, input);
    if (!step.ok) return refused(desk, task, step);
    desk.say(outcome, { receipt: step.receipt });
    // Each of these tools gives the booking.
    desk.written = withoutNotes(step.result as BookingResult);
  }
  desk.memory.last = outcome === 'cancelled' ? undefined : desk.written;
  desk.outcome = outcome;
  return 'done';
}

/** Staff may have moved a booking since it was said back. The task then gets it as it is now. */
async function changedMeanwhile(desk: Desk, task: Task): Promise<boolean> {
  if (task.goal !== 'move' && task.goal !== 'cancel') return false;
  const now = await desk.bookings();
  const said = task.bookings;
  task.bookings = said.map((one) => now.find(({ booking_id }) => booking_id === one.booking_id) ?? one);
  return task.bookings.some(
    ({ starts_at, resource }, at) => starts_at !== said[at]?.starts_at || resource !== said[at]?.resource,
  );
}

async function refused(desk: Desk, task: Task, { code = '' }: ToolStep): Promise<'again' | 'refused'> {
  const { slot } = task;
  if (slot && (TIME_IS_GONE.includes(code) || code === 'already_booked')) {
    desk.say(code === 'already_booked' ? code : 'just_taken', { slot: inFull(slot) });
    if (code !== 'already_booked' || task.forOther || task.goal === 'move') {
      wishFor(task, [exactly(slot)]);
      return 'again';
    }
    desk.finish('none');
  } else if (NEEDS_A_PERSON.includes(code)) await desk.handOverTooLate(task);
  else if (code === 'too_many_bookings') desk.finish('none', 'too_many');
  else if (task.goal === 'offer') desk.finish('none', 'offer_expired');
  else if (task.bookings.length > 0 && (code === 'booking_cancelled' || code === 'not_found'))
    desk.finish('none', 'booking_gone');
  else throw new DiaryTrouble(code);
  return 'refused';
}

/** Of a wish for certain weekdays. Each day takes one of a customer's five places on the waiting list. */
const DAYS_WAITED_FOR = 4;

/** Puts them on the waiting list for each time that would do. That books nothing, so it needs no yes. */
export async function joinWaitingList(desk: Desk, { service, resources, when, name }: Task): Promise<void> {
  const wishes =
    when.length > 0 ? when.flatMap((wish) => dayByDay(wish).slice(0, DAYS_WAITED_FOR)) : [ANY_TIME];
  let joined = false;
  for (const {
    days,
    times: [time],
    hours,
  } of wishes) {
    const before = time ? addMinutes(time, 1) : hours?.to;
    const { ok } = await desk.call('join_waitlist', {
      service,
      resource: resources.length === 1 ? resources[0] : undefined,
      name,
      ...days,
      after: time ?? hours?.from,
      before: before === '24:00' ? undefined : before,
    });
    joined ||= ok;
  }
  desk.finish(joined ? 'waiting' : 'none', joined ? 'waiting' : 'cannot_wait');
}

export const noteFrom = (words: string): string => words.slice(0, 300).toWellFormed();

/** Notes their words on a booking. With none to note them on, a person is told, with this reason. */
export async function noteOn(
  desk: Desk,
  booking: BookingResult | undefined,
  words: string,
  reason: string,
): Promise<void> {
  const noted =
    booking &&
    (
      await desk.call('note_booking', {
        booking_id: booking.booking_id,
        note: noteFrom(words),
      })
    ).ok;
  if (!noted) return desk.handOver(reason);
  desk.say('late_noted', { booking: inFull(booking) });
  desk.finish('none', undefined, []);
}
