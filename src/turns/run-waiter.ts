import { EventEmitter } from 'node:events';
import { Message, Run } from '../core/conversations/entities.js';
import { type Batched, batched } from '../platform/batch.js';
import type { Coordination } from '../platform/coordination.js';
import type { Database } from '../platform/database.js';
import { isTransient } from '../platform/database-errors.js';
import { refusal } from '../platform/errors.js';
import { pause } from '../platform/waiting.js';
import type { Accepted } from './sql/accept.js';
import { withdraw } from './sql/begin.js';
import { areUnanswered } from './sql/unanswered.js';

/** How often a caller looks by itself, in case the announcement of its run was lost. */
const LOOK_EVERY_MS = 1000;
/** Time for another process to take over a turn that had begun. */
const TAKEOVER_MS = 15_000;
const STOPPING = Symbol('stopping');

/** Lets API callers wait for their run, whichever process takes the turn. */
export class RunWaiter {
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly isUnanswered: Batched<string, boolean>;
  private stopping = false;

  constructor(
    private readonly database: Database,
    coordination: Coordination,
    private readonly turnLimitMs: number,
  ) {
    this.isUnanswered = batched((ids) => areUnanswered(database, ids));
    coordination.subscribe('turn-committed', (messageId) => this.events.emit(messageId));
  }

  /** Callers whose turn has not begun are told at once, since this process starts no more turns. */
  stop(): void {
    this.stopping = true;
    this.events.emit(STOPPING);
  }

  async waitFor(tenantId: string, message: Accepted): Promise<Run> {
    const { messageId } = message;
    const beginBy = performance.now() + this.turnLimitMs;
    let news = new AbortController();
    const announce = (): void => news.abort();
    this.events.on(messageId, announce).on(STOPPING, announce);
    try {
      if (message.duplicate || this.stopping) announce();
      while (performance.now() < beginBy + this.turnLimitMs + TAKEOVER_MS) {
        const untilDue = beginBy - performance.now();
        await pause(untilDue > 0 ? Math.min(LOOK_EVERY_MS, untilDue) : LOOK_EVERY_MS, news.signal);
        const announced = news.signal.aborted;
        news = new AbortController();
        const tooLateToBegin = this.stopping || performance.now() >= beginBy;
        // Hundreds may wait at once, so the look of each second is a cheap one. If it fails, so will the full one.
        if (
          !announced &&
          !tooLateToBegin &&
          (await this.isUnanswered(messageId, tenantId).catch(() => false))
        )
          continue;
        const run = await this.look(tenantId, message, tooLateToBegin);
        if (run) return run;
      }
    } finally {
      this.events.off(messageId, announce).off(STOPPING, announce);
    }
    throw refusal(
      'unavailable',
      'turn_unfinished',
      'The message is stored, but its turn has not ended. Repeat the call with the same Idempotency-Key to get its answer.',
    );
  }

  private async look(tenantId: string, message: Accepted, tooLateToBegin: boolean): Promise<Run | null> {
    const em = this.database.em();
    const where = { tenantId, id: message.messageId };
    try {
      const run = await em.findOne(Run, where);
      if (run) return run;
      if (tooLateToBegin) await withdraw(this.database, message);
      if ((await em.count(Message, where)) > 0) return null;
    } catch (error) {
      if (isTransient(error) && !this.stopping) return null;
      throw error;
    }
    if (!tooLateToBegin && !message.duplicate) {
      throw refusal(
        'not_found',
        'conversation_erased',
        'The conversation was erased, or its agent deleted, before the turn ended.',
      );
    }
    throw this.stopping
      ? refusal(
          'unavailable',
          'shutting_down',
          'Turno is shutting down. The message was withdrawn; send it again.',
        )
      : refusal(
          'session_busy',
          'turn_not_begun',
          "This message's turn could not begin in time, so it was withdrawn. Send it again.",
        );
  }
}
