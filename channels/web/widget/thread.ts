import { fileView, placeView } from './attached.js';
import type { Chat, Outgoing } from './chat.js';
import { arrange, button, element, markdown } from './dom.js';
import type { Entry } from './protocol.js';
import type { Texts } from './texts.js';

/** After a silence this long, the time is shown again. */
const PAUSE_MS = 15 * 60_000;
/** A reader who is this close to the end is following the conversation. */
const NEAR_END_PX = 60;

export interface ThreadSetup {
  texts: Texts;
  language: string;
  /** The gateway's address. */
  root: string;
  welcome: string;
  welcomeButtons: string[];
  press(label: string): void;
  retry(): void;
}

/** The list of messages. It is no live region, or a screen reader would read every draft and the whole history. */
export class Thread {
  readonly root: HTMLElement;
  private readonly list = element('div', { class: 'list' });
  private rows = new Map<string, Element>();
  private following = true;
  private top = 0;

  constructor(private readonly setup: ThreadSetup) {
    const attributes = {
      class: 'thread',
      role: 'group',
      tabindex: '0',
      'aria-label': setup.texts.conversation,
    };
    this.root = element('div', attributes, this.list);
    this.root.addEventListener('scroll', () => {
      const { scrollHeight, scrollTop, clientHeight } = this.root;
      if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) this.following = true;
      else if (scrollTop < this.top) this.following = false;
      this.top = scrollTop;
    });
    const resizes = new ResizeObserver(() => this.following && this.toEnd());
    resizes.observe(this.root);
    resizes.observe(this.list);
  }

  toEnd(): void {
    this.following = true;
    this.root.scrollTop = this.root.scrollHeight;
  }

  render(chat: Chat): void {
    const { entries, outgoing, answerSoFar } = chat;
    const rows = new Map<string, Element>();
    const add = (key: string, make: () => Element): void => void rows.set(key, this.rows.get(key) ?? make());

    add('welcome', () => this.message({ from: 'agent', text: this.setup.welcome }));
    const { welcomeButtons } = this.setup;
    if (chat.isNew && welcomeButtons.length > 0) add('buttons', () => this.buttons(welcomeButtons));
    const { offer } = chat;
    let previous = 0;
    for (const entry of entries) {
      const { id, text, files, location, created_at } = entry;
      // All that it had was a file, which has been deleted.
      if (!text && !files && !location) continue;
      const time = new Date(created_at);
      if (time.getTime() - previous > PAUSE_MS) add(`time ${id}`, () => this.time(time));
      previous = time.getTime();
      add(`${id} ${files?.[0]?.path}`, () => this.message(entry));
      if (id === offer?.id) add(`buttons ${id}`, () => this.buttons(offer.buttons));
    }
    for (const { message, files, status } of outgoing) {
      const text = message.text || (files ? '' : this.setup.texts.file);
      add(`${status} ${message.key}`, () => this.message({ from: 'customer', text, files }, status));
    }
    const trouble = outgoing.at(-1)?.status;
    if (trouble === 'failed' || trouble === 'limited') add(trouble, () => this.failure(trouble));
    if (answerSoFar !== null) add(`draft ${answerSoFar}`, () => this.draft(answerSoFar));

    this.rows = rows;
    arrange(this.list, [...rows.values()]);
  }

  private message(
    { from, text, files = [], location }: Pick<Entry, 'from' | 'text' | 'files' | 'location'>,
    status: Outgoing['status'] | '' = '',
  ): Element {
    const { texts, root, language } = this.setup;
    return element(
      'div',
      { class: `message ${from} ${status}` },
      element('span', { class: from === 'operator' ? 'author' : 'unseen' }, texts.from[from]),
      ...files.map((file) => fileView(file, root, language)),
      location ? placeView(location, texts) : '',
      text &&
        element('div', { class: 'bubble', dir: 'auto' }, ...(from === 'customer' ? [text] : markdown(text))),
    );
  }

  private draft(text: string): Element {
    const bubble = text
      ? element('div', { class: 'bubble', dir: 'auto' }, ...markdown(text))
      : element(
          'div',
          { class: 'bubble typing', role: 'img', 'aria-label': this.setup.texts.typing },
          ...[1, 2, 3].map(() => element('i')),
        );
    return element('div', { class: 'message agent draft', 'aria-busy': 'true' }, bubble);
  }

  private time(time: Date): Element {
    const isToday = time.toDateString() === new Date().toDateString();
    const text = time.toLocaleString(this.setup.language, {
      dateStyle: isToday ? undefined : 'medium',
      timeStyle: 'short',
    });
    return element('time', { datetime: time.toISOString() }, text);
  }

  private failure(status: 'failed' | 'limited'): Element {
    const { texts, retry } = this.setup;
    return element(
      'div',
      { class: 'failure' },
      `${texts[status]} `,
      button({ class: 'retry' }, retry, texts.retry),
    );
  }

  private buttons(labels: string[]): Element {
    const { texts, press } = this.setup;
    const buttons = labels.map((label) => button({ class: 'option' }, () => press(label), label));
    return element('div', { class: 'buttons', role: 'group', 'aria-label': texts.options }, ...buttons);
  }
}
