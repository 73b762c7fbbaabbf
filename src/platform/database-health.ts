import type { Database } from './database.js';
import { refusesWrites, transientCause } from './database-errors.js';
import { codeOf } from './errors.js';
import type { Log } from './log.js';
import { Stopwatch } from './stopwatch.js';
import { repeat } from './waiting.js';

const CHECK_EVERY_MS = 1000;
/** A refused write counts for this long, since a probe can pass where a real write does not. It outlasts a retry's pause. */
const REFUSAL_MS = 3000;

/** Fails as a turn's writes would on a server that is away, read-only or locked. It writes nothing. */
const PROBE = `do $$ begin
  lock table identities, contacts, conversations, messages, inbox, sessions, runs, outgoing, outbox in row exclusive mode;
  delete from inbox where false;
end $$`;

/** Needs room on the disk, which the other probe does not. */
const PROBE_FOR_ROOM = `do $$ begin
  create unlogged table turno_probe as select generate_series(1, 20000);
  drop table turno_probe;
end $$`;

/** Knows whether the database can take messages, and logs each outage once, with its cause, and its end. */
export class DatabaseHealth {
  private cause: string | null = null;
  private diskFull = false;
  private sinceRefusal: Stopwatch | undefined;
  private checking: Promise<void> | undefined;

  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  /** Returns what stops it. */
  start(): () => Promise<void> {
    this.database.onError = (error) => {
      if (!refusesWrites(error)) return;
      this.sinceRefusal = new Stopwatch();
      this.fail(error);
    };
    return repeat(
      CHECK_EVERY_MS,
      () => this.check(),
      (error) => this.fail(error),
    );
  }

  /** Why the database cannot be used right now, or null. */
  async problem(): Promise<string | null> {
    await this.check();
    return this.cause;
  }

  private check(): Promise<void> {
    this.checking ??= this.probe()
      .catch((error: unknown) => this.fail(error))
      .finally(() => {
        this.checking = undefined;
      });
    return this.checking;
  }

  private async probe(): Promise<void> {
    if (this.sinceRefusal) this.database.reconnect();
    await this.database.prepared(PROBE, []);
    if (!this.cause || (this.sinceRefusal && this.sinceRefusal.elapsedMs < REFUSAL_MS)) return;
    if (this.diskFull) await this.database.prepared(PROBE_FOR_ROOM, []);
    this.cause = null;
    this.diskFull = false;
    this.sinceRefusal = undefined;
    this.log.info('The database works again');
  }

  private fail(error: unknown): void {
    const cause = transientCause(error);
    this.diskFull ||= codeOf(error) === '53100';
    if (cause !== this.cause)
      this.log.warn({ err: error }, `${cause} No message is acknowledged until that is mended`);
    this.cause = cause;
  }
}
