import { escapeMarkdown } from '../../sdk/markdown.js';
import type { BookingResult } from '../diary-tools.js';
import { type Desk, inFull, type Service } from './desk.js';
import { ownName } from './details.js';
import type { Question, Task, Wording } from './state.js';
import { isGeneral } from './synonyms.js';
import { TimeSearch } from './times.js';
import { isExact } from './wish.js';
import { joinWaitingList } from './writes.js';

/** With one other button, they fill a WhatsApp list. Any other service can be typed. */
const MAX_LISTED = 9;
const MAX_SHOWN = 100;

/** Asks for the first thing that a task lacks. When it lacks nothing, it is said back for a yes. */
export async function askNext(desk: Desk, task: Task): Promise<void> {
  desk.dialogue.task = task;
  if (task.goal === 'book' || task.goal === 'wait') return askToBook(desk, task);
  if (task.goal === 'offer') return desk.ask({ about: 'confirm' }, ['confirm_offer'], ['yes', 'back']);

  const [first] = task.bookings;
  if (!first) return askWhich(desk, task, await desk.bookings());
  const booking = task.bookings.map(inFull).join(' + ');
  if (task.goal === 'attend')
    return desk.ask({ about: 'confirm' }, ['confirm_attend', { booking }], ['yes', 'move_it', 'cancel_it']);
  if (task.bookings.some(({ locked }) => locked)) return desk.handOverTooLate(task);
  if (task.goal === 'change')
    return desk.ask({ about: 'change' }, ['ask_change', { booking }], ['move_it', 'cancel_it', 'keep']);
  if (task.goal === 'cancel')
    return desk.ask({ about: 'confirm' }, ['confirm_cancel', { booking }], ['yes_cancel', 'keep']);

  if (task.resources.length === 0) task.resources = [first.resource];
  if (!task.slot) await askTime(desk, task, undefined);
  if (!task.slot) return;
  const wording: Wording = ['confirm_move', { booking, slot: inFull(task.slot) }];
  desk.ask({ about: 'confirm' }, wording, ['yes', 'other_time', 'keep']);
}

export function askWhich(desk: Desk, task: Task, bookings: BookingResult[]): void {
  desk.dialogue.task = task;
  const listed = bookings.slice(0, MAX_LISTED + 1);
  const named = new Set(listed.map(({ name }) => name)).size > 1;
  const labels = listed.map(({ label, name }) => (named && name ? `${label} · ${name}` : label));
  desk.ask(
    { about: 'which', bookings: listed },
    ['ask_which'],
    listed.length > MAX_LISTED ? [] : ['back'],
    labels,
  );
}

/** A question that is asked again, because the answer gave something else, first says that this was heard. */
function acknowledge(desk: Desk, about: Question['about']): void {
  if (desk.dialogue.question?.about === about && !desk.hasSpoken) desk.say('noted');
}

async function askToBook(desk: Desk, task: Task): Promise<void> {
  const { services, resources } = await desk.catalogue();
  if (resources.length === 0) {
    // The refusal tells the admin, on the run, what is missing.
    await desk.call('query_available_slots', {});
    return desk.finish('none', 'no_hours', ['person']);
  }
  const isGiven = (service: Service): boolean =>
    task.resources.some((name) => service.resources.includes(name));
  const possible = services.some(isGiven) ? services.filter(isGiven) : services;
  if (possible.length === 1) task.service ??= possible[0]?.name;

  // Whoever asks about a day or a doctor sees times at once, for the likeliest service that most resources give.
  const showsTimes =
    task.goal === 'book' && !task.slot && !isExact(task) && task.when.length + task.resources.length > 0;
  if (!task.service && possible.length > 0 && !showsTimes) {
    const names = possible.slice(0, MAX_LISTED).map(({ name }) => name);
    acknowledge(desk, 'service');
    return desk.ask({ about: 'service', services: names }, ['ask_service'], ['back'], names);
  }
  if (task.goal === 'book' && !task.slot) {
    const [easiest] = possible.toSorted(
      (a, b) =>
        b.resources.length - a.resources.length ||
        Number(isGeneral(b)) - Number(isGeneral(a)) ||
        a.minutes - b.minutes,
    );
    await askTime(desk, task, task.service ?? easiest?.name);
    if (!task.slot) return;
    if (!task.service && easiest) return askToBook(desk, task);
  }

  // A profile's one word may be a nickname, so it is taken only when they say that the booking is in their name.
  const own = task.forOther ? undefined : ownName(desk);
  if (own?.includes(' ') || desk.memory.name || task.forOther === false) task.name ??= own;
  if (!task.name) {
    const again = desk.dialogue.question?.about === 'name' && task.forOther === false;
    if (!again) acknowledge(desk, 'name');
    return desk.ask({ about: 'name' }, [again ? 'ask_own_name' : 'ask_name'], []);
  }
  if (!task.slot) return joinWaitingList(desk, task);
  const booking = inFull({ ...task.slot, service: task.service });
  const wording: Wording = ['confirm_book', { booking, name: escapeMarkdown(task.name) }];
  desk.ask({ about: 'confirm' }, wording, ['yes', 'other_time', 'rename', 'back']);
}

/** Lists the free times. If just one fits what was asked for, it is chosen, and nothing is asked. */
async function askTime(desk: Desk, task: Task, service: string | undefined): Promise<void> {
  const { question } = desk.dialogue;
  const { slots, nearest } = await new TimeSearch(desk, task, service).find();
  const [first] = slots;
  const booking = task.bookings.map(inFull).join();
  const waits = task.goal === 'book';
  if (!first) {
    if (!waits) return desk.finish('none', 'no_slots', ['person']);
    return desk.ask({ about: 'time', slots }, ['no_slots'], ['wait', 'back']);
  }
  const labels = slots.map(({ label }) => label);
  if (!nearest && task.when.length > 0 && task.shown.length === 0 && slots.length === 1) {
    task.slot = first;
    return;
  }
  if (booking && question?.about !== 'time' && question?.about !== 'confirm') desk.say('moving', { booking });
  task.shown = [...task.shown, ...slots.map(({ starts_at }) => starts_at)].slice(-MAX_SHOWN);
  const wording: Wording = [nearest ? 'ask_nearest' : 'ask_time'];
  desk.ask({ about: 'time', slots }, wording, [nearest && waits ? 'wait' : 'more', 'back'], labels);
}
