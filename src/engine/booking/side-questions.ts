import { escapeMarkdown } from '../../sdk/markdown.js';
import { TurnFailure } from '../failure.js';
import { HANDOFF_TOOL } from '../handoff.js';
import { lookUp, SEARCH_TOOL } from '../lookup/look-up.js';
import { topicsOf } from '../lookup/topics.js';
import { subjectOf } from '../lookup/words.js';
import { converse } from '../model-loop.js';
import { otherQuestionIn, splitQuestions } from './cues.js';
import type { Desk, Service } from './desk.js';
import { goalOf } from './goal.js';
import { type Heard, hasDetails, hasTimes, readText } from './hear.js';

const MAX_LISTED = 15;
const MAX_PARTS = 8;
const MAX_QUESTIONS = 3;
const TASK =
  'Answer only their question, in a sentence or two. Ask nothing, and offer no time: their booking is dealt with after your answer.';
const PRICES_SAID = 'They have just been told the price and length of the services: answer only the rest.';

/** Whether a message asks about something that no question of the dialogue is about, such as a price or the address. */
export function isAside(heard: Heard): boolean {
  // Price is a surname too.
  if (heard.name && !heard.question) return false;
  if (heard.has('price') || heard.has('length') || heard.has('services')) return true;
  return (heard.has('aside') || heard.has('payment')) && (heard.question || heard.wants.length === 0);
}

/** The services whose price and length answer a question. Empty if it asks something else. */
function servicesAsked({ dialogue: { task } }: Desk, services: Service[], heard: Heard): Service[] {
  const asks = heard.has('price') || heard.has('length') || heard.has('services');
  if (!asks && (heard.has('aside') || heard.has('payment') || heard.services.length === 0)) return [];
  // "How much is it?" is about the service at hand. "How much is an implant?" is not.
  const vague = heard.has('services') || (!heard.has('namesAThing') && !heard.has('cancels'));
  const atHand = heard.has('services') ? undefined : (task?.service ?? task?.bookings[0]?.service);
  return services.filter(({ name }) =>
    heard.services.length > 0 ? heard.services.includes(name) : vague && name === (atHand ?? name),
  );
}

/** Says the price and length of the services that these questions are about, each once. */
async function quoteServices(desk: Desk, services: Service[], questions: Heard[]): Promise<void> {
  const meant = [...new Set(questions.flatMap((part) => servicesAsked(desk, services, part)))];
  // A record or a document may have the price that a service lacks.
  const lacksPrice =
    meant.every(({ price }) => price === null) && questions.find((part) => part.has('price'));
  if (lacksPrice && (await quoteAnswer(desk, lacksPrice.text))) return;
  const lines = meant
    .slice(0, MAX_LISTED)
    .map(({ name, minutes, price_label: price }) =>
      desk.text(price ? 'price' : 'no_price', { service: escapeMarkdown(name), minutes, price }),
    );
  desk.quote(lines.join('\n'));
  if (meant.length === 1) desk.memory.service = meant[0]?.name;
}

/** Whether a part of a message asks something of the business, unlike "can you help me?" or "is it free?". */
function standsAlone(part: Heard): boolean {
  if (isAside(part)) return true;
  if (!part.question || hasTimes(part) || goalOf(part)) return false;
  if (part.services.length > 0 || topicsOf(part.text).length > 0) return true;
  return part.has('asksIfOffered') && !hasDetails(part) && subjectOf(part.text).length > 0;
}

/** The side questions of a message, each read on its own. With fewer than two, it is the whole message. */
export async function questionsIn(desk: Desk, heard: Heard): Promise<Heard[]> {
  const texts = splitQuestions(heard.text).slice(0, MAX_PARTS);
  const questions: Heard[] = [];
  for (const text of texts.length > 1 ? texts : []) {
    const part = await readText(desk, text, null);
    if (!standsAlone(part)) continue;
    // "How long does it take?" is about the service that another part names.
    const refers = (part.has('price') || part.has('length')) && !part.has('namesAThing');
    questions.push(refers && part.services.length === 0 ? { ...part, services: heard.services } : part);
  }
  return questions.length > 1 ? questions.slice(0, MAX_QUESTIONS) : [heard];
}

/** Answers the questions that the services' prices do not, and says whether any question at all was answered. */
export async function answerRest(desk: Desk, questions: Heard[], afterPrices = false): Promise<boolean> {
  if (questions.length === 0 || (await answerByModel(desk, afterPrices))) return true;
  const unanswered: Heard[] = [];
  for (const part of questions) if (!(await quoteAnswer(desk, part.text))) unanswered.push(part);
  if (!afterPrices && unanswered.length === questions.length) return false;
  if (unanswered.some(({ question }) => question)) {
    desk.turn.unanswered = true;
    desk.say('no_other_answer');
  }
  return true;
}

/** If one of a message's questions is about the price or length of a service, answers that and the others. */
export async function answerFromServices(desk: Desk, questions: Heard[]): Promise<boolean> {
  const { services } = await desk.catalogue();
  const priced = questions.filter((part) => servicesAsked(desk, services, part).length > 0);
  if (priced.length === 0) return false;
  await quoteServices(desk, services, priced);
  // "Precio y dirección" is two questions with no mark between them.
  const [first, second] = questions;
  const other = first && !second && otherQuestionIn(first.text);
  if (other) await quoteAnswer(desk, other);
  const rest = questions.filter((part) => !priced.includes(part));
  return answerRest(desk, rest, true);
}

/** Answers the questions that are not about the customer's bookings, and says whether it could answer any. */
export async function answerAside(desk: Desk, heard: Heard): Promise<boolean> {
  const questions = await questionsIn(desk, heard);
  return (await answerFromServices(desk, questions)) || answerRest(desk, questions);
}

/** Quotes the record or the line that answers it. */
async function quoteAnswer(desk: Desk, question: string): Promise<boolean> {
  const answer = await lookUp(desk, question);
  if (answer) desk.quote(answer.text);
  return answer !== undefined;
}

/** The model gets no tool that writes, so whatever it says, the diary stays as it is. */
async function answerByModel(desk: Desk, afterPrices: boolean): Promise<boolean> {
  if (!(await desk.hasModel())) return false;
  const { services } = await desk.catalogue();
  const prices = services
    .slice(0, MAX_LISTED)
    .map(({ name, minutes, price_label }) => `${name}, ${minutes} min, ${price_label ?? 'no price'}`);
  const reads = (name: string): boolean =>
    /^query_(?!available_slots|bookings|services|appointments|patients)/.test(name);
  try {
    const { text } = await converse(desk.turn, desk.ports, {
      task: afterPrices ? `${TASK} ${PRICES_SAID}` : TASK,
      known: () => (prices.length > 0 ? `Services:\n${prices.join('\n')}` : ''),
      offer: (tools) =>
        tools.filter(({ name }) => name === SEARCH_TOOL || name === HANDOFF_TOOL || reads(name)),
      handle: () => undefined,
      observe() {},
      closed: async () => false,
    });
    desk.quote(text);
    return true;
  } catch (error) {
    if (error instanceof TurnFailure && error.code !== 'timeout') return false;
    throw error;
  }
}
