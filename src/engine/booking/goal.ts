import type { Want } from '../language/reading.js';
import type { Heard } from './hear.js';
import type { Goal } from './state.js';

const GOALS: Partial<Record<Want, Goal>> = {
  move: 'move',
  cancel: 'cancel',
  waitlist: 'wait',
  confirm: 'attend',
  book: 'book',
};

/** What a message asks to have done. "I can't come" is a move if it names another time, and else leaves that open. */
export function goalOf(heard: Heard): Goal | undefined {
  const [goal] = heard.wants.flatMap((want) => GOALS[want] ?? []);
  if (goal !== 'cancel') return goal;
  if (heard.has('cancels'))
    return heard.wants.includes('book') && !heard.declines.includes('move') && heard.when.length > 0
      ? 'move'
      : 'cancel';
  return (heard.when.length > 0 && heard.old.length + heard.not.length > 0) || heard.wants.includes('book')
    ? 'move'
    : 'change';
}
