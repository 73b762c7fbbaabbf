import { type Account, APOLOGY, type Sent, spoken, timesIn } from './evidence.js';
import type { Content } from './lines.js';
import { FIRST_PATIENT_CHAT, type PlannedPatient } from './plan.js';
import { SLOT_MINUTES } from './services.js';

const DAY_MS = 86_400_000;
/** From 8:00 to 22:00. */
const PATIENTS_A_DAY = 84;
/** Longer than the backlog of any fault, and than the back-off of a send that met several. */
const PATIENCE_MS = 240_000;

/** Ends a story early. */
export class Stopped extends Error {}

/** A name of two words that no other patient has. */
function nameOf(number: number) {
  const syllables = [...String(number).padStart(4, '0')].map((digit) => `${'bdfgklmprz'[digit]}u`);
  return `Ana Qui${syllables.join('')}`;
}

/** A customer who reads each reply before they write again, and keeps an account of what they did. */
export class Patient {
  readonly account: Account;
  /** Two free times that are theirs alone. */
  readonly slots: number[];
  /** Which of the clinic's lines they are writing on. */
  line: number;
  private readonly read = new Set<Sent>();

  constructor(
    private readonly stage,
    private readonly business,
    { number, story, tenant, line }: Omit<PlannedPatient, 'at'>,
  ) {
    const day = Math.floor(stage.start / DAY_MS) + 3 + Math.floor(number / PATIENTS_A_DAY);
    const minutes = 8 * 60 + 2 * (number % PATIENTS_A_DAY) * SLOT_MINUTES;
    this.slots = [minutes, minutes + SLOT_MINUTES].map((minute) => day * DAY_MS + minute * 60_000);
    this.line = line;
    this.account = {
      name: nameOf(number),
      story,
      tenant,
      chats: [0, 1].map((which) => FIRST_PATIENT_CHAT + 2 * number + which),
      times: this.slots.flatMap((slot) => timesIn(spoken(slot))),
      messages: 0,
      yeses: [],
      files: [],
    };
    stage.evidence.patients.push(this.account);
  }

  get chat() {
    return this.account.chats[this.line];
  }

  private get received(): Sent[] {
    return this.account.chats.flatMap((chat) => this.stage.sentTo.get(chat) ?? []);
  }

  /** Resolves when the message is acknowledged. */
  async write(content: Content) {
    const { chat, account } = this;
    const number = ++account.messages;
    const request = this.business.clinicLines[this.line].write(chat, content, account.name);
    await this.stage.deliver(request, { chat, number, process: number % 2, copyAfterMs: (number % 3) * 500 });
  }

  /** The first message that fits, and that they have not read yet. */
  async hear(pattern = /^/): Promise<Sent> {
    for (const until = Date.now() + PATIENCE_MS; Date.now() < until; await this.stage.wait(100)) {
      const unread = this.received.filter((sent) => !this.read.has(sent));
      if (unread.some(({ text }) => APOLOGY.test(text))) throw new Stopped('apology');
      const found = unread.find(({ text }) => pattern.test(text));
      if (!found) continue;
      this.read.add(found);
      return found;
    }
    throw new Stopped(`${pattern}, after ${JSON.stringify(this.received.map(({ text }) => text))}`);
  }

  async ask(text: string, pattern?: RegExp) {
    await this.write({ text });
    return this.hear(pattern);
  }

  /** Says yes to a question, and waits for the receipt. The yes is to the last time that the question names. */
  async agree(question: Sent, action: string, receipt: RegExp, button?: string) {
    this.account.yeses.push({ to: `${action} ${timesIn(question.text).at(-1)}`, at: Date.now() });
    await this.write(button ? { press: button, on: question } : { text: 'yes please' });
    await this.hear(receipt);
  }

  /** Whether nothing has come since this message. */
  isLatest(message: Sent) {
    return this.received.every(({ at }) => at <= message.at);
  }

  block() {
    this.business.clinicLines[this.line].block(this.chat);
  }
}
