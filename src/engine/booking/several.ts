// One message may ask for two bookings, which are made one after the other.
import type { Desk } from './desk.js';
import { type Heard, hasDetails, hasTimes, readText } from './hear.js';
import type { Slot, Task } from './state.js';
import { exactly, isAt } from './wish.js';

const FURTHER =
  /,? (?:y|e|and|plus) (?=(?:tambi[eé]n |also |luego |despu[eé]s |then )?(?:otr[oa]\b(?! d[ií]a)|another\b(?! day| time)|(?:un[oa]?|one) (?:\S+ )?(?:para|for)\b|(?:para |for )?(?:mi|my) (?!nombre|name|n[uú]mero|tel|phone|number)\p{L}|(?:para m[ií]|for me|myself)(?!\p{L})))/iu;

const AND = / (?:y|e|and|plus) /gi;
const MAX_SPLITS = 3;

/** The two requests of "one for me and another for my son", or of "a jab on Tuesday and a check-up on Thursday". */
export async function twoRequests(
  desk: Desk,
  { text, services }: Heard,
): Promise<[string, string] | undefined> {
  const at = ({ index, 0: joint }: RegExpExecArray): [string, string] => [
    text.slice(0, index),
    text.slice(index + joint.length),
  ];
  const found = FURTHER.exec(text);
  if (found) {
    // Not "and my tooth hurts".
    const second = await readText(desk, at(found)[1], null);
    return hasDetails(second) || second.has('oneMore') || /^(?:un|one)/i.test(second.text)
      ? at(found)
      : undefined;
  }
  if (services.length < 2) return undefined;
  for (const parts of [...text.matchAll(AND)].slice(0, MAX_SPLITS).map(at)) {
    const [first, second] = [await readText(desk, parts[0], null), await readText(desk, parts[1], null)];
    const differ =
      second.services.length > 0 && !first.services.some((name) => second.services.includes(name));
    if (first.services.length > 0 && differ && !second.question && !first.has('past')) return parts;
  }
  return undefined;
}

/** Whether a message asks for a second booking without saying more of it: "for both of us", "two cleanings". */
export async function wantsTwo(desk: Desk, heard: Heard): Promise<boolean> {
  const counted = heard.services.length > 0 && /\b(?:dos|2|two) (\p{L}+s)\b/iu.exec(heard.text)?.[1];
  return heard.has('two') || (counted ? (await readText(desk, counted, null)).services.length > 0 : false);
}

/** Whether a message takes both of a list of two times, for two bookings. */
export function takesBoth(task: Task, listed: Slot[], heard: Heard): boolean {
  const isPlain = !hasTimes(heard) && heard.pick === null && !heard.has('denies');
  return task.further !== undefined && listed.length === 2 && heard.has('both') && isPlain;
}

/** Of two times for two bookings, "9 and 9:30", it leaves the first in the message, and keeps the second in the task. */
export function withFirstTime(task: Task, listed: Slot[], heard: Heard): Heard {
  const [, next] = listed;
  if (next && takesBoth(task, listed, heard)) {
    task.furtherAt = exactly(next);
    return { ...heard, pick: 0 };
  }
  const [first, second, third] = heard.when;
  const isPair = first?.times.length && second?.times.length && !third && !heard.has('either');
  if (task.further === undefined || !isPair) return heard;
  task.furtherAt = second;
  const pick = listed.findIndex((slot) => isAt(slot, [first]));
  return { ...heard, when: [first], pick: pick < 0 ? null : pick, whose: null };
}
