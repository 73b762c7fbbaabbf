import { Chat } from './chat.js';
import { button, element, icon, markdown } from './dom.js';
import type { Gateway } from './gateway.js';
import { palette } from './palette.js';
import type { Appearance, Entry, Language } from './protocol.js';
import { StoredValue } from './storage.js';
import { TEXTS, type Texts } from './texts.js';
import threadStyles from './thread.css';
import { Thread } from './thread.js';
import { Tray } from './tray.js';
import widgetStyles from './widget.css';

/** Where the panel covers the page. The style sheet has the same condition. */
const PHONE = matchMedia('(max-width: 520px), (max-height: 480px)');
const TOUCH = matchMedia('(pointer: coarse)');

/** The admin's appearance, with what the page and the browser add to it. */
export interface Look extends Appearance {
  language: Language;
  /** The site's token for its logged-in visitor. */
  signed: string | null;
  /** The visitor's language, which may be one that the widget has no texts in. */
  spoken: string;
  /** The chat is the whole page, and cannot be closed. */
  isPage: boolean;
}

/** The launcher and the panel, in a shadow root that keeps them and the site's styles apart. */
export class Widget {
  readonly host = document.createElement('turno-chat');
  private readonly shadow = this.host.attachShadow({ mode: 'open' });
  private readonly status = element('p', { class: 'status', role: 'status' });
  private readonly badge = element('span', { class: 'badge' });
  private readonly announcer = element('div', { class: 'unseen', role: 'log' });
  private readonly texts: Texts;
  private readonly chat: Chat;
  private readonly thread: Thread;
  private readonly tray: Tray;
  private readonly wasOpen: StoredValue<boolean>;
  private readonly input: HTMLTextAreaElement;
  private readonly sendButton: HTMLButtonElement;
  private readonly restartButton: HTMLButtonElement;
  private readonly forgetButton: HTMLButtonElement;
  private readonly launcher: HTMLButtonElement;
  private readonly panel: HTMLElement;

  constructor(
    gateway: Gateway,
    private readonly look: Look,
  ) {
    const texts = TEXTS[look.language];
    this.texts = texts;
    this.wasOpen = new StoredValue('sessionStorage', `turno:${look.channel}:open`);
    this.chat = new Chat(gateway, look, look.spoken, {
      changed: () => this.render(),
      replied: (entries) => this.tell(entries),
      failed: ({ status }) => this.announce(status === 'limited' ? texts.limited : texts.failed),
      lostFiles: () => this.tray.warn(texts.fileFailed),
    });
    this.tray = new Tray(
      texts,
      (file) => this.chat.upload(file),
      () => this.fitInput(),
    );
    this.thread = new Thread({
      texts,
      language: look.language,
      root: gateway.root,
      welcome: look.welcome ?? texts.welcome,
      welcomeButtons: look.welcome_buttons,
      press: (label) => this.act(() => this.chat.say(label, true)),
      retry: () => this.act(() => this.chat.retry()),
    });

    this.input = element('textarea', {
      rows: '1',
      dir: 'auto',
      enterkeyhint: 'send',
      maxlength: String(look.max_message_length),
      placeholder: texts.placeholder,
      'aria-label': texts.message,
    });
    this.sendButton = button({ class: 'send', ...named(texts.send) }, () => this.submit(), icon('send'));
    this.restartButton = button(
      { class: 'tool', ...named(texts.restart) },
      () => this.restart(),
      icon('restart'),
    );
    this.forgetButton = button(
      { class: 'tool', ...named(texts.forget) },
      () => this.forget(),
      icon('forget'),
    );
    const toggle = (): void => this.toggle(this.panel.hidden === true);
    this.launcher = button(
      { class: 'launcher', 'aria-controls': 'panel' },
      toggle,
      icon('chat'),
      icon('down'),
      this.badge,
    );
    this.panel = this.buildPanel();
    this.mount();
    this.listen();
    // It stays open from page to page of a site, but does not take the focus or cover a phone by itself.
    this.show(look.isPage || (this.wasOpen.get() === true && !PHONE.matches));
  }

  private buildPanel(): HTMLElement {
    const { title, isPage, allow_files } = this.look;
    const attach = button(
      { class: 'tool attach', ...named(this.texts.attach) },
      () => this.tray.pick(),
      icon('attach'),
    );
    const head = element(
      'div',
      { class: 'head' },
      element('span', { class: 'avatar' }, icon('chat')),
      element('div', { class: 'names' }, element(isPage ? 'h1' : 'h2', { id: 'title' }, title), this.status),
      this.restartButton,
      this.forgetButton,
    );
    if (!isPage)
      head.append(
        button({ class: 'tool', ...named(this.texts.close) }, () => this.toggle(false), icon('close')),
      );
    return element(
      'div',
      { id: 'panel', class: 'panel', role: isPage ? 'main' : 'dialog', 'aria-labelledby': 'title' },
      head,
      this.thread.root,
      this.tray.root,
      element('div', { class: 'composer' }, this.input, allow_files ? attach : '', this.sendButton),
    );
  }

  /** A Content-Security-Policy forbids style elements and attributes, but not these two ways of styling. */
  private mount(): void {
    const { color, position, language, isPage } = this.look;
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(widgetStyles + threadStyles);
    this.shadow.adoptedStyleSheets = [sheet];
    const root = element('div', { class: `root ${isPage ? 'page' : position}`, lang: language }, this.panel);
    for (const [name, value] of Object.entries(palette(color))) root.style.setProperty(`--${name}`, value);
    if (!isPage) root.append(this.launcher);
    this.shadow.append(root);
  }

  private listen(): void {
    this.input.addEventListener('input', () => this.fitInput());
    this.input.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return;
      event.preventDefault();
      void this.submit();
    });
    this.input.addEventListener('paste', (event) => {
      const { clipboardData: pasted } = event;
      // Text that was copied from a document comes with a picture of itself.
      if (this.look.allow_files && pasted?.files.length && !pasted.getData('text'))
        this.tray.add([...pasted.files]);
    });
    this.panel.addEventListener('keydown', (event) => {
      // The site's shortcuts cannot see that the key went to a text field.
      event.stopPropagation();
      if (this.look.isPage || isComposing(event)) return;
      if (event.key === 'Escape') this.toggle(false);
      if (event.key === 'Tab' && PHONE.matches) this.keepFocus(event);
    });
    PHONE.addEventListener('change', () => this.render());
    // A phone's keyboard covers the page without making it shorter.
    const fit = (): void => {
      const view = visualViewport?.scale === 1 ? visualViewport : null;
      this.panel.style.setProperty('--view-height', view ? `${view.height}px` : '100%');
      this.panel.style.setProperty('--view-top', `${view?.offsetTop ?? 0}px`);
    };
    for (const type of ['resize', 'scroll']) visualViewport?.addEventListener(type, fit);
  }

  private keepFocus(event: KeyboardEvent): void {
    const stops = [...this.panel.querySelectorAll<HTMLElement>('button:not([hidden]), textarea')];
    if (event.shiftKey) stops.reverse();
    if (this.shadow.activeElement !== stops.at(-1)) return;
    event.preventDefault();
    stops[0]?.focus();
  }

  private toggle(open: boolean): void {
    this.wasOpen.set(open || null);
    this.show(open);
    if (open) this.focusInside();
    else this.launcher.focus();
  }

  private show(open: boolean): void {
    this.panel.hidden = !open;
    this.chat.show(open);
    this.render();
    this.thread.toEnd();
  }

  /** On a touch screen, the text field would bring up a keyboard over what there is to read. */
  private focusInside(): void {
    (TOUCH.matches ? this.thread.root : this.input).focus();
  }

  /** For a button that goes away once it is pressed. */
  private act(action: () => void): void {
    this.focusInside();
    action();
    this.thread.toEnd();
  }

  private restart(): void {
    if (!confirm(this.texts.confirmRestart)) return;
    this.announcer.replaceChildren();
    this.act(() => this.chat.restart().catch(() => this.tray.warn(this.texts.restartFailed)));
  }

  private forget(): void {
    if (!confirm(this.texts.confirmForget)) return;
    this.announcer.replaceChildren();
    this.tray.clear();
    this.act(() => this.chat.forget());
  }

  private async submit(): Promise<void> {
    this.input.focus();
    const files = this.tray.isEmpty ? [] : await this.tray.take();
    const text = this.input.value.trim();
    if (!files || (!text && files.length === 0)) return;
    this.tray.warn('');
    this.input.value = '';
    this.fitInput();
    this.chat.say(text, false, files);
    this.thread.toEnd();
  }

  private fitInput(): void {
    this.input.style.height = 'auto';
    this.input.style.height = `${this.input.scrollHeight}px`;
    this.sendButton.classList.toggle('ready', this.input.value.trim() !== '' || !this.tray.isEmpty);
  }

  private tell(replies: Entry[]): void {
    const said = replies.map(({ from, text, buttons, files = [], location }) => {
      const words = element('div', {}, ...markdown(text));
      for (const block of words.querySelectorAll('p, br, td, th, pre')) block.after(' ');
      const options = buttons.length > 0 ? `${this.texts.options}: ${buttons.join(', ')}` : '';
      const attached =
        files.map(({ name }) => `${this.texts.file}: ${name}. `).join('') +
        (location ? `${this.texts.location}. ` : '');
      return `${this.texts.from[from]}: ${attached}${words.textContent}${options}`;
    });
    this.announce(said.join(' '));
  }

  private announce(text: string): void {
    if (this.announcer.children.length >= 3) this.announcer.firstElementChild?.remove();
    this.announcer.append(element('p', {}, text));
  }

  private render(): void {
    const { chat, texts } = this;
    const open = !this.panel.hidden;
    const unread = open ? 0 : chat.unread;
    const states = { fine: chat.answeredBy, lost: 'reconnecting', refused: 'nobody' } as const;
    const state = states[chat.connection];
    // Setting the same text again would have it read again.
    if (this.status.dataset.state !== state) this.status.textContent = texts[state];
    this.status.dataset.state = state;
    this.restartButton.hidden = chat.isNew;
    // The site says who a signed visitor is, so only its own log-out can forget them.
    this.forgetButton.hidden = !chat.isKnown || this.look.signed !== null;
    this.badge.hidden = unread === 0;
    this.badge.textContent = String(unread);
    const label = unread > 0 ? `${texts.open}. ${texts.unread}: ${unread}` : texts.open;
    this.launcher.setAttribute('aria-label', open ? texts.close : label);
    this.launcher.setAttribute('aria-expanded', String(open));
    if (!this.look.isPage) this.panel.setAttribute('aria-modal', String(PHONE.matches));
    // A screen reader ignores what is outside a modal dialog, and a hidden panel says nothing.
    const home = open ? this.panel : this.launcher.parentElement;
    if (this.announcer.parentElement !== home) {
      this.announcer.replaceChildren();
      home?.append(this.announcer);
    }
    this.thread.render(chat);
  }
}

/** Safari ends composing before the key that ends it arrives, and marks that key only by its code. */
function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

function named(name: string): Record<string, string> {
  return { 'aria-label': name, title: name };
}
