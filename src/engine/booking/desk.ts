import { escapeMarkdown } from '../../sdk/markdown.js';
import type { Reply } from '../../sdk/message.js';
import { callTool, nodeText } from '../dialogue-means.js';
import type { BookingResult, BookingsResult, CatalogueResult } from '../diary-tools.js';
import { endIfHandedOff, HANDOFF_TOOL } from '../handoff.js';
import { dayText, localNow } from '../language/calendar.js';
import type { Day } from '../language/reading.js';
import type { ToolStep } from '../steps.js';
import { MAX_LABEL_LENGTH } from '../text-limits.js';
import { spokenLanguage } from '../texts.js';
import { languagesOf, type Ports, type Turn } from '../turn-types.js';
import type { BookingMemory, BookingOutcome, Dialogue, Question, Slot, Task, Wording } from './state.js';
import { BOOKING_TEXTS, type Button, MENU, type OwnTexts, type TextName } from './texts.js';

export type Service = CatalogueResult['services'][number];

type Fields = Record<string, unknown>;

/** A tool that the dialogue cannot do without has failed. */
export class DiaryTrouble extends Error {}

/** A booking or a slot in full: its time and resource, its service, and whom it is for. */
export function inFull({ label, service, name }: Slot & Partial<BookingResult>): string {
  const details = [service, name].filter(Boolean).join(', ');
  return `**${escapeMarkdown(label)}**${details && ` (${escapeMarkdown(details)})`}`;
}

/** A short number that tells one question from another, so that a button stands for its own question alone. */
function fingerprint(text: string): string {
  let hash = 0;
  for (let index = 0; index < text.length; index++)
    hash = (Math.imul(hash, 31) + text.charCodeAt(index)) >>> 0;
  return hash.toString(36);
}

/** What the dialogue works with in one turn: its state, its words and the tools. */
export class Desk {
  readonly memory: BookingMemory;
  /** Set when the dialogue is over. */
  outcome: BookingOutcome | undefined;
  /** The booking that the outcome is about. */
  written: BookingResult | undefined;
  private listed: CatalogueResult | undefined;
  private upcoming: BookingResult[] | undefined;
  private lines: string[] = [];

  constructor(
    readonly turn: Turn,
    readonly ports: Ports,
    readonly dialogue: Dialogue,
    private readonly texts: OwnTexts,
    readonly hasModel: () => Promise<boolean>,
  ) {
    turn.flow.booking ??= {};
    this.memory = turn.flow.booking;
  }

  text(name: TextName, fields: Fields = {}, language = spokenLanguage(languagesOf(this.turn))): string {
    return nodeText(this.turn, { own: this.texts, builtIn: BOOKING_TEXTS }, { name, fields, language });
  }

  /** Adds a paragraph to the turn's one reply. */
  say(name: TextName, fields?: Fields): void {
    this.quote(this.text(name, fields));
  }

  /** Adds a paragraph once, though it may answer two questions. */
  quote(text: string): void {
    if (!this.lines.includes(text)) this.lines.push(text);
  }

  /** Asks, and waits. `labels` are the first buttons, and stand for the question's slots, bookings or services. */
  ask(question: Omit<Question, 'reply'>, wording: Wording, buttons: Button[], labels: string[] = []): void {
    const text = this.text(...wording);
    // Not the whole bookings, whose keys come back from the database in another order.
    const bookings = this.dialogue.task?.bookings.map(({ booking_id, starts_at }) => [booking_id, starts_at]);
    const mark = fingerprint(text + JSON.stringify([bookings, labels]));
    const shown = labels.map((label) => label.slice(0, MAX_LABEL_LENGTH).toWellFormed());
    const values = [
      ...labels.map((_, index) => `pick:${index}:${mark}`),
      ...buttons.map((button) => (button.startsWith('yes') ? `yes:${mark}` : button)),
    ];
    const source = { wording, buttons, labels: shown };
    this.dialogue.question = { ...question, source, reply: { text, buttons: [], values } };
    this.put(this.dialogue.question);
  }

  /** Sends a question in the language of this turn. */
  private put(question: Question): void {
    if (question.source) {
      const { wording, buttons, labels } = question.source;
      const own = this.withButtons(this.text(...wording), buttons);
      question.reply = { ...question.reply, text: own.text, buttons: [...labels, ...own.buttons] };
    }
    this.send(question.reply);
  }

  /** Whether the turn's reply has a paragraph yet. */
  get hasSpoken(): boolean {
    return this.lines.length > 0;
  }

  /** Asks the open question again, or shows the menu when there is none. */
  resume(): void {
    const { question } = this.dialogue;
    this.dialogue.personOffered = undefined;
    if (question) this.put(question);
    else this.finish('none', this.hasSpoken ? undefined : 'menu');
  }

  /** Ends the dialogue. */
  finish(outcome: BookingOutcome, name?: TextName, buttons = MENU): void {
    if (name) this.say(name);
    Object.assign(this.dialogue, { task: undefined, question: undefined });
    this.outcome = outcome;
    if (this.hasSpoken) this.send(this.withButtons('', buttons));
  }

  /** Ends a task that the customer said no to. Another day or time can still take it up. */
  decline(task: Task): void {
    if (task.goal === 'book' || task.goal === 'move') this.memory.declined = task;
    this.finish('none', task.bookings.length > 0 ? 'not_changed' : 'not_booked');
  }

  offerPerson(): void {
    this.dialogue.personOffered = true;
    this.send(this.withButtons(this.text('offer_person'), ['person', 'go_on']));
  }

  /** Passes the conversation to a person, which ends the turn. Without that tool, it says that it cannot. */
  async handOver(reason: string): Promise<void> {
    if (!this.turn.agent.config.handoff_enabled) return this.finish('none', 'no_person', []);
    this.finish('none', undefined, []);
    endIfHandedOff(await this.call(HANDOFF_TOOL, { reason }));
  }

  /** Leaves to a person a booking that is too near for the customer to move or cancel. */
  handOverTooLate({ bookings: [first] }: Task): Promise<void> {
    this.say('too_late');
    return this.handOver(`They want to move or cancel a booking that is too near: ${first?.label}.`);
  }

  /** In the agent's zone. */
  get today(): Day {
    return dayText(localNow(this.ports.now(), this.turn.agent.config.timezone).today);
  }

  call(name: string, input: Fields): Promise<ToolStep> {
    return callTool(this, name, input);
  }

  /** The result of a tool that only reads. */
  async query<Result>(name: string, input: Fields): Promise<Result> {
    const step = await this.call(name, input);
    if (!step.ok) throw new DiaryTrouble(step.code);
    // The diary's tools are written against the types of `diary-tools.ts`.
    return step.result as Result;
  }

  async catalogue(): Promise<CatalogueResult> {
    this.listed ??= await this.query<CatalogueResult>('query_services', {});
    return this.listed;
  }

  /** The customer's upcoming bookings, soonest first. */
  async bookings(): Promise<BookingResult[]> {
    this.upcoming ??= (await this.query<BookingsResult>('query_bookings', {})).bookings.map(withoutNotes);
    return this.upcoming;
  }

  private withButtons(text: string, buttons: Button[]): Reply {
    const shown = buttons.filter((button) => button !== 'person' || this.turn.agent.config.handoff_enabled);
    const labels = shown.map((button) => this.text(`button_${button}`));
    return { text, buttons: labels, values: shown.map((button) => `menu:${button}`) };
  }

  private send(reply: Reply): void {
    this.turn.replies.push({ ...reply, text: [...this.lines, reply.text].filter(Boolean).join('\n\n') });
    this.lines = [];
  }
}

/** A booking as the dialogue keeps it. Notes can be long, and its state is stored with every turn. */
export function withoutNotes({ notes: _, ...booking }: BookingResult): BookingResult {
  return booking;
}
