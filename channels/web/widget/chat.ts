import { backoff, type Gateway, statusOf } from './gateway.js';
import type { Draft, Entry, EntryFile, NewMessage, State, StreamEvent } from './protocol.js';
import { StoredValue } from './storage.js';

/** A closed widget listens for this long after the conversation's last entry, and while a person is expected. */
const LINGER_MS = 3_600_000;

/** What the visitor wrote, until the transcript has it. */
export interface Outgoing {
  message: NewMessage;
  /** Known only to the page that uploaded them. */
  files?: EntryFile[];
  status: 'sending' | 'sent' | 'failed' | 'limited';
}

/** What a `Chat` calls when it has news for the page. */
export interface ChatWatcher {
  changed(): void;
  /** Replies that are new to this page. The history that it loads with is not. */
  replied(entries: Entry[]): void;
  failed(outgoing: Outgoing): void;
  /** The gateway no longer has a message's uploads, so it goes without them. */
  lostFiles(): void;
}

/** The conversation as this page knows it. The gateway's transcript is the truth, and entries are matched by id. */
export class Chat {
  entries: Entry[] = [];
  outgoing: Outgoing[];
  answeredBy: State['answered_by'] | 'waiting' = 'agent';
  connection: 'fine' | 'lost' | 'refused' = 'fine';
  private answering: string | null = null;
  private draft: Draft | undefined;
  private loaded: boolean;
  private shown = false;
  private sending = false;
  private admission: Promise<string> | undefined;
  private stream: { token: string; stop: AbortController } | undefined;
  private readonly token: StoredValue<string>;
  /** The time of the last entry that the visitor has had before them. */
  private readonly seen: StoredValue<string>;
  /** For each tab, so that two do not both show a message as theirs to send. */
  private readonly unsent: StoredValue<NewMessage[]>;

  constructor(
    private readonly gateway: Gateway,
    { channel, signed }: { channel: string; signed: string | null },
    private readonly language: string,
    private readonly watcher: ChatWatcher,
  ) {
    // Nothing of a signed visitor is kept in the browser, so whoever uses it after they log out finds nothing.
    this.token = new StoredValue(signed ? null : 'localStorage', `turno:${channel}:token`);
    this.seen = new StoredValue(signed ? null : 'localStorage', `turno:${channel}:seen`);
    this.unsent = new StoredValue(signed ? null : 'sessionStorage', `turno:${channel}:unsent`);
    if (signed) this.token.set(signed);
    this.outgoing = (this.unsent.get() ?? []).map((message) => ({ message, status: 'failed' }));
    this.loaded = !this.token.get();
    document.addEventListener('visibilitychange', () => this.tune());
    addEventListener('storage', () => this.tune());
    addEventListener('online', () => {
      this.hangUp();
      this.tune();
      this.retry();
    });
  }

  /** Null while no answer is on its way, and empty until the model has written some of it. */
  get answerSoFar(): string | null {
    const { answering, draft } = this;
    if (!answering || this.connection !== 'fine') return null;
    if (this.entries.some(({ id }) => id.startsWith(`${answering}:`))) return null;
    return draft?.message_id === answering ? draft.text : '';
  }

  /** The latest entry with buttons, until one is chosen. They outlast other messages, as a flow's question does. */
  get offer(): Entry | undefined {
    const index = this.entries.findLastIndex(({ buttons }) => buttons.length > 0);
    const offer = this.entries[index];
    const since = this.entries.slice(index + 1).filter(({ from }) => from === 'customer');
    const said = [...since, ...this.outgoing.map(({ message }) => message)];
    return said.some(({ text }) => offer?.buttons.includes(text)) ? undefined : offer;
  }

  get isKnown(): boolean {
    return this.token.get() !== null;
  }

  /** Whether it is known that nothing has been said yet. */
  get isNew(): boolean {
    return this.loaded && this.entries.length + this.outgoing.length === 0;
  }

  /** Replies that the visitor has not seen, also from while they were away. With no record, a person's latest count. */
  get unread(): number {
    const seen =
      this.seen.get() ?? this.entries.findLast(({ from }) => from !== 'operator')?.created_at ?? '';
    return this.entries.filter(({ from, created_at }) => from !== 'customer' && created_at > seen).length;
  }

  show(shown: boolean): void {
    this.shown = shown;
    this.markSeen();
    this.tune();
  }

  say(text: string, pressedButton: boolean, files: EntryFile[] = []): void {
    // `randomUUID` is missing on pages that are not served over HTTPS.
    const key = crypto.getRandomValues(new Uint32Array(4)).join('-');
    const offer = pressedButton ? this.offer : undefined;
    const button = offer && { entry: offer.id, index: offer.buttons.indexOf(text) };
    const message: NewMessage = { key, text, pressed_button: pressedButton, button, language: this.language };
    if (files.length > 0) message.files = files.map(({ id }) => id);
    this.outgoing.push({ message, files, status: 'sending' });
    this.retry();
  }

  upload(file: File): Promise<EntryFile> {
    return this.asVisitor((token) => this.gateway.upload(token, file));
  }

  /** Sends all that has not left, oldest first, so that no message overtakes another. */
  retry(): void {
    this.markUnsent('sending');
    if (!this.sending) void this.sendAll();
  }

  /** The same visitor goes on in a new session, so their bookings stay theirs. */
  async restart(): Promise<void> {
    if (this.token.get()) await this.asVisitor((token) => this.gateway.restart(token));
    this.outgoing = [];
    this.markUnsent('sending');
  }

  /** The next message comes from a new visitor. */
  forget(): void {
    this.outgoing = [];
    this.seen.set(null);
    this.token.set(null);
    this.tune();
    this.markUnsent('sending');
  }

  private markSeen(): void {
    const last = this.entries.at(-1);
    if (this.shown && last) this.seen.set(last.created_at);
  }

  private markUnsent(status: Outgoing['status']): void {
    const unsent = this.outgoing.filter((each) => each.status !== 'sent');
    for (const each of unsent) each.status = status;
    this.unsent.set(unsent.length > 0 ? unsent.map(({ message }) => message) : null);
    this.watcher.changed();
  }

  private async sendAll(): Promise<void> {
    this.sending = true;
    for (;;) {
      const next = this.outgoing.find(({ status }) => status === 'sending');
      if (!next) break;
      try {
        await this.asVisitor((token) => this.gateway.send(token, next.message));
        next.status = 'sent';
        this.markUnsent('sending');
      } catch (error) {
        // The stream has shown that it arrived, and only the answer to the call was lost.
        if (!this.outgoing.includes(next)) continue;
        if (statusOf(error) === 400 && next.message.files) {
          next.message.files = next.files = undefined;
          if (!next.message.text) this.outgoing = this.outgoing.filter((each) => each !== next);
          this.markUnsent('sending');
          this.watcher.lostFiles();
          continue;
        }
        this.markUnsent(statusOf(error) === 429 ? 'limited' : 'failed');
        this.watcher.failed(next);
      }
    }
    this.sending = false;
  }

  /** Makes a call with the visitor's token. Calls that find none wait for the same new one. */
  private async asVisitor<Result>(call: (token: string) => Promise<Result>): Promise<Result> {
    const known = this.token.get();
    const token = known ?? (await this.admit());
    this.token.set(token);
    this.tune();
    try {
      return await call(token);
    } catch (error) {
      if (!known || statusOf(error) !== 401) throw error;
      this.discard(token);
      return this.asVisitor(call);
    }
  }

  private admit(): Promise<string> {
    this.admission ??= this.gateway.newVisitor().finally(() => {
      this.admission = undefined;
    });
    return this.admission;
  }

  /** The gateway no longer takes this token, since it has expired or its secret has changed. */
  private discard(token: string): void {
    if (this.token.get() === token) this.token.set(null);
    this.tune();
  }

  /** Holds a stream only while one is of use, since a browser gives all its tabs six connections to a host. */
  private tune(): void {
    const token = this.token.get();
    const quietMs = Date.now() - Date.parse(this.entries.at(-1)?.created_at ?? '');
    const expectsPerson = this.answeredBy === 'waiting' || this.answeredBy === 'person';
    const wanted =
      token && !document.hidden && (this.shown || !this.loaded || expectsPerson || quietMs < LINGER_MS);
    if (!wanted || token !== this.stream?.token) this.hangUp();
    if (!token) {
      this.connection = 'fine';
      this.adopt({
        type: 'state',
        ids: [],
        entries: [],
        answering: null,
        answered_by: 'agent',
        waiting: false,
      });
    }
    if (wanted && !this.stream) {
      this.stream = { token, stop: new AbortController() };
      void this.follow(token, this.stream.stop.signal);
    }
  }

  private hangUp(): void {
    this.stream?.stop.abort();
    this.stream = undefined;
  }

  private async follow(token: string, stop: AbortSignal): Promise<void> {
    let failures = 0;
    while (!stop.aborted) {
      const status = await this.gateway
        .listen(token, stop, (event) => {
          failures = 0;
          this.hear(event);
        })
        .catch(statusOf);
      if (stop.aborted) return;
      if (status === 401) return this.discard(token);
      // One cut that mends at once is not worth telling.
      if (failures > 0) this.connection = status === 403 || status === 404 ? 'refused' : 'lost';
      this.watcher.changed();
      await backoff(failures++);
    }
  }

  private hear(event: StreamEvent): void {
    if (event.type === 'draft') {
      this.draft = event;
      this.watcher.changed();
      return;
    }
    const isBack = this.connection !== 'fine' || !this.loaded;
    this.connection = 'fine';
    this.adopt(event);
    if (isBack) this.retry();
    this.tune();
  }

  private adopt(state: State): void {
    const known = new Map(this.entries.map((entry) => [entry.id, entry]));
    const replies = state.entries.filter(({ id, from }) => from !== 'customer' && !known.has(id));
    for (const entry of state.entries) known.set(entry.id, entry);
    this.entries = state.ids.flatMap((id) => known.get(id) ?? []);
    const arrived = new Set(this.entries.map(({ key }) => key));
    this.outgoing = this.outgoing.filter(({ message }) => !arrived.has(message.key));
    this.answering = state.answering;
    this.answeredBy = state.waiting ? 'waiting' : state.answered_by;
    this.markSeen();
    if (this.loaded && replies.length > 0) this.watcher.replied(replies);
    this.loaded = true;
    this.watcher.changed();
  }
}
