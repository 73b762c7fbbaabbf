import { escapeMarkdown } from '../sdk/markdown.js';
import type { Reply } from '../sdk/message.js';
import { type BookingResult, type BookingsResult, NEEDS_A_PERSON, type SlotsResult } from './diary-tools.js';
import { TurnFailure } from './failure.js';
import { endIfHandedOff, HANDOFF_TOOL } from './handoff.js';
import { failureOf, type ToolStep } from './steps.js';
import { spokenLanguage } from './texts.js';
import { languagesOf, type Ports, type Turn } from './turn-types.js';

/** With one more button, they fill the ten rows of a WhatsApp list. */
const TIMES_SHOWN = 8;
/** Begins the value of each button that is offered here, which holds all that its press needs. */
const OWN = 'diary';

const TEXTS = {
  en: {
    askCancel: 'Shall I cancel your booking for **{label}**?',
    yesCancel: 'Yes, cancel it',
    keep: 'Keep it',
    kept: 'All right, your booking stays as it is.',
    pick: 'Choose a new time for your booking of **{label}**.',
    later: 'Later times',
    taken: 'Sorry, that time is no longer free.',
    noTimes: 'Sorry, I have no other free time. Your booking stays as it is.',
    gone: 'That booking no longer stands.',
    tooLate: 'It is too late to change that booking here, so it stays as it is. Please speak to our team.',
    offerGone: 'Sorry, that time is no longer free. You stay on the waiting list.',
    tooMany: 'You already have as many bookings as I can make. Cancel one first.',
  },
  es: {
    askCancel: '¿Cancelo tu reserva del **{label}**?',
    yesCancel: 'Sí, cancelarla',
    keep: 'Mantenerla',
    kept: 'De acuerdo, tu reserva queda como estaba.',
    pick: 'Elige un horario nuevo para tu reserva del **{label}**.',
    later: 'Más horarios',
    taken: 'Lo siento, ese horario ya no está libre.',
    noTimes: 'Lo siento, no tengo otro horario libre. Tu reserva queda como estaba.',
    gone: 'Esa reserva ya no está vigente.',
    tooLate:
      'Ya es tarde para cambiar esa reserva por aquí, así que queda como estaba. Habla con nuestro equipo, por favor.',
    offerGone: 'Lo siento, ese horario ya no está libre. Sigues en la lista de espera.',
    tooMany: 'Ya tienes el máximo de reservas pendientes. Cancela una primero.',
  },
};

/**
 * Answers the buttons of a reminder or an offer, for an agent that has no `booking` node to do it. It keeps no state:
 * the buttons that it offers in turn carry the booking. False when the message is no such press.
 */
export async function answerNoticeButton(turn: Turn, ports: Ports): Promise<boolean> {
  const { about, button } = turn.message;
  if (button === undefined) return false;
  const [mark, action, id, start] = button.split(' ');
  const answer = (): NoticeAnswer => new NoticeAnswer(turn, ports);
  if (mark === OWN && action && id) return answer().toBooking(action, id, start);
  if (turn.agent.flow?.booking) return false;
  if (about?.kind === 'booking' && ['confirm', 'move', 'cancel'].includes(button))
    return answer().toBooking(button, about.id);
  if (about?.kind === 'waitlist_offer' && ['accept', 'decline'].includes(button))
    return answer().toOffer(about.id, button === 'accept');
  return false;
}

class NoticeAnswer {
  private readonly texts: (typeof TEXTS)['en'];

  constructor(
    private readonly turn: Turn,
    private readonly ports: Ports,
  ) {
    this.texts = TEXTS[spokenLanguage(languagesOf(turn))];
  }

  async toOffer(offer_id: string, accept: boolean): Promise<true> {
    const step = await this.call('answer_offer', { offer_id, accept });
    if (step.code === 'too_many_bookings') return this.say(this.texts.tooMany);
    return step.code ? this.say(this.texts.offerGone) : this.report(step);
  }

  async toBooking(action: string, booking_id: string, starts_at?: string): Promise<true> {
    const { texts } = this;
    const [booking] = (await this.read<BookingsResult>('query_bookings', { booking_id })).bookings;
    if (booking?.status !== 'confirmed') return this.say(texts.gone);
    if (action === 'keep') return this.say(texts.kept);
    if (action === 'confirm') return this.report(await this.call('confirm_booking', { booking_id }));
    if (booking.locked) return this.passToPerson(booking);
    if (action === 'cancel')
      return this.ask(texts.askCancel, booking, [
        [texts.yesCancel, 'cancel_now'],
        [texts.keep, 'keep'],
      ]);
    if (action === 'cancel_now') return this.report(await this.call('cancel_booking', { booking_id }));
    if (action === 'move_to') {
      const step = await this.call('move_booking', { booking_id, starts_at });
      if (!step.code || NEEDS_A_PERSON.includes(step.code)) return this.report(step);
      this.say(texts.taken);
    }
    return this.offerTimes(booking, starts_at);
  }

  private async offerTimes(booking: BookingResult, from: string | undefined): Promise<true> {
    const { booking_id, resource } = booking;
    const search = {
      booking_id,
      resource,
      from: from ?? this.ports.now().toISOString(),
      limit: TIMES_SHOWN + 2,
    };
    const step = await this.call('query_available_slots', search);
    // A refusal says that the resource has no hours now, or no longer gives the service.
    const found = step.code ? [] : resultOf<SlotsResult>(step).slots;
    const slots = found.filter(({ starts_at }) => starts_at !== booking.starts_at);
    if (slots.length === 0) return this.say(this.texts.noTimes);
    const next = slots[TIMES_SHOWN];
    return this.ask(this.texts.pick, booking, [
      ...slots.slice(0, TIMES_SHOWN).map(({ label, starts_at }): Choice => [label, 'move_to', starts_at]),
      ...(next ? [[this.texts.later, 'move', next.starts_at] satisfies Choice] : []),
      [this.texts.keep, 'keep'],
    ]);
  }

  /** An agent that cannot hand off only says so. */
  private async passToPerson({ label }: BookingResult): Promise<true> {
    this.say(this.texts.tooLate);
    if ((await this.ports.tools()).some(({ name }) => name === HANDOFF_TOOL))
      endIfHandedOff(await this.call(HANDOFF_TOOL, { reason: `Too late to move or cancel: ${label}` }));
    return true;
  }

  private call(name: string, input: object): Promise<ToolStep> {
    return this.turn.trace.step<ToolStep>('tool', () => this.ports.runTool({ name, input }));
  }

  private async read<Result>(name: string, input: object): Promise<Result> {
    return resultOf(await this.call(name, input));
  }

  private report(step: ToolStep): true {
    if (step.receipt) return this.say(step.receipt);
    if (!step.code) throw new TurnFailure('tool_error', failureOf(step));
    return this.say(NEEDS_A_PERSON.includes(step.code) ? this.texts.tooLate : this.texts.gone);
  }

  private ask(question: string, { booking_id, label, name }: BookingResult, choices: Choice[]): true {
    const which = [label, name].filter(Boolean).join(' · ');
    return this.say(
      question.replace('{label}', () => escapeMarkdown(which)),
      {
        buttons: choices.map(([shown]) => shown),
        values: choices.map(([, action, start]) => [OWN, action, booking_id, start ?? []].flat().join(' ')),
      },
    );
  }

  private say(text: string, more?: Partial<Reply>): true {
    this.turn.replies.push({ text, buttons: [], ...more });
    return true;
  }
}

type Choice = [label: string, action: string, start?: string];

function resultOf<Result>(step: ToolStep): Result {
  if (!step.ok) throw new TurnFailure('tool_error', failureOf(step));
  // The diary's tools are typed to give these.
  return step.result as Result;
}
