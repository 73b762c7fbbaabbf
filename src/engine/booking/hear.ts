import { settingOf } from '../language/locale.js';
import { MAX_READ, read } from '../language/read.js';
import type { Offer, Reading, ReadingContext, Want, When } from '../language/reading.js';
import { languageOf } from '../short-words.js';
import { textKey } from '../text.js';
import { afterCorrection, type Cue, forCues, hasCue, shiftIn } from './cues.js';
import type { Desk } from './desk.js';
import { professionalIn } from './missing.js';
import type { Question, Task } from './state.js';
import { synonymsOf } from './synonyms.js';
import { type Button, TEXT_NAMES } from './texts.js';
import { addDays, clockOf, dayOf, focusOf, onDay } from './wish.js';

/** A message, as the dialogue takes it: the reader's findings, or what its button stands for. */
export interface Heard extends Reading {
  text: string;
  button?: Button;
  /** Minutes from the time at hand: "half an hour later". */
  shift?: number;
  /** Whom it asks to see, if that is none of the resources. */
  stranger?: string;
  /** It answers an earlier question than the open one. */
  stale?: boolean;
  /** A model filled it in, so nothing in it is a yes. */
  byModel?: boolean;
  has(cue: Cue): boolean;
}

const EXPECTS = {
  service: 'choice',
  time: 'time',
  name: 'name',
  which: 'choice',
  change: 'choice',
  confirm: 'yes_no',
} as const;

const BUTTON_WANTS: Partial<Record<Button, Want>> = {
  book: 'book',
  list: 'list',
  move: 'move',
  move_it: 'move',
  cancel: 'cancel',
  cancel_it: 'cancel',
  person: 'person',
  wait: 'waitlist',
  back: 'back_out',
  keep: 'back_out',
};

/** The values of a reminder's and an offer's buttons. */
const NOTICE_BUTTONS = new Map<string, Button>([
  ['confirm', 'yes'],
  ['accept', 'yes'],
  ['move', 'move_it'],
  ['cancel', 'cancel_it'],
  ['decline', 'back'],
]);

// `Button` is made from these same names, which is why the cast holds.
const BUTTONS = TEXT_NAMES.flatMap((name) => (name.startsWith('button_') ? [name.slice(7) as Button] : []));

/** Makes the turn speak the customer's language. A name, a label or a couple of words do not change it. */
export function followLanguage({ turn, memory, dialogue }: Desk): void {
  const { text, button } = turn.message;
  const tells = !button && text.trim().split(/\s+/).length > (dialogue.question?.about === 'name' ? 6 : 2);
  if (tells || !memory.language) memory.language = languageOf(text) ?? memory.language;
  turn.message.language = memory.language ?? turn.message.language;
}

/** What a message may pick from. What was said back is a list of one, which a yes may repeat. */
function offersOf({ about, slots, bookings, services }: Question, task?: Task): Offer[] | undefined {
  if (about === 'confirm') {
    const service = task?.service ?? task?.bookings[0]?.service ?? [];
    const [said, ...more] = task?.slot ? [task.slot] : (task?.bookings ?? []);
    return said && more.length === 0
      ? [{ day: dayOf(said), time: clockOf(said), names: [said.resource].concat(service) }]
      : undefined;
  }
  return (
    services?.map((name) => ({ names: [name] })) ??
    (slots ?? bookings)?.map((slot) => ({ day: dayOf(slot), time: clockOf(slot) }))
  );
}

/** Reads a text against the open question, or against `expects` alone. */
export async function readText(
  desk: Desk,
  text: string,
  expects?: ReadingContext['expects'] | null,
): Promise<Heard> {
  const { config } = desk.turn.agent;
  const { task } = desk.dialogue;
  const question = expects === undefined ? desk.dialogue.question : undefined;
  const { services, resources } = await desk.catalogue();
  const reading = read(text, {
    ...settingOf(config, desk.ports.now()),
    expects: expects ?? (question && EXPECTS[question.about]),
    offered: question && offersOf(question, task),
    confirming: task?.goal === 'cancel' || task?.goal === 'move' ? task.goal : undefined,
    focus: focusOf(desk.dialogue) ?? (desk.memory.last && dayOf(desk.memory.last)),
    resources: resources.map(({ name, aliases }) => ({ id: name, names: [name, ...aliases] })),
    services: services.map((service) => ({
      id: service.name,
      names: [service.name, ...service.aliases, ...synonymsOf(service, services)],
    })),
  });
  const start = text.slice(0, MAX_READ).toWellFormed();
  const folded = forCues(start);
  const heard: Heard = { ...reading, text: start, has: (cue) => hasCue(folded, cue) };
  // A list of times is a sample, so its last entry need not be the latest, unless it is a list of the latest.
  const seeksLatest =
    heard.prefers === 'latest' && !task?.latest && !heard.when.some(({ times }) => times.length > 0);
  if (question?.about === 'confirm' || (seeksLatest && question?.about !== 'which')) heard.pick = null;
  // "Yes, the last of the day is perfect" describes what they chose, and asks for no new list.
  if (question?.about === 'confirm' && task?.latest && heard.prefers === 'latest' && heard.leans === 'yes')
    heard.prefers = null;
  await takeCorrection(desk, heard);
  if (heard.when.some((when) => namesToday(desk, when, heard))) {
    heard.when = heard.when.map((when) => (namesToday(desk, when, heard) ? aWeekOn(when) : when));
    heard.pick = null;
  }
  if (heard.resources.length + heard.notResources.length === 0 && !heard.name)
    heard.stranger = professionalIn(start);

  const current = (task?.slot ?? task?.bookings[0])?.resource;
  if (heard.resources.length === 0 && current && heard.has('otherResource')) heard.notResources = [current];
  else if (heard.resources.length === 0 && heard.has('woman'))
    heard.resources = resources.flatMap(({ name }) => (/^(dra|doctora)\b/i.test(name) ? name : []));

  const shift = heard.wants.includes('late') ? undefined : shiftIn(folded);
  if (!shift) return heard;
  return {
    ...heard,
    shift,
    when: [],
    unread: [],
    answer: null,
    pick: null,
    prefers: shift > 0 ? 'later' : 'earlier',
  };
}

/** "Whitening, I mean a cleaning" and "Wednesday at 11, no, at 12" name two things, and want the last. */
async function takeCorrection(desk: Desk, heard: Heard): Promise<void> {
  const corrected = afterCorrection(heard.text);
  if (corrected === heard.text) return;
  const { services, resources, when } = await readText(desk, corrected, null);
  if (services.length > 0) heard.services = services;
  if (resources.length > 0) heard.resources = resources;
  const [first] = heard.when;
  const [last] = when;
  if (!first || !last || heard.when.length <= when.length || when.length > 1) return;
  const { times, hours } = last.times.length > 0 || last.hours ? last : first;
  Object.assign(heard, { when: [{ ...(last.days ? last : first), times, hours }], pick: null });
}

/** On a Tuesday, "Tuesday" was read as today because today is in the list. It is today only with a time of that list. */
function namesToday({ today, dialogue }: Desk, { weekday, days, times }: When, { pick }: Reading): boolean {
  const listed = dialogue.question?.slots ?? [];
  return (
    Boolean(weekday) &&
    days?.from === today &&
    (pick === null || times.length === 0) &&
    listed.some((slot) => dayOf(slot) !== today)
  );
}

function aWeekOn(when: When): When {
  return { ...when, days: when.days && onDay(addDays(when.days.from, 7)).days };
}

/** The value of the open question's button that the message presses, by its id or by its label. */
function pressedValue({ turn, dialogue }: Desk): string | undefined {
  const { buttons = [], values = [] } = dialogue.question?.reply ?? {};
  const { text, button } = turn.message;
  if (button && /^(yes|pick):/.test(button)) return values.find((value) => value === button);
  return values[buttons.findIndex((label) => textKey(label) === textKey(text))];
}

/** Whether the message was not written in answer to the open question: it quotes another, or was sent before it. */
function answersAnother({ turn: { message }, dialogue }: Desk): boolean {
  const quoted = textKey(message.quoted?.text ?? '').replace(/\W/g, '');
  const asked = textKey(dialogue.question?.reply.text ?? '').replace(/\W/g, '');
  return message.quoted ? !(asked && quoted.includes(asked)) : Boolean(message.early && asked);
}

/** What the turn's message holds. */
export async function hear(desk: Desk): Promise<Heard> {
  const { text, button: sent = '', about } = desk.turn.message;
  const value = pressedValue(desk);
  const [kind, index] = value?.split(':') ?? [];
  const isLabel = (button: Button): boolean =>
    !button.startsWith('yes') &&
    (['es', 'en'] as const).some(
      (language) => textKey(desk.text(`button_${button}`, {}, language)) === textKey(text),
    );
  const button =
    (about && NOTICE_BUTTONS.get(sent)) ??
    BUTTONS.find((name) => name === kind) ??
    (value ? undefined : BUTTONS.find(isLabel));
  const stale = !about && (sent ? sent !== value : answersAnother(desk));
  if (!button && kind !== 'pick') {
    const heard = await readText(desk, text, sent.startsWith('pick:') ? null : undefined);
    return { ...heard, stale };
  }
  const want = button && BUTTON_WANTS[button];
  return {
    ...(await readText(desk, '')),
    button,
    stale,
    wants: want ? [want] : [],
    answer: button === 'yes' ? 'yes' : null,
    pick: kind === 'pick' ? Number(index) : null,
    has: (cue) => cue === 'cancels' && want === 'cancel',
  };
}

/** Whether it says anything of when. */
export function hasTimes({ when, not, prefers }: Heard): boolean {
  return when.length + not.length > 0 || prefers !== null;
}

/** Whether it says anything of when, with whom, what for or for whom. */
export function hasDetails(heard: Heard): boolean {
  const { resources, notResources, anyResource, services, name, whose } = heard;
  return (
    hasTimes(heard) ||
    resources.length + notResources.length + services.length > 0 ||
    anyResource ||
    Boolean(name ?? whose ?? heard.stranger)
  );
}
