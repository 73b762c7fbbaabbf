import { takeAnswer } from './answers.js';
import type { Desk } from './desk.js';
import { bookingsMeant } from './details.js';
import { goalOf } from './goal.js';
import { type Heard, hasDetails, hasTimes } from './hear.js';
import { listBookings, startBooking, startChange } from './requests.js';
import { type Goal, newTask, type Task } from './state.js';
import { isAt } from './wish.js';
import { noteOn } from './writes.js';

const MAX_COURTESY_WORDS = 6;

/** Takes a message while no question is open. */
export async function takeRequest(
  desk: Desk,
  heard: Heard,
  sent: boolean,
  declined?: Task,
): Promise<boolean> {
  const { last } = desk.memory;
  const goal = goalOf(heard);
  const corrects =
    (hasTimes(heard) || heard.resources.length > 0) && !heard.has('another') && !heard.whose && !heard.name;

  if (declined && !heard.button && corrects && (!goal || goal === 'book' || goal === 'move')) {
    const question = { about: 'time' as const, reply: { text: '', buttons: [] } };
    Object.assign(desk.dialogue, { task: declined, question });
    return takeAnswer(desk, declined, question, heard);
  }
  // A second press of Confirm.
  if (goal === 'attend' && heard.answer === 'yes' && last && !hasDetails(heard)) {
    await listBookings(desk);
    return true;
  }
  const renames = heard.has('renames') && !hasTimes(heard) && !heard.has('another') && !heard.has('denies');
  if (renames && (await desk.bookings()).length > 0) {
    await desk.handOver('They want another name on a booking.');
    return true;
  }
  if (!goal && heard.has('note') && (await desk.bookings()).length > 0) {
    const [booking] = bookingsMeant(desk, await desk.bookings(), heard, true);
    await noteOn(desk, booking, heard.text, 'They want to leave a note.');
    return true;
  }
  const takesBack = !goal && last && corrects && heard.has('instead');
  const change = takesBack ? undefined : await asChange(desk, heard);
  if (change) {
    await startChange(desk, change, newTask(hasTimes({ ...change, not: [] }) ? 'move' : 'change'));
    return true;
  }
  const meant = takesBack ? 'move' : await goalMeant(desk, heard, sent);
  if (!meant) return takeCourtesy(desk, heard);
  // "Cancel it" is about what was just booked, and "cancel my appointment" about any.
  const atHand = last && (takesBack || heard.has('it')) ? [last] : [];
  if (meant === 'book' || meant === 'wait') await startBooking(desk, heard, newTask(meant));
  else await startChange(desk, heard, newTask(meant, atHand));
  return true;
}

/**
 * Somebody with a booking who tells of a hindrance, or wants a day "instead", means that booking and not a second one.
 * Gives the message with that booking's day as the old time.
 */
async function asChange(desk: Desk, heard: Heard): Promise<Heard | undefined> {
  const ofTheirs = heard.has('hindered') || heard.prefers === 'earlier' || heard.prefers === 'later';
  const hints = ofTheirs || heard.has('replaces');
  const asksAnew = heard.has('another') || heard.has('requests') || heard.whose || heard.services.length > 0;
  if (!hints || asksAnew || heard.when.length === 0 || (goalOf(heard) ?? 'book') !== 'book') return undefined;
  const bookings = await desk.bookings();
  if (bookings.length === 0) return undefined;
  const [first, ...rest] = heard.when;
  const isTheirs = first && ofTheirs && bookings.some((booking) => isAt(booking, [first]));
  if (isTheirs && heard.old.length + heard.not.length === 0) return { ...heard, old: [first], when: rest };
  return heard.has('hindered') || heard.has('replaces') ? heard : undefined;
}

/** What a message asks for, also when it does not say so: a day alone wants a booking. */
async function goalMeant(desk: Desk, heard: Heard, sent: boolean): Promise<Goal | undefined> {
  const { when, not, prefers, question } = heard;
  const goal = goalOf(heard);
  if (goal === 'book' && not.length > 0 && !heard.has('another'))
    return (await desk.bookings()).some((booking) => isAt(booking, not)) ? 'move' : goal;
  if (
    (!goal || goal === 'book') &&
    heard.has('changes') &&
    !heard.has('policy') &&
    heard.services.length + when.length > 0 &&
    (await desk.bookings()).length > 0
  )
    return 'move';
  if (goal || heard.declines.includes('book') || heard.has('menu')) return goal;
  if (hintsAtChange(heard) && (await desk.bookings()).length > 0)
    return when.length > 0 || prefers ? 'move' : 'change';
  if (heard.wants.includes('thanks') && !question && when.length === 0 && heard.services.length === 0)
    return undefined;

  const names =
    heard.services.length + heard.resources.length > 0 ||
    heard.has('hurts') ||
    heard.stranger ||
    heard.has('requests') ||
    (heard.whose && heard.has('another'));
  const asks = question ? sent && desk.turn.trace.has('model') : sent || names;
  return when.length > 0 || prefers === 'soonest' || prefers === 'latest' || asks ? 'book' : undefined;
}

/** Whether it makes sense only of a booking that they have: "can I come an hour later?", "something came up". */
function hintsAtChange(heard: Heard): boolean {
  const { prefers, not, old, when } = heard;
  if (prefers && prefers !== 'any' && prefers !== 'soonest' && prefers !== 'latest') return true;
  return (
    old.length > 0 ||
    (not.length > 0 && (when.length === 0 || heard.has('hindered'))) ||
    (heard.has('hindered') && !heard.question)
  );
}

/** A greeting, thanks or a bare "ok" asks for nothing, and is no failure. */
export function takeCourtesy(desk: Desk, heard: Heard): boolean {
  const { task, question } = desk.dialogue;
  // "Sí, querida, gracias" is a yes to be asked about again.
  if (question?.about === 'confirm' && heard.leans === 'yes') return false;
  const short = heard.text.trim().split(/\s+/).length <= MAX_COURTESY_WORDS;
  // Thanks for a reminder need no more, but thanks in place of a yes leave the matter stuck.
  const awaitsYes = question?.about === 'confirm' && task?.goal !== 'attend';
  const closes =
    (heard.wants.includes('thanks') && !awaitsYes) ||
    (!question && (heard.answer || heard.wants.includes('back_out') || heard.declines.length > 0));
  if (
    !heard.has('menu') &&
    !heard.button &&
    !(
      short &&
      (heard.wants.includes('greeting') ||
        (question && (heard.has('wavers') || heard.has('remarks'))) ||
        (closes && !heard.question))
    )
  )
    return false;
  if (!question && closes && !heard.button && !heard.has('menu')) desk.finish('none', 'welcome', []);
  else desk.resume();
  return true;
}
