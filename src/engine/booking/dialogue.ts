import type { BookingsResult } from '../diary-tools.js';
import type { Turn } from '../turn-types.js';
import { takeAnswer, takeYes } from './answers.js';
import { namesADate } from './cues.js';
import { type Desk, DiaryTrouble, withoutNotes } from './desk.js';
import { bookingsMeant } from './details.js';
import { goalOf } from './goal.js';
import { followLanguage, type Heard, hasDetails, hasTimes, hear } from './hear.js';
import { lacksService, sayServices } from './missing.js';
import { readByModel } from './model-reading.js';
import { nameAndQuestion } from './names.js';
import { takeCourtesy, takeRequest } from './openings.js';
import { askNext } from './questions.js';
import { listBookings } from './requests.js';
import { answerAside, answerFromServices, answerRest, isAside, questionsIn } from './side-questions.js';
import { newTask, type Task } from './state.js';
import { isAt } from './wish.js';
import { noteOn } from './writes.js';

const FAILURES_BEFORE_A_PERSON = 2;
/** Counted over a whole task, where failures are counted in a row. */
const MISSES_BEFORE_A_PERSON = 3;

/** How a message came to the node. */
export interface Arrival {
  /** An edge led here, so a message that asks for nothing else wants a booking. */
  sent: boolean;
  /** Whether the flow has somewhere else to take a message that is not about bookings. */
  leadsElsewhere(): Promise<boolean>;
}

/** Whether a message answers a reminder or an offer of the waiting list. */
export function answersNotice({ message: { about } }: Turn): boolean {
  return about?.kind === 'booking' || about?.kind === 'waitlist_offer';
}

/** Takes one message through the booking dialogue. `desk.outcome` is set if that ends it. */
export async function takeMessage(desk: Desk, arrival: Arrival): Promise<void> {
  const { memory, dialogue } = desk;
  const { failures = 0, declined } = memory;
  Object.assign(memory, { failures: undefined, declined: undefined });
  followLanguage(desk);
  try {
    const noticeStands = !answersNotice(desk.turn) || (await openNotice(desk));
    const heard = await hear(desk);
    if (!noticeStands && heard.wants[0] !== 'book' && (heard.leans || goalOf(heard) || heard.button))
      return desk.finish('none', 'booking_gone');
    if (dialogue.personOffered && takePersonAnswer(desk, heard))
      return await desk.handOver('The assistant could not understand them.');

    const doubted = heard.unread.length > 0 && Boolean(dialogue.question ?? goalOf(heard));
    const filled = doubted ? await readByModel(desk, heard) : undefined;
    const noSuchDate = !filled && heard.when.length === 0 && namesADate(heard.unread);
    if (noSuchDate) desk.say('no_such_date');
    const sent = arrival.sent || noSuchDate;
    if (await take(desk, filled ?? trusted(heard), { ...arrival, sent }, declined)) return;
    if (!noSuchDate && (await takeUnread(desk, heard, arrival, doubted))) return;

    await fail(desk, heard, failures + 1);
  } catch (error) {
    if (!(error instanceof DiaryTrouble)) throw error;
    desk.finish('none', 'trouble');
  }
}

/** Says what it could not make out, and asks again or offers a person. `failures` counts this one. */
async function fail(desk: Desk, heard: Heard, failures: number): Promise<void> {
  const { task, question } = desk.dialogue;
  const unsure = question?.about === 'confirm' && (heard.leans || heard.wants.includes('thanks'));
  if (unsure && heard.leans === 'yes') question.doubted = true;
  desk.turn.unanswered = heard.question || !question;
  const seeksService =
    lacksService(heard) || (question?.about === 'service' && !heard.question && !heard.leans);
  if (!desk.hasSpoken && !(seeksService && !unsure && (await sayServices(desk))))
    desk.say(desk.turn.unanswered ? 'no_answer' : unsure ? 'unsure' : 'not_understood');

  // A yes that is asked about again is nearly there.
  const misses = (task?.misses ?? 0) + (unsure ? 0 : 1);
  const enough = failures >= FAILURES_BEFORE_A_PERSON || misses >= MISSES_BEFORE_A_PERSON;
  const offers = enough && desk.turn.agent.config.handoff_enabled;
  desk.memory.failures = offers ? undefined : failures;
  if (task) task.misses = offers ? undefined : misses;
  if (offers) desk.offerPerson();
  else desk.resume();
}

/** A time with words left over may be misread, so it is left out and asked for. */
function trusted(heard: Heard): Heard {
  return heard.unread.length > 0 ? { ...heard, when: [], pick: null } : heard;
}

/** Makes a reminder or an offer the open question, in place of any other. False if its booking no longer stands. */
async function openNotice(desk: Desk): Promise<boolean> {
  const { kind, id } = desk.turn.message.about ?? {};
  Object.assign(desk.dialogue, { task: undefined, question: undefined, personOffered: undefined });
  let task: Task = { ...newTask('offer'), offer: id };
  if (kind === 'booking') {
    const [booking] = (await desk.query<BookingsResult>('query_bookings', { booking_id: id })).bookings;
    if (booking?.status !== 'confirmed') return false;
    task = newTask('attend', [withoutNotes(booking)]);
  }
  // The notice has asked it already.
  await askNext(desk, task);
  desk.turn.replies.pop();
  return true;
}

/** Whether they take the person who was offered. Any other answer finds the question before it still open. */
function takePersonAnswer({ dialogue }: Desk, heard: Heard): boolean {
  dialogue.personOffered = undefined;
  if (heard.leans === 'yes' && !hasDetails(heard) && !goalOf(heard)) return true;
  if (heard.answer === 'no') heard.button = 'go_on';
  heard.stale ||= heard.answer === 'yes' || heard.has('justCancel');
  return false;
}

/** Acts on what a message was read to hold, and says whether there was anything to act on. */
async function take(desk: Desk, heard: Heard, arrival: Arrival, declined?: Task): Promise<boolean> {
  const { task, question } = desk.dialogue;
  const wants = (want: Heard['wants'][number]): boolean => heard.wants.includes(want);
  const goal = goalOf(heard);

  if (wants('emergency')) {
    desk.say('emergency');
    await desk.handOver('It may be an emergency.');
  } else if (wants('person')) await desk.handOver('They asked for a person.');
  else if (heard.button === 'go_on') desk.resume();
  else if (wants('late') && goal !== 'move') {
    const bookings = task?.goal === 'attend' ? task.bookings : await desk.bookings();
    await noteOn(desk, bookingsMeant(desk, bookings, heard, false)[0], heard.text, 'They are running late.');
  } else if (heard.declines.includes('waitlist') || (wants('waitlist') && goal === 'cancel')) {
    await desk.query('leave_waitlist', {});
    desk.say('left_waiting');
    desk.resume();
  } else if (task && question?.about === 'confirm' && (await takeYes(desk, task, heard))) return true;
  else if (heard.stale && (heard.leans === 'yes' || heard.answer === 'yes') && !hasDetails(heard)) {
    desk.say(desk.turn.message.button ? 'expired' : 'unsure');
    desk.resume();
  } else if (wants('list') && (!goal || goal === 'book' || goal === 'attend')) await listBookings(desk);
  else if (isAside(heard)) return takeAside(desk, heard, arrival);
  else if (task && question)
    return (await takeAnswer(desk, task, question, heard)) || takeCourtesy(desk, heard);
  else return takeRequest(desk, heard, arrival.sent, declined);
  return true;
}

/** Answers a side question, and goes on with whatever else the message asked, or with where the dialogue was. */
async function takeAside(desk: Desk, heard: Heard, arrival: Arrival): Promise<boolean> {
  const { task, question } = desk.dialogue;
  const [named, asked] = (question?.about === 'name' && (await nameAndQuestion(desk, heard))) || [];
  if (task && question && named && asked) {
    if (!(await answerAside(desk, asked))) desk.say('no_answer');
    return takeAnswer(desk, task, question, named);
  }
  // A service and a time ask for a booking, though the question is its price, unless they have that one.
  const implied =
    heard.services.length > 0 &&
    heard.when.length > 0 &&
    !heard.has('aside') &&
    !(await desk.bookings()).some((booking) => isAt(booking, heard.when));
  const goal = heard.has('policy') ? undefined : (goalOf(heard) ?? implied);
  const switches = task?.goal === 'book' && heard.services.length > 0 && heard.has('switches');
  const asksMore = task
    ? switches ||
      (heard.when.length > 0 && !(heard.has('aside') && heard.question)) ||
      (typeof heard.pick === 'number' && !heard.services.length)
    : goal && (hasTimes(heard) || heard.has('requests'));
  const questions = await questionsIn(desk, heard);
  if (!(await answerFromServices(desk, questions))) {
    if (!task && !asksMore && (await arrival.leadsElsewhere())) return passOn(desk);
    if (!(await answerRest(desk, questions))) {
      if (!asksMore && !task) return false;
      // "Oh, you close then. Monday at 3" asks nothing.
      desk.turn.unanswered = heard.question || !asksMore;
      if (desk.turn.unanswered) desk.say('no_answer');
    }
  }
  const rest = {
    ...heard,
    answer: null,
    leans: null,
    question: false,
    services: task?.service && !switches ? [] : heard.services,
  };
  const wentOn =
    asksMore &&
    (task && question
      ? await takeAnswer(desk, task, question, rest)
      : await takeRequest(desk, rest, arrival.sent));
  if (!wentOn && task && heard.declines.includes('book')) desk.finish('none');
  else if (!wentOn) desk.resume();
  return true;
}

function passOn(desk: Desk): true {
  desk.finish('other');
  return true;
}

/** What the reader made nothing of is a question for the business, or something that a model can read. */
async function takeUnread(desk: Desk, heard: Heard, arrival: Arrival, modelTried: boolean): Promise<boolean> {
  const { question } = desk.dialogue;
  if (isAside(heard)) return false;
  if (!question) {
    const questions = await questionsIn(desk, heard);
    if (await answerFromServices(desk, questions)) desk.resume();
    else if (await arrival.leadsElsewhere()) passOn(desk);
    else if (await answerRest(desk, questions)) desk.resume();
    else return false;
    return true;
  }
  const filled = heard.question || modelTried ? undefined : await readByModel(desk, heard);
  if (filled && !filled.question && (await take(desk, filled, arrival))) return true;
  if (!(heard.question || filled?.question) || !(await answerAside(desk, heard))) return false;
  desk.resume();
  return true;
}
