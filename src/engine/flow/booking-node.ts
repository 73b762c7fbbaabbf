import { problem } from '../../sdk/problem.js';
import { Desk } from '../booking/desk.js';
import { type Arrival, takeMessage } from '../booking/dialogue.js';
import type { BookingOutcome } from '../booking/state.js';
import type { Outcome, Ports, Turn } from '../turn-types.js';
import type { Booking } from './shape.js';
import type { FlowPosition } from './state.js';

/** The variable that says how the last booking dialogue ended, and holds the booking that it wrote. */
export const BOOKING_VARIABLE = '$booking';

/**
 * Runs a booking node for one message, and gives the outcome if that ends its dialogue. With no `arrival` the message
 * has been dealt with elsewhere, and the node only asks its open question again.
 */
export async function runBookingNode(
  { texts = {} }: Booking,
  place: FlowPosition,
  { turn, ports, hasModel }: { turn: Turn; ports: Ports; hasModel(): Promise<boolean> },
  arrival?: Arrival,
): Promise<BookingOutcome | undefined> {
  place.dialogue ??= {};
  const desk = new Desk(turn, ports, place.dialogue, texts, hasModel);
  if (arrival) await takeMessage(desk, arrival);
  else if (place.dialogue.question || turn.replies.length === 0) desk.resume();
  if (desk.outcome) turn.flow.variables[BOOKING_VARIABLE] = { outcome: desk.outcome, ...desk.written };
  return desk.outcome;
}

/**
 * Follows a rule's answer with a booking's or an order's open question, so that a yes answers what was asked last. A rule
 * that hands over drops the question: a yes may come hours later, and be meant for the person.
 */
export function afterRule(outcome: Outcome, { flow, trace }: Turn): Outcome {
  const { at } = flow;
  const question = (at?.dialogue ?? at?.cart)?.question;
  if (!at || !question) return outcome;
  const { message, ...code } = problem('flow_resumed', 'the conversation was here');
  trace.note({ type: 'node', node: at.node, reason: message, problem: code });
  if (at.dialogue) at.dialogue.personOffered = undefined;
  if (!outcome.handoff) return { ...outcome, replies: [...outcome.replies, question.reply] };
  Object.assign(at, { dialogue: undefined, cart: undefined, offers: [] });
  return outcome;
}
