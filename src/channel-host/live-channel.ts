import type { Coordination, Lease } from '../platform/coordination.js';
import type { Database } from '../platform/database.js';
import { isTransient } from '../platform/database-errors.js';
import { storableText } from '../platform/input.js';
import type { Log } from '../platform/log.js';
import { backoffMs, pause } from '../platform/waiting.js';
import { ChannelError, type Health, type Channel as Line } from '../sdk/channel.js';
import { Channel } from './entities.js';

const LOCK_RETRY_MS = 1000;
const LEASE_CHECK_MS = 250;

interface Surroundings {
  database: Database;
  coordination: Coordination;
  log: Log;
}

/** A connected channel in this process: it keeps the service attached, and its health known. */
export class LiveChannel {
  /** Null when its secrets cannot be read. */
  readonly line: Line | null;
  private readonly stopping = new AbortController();
  private tending: Promise<void> | undefined;
  private reporting: Promise<void> = Promise.resolve();

  constructor(
    /** Its state and reason are the last that this process read or stored. */
    readonly row: Channel,
    open: (report: (health: Health) => void) => Line | null,
    private readonly surroundings: Surroundings,
  ) {
    this.line = open((health) => void this.report(health));
  }

  /** Tells the service where to deliver, and stores how that went. */
  async attach(): Promise<void> {
    try {
      await this.line?.attach?.();
      await this.report({ state: 'connected' });
    } catch (error) {
      await this.reportFailure(error);
    }
  }

  /** Attaches, and listens if the channel must, in whichever process gets the lock. It keeps trying. */
  tend(): void {
    const { line } = this;
    if (line) this.tending ??= this.keepAttached(line).finally(() => (this.tending = undefined));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.tending;
    await this.reporting;
  }

  async report(health: Health): Promise<void> {
    const { row } = this;
    const reason = health.state === 'error' ? storableText(health.reason) : null;
    if (row.state === health.state && (row.reason ?? null) === reason) return this.reporting;
    if (reason) this.surroundings.log.warn({ channel: row.id, name: row.name }, reason);
    Object.assign(row, { state: health.state, reason });
    const where = {
      tenantId: row.tenantId,
      id: row.id,
      revision: row.revision,
      state: { $ne: 'disconnected' as const },
    };
    // If this write is lost, the next reading of the row shows it, and the next report makes up for it.
    this.reporting = this.reporting
      .then(() =>
        this.surroundings.database.em().nativeUpdate(Channel, where, { state: health.state, reason }),
      )
      .then(
        () => {},
        () => {},
      );
    return this.reporting;
  }

  private async keepAttached(line: Line): Promise<void> {
    const { signal } = this.stopping;
    let failures = 0;
    while (!signal.aborted) {
      const lease = await this.surroundings.coordination.tryLock(`channel:${this.row.id}`);
      if (!lease) {
        await pause(LOCK_RETRY_MS, signal);
        continue;
      }
      const since = Date.now();
      try {
        await line.attach?.();
        if (!line.listen) return await this.report({ state: 'connected' });
        await whileHeld(lease, signal, line.listen.bind(line));
      } catch (error) {
        failures = Date.now() - since > 60_000 ? 1 : failures + 1;
        await this.reportFailure(error);
        // The lock is kept meanwhile, so that other processes do not try in its place.
        const asked = error instanceof ChannelError ? error.retryAfterMs : undefined;
        await pause(asked ?? (isTransient(error) ? 1000 : backoffMs(failures)), signal);
      } finally {
        await lease.release();
      }
    }
  }

  private async reportFailure(error: unknown): Promise<void> {
    if (error instanceof ChannelError) return this.report({ state: 'error', reason: error.message });
    if (isTransient(error)) return;
    this.surroundings.log.error({ err: error, channel: this.row.id }, 'A channel failed');
    return this.report({
      state: 'error',
      reason: "The channel failed unexpectedly. The cause is in Turno's log.",
    });
  }
}

async function whileHeld(
  lease: Lease,
  stopping: AbortSignal,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const end = new AbortController();
  const check = (): void => {
    if (stopping.aborted || !lease.held()) end.abort();
  };
  const watch = setInterval(check, LEASE_CHECK_MS);
  stopping.addEventListener('abort', check);
  try {
    check();
    await work(end.signal);
  } finally {
    clearInterval(watch);
    stopping.removeEventListener('abort', check);
  }
}
