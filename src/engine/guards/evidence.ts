import type { BookingResult } from '../diary-tools.js';
import type { PastTurn } from '../history.js';
import { fits, type Reading, type When } from '../language/reading.js';
import type { Step, ToolStep } from '../steps.js';
import { valueAt } from '../template.js';
import { fold } from '../text.js';
import { type Claim, claimsIn, type Deed } from './claims.js';

/** All that a claim is held against. */
export interface Evidence {
  reply: string;
  /** The customer's message. */
  message: string;
  steps: Step[];
  /** Newest first. */
  history: PastTurn[];
  hasDiary: boolean;
  /** The customer's upcoming bookings, as they are now. */
  bookings: BookingResult[];
  read(text: string): Reading;
}

/** The code of a write that was refused because it had been done. */
export const ALREADY_DONE = 'already_done';

const DIARY_WRITES: Record<Deed, string[]> = {
  booked: ['create_booking', 'move_booking', 'confirm_booking', 'answer_offer'],
  moved: ['move_booking'],
  cancelled: ['cancel_booking'],
};
const ASKED_FOR = { cancel: 'cancelled', move: 'moved', book: 'booked' } as const;
/** How a record or an outside system says that it is so. */
const STATES: Record<Deed, RegExp> = {
  booked: /"(?:status|state|estado)"|booked|reserved|reservad|confirmed|confirmad|scheduled|agendad/,
  moved: /moved|reschedul|reprogram/,
  cancelled: /cancel|anul/,
};

/** The calls that really ran and worked. */
export function doneSteps(steps: Step[]): ToolStep[] {
  return steps.filter((step) => step.type === 'tool').filter(({ ok, proposal }) => ok && !proposal);
}

/** What a claim says was done, if that is not so. */
export function falseDeed(claim: Claim, evidence: Evidence): Deed | undefined {
  const deed = claim.deed === 'done' ? deedAskedFor(evidence) : claim.deed;
  if (!deed) return undefined;
  const ofDiary = evidence.hasDiary && !claim.ofRecord;
  if (claim.implied && !(ofDiary && timesIn(claim.text, evidence).some(({ times }) => times.length > 0)))
    return undefined;
  if (claim.deed === 'done' && doneSteps(evidence.steps).some(({ receipt }) => receipt)) return undefined;
  return (ofDiary ? diaryShows(deed, claim, evidence) : recordsShow(deed, evidence)) ? undefined : deed;
}

/** What the customer asked for, in this message or by a yes to the reply before it. */
function deedAskedFor({ message, history, read }: Evidence): Deed | undefined {
  const reading = read(message);
  const question = history[0]?.replies.at(-1)?.text ?? '';
  const agrees = reading.leans === 'yes' && question.includes('?');
  const wants = [
    ...reading.wants,
    ...(agrees ? [...read(question).wants, ...read(history[0]?.input ?? '').wants] : []),
  ];
  return Object.entries(ASKED_FOR).find(([want]) => wants.some((one) => one === want))?.[1];
}

function timesIn(text: string, { read }: Evidence): When[] {
  const { when, old, not } = read(text);
  return [...when, ...old, ...not];
}

function isAt(bookings: BookingResult[], times: When[]): boolean {
  return bookings.some(({ starts_at: at }) =>
    times.some((when) => fits(when, at.slice(0, 10), at.slice(11, 16), true)),
  );
}

/** An earlier reply was Turno's own, a person's, or checked in its turn. */
function wasSaid(deed: Deed, turns: PastTurn[]): boolean {
  return turns.some(
    ({ replies, steps }) =>
      doneSteps(steps).some(({ name }) => DIARY_WRITES[deed].includes(name)) ||
      replies.some(({ text }) => claimsIn(text).some((claim) => claim.deed === deed)),
  );
}

function diaryShows(deed: Deed, claim: Claim, evidence: Evidence): boolean {
  const { steps, history, message, reply, bookings } = evidence;
  const resultsOf = (names: string[]): BookingResult[] =>
    doneSteps(steps)
      .filter(({ name, result }) => names.includes(name) && valueAt(result, 'starts_at'))
      // The diary's tools give this shape.
      .map(({ result }) => result as BookingResult);
  const rebooked =
    deed === 'moved' && resultsOf(['cancel_booking']).length > 0 ? resultsOf(['create_booking']) : [];
  const written = [...resultsOf(DIARY_WRITES[deed]), ...rebooked];
  const own = timesIn(claim.text, evidence);
  if (written.length > 0 && (own.length === 0 || isAt(written, own))) return true;
  if (written.length > 0 && deed !== 'booked') return false;

  // Nothing was written now, so it must have been so already.
  if (claim.implied || (deed === 'booked' && own.length > 0)) return isAt(bookings, own);
  const asked = deedAskedFor(evidence);
  const inReply = own.length > 0 ? own : timesIn(reply, evidence);
  const meant = [
    inReply,
    timesIn(message, evidence),
    asked ? timesIn(history[0]?.replies.at(-1)?.text ?? '', evidence) : [],
  ];
  const times = meant.find((found) => found.length > 0);
  const failed = steps.some(
    (step) => step.type === 'tool' && !step.ok && DIARY_WRITES[deed].includes(step.name),
  );
  switch (deed) {
    case 'booked':
      if (failed && inReply.length === 0) return false;
      return times ? isAt(bookings, times) : bookings.length > 0 && asked !== 'booked' && asked !== 'moved';
    case 'moved':
      return (
        !failed &&
        wasSaid(deed, history) &&
        (times
          ? isAt(bookings, times.slice(-1)) || (asked !== deed && isAt(bookings, times))
          : asked !== deed)
      );
    case 'cancelled': {
      const listed = doneSteps(steps).some(({ result }) =>
        JSON.stringify(result).includes('"status":"cancelled"'),
      );
      const stands = times ? isAt(bookings, times) : bookings.length > 0 && asked === deed;
      return !stands && (listed || wasSaid(deed, history));
    }
  }
}

/** For what is kept in records or in another system, of which Turno knows only what the tools said. */
function recordsShow(deed: Deed, { steps, history }: Evidence): boolean {
  const wrote = ({ name }: ToolStep): boolean =>
    name.includes(':') || name.startsWith('update_') || (name.startsWith('create_') && deed !== 'cancelled');
  if (doneSteps(steps).some(wrote)) return true;
  if (steps.some((step) => step.type === 'tool' && !step.ok && step.code !== ALREADY_DONE && wrote(step)))
    return false;
  const shows = (step: ToolStep): boolean =>
    (wrote(step) && deed !== 'cancelled') ||
    (step.name !== 'search_knowledge' && STATES[deed].test(fold(JSON.stringify(step.result)).whole));
  return (
    wasSaid(deed, history) || doneSteps([...steps, ...history.flatMap((turn) => turn.steps)]).some(shows)
  );
}
