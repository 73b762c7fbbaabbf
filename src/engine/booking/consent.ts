import type { Want } from '../language/reading.js';
import { splitClause } from './cues.js';
import type { Desk } from './desk.js';
import { type Heard, hasDetails, readText } from './hear.js';
import type { Goal, Task } from './state.js';
import { isAt } from './wish.js';

/** What a yes may want besides, and still be a yes to this. */
const AGREEING: Partial<Record<Goal, Want[]>> = {
  book: ['book', 'confirm'],
  offer: ['book', 'confirm'],
  move: ['move', 'book', 'confirm'],
  cancel: ['cancel', 'back_out', 'confirm'],
  attend: ['confirm'],
};

/** Whether all that a message names is so of what was said back. */
export function namesTheSame(task: Task, heard: Heard): boolean {
  const things = task.slot
    ? [{ service: task.service ?? task.bookings[0]?.service, name: task.name, ...task.slot }]
    : task.bookings;
  const old = [...heard.old, ...(task.goal === 'cancel' ? heard.not : [])];
  if (things.length === 0) return !hasDetails(heard);
  return (
    (task.goal === 'cancel' || heard.not.length === 0) &&
    heard.prefers === null &&
    !(task.slot && heard.stranger) &&
    heard.notResources.length === 0 &&
    (old.length === 0 ||
      (task.goal === 'book' ? things : task.bookings).every((thing) => isAt(thing, old))) &&
    (task.goal !== 'book' || !heard.whose || (heard.whose === 'other') === Boolean(task.forOther)) &&
    things.every(
      (thing) =>
        (heard.when.length === 0 || isAt(thing, heard.when)) &&
        (heard.resources.length === 0 || heard.resources.includes(thing.resource)) &&
        (heard.services.length === 0 || heard.services.includes(thing.service ?? '')) &&
        (!heard.name || heard.name === thing.name),
    )
  );
}

/** With `askedTwice`, a second yes that hedges nothing counts, though the reader does not know all its words. */
function agrees(task: Task, heard: Heard, askedTwice = false): boolean {
  const { goal } = task;
  const wants = heard.wants.filter((want) => want !== 'thanks' && want !== 'greeting');
  const allowed = AGREEING[goal] ?? [];
  if (heard.stale || heard.byModel || heard.unread.length > 0 || !namesTheSame(task, heard)) return false;
  if (
    !wants.every((want) => allowed.includes(want)) ||
    heard.declines.some((want) => want === goal || (goal === 'attend' && want === 'confirm'))
  )
    return false;
  // "Yes, I'll be there" is no yes to cancelling, and "yes, both" none to cancelling one.
  if (goal === 'cancel' && !heard.has('cancels') && heard.has('keeps') && !wants.includes('cancel'))
    return false;
  if (goal === 'cancel' && heard.has('all') && task.bookings.length === 1 && wants.includes('cancel'))
    return false;
  if (heard.answer === 'yes') return true;
  // "Yes, I can't come" gives the reason for cancelling.
  const denies = heard.has('denies') && !wants.includes('cancel');
  if (heard.leans === 'no' || heard.question || heard.has('hedges')) return false;
  if (
    askedTwice &&
    heard.leans === 'yes' &&
    !denies &&
    !heard.has('doubts') &&
    !heard.has('putsOff') &&
    !heard.has('wavers')
  )
    return true;
  if (goal === 'attend') return wants.includes('confirm') || heard.leans === 'yes';
  return goal === 'cancel' && heard.has('justCancel');
}

/**
 * Whether a message is a yes to the very thing that was said back. `rest` is what follows the yes, when that is another
 * matter: a further booking, or a question on which the yes does not hang.
 */
export async function consentIn(desk: Desk, task: Task, heard: Heard): Promise<{ rest?: Heard } | undefined> {
  const [first, second] = splitClause(heard.text) ?? [];
  if (first && second && !heard.has('hedges') && !heard.stale && !heard.byModel) {
    const [yes, rest] = [await readText(desk, first), await readText(desk, second, null)];
    const further =
      (rest.has('another') || rest.has('oneFor')) &&
      rest.leans !== 'no' &&
      (rest.whose === 'other' ||
        (rest.has('besides') && (hasDetails(rest) || rest.has('aBooking') || rest.has('oneMore'))));
    const aside = rest.question && rest.has('aside') && !hasDetails(rest) && rest.wants.length === 0;
    if (yes.answer === 'yes' && agrees(task, yes) && (further || aside)) return { rest };
  }
  return agrees(task, heard, desk.dialogue.question?.doubted) ? {} : undefined;
}
