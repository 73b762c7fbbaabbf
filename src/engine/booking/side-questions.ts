import { escapeMarkdown } from '../../sdk/markdown.js';
import { TurnFailure } from '../failure.js';
import { HANDOFF_TOOL } from '../handoff.js';
import { lookUp, SEARCH_TOOL } from '../lookup/look-up.js';
import { converse } from '../model-loop.js';
import { otherQuestionIn } from './cues.js';
import type { Desk } from './desk.js';
import type { Heard } from './hear.js';

const MAX_LISTED = 15;

/** Whether a message asks about something that no question of the dialogue is about, such as a price or the address. */
export function isAside(heard: Heard): boolean {
  // Price is a surname too.
  if (heard.name && !heard.question) return false;
  if (heard.has('price') || heard.has('length') || heard.has('services')) return true;
  return (heard.has('aside') || heard.has('payment')) && (heard.question || heard.wants.length === 0);
}

/** Says the price and length of the services that a message asks about, if it does. */
export async function answerFromServices(desk: Desk, heard: Heard): Promise<boolean> {
  const { services } = await desk.catalogue();
  const asks = heard.has('price') || heard.has('length');
  if (
    !asks &&
    !heard.has('services') &&
    (heard.has('aside') || heard.has('payment') || heard.services.length === 0)
  )
    return false;
  // "How much is it?" is about the service at hand. "How much is an implant?" is not.
  const vague = heard.has('services') || (!heard.has('namesAThing') && !heard.has('cancels'));
  const atHand = heard.has('services')
    ? undefined
    : (desk.dialogue.task?.service ?? desk.dialogue.task?.bookings[0]?.service);
  const meant = services.filter(({ name }) =>
    heard.services.length > 0 ? heard.services.includes(name) : vague && name === (atHand ?? name),
  );
  if (meant.length === 0) return false;
  // A record or a document may have the price that a service lacks.
  const lacksPrice = heard.has('price') && meant.every(({ price }) => price === null);
  if (lacksPrice && (await quoteAnswer(desk, heard.text))) return true;
  const lines = meant
    .slice(0, MAX_LISTED)
    .map(({ name, minutes, price_label: price }) =>
      desk.text(price ? 'price' : 'no_price', { service: escapeMarkdown(name), minutes, price }),
    );
  desk.quote(lines.join('\n'));
  if (meant.length === 1) desk.memory.service = meant[0]?.name;
  return true;
}

/** Answers a question that is not about the customer's bookings, and says whether it could. */
export async function answerAside(desk: Desk, heard: Heard): Promise<boolean> {
  if (await answerFromServices(desk, heard)) return true;
  return (await answerByModel(desk)) || quoteAnswer(desk, heard.text);
}

/** After a price, answers the "and are you open on Saturdays?" that came with it, if the business has written that. */
export async function answerOtherQuestion(desk: Desk, heard: Heard): Promise<void> {
  const question = otherQuestionIn(heard.text);
  if (question) await quoteAnswer(desk, question);
}

/** Quotes the record or the line that answers it. */
async function quoteAnswer(desk: Desk, question: string): Promise<boolean> {
  const answer = await lookUp(desk, question);
  if (answer) desk.quote(answer.text);
  return answer !== undefined;
}

/** The model gets no tool that writes, so whatever it says, the diary stays as it is. */
async function answerByModel(desk: Desk): Promise<boolean> {
  if (!(await desk.hasModel())) return false;
  const { services } = await desk.catalogue();
  const prices = services
    .slice(0, MAX_LISTED)
    .map(({ name, minutes, price_label }) => `${name}, ${minutes} min, ${price_label ?? 'no price'}`);
  const reads = (name: string): boolean =>
    /^query_(?!available_slots|bookings|services|appointments|patients)/.test(name);
  try {
    const { text } = await converse(desk.turn, desk.ports, {
      task: 'Answer only their question, in a sentence or two. Ask nothing, and offer no time: their booking is dealt with after your answer.',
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
