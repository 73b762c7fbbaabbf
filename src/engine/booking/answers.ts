import { consentIn, namesTheSame } from './consent.js';
import type { Desk } from './desk.js';
import { namesHolder, takeDetails } from './details.js';
import { goalOf } from './goal.js';
import { type Heard, hasDetails, hasTimes, readText } from './hear.js';
import { withName } from './names.js';
import { askNext } from './questions.js';
import { startBooking, startChange, startFurther } from './requests.js';
import { takesBoth, twoRequests } from './several.js';
import { answerAside, isAside } from './side-questions.js';
import { type Goal, newTask, type Question, type Task } from './state.js';
import { dayOf, isAt, onDay, turnDown, wishFor } from './wish.js';
import { carryOut } from './writes.js';

/** Takes a yes to what was said back, if the message is one. */
export async function takeYes(desk: Desk, task: Task, heard: Heard): Promise<boolean> {
  const consent = await consentIn(desk, task, heard);
  if (!consent) return false;
  const result = await carryOut(desk, task);
  if (result === 'again') await askNext(desk, task);
  if (result !== 'done') return true;

  const { rest } = consent;
  const further =
    rest && !isAside(rest) ? rest : task.further !== undefined && (await readText(desk, task.further, null));
  if (rest && isAside(rest) && !(await answerAside(desk, rest))) desk.say('no_answer');
  if (further) await startFurther(desk, task, further);
  else desk.finish(desk.outcome ?? 'none', undefined, task.goal === 'attend' ? [] : undefined);
  return true;
}

/** Takes a message while a question is open, and says whether it made anything of it. */
export function takeAnswer(desk: Desk, task: Task, question: Question, heard: Heard): Promise<boolean> {
  if (task.goal === 'offer') return answerOffer(desk, task, heard);
  const seeksTime =
    task.goal === 'book' || task.goal === 'wait' || (task.goal === 'move' && question.about !== 'which');
  return seeksTime
    ? answerOnTimes(desk, task, question, heard)
    : answerOnBooking(desk, task, question, heard);
}

/** Whether it gives up, with nothing to go on with. */
function backsOut(heard: Heard): boolean {
  return (
    (heard.wants.includes('back_out') || heard.has('menu') || heard.has('putsOff')) && heard.when.length === 0
  );
}

async function answerOffer(desk: Desk, task: Task, heard: Heard): Promise<boolean> {
  const goal = goalOf(heard);
  const declines = heard.answer === 'no' || heard.wants.includes('back_out') || goal === 'change';
  if (heard.leans === 'yes' || heard.stale || (!declines && heard.when.length === 0)) return false;
  await desk.call('answer_offer', { offer_id: task.offer, accept: false });
  if (heard.when.length > 0) await startBooking(desk, heard, newTask('book'));
  else desk.decline(task);
  return true;
}

/** While a service, a time or a name is sought, or a booking or a move is said back. */
async function answerOnTimes(desk: Desk, task: Task, question: Question, given: Heard): Promise<boolean> {
  const both = question.about === 'service' && task.goal === 'book' && (await twoRequests(desk, given));
  if (both) task.further ??= both[1];
  const heard = both ? await readText(desk, both[0]) : await withName(desk, task, question, given);
  const goal = goalOf(heard);
  const { about, slots = [] } = question;
  const says =
    hasDetails(heard) ||
    typeof heard.pick === 'number' ||
    (about === 'service' && heard.has('needsALook')) ||
    (task.goal === 'book' && heard.has('note')) ||
    takesBoth(task, slots, heard);

  const otherTime =
    heard.prefers === 'other' && !heard.has('day') && !hasDetails({ ...heard, prefers: null });

  if (await turnsElsewhere(desk, task, heard, goal)) return true;
  if (goal === 'wait' && task.goal === 'book') {
    task.goal = 'wait';
    if (says) await takeDetails(desk, task, heard);
    task.slot = undefined;
  } else if (
    heard.button === 'rename' ||
    (about === 'confirm' && task.goal === 'book' && heard.has('wrongName') && !heard.name && !heard.whose)
  ) {
    Object.assign(task, { name: undefined, forOther: true });
    desk.memory.name = undefined;
  } else if (heard.button === 'more' || (about === 'time' && otherTime)) {
    task.slot = undefined;
  } else if (heard.pick === 'none' && heard.when.length === 0 && about === 'time') {
    turnDown(task, slots);
  } else if (
    !says &&
    (backsOut(heard) || heard.declines.includes(task.goal === 'move' ? 'move' : 'book') || goal === 'cancel')
  ) {
    desk.decline(task);
    return true;
  } else if (
    heard.button === 'other_time' ||
    (task.slot && !says && heard.has('wrongTime')) ||
    (task.slot && (otherTime || (!says && (goal === 'move' || goal === 'change'))))
  ) {
    const shown = task.slot ? [task.slot.starts_at] : [];
    const wrongDay = heard.has('wrongTime') && heard.has('day');
    wishFor(task, task.slot && !wrongDay ? [onDay(dayOf(task.slot))] : []);
    task.shown = shown;
  } else if (says) {
    // A yes that corrects nothing, and was not sure, is asked about again.
    if (
      about === 'confirm' &&
      heard.leans === 'yes' &&
      !heard.stale &&
      !heard.has('note') &&
      namesTheSame(task, heard)
    )
      return false;
    await takeDetails(desk, task, heard);
  } else if (heard.answer === 'no' && heard.unread.length === 0) {
    desk.decline(task);
    return true;
  } else if (about === 'time' && goal === 'change') {
    turnDown(task, slots);
  } else if (about === 'time' && heard.answer === 'yes' && slots.length === 1) {
    task.slot = slots[0];
  } else if (goal && (about !== 'confirm' || !heard.leans)) {
    desk.resume();
    return true;
  } else return false;
  await askNext(desk, task);
  return true;
}

/** Begins another task, if the message leaves this one for it. "Change it to Friday" only corrects this one. */
async function turnsElsewhere(
  desk: Desk,
  task: Task,
  heard: Heard,
  goal: Goal | undefined,
): Promise<boolean> {
  const fromMenu = heard.button === 'book' || heard.button === 'move' || heard.button === 'cancel';
  if (goal === 'book' && (fromMenu || (task.goal === 'move' && heard.has('besides')))) {
    await startBooking(desk, heard, newTask('book'));
    return true;
  }
  if (task.goal === 'move') {
    const other =
      goal === 'move' && heard.old.length > 0 && !task.bookings.some((booking) => isAt(booking, heard.old));
    if (!other && goal !== 'cancel') return false;
    await startChange(desk, heard, newTask(goal, task.bookings));
    return true;
  }
  // With no time in view, "cancel the appointment" and "half an hour earlier" can only be about one that they have.
  const isBlank = !task.slot && task.when.length === 0;
  const shifts = isBlank && !task.service && heard.shift !== undefined;
  const change = shifts ? 'move' : goal;
  if (change !== 'move' && change !== 'cancel') return false;
  const bookings = await desk.bookings();
  const ofAnother =
    shifts ||
    heard.has('theirs') ||
    heard.old.length > 0 ||
    (change === 'cancel' && isBlank && heard.has('aBooking') && !backsOut(heard)) ||
    bookings.some((booking) => booking.name !== task.name && !heard.name && namesHolder(heard, booking));
  if (!fromMenu && !(ofAnother && bookings.length > 0)) return false;
  await startChange(desk, heard, newTask(change));
  return true;
}

/** While it is asked which booking, whether to move or cancel it, whether to cancel it, or whether they will come. */
async function answerOnBooking(
  desk: Desk,
  task: Task,
  { about, bookings }: Question,
  heard: Heard,
): Promise<boolean> {
  const picked =
    about === 'change' && heard.number ? (['move', 'cancel'] as const)[heard.number - 1] : undefined;
  const goal = picked ?? goalOf(heard);
  const attending = task.goal === 'attend' && about === 'confirm';
  const start = async (next: Goal): Promise<true> => {
    await startChange(desk, heard, next === task.goal ? task : newTask(next, task.bookings));
    return true;
  };

  if (
    goal === 'wait' ||
    (goal === 'book' &&
      (attending || heard.button || heard.has('besides') || (!hasTimes(heard) && about === 'which')))
  ) {
    await startBooking(desk, heard, newTask(goal));
    return true;
  }
  if (about === 'which') {
    const names =
      typeof heard.pick === 'number' || hasDetails(heard) || heard.old.length > 0 || heard.has('all');
    if (
      !names &&
      (heard.answer === 'no' || heard.pick === 'none' || (backsOut(heard) && goal !== 'cancel'))
    ) {
      desk.decline(task);
      return true;
    }
    if (heard.answer === 'yes' && bookings?.length === 1) return start(task.goal);
    if (goal && goal !== 'change' && goal !== 'book' && goal !== task.goal) return start(goal);
    const words = heard.text.trim().split(/\s+/).length;
    return names || goal || (words <= 4 && !heard.question && !heard.leans) ? start(task.goal) : false;
  }

  if (heard.has('otherOne') && !heard.when.length) {
    const [first, ...more] = (await desk.bookings()).filter(
      ({ booking_id }) => booking_id !== task.bookings[0]?.booking_id,
    );
    if (!first) return false;
    await askNext(desk, newTask(goal === 'move' ? goal : task.goal, more.length > 0 ? [] : [first]));
    return true;
  }
  if (goal === 'move' || goal === 'book') return start('move');
  if (goal === 'cancel') return start('cancel');
  if (
    attending &&
    (goal === 'change' || heard.leans === 'no' || heard.not.length > 0 || heard.has('hindered')) &&
    heard.when.length === 0
  )
    return start('change');
  if (heard.when.length > 0 || heard.prefers) {
    const others = (await desk.bookings()).filter(
      ({ booking_id }) => !task.bookings.some((own) => own.booking_id === booking_id),
    );
    if (task.bookings.some((booking) => isAt(booking, heard.when)) && !heard.prefers) return false;
    return start(
      task.goal === 'cancel' && others.some((booking) => isAt(booking, heard.when)) ? 'cancel' : 'move',
    );
  }
  if (heard.old.length > 0 || (heard.has('all') && !attending)) return start(task.goal);
  const keeps =
    goal === 'attend' || heard.declines.includes('cancel') || (heard.has('keeps') && goal !== 'change');
  if (attending ? heard.has('menu') : keeps || backsOut(heard) || heard.answer === 'no') {
    desk.decline(task);
    return true;
  }
  return false;
}
