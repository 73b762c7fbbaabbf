import { afterRejection, beforeKept, beforeTheOther } from './cues.js';
import { type Desk, inFull } from './desk.js';
import { bookingsMeant, takeDetails } from './details.js';
import { goalOf } from './goal.js';
import { type Heard, hasDetails, hasTimes, readText } from './hear.js';
import { signature } from './names.js';
import { askNext, askWhich } from './questions.js';
import { twoRequests } from './several.js';
import { newTask, type Task } from './state.js';
import { dayOf, onDay } from './wish.js';
import { carryOut } from './writes.js';

/** Begins a new booking, or a place on the waiting list, with all that the message gave. */
export async function startBooking(desk: Desk, heard: Heard, task: Task): Promise<void> {
  const [first, then] = (await twoRequests(desk, heard)) ?? [];
  const part = first === undefined ? undefined : await readText(desk, first, null);
  // In "ah, y otra para mi marido", the first part asks for nothing.
  const own = part && (hasDetails(part) || goalOf(part) || part.number) ? part : heard;
  task.further = own !== heard ? then : undefined;
  task.service ??= heard.has('same') ? desk.memory.last?.service : desk.memory.service;
  Object.assign(desk.dialogue, { task, question: undefined });
  await takeDetails(desk, task, own.name ? own : { ...own, name: await signature(desk, own) });
  // In "for me and my son on Thursday", the day and the service are for both.
  if (own !== heard) {
    const shared = {
      when: hasTimes(own) ? [] : heard.when.slice(0, 1),
      services: task.service ? [] : heard.services,
    };
    await takeDetails(desk, task, { ...(await readText(desk, '')), ...shared });
  }
  await askNext(desk, task);
}

/** Begins the further booking that `earlier`'s message asked for. It is for the same day and service unless it says. */
export async function startFurther(desk: Desk, earlier: Task, heard: Heard): Promise<void> {
  const task = newTask('book');
  task.service = earlier.service;
  task.forOther = !hasTimes(heard) && heard.services.length === 0 ? true : undefined;
  if (earlier.slot) task.when = [{ ...onDay(dayOf(earlier.slot)), hours: earlier.when[0]?.hours ?? null }];
  if (earlier.furtherAt)
    task.when = [{ ...earlier.furtherAt, days: earlier.furtherAt.days ?? task.when[0]?.days ?? null }];
  desk.outcome = undefined;
  desk.say('next_booking');
  await startBooking(desk, earlier.furtherAt ? { ...heard, when: [] } : heard, task);
}

/** Begins to move, cancel or confirm one of their bookings. `task` may already know which. */
export async function startChange(desk: Desk, heard: Heard, task: Task): Promise<void> {
  const { goal } = task;
  const all = await desk.bookings();
  const atHand = all.filter(({ booking_id }) => task.bookings.some((own) => own.booking_id === booking_id));
  const answersWhich = desk.dialogue.question?.about === 'which' && desk.dialogue.task === task;
  const listed = (answersWhich && desk.dialogue.question?.bookings) || all;
  if (all.length === 0) {
    desk.say('no_bookings');
    return goal === 'move' && hasTimes(heard)
      ? startBooking(desk, heard, newTask('book'))
      : desk.finish('none');
  }

  const whenIsOld = goal !== 'move' || (answersWhich && heard.old.length === 0);
  const spared = answersWhich
    ? afterRejection(heard.text)
    : goal === 'cancel'
      ? beforeKept(heard.text)
      : heard.text;
  const target = spared !== heard.text ? await readText(desk, spared) : heard;
  const picked = answersWhich && typeof target.pick === 'number' ? listed[target.pick] : undefined;
  const keeping = goal === 'cancel' ? beforeTheOther(heard.text) : undefined;
  const kept = keeping ? bookingsMeant(desk, all, await readText(desk, keeping, null), true) : [];
  const others = kept.length === 1 ? all.filter((booking) => booking !== kept[0]) : [];
  const meant =
    others.length > 0 ? others : picked ? [picked] : bookingsMeant(desk, listed, target, whenIsOld);
  const many = heard.has('all') && (goal === 'cancel' || goal === 'attend') && meant.length > 0;
  const staysAtHand =
    atHand.length > 0 && !many && (meant.length === 0 || atHand.some((own) => meant.includes(own)));
  task.bookings = staysAtHand ? atHand : meant.length === 1 || many ? meant : [];
  Object.assign(desk.dialogue, { task, question: undefined });
  if (goal === 'move' && !whenIsOld) {
    // "The week after" can be read only now that the booking is known.
    const again = heard.when.length === 0 && heard.has('relative') && (await readText(desk, heard.text));
    await takeDetails(desk, task, again && again.unread.length === 0 ? again : heard);
  }

  if (task.bookings.length === 0) {
    if (meant.length === 0) desk.say('no_such_booking');
    return askWhich(desk, task, meant.length > 0 ? meant : all);
  }
  const [booking] = task.bookings;
  // "At 5" with no day is on the booking's own day.
  if (booking && answersWhich)
    task.when = task.when.map((wish) => (wish.days ? wish : { ...wish, days: onDay(dayOf(booking)).days }));
  if (goal !== 'attend' || heard.question || heard.byModel) return askNext(desk, task);
  if ((await carryOut(desk, task)) === 'done') desk.finish('confirmed', undefined, []);
}

export async function listBookings(desk: Desk): Promise<void> {
  const bookings = await desk.bookings();
  if (bookings.length === 0) desk.say('no_bookings');
  else desk.say('list', { bookings: bookings.map((booking) => `- ${inFull(booking)}`).join('\n') });
  if (desk.dialogue.question) desk.resume();
  else
    desk.finish('listed', undefined, bookings.length > 0 ? ['book', 'move', 'cancel', 'person'] : undefined);
}
