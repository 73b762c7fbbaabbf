import { isDeepStrictEqual } from 'node:util';
import type { FilterQuery } from '@mikro-orm/postgresql';
import type { Coordination, Lease } from '../../platform/coordination.js';
import type { Database } from '../../platform/database.js';
import { isTransient } from '../../platform/database-errors.js';
import type { Log } from '../../platform/log.js';
import { backoffMs, pause } from '../../platform/waiting.js';
import { causeOf } from '../../sdk/cause.js';
import { type Channel as Adapter, ChannelError, type Health } from '../../sdk/channel.js';
import type { Problem } from '../../sdk/problem.js';
import { storableJson, storableText } from '../../sdk/storable.js';
import type { EventLog } from '../events/event-log.js';
import { Channel } from './entities.js';
import { type Relay, UNEXPECTED_FAILURE } from './relay.js';

const LOCK_RETRY_MS = 1000;
const LEASE_CHECK_MS = 250;

interface LiveChannelNeeds {
  database: Database;
  coordination: Coordination;
  eventLog: EventLog;
  log: Log;
}

/** A connected channel in this process: it keeps the service attached, and its health known. */
export class LiveChannel {
  /** Usable in any process. Null when its secrets cannot be read. */
  readonly adapter: Adapter | null;
  /** The channel itself, where `adapter` may only pass calls on to another process. */
  readonly local: Adapter | null;
  private listening: Lease | undefined;
  private readonly stopping = new AbortController();
  private supervising: Promise<void> | undefined;
  private reporting: Promise<void> = Promise.resolve();

  constructor(
    /** Its state and reason are the last that this process read or stored. */
    readonly row: Channel,
    open: (report: (health: Health) => void) => Adapter | null,
    relay: Relay,
    private readonly needs: LiveChannelNeeds,
  ) {
    this.local = open((health) => void this.report(health));
    this.adapter = this.local && relay.wrap(row.id, this.local);
  }

  get heldHere(): boolean {
    return this.listening?.held() ?? false;
  }

  /** Tells the service where to deliver, and stores how that went. */
  async attach(): Promise<void> {
    try {
      await this.local?.attach?.();
      // Only the connection itself can say whether such a channel works.
      if (!this.local?.needsListener) await this.report({ state: 'connected' });
    } catch (error) {
      await this.reportFailure(error);
    }
  }

  /** Attaches, and listens if the channel must, in whichever process gets the lock. It keeps trying. */
  supervise(): void {
    const adapter = this.local;
    if (adapter)
      this.supervising ??= this.keepAttached(adapter).finally(() => (this.supervising = undefined));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.supervising;
    await this.reporting;
  }

  async report(health: Health): Promise<void> {
    const { row } = this;
    const caveat = health.state === 'connected' && this.local?.caveat;
    // A shortcut past the comparison below, since every reply that leaves reports this.
    if (health.state === 'connected' && row.state === 'connected' && !health.name && !caveat && !row.reason)
      return this.reporting;
    const cause = health.state === 'error' ? health : caveat ? causeOf(caveat) : undefined;
    const news = {
      state: health.state,
      name: (health.state === 'connected' && health.name && storableText(health.name)) || row.name,
      reason: cause ? storableText(cause.reason) : null,
      // Cleaning a value's texts keeps its shape.
      problem: storableJson(cause?.problem ?? null) as Problem | null,
      pairing: health.state === 'pairing' ? { qr: health.qr ?? null, code: health.code ?? null } : null,
    };
    const known = {
      state: row.state,
      name: row.name,
      reason: row.reason ?? null,
      problem: row.problem ?? null,
      pairing: row.pairing ?? null,
    };
    if (isDeepStrictEqual(news, known)) return this.reporting;
    if (news.reason) this.needs.log.warn({ channel: row.id, name: row.name }, news.reason);
    Object.assign(row, news);
    // If this write is lost, the next reading of the row shows it, and the next report makes up for it.
    this.reporting = this.reporting
      .then(() => this.store(news))
      .catch((error: unknown) => {
        if (!isTransient(error))
          this.needs.log.error({ err: error, channel: row.id }, "A channel's state was not stored");
      });
    return this.reporting;
  }

  /** Of several processes that see a channel begin to fail, the first to store that raises the event. */
  private async store(
    news: Pick<Channel, 'state' | 'name' | 'reason' | 'problem' | 'pairing'>,
  ): Promise<void> {
    const { database, eventLog } = this.needs;
    const { tenantId, id, revision, agentId, kind } = this.row;
    const unless = (...states: Channel['state'][]): FilterQuery<Channel> => ({
      tenantId,
      id,
      revision,
      state: { $nin: states },
    });
    await database.transaction(async (em) => {
      if (
        news.state === 'error' &&
        (await em.nativeUpdate(Channel, unless('disconnected', 'error'), news)) > 0
      ) {
        const data = { channel_id: id, agent_id: agentId, kind, name: news.name, reason: news.reason };
        await eventLog.raise(em, { tenantId, type: 'channel.failed', data });
      } else await em.nativeUpdate(Channel, unless('disconnected'), news);
    });
  }

  private async keepAttached(adapter: Adapter): Promise<void> {
    const { signal } = this.stopping;
    let failures = 0;
    while (!signal.aborted) {
      const lease = await this.needs.coordination.tryLock(`channel:${this.row.id}`);
      if (!lease) {
        await pause(LOCK_RETRY_MS, signal);
        continue;
      }
      const since = Date.now();
      try {
        await adapter.attach?.();
        if (!adapter.listen) return await this.report({ state: 'connected' });
        this.listening = lease;
        await whileHeld(lease, signal, adapter.listen.bind(adapter));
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
    if (error instanceof ChannelError) return this.report({ state: 'error', ...causeOf(error.problem) });
    if (isTransient(error)) return;
    this.needs.log.error({ err: error, channel: this.row.id }, 'A channel failed');
    return this.report({ state: 'error', ...UNEXPECTED_FAILURE });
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
