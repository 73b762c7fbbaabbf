import { escapeMarkdown } from '../../sdk/markdown.js';
import type { BookingResult } from '../diary-tools.js';
import { fits } from '../language/reading.js';
import { fold } from '../text.js';
import type { Desk } from './desk.js';
import { type Heard, hasTimes } from './hear.js';
import { lacksService, sayResources, sayServices } from './missing.js';
import { wantsTwo, withFirstTime } from './several.js';
import type { Question, Slot, Task } from './state.js';
import { isGeneral } from './synonyms.js';
import { clockOf, dayOf, exactly, isAt, isExact, keepWeekday, takeTimes, wishFor } from './wish.js';
import { noteFrom } from './writes.js';

export const PERSON_NAME = /^\p{L}[\p{L}\p{M} .'’-]{1,80}$/u;

/** Takes all that a message says about a booking or a move into its task: a first wish, a pick or a correction. */
export async function takeDetails(desk: Desk, task: Task, given: Heard): Promise<void> {
  const { dialogue } = desk;
  const { question } = dialogue;
  const listed = question?.slots ?? [];
  if (task.goal === 'book' && (await wantsTwo(desk, given))) task.further ??= '';
  const heard = withFirstTime(task, listed, given);
  const picked = typeof heard.pick === 'number' ? question?.slots?.[heard.pick] : undefined;
  // "Thursday" asks for that day's times, even when the list had just one of them.
  const narrows =
    heard.when.length > 0 && heard.when.every(({ times }) => times.length === 0) && !heard.has('points');
  const chosen = narrows ? earliestOf(listed, heard) : (picked ?? endOfList(listed, heard));

  if (chosen) task.slot = chosen;
  else if (hasTimes(heard) && !onlyWidens(task, heard, question)) {
    const before = wishKey(task);
    takeTimes(task, dialogue, heard);
    if (heard.has('sameDay') && !heard.has('denies')) keepWeekday(task);
    // Whoever asks again for just what was listed will take any of it.
    if (heard.when.length > 0 && !heard.question && heard.prefers !== 'latest' && wishKey(task) === before)
      task.slot = question?.slots?.find((slot) => isAt(slot, task.when));
  } else if (heard.has('sooner')) task.soonest = true;
  // A name or a doctor does not ask for the next page of times.
  else if (!task.slot) task.shown = [];
  await takeResources(desk, task, heard);
  if (task.goal !== 'move') {
    await takeService(desk, task, heard);
    takeName(desk, task, heard);
    if (heard.has('note')) {
      task.note = noteFrom([task.note ?? [], heard.text].flat().join('\n'));
      desk.say('noted');
    }
  }
}

/** The wished times as text, to compare. It lists the values, since a stored object's keys come back in another order. */
function wishKey({ when }: Task): string {
  return JSON.stringify(
    when.map(({ days, weekday, weekdays, times, hours }) => [
      days?.from,
      days?.to,
      weekday,
      weekdays,
      times,
      hours?.from,
      hours?.to,
    ]),
  );
}

/** Asked for the service or the name, "in the morning, if possible" does not take back the 10:00 that they chose. */
function onlyWidens(task: Task, { when, not, prefers }: Heard, question?: Question): boolean {
  const [chosen] = task.slot ? [exactly(task.slot)] : isExact(task) ? task.when : [];
  const asksOther = question?.about === 'service' || question?.about === 'name';
  if (!chosen || !asksOther || not.length > 0) return false;
  // "Whichever is the usual one" is about the service.
  if (prefers) return prefers === 'any' && when.length === 0;
  return when.some((wish) => fits(wish, chosen.days?.from, chosen.times[0]));
}

/** "The earliest on Wednesday" takes the first of that day in a list. */
function earliestOf(slots: Slot[], { when, not, prefers }: Heard): Slot | undefined {
  if (prefers !== 'soonest' || not.length > 0) return undefined;
  return slots.find((slot) => when.some((wish) => fits(wish, dayOf(slot), clockOf(slot))));
}

/** "Any" and "the earlier one" take the first of a list, and "the later one" its last. */
function endOfList(slots: Slot[], heard: Heard): Slot | undefined {
  const { when, not, prefers, anyResource } = heard;
  if (when.length + not.length > 0 || anyResource) return undefined;
  if (prefers === 'any' || prefers === 'soonest') return slots[0];
  if (!heard.has('endOfList') || (prefers !== 'earlier' && prefers !== 'later')) return undefined;
  return slots.at(prefers === 'earlier' ? 0 : -1);
}

/** The chosen time becomes the wished one, since it may not be free for another service or resource. */
function searchAgain(task: Task): void {
  if (task.slot) wishFor(task, [exactly(task.slot)]);
  task.shown = [];
}

async function takeResources(desk: Desk, task: Task, heard: Heard): Promise<void> {
  const { resources, notResources, anyResource, stranger } = heard;
  if (stranger) await sayResources(desk, stranger);
  if (resources.length + notResources.length === 0 && !anyResource) return;
  const all = (await desk.catalogue()).resources.map(({ name }) => name);
  task.resources = (resources.length > 0 ? resources : all).filter((name) => !notResources.includes(name));
  if (!task.slot || !task.resources.includes(task.slot.resource)) searchAgain(task);
}

async function takeService(desk: Desk, task: Task, heard: Heard): Promise<void> {
  const { services } = await desk.catalogue();
  const { question } = desk.dialogue;
  const picked = typeof heard.pick === 'number' ? question?.services?.[heard.pick] : undefined;
  const general =
    question?.about === 'service' && heard.has('needsALook') ? services.find(isGeneral)?.name : undefined;
  // "Not a cleaning, a check-up" names the one that it corrects too.
  const named =
    heard.services.length > 1 ? heard.services.filter((name) => name !== task.service) : heard.services;
  const name = (named.length === 1 ? named[0] : picked) ?? general;
  if (!name && !task.service && lacksService(heard)) await sayServices(desk);
  if (name && name !== task.service) {
    if (task.slot && !task.service) task.resources = [task.slot.resource];
    task.service = name;
    searchAgain(task);
  }
  const givers = services.find((service) => service.name === task.service)?.resources;
  const [wanted] = task.resources;
  if (!givers?.length || !wanted || !task.service) return;
  task.resources = task.resources.filter((resource) => givers.includes(resource));
  if (task.resources.length === 0)
    desk.say('not_given', { resource: escapeMarkdown(wanted), service: escapeMarkdown(task.service) });
}

function takeName(desk: Desk, task: Task, { name, whose }: Heard): void {
  if (whose && (whose === 'other') !== Boolean(task.forOther)) task.name = undefined;
  if (whose) task.forOther = whose === 'other';
  if (!name) return;
  task.name = name;
  if (!task.forOther) desk.memory.name = name;
}

/** The customer's own name, if they have given it or their channel has. */
export function ownName({ memory, turn }: Desk): string | undefined {
  const known = turn.contact?.name ?? '';
  return memory.name ?? (PERSON_NAME.test(known) ? known : undefined);
}

/** Whether a message has the first name of whom a booking is for, also as "Lily's". */
export function namesHolder({ text }: Heard, { name }: BookingResult): boolean {
  const [first] = fold(name ?? '?').whole.split(' ');
  return fold(text)
    .whole.split(/[^\p{L}]+/u)
    .some((word) => word === first || word === `${first}s`);
}

/**
 * Those of a customer's bookings that a message may mean. Empty if it names a time at which they have none.
 * `whenIsOld`: the times in it are a booking's, and not new ones.
 */
export function bookingsMeant(
  desk: Desk,
  bookings: BookingResult[],
  heard: Heard,
  whenIsOld: boolean,
): BookingResult[] {
  const times = heard.old.length > 0 ? heard.old : [...heard.not, ...(whenIsOld ? heard.when : [])];
  let left = times.length > 0 ? bookings.filter((booking) => isAt(booking, times)) : bookings;
  // Asked which, "not Monday's" rules that one out, where "I can't on Monday" names it.
  if (
    desk.dialogue.question?.about === 'which' &&
    heard.old.length === 0 &&
    heard.not.length > 0 &&
    !heard.has('hindered')
  )
    left = bookings.filter(
      (booking) => !isAt(booking, heard.not) && (heard.when.length === 0 || isAt(booking, heard.when)),
    );
  if (left.length === 0 && heard.old.length === 0 && !whenIsOld) left = bookings;

  const own = ownName(desk);
  const tests: ((booking: BookingResult) => boolean)[] = [
    (booking) => namesHolder(heard, booking),
    ({ service }) => heard.services.includes(service ?? ''),
    ({ resource }) => heard.resources.includes(resource),
    ({ name }) => Boolean(own && heard.whose) && (name === own) === (heard.whose === 'self'),
  ];
  for (const test of tests) if (left.some(test)) left = left.filter(test);
  return left;
}
