import { type Problem, problem } from '../../sdk/problem.js';
import type { BookingResult, BookingsResult } from '../diary-tools.js';
import { settingOf } from '../language/locale.js';
import { read } from '../language/read.js';
import type { ClaimCheckStep, ToolStep } from '../steps.js';
import type { Ports, Turn } from '../turn-types.js';
import { claimsIn } from './claims.js';
import { doneSteps, type Evidence, falseDeed } from './evidence.js';
import { inventedPrice, namesPrice } from './prices.js';
import { followLanguage, guardWords } from './words.js';

/** The most claims of one reply that are looked into, each of which has its times read. */
const MAX_CLAIMS = 20;

const FALSE = {
  booked: problem('false_booking', 'Held back: it says that something was booked or saved, and it was not.'),
  moved: problem('false_move', 'Held back: it says that something was moved, and it was not.'),
  cancelled: problem(
    'false_cancellation',
    'Held back: it says that something was cancelled, and it was not.',
  ),
};

/** Whether a text has anything that `check_claims` would look into. */
export function needsCheck({ agent }: Turn, text: string): boolean {
  return agent.config.check_claims && (claimsIn(text).length > 0 || namesPrice(text));
}

/**
 * Why a model's text may not reach the customer, if it may not. `prompts` are what the model was told beside the
 * agent's instructions. The verdict is a step, so that a resumed turn takes the same way.
 */
export async function checkReply(
  turn: Turn,
  ports: Ports,
  reply: string,
  prompts: string[],
): Promise<ClaimCheckStep['held']> {
  if (!needsCheck(turn, reply)) return undefined;
  const { agent, message, trace } = turn;
  const { config } = agent;
  const [history, background] = await Promise.all([ports.history(), ports.background()]);
  const hasDiary = (await ports.tools()).some(({ name }) => name === 'query_available_slots');
  const claims = claimsIn(reply).slice(0, MAX_CLAIMS);
  const bookings = hasDiary && claims.length > 0 ? await upcomingBookings(turn, ports) : [];

  const judge = async (): Promise<ClaimCheckStep['held']> => {
    const context = settingOf(config, ports.now());
    const steps = trace.soFar;
    const evidence: Evidence = {
      reply,
      message: message.text,
      steps,
      history,
      hasDiary,
      bookings,
      read: (text) => read(text, context),
    };
    for (const claim of claims) {
      const deed = falseDeed(claim, evidence);
      if (deed)
        return {
          about: deed,
          problem: FALSE[deed],
          standing: claim.ofRecord ? [] : bookings.map(({ label }) => label),
        };
    }
    if (!namesPrice(reply)) return undefined;
    const turns = [{ input: message.text, replies: turn.replies, steps }, ...history];
    const sources = turns.flatMap((one) => [
      ...one.replies.map(({ text }) => text),
      ...doneSteps(one.steps).flatMap(({ name, result }) =>
        name === 'set_variables' ? [] : JSON.stringify(result),
      ),
      one.input,
    ]);
    const price = await inventedPrice(
      reply,
      [...sources, ...prompts, ...background, agent.instructions],
      turns.map(({ input }) => input),
    );
    return price === undefined
      ? undefined
      : { about: 'price', problem: inventedProblem(price), standing: [] };
  };
  const { held } = await trace.step<ClaimCheckStep>('claim_check', async () => ({
    type: 'claim_check',
    held: await judge(),
  }));
  return held;
}

function inventedProblem(price: string): Problem {
  return problem(
    'invented_price',
    'Held back: the price "{price}" is in no prompt, tool result or earlier message.',
    { price },
  );
}

async function upcomingBookings({ trace }: Turn, ports: Ports): Promise<BookingResult[]> {
  const step = await trace.step<ToolStep>('tool', () => ports.runTool({ name: 'query_bookings', input: {} }));
  // The diary's tools give this shape.
  return step.ok ? (step.result as BookingsResult).bookings : [];
}

/** What Turno says in place of a reply that was held back twice: what was done in this turn, and what was not. */
export async function trueWords(
  turn: Turn,
  ports: Ports,
  { about, standing }: NonNullable<ClaimCheckStep['held']>,
): Promise<string> {
  followLanguage(turn, await ports.history());
  const words = guardWords(turn);
  const receipts = doneSteps(turn.trace.soFar).flatMap(({ receipt }) => receipt ?? []);
  turn.unanswered ||= about === 'price';
  if (about === 'price') return [...receipts, words.price].join('\n');
  if (receipts.length > 0) return receipts.join('\n');
  const list = standing.slice(0, 10).map((label) => `- ${label}`);
  return list.length > 0 ? `${words[about]}\n\n${words.standing}\n${list.join('\n')}` : words[about];
}
