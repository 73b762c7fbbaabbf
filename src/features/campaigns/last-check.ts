import type { EntityManager } from '@mikro-orm/postgresql';
import type { NoticeCheck } from '../../core/conversations/messages.js';
import { deleteOutgoingSql } from '../../core/conversations/outgoing.js';
import type { Database } from '../../platform/database.js';
import type { Jobs } from '../../platform/jobs.js';
import { backoffMs } from '../../platform/waiting.js';
import { type Problem, problem } from '../../sdk/problem.js';
import { storableJson } from '../../sdk/storable.js';
import type { BroadcastStatus } from './entities.js';
import type { Lanes } from './lanes.js';
import { BROADCAST_JOB } from './pump.js';
import { WITHDREW } from './queue.js';
import type { QuietHours } from './quiet-hours.js';

export const CANCELLED = problem('broadcast_cancelled', 'The broadcast was cancelled before it was sent.');
/** With the pauses between them, about as long as the outbox tries a reply. */
const MAX_TRIES = 60;
const AFTER_THEIR_TURN_MS = 2000;

interface Standing {
  agentId: string;
  status: BroadcastStatus;
  granted: boolean | null;
  /** A message of theirs waits for its turn, on any channel. It may be an opt-out. */
  writing: boolean;
  /** Some of its parts have left, so it cannot be taken back and sent whole later. */
  begun: boolean;
  channelId: string;
  tries: number;
}

const STANDING = `
  select b.*, tries, (select granted from consents where contact_id = r.contact_id) as granted, o.*,
    exists (select from messages m where m.contact_id = r.contact_id
      and exists (select from inbox where (conversation_id, seq) = (m.conversation_id, m.seq) offset 0)) as writing
  from broadcast_recipients r,
    lateral (select agent_id as "agentId", status from broadcasts where id = broadcast_id offset 0) b,
    lateral (select parts_sent > 0 as begun, channel_id as "channelId" from outgoing where (source_id, position) = (r.id, 0) offset 0) o
  where r.id = $2 and r.tenant_id is not distinct from $1`;

// A broadcast that had ended goes on for a failed message that staff sent again.
const TAKE_BACK = `
  with ${deleteOutgoingSql(`tenant_id = $1 and (source_id, position) = ($2, 0) and status = 'queued'`)},
  back as (
    update broadcast_recipients set stage = $3, problem = $4, due_at = now() + $5 * interval '1 ms', tries = tries + $6
    where id = $2 and exists (select from gone_outgoing) returning broadcast_id)
  update broadcasts set status = 'sending', ended_at = null
  where id = (select broadcast_id from back) and status = 'done' and $3 = 'pending' returning agent_id as "agentId"`;

interface Return {
  stage: 'pending' | 'skipped';
  problem?: Problem;
  afterMs?: number;
  tried?: boolean;
}

/**
 * What the outbox asks just before a broadcast's message leaves, with the conversation's lock held. A message that
 * must wait goes back to its broadcast, since in the outbox the customer's replies would wait behind it.
 */
export function lastCheck(database: Database, jobs: Jobs, lanes: Lanes, quiet: QuietHours): NoticeCheck {
  const standingOf = async (tenantId: string, id: string): Promise<Standing | undefined> =>
    (await database.query<Standing>(STANDING, [tenantId, id]))[0];

  async function takeBack(em: EntityManager, tenantId: string, id: string, how: Return): Promise<void> {
    const { stage, problem: cause, afterMs = 0, tried } = how;
    const values = [
      tenantId,
      id,
      stage,
      cause && JSON.stringify(storableJson(cause)),
      afterMs,
      tried ? 1 : 0,
    ];
    const [reopened] = await database.query<{ agentId: string }>(TAKE_BACK, values, em);
    if (reopened) await jobs.runAgain(em, { kind: BROADCAST_JOB, key: reopened.agentId, tenantId });
  }

  async function whyNot(tenantId: string, standing: Standing | undefined): Promise<Return | undefined> {
    // The row is gone when its contact was merged into one who has a row too.
    if (!standing) return { stage: 'skipped' };
    if (!standing.granted) return { stage: 'skipped', problem: WITHDREW };
    if (standing.begun) return undefined;
    if (standing.status === 'cancelled') return { stage: 'skipped', problem: CANCELLED };
    if (standing.writing) return { stage: 'pending', afterMs: AFTER_THEIR_TURN_MS };
    // One that was paused may since have been given a later time.
    const isHeld = standing.status === 'paused' || standing.status === 'scheduled';
    if (isHeld || (await quiet.end(tenantId, standing.agentId))) return { stage: 'pending' };
    // The outbox moves a notice whose channel has gone to any other, which may be a linked device.
    return (await lanes.carriesBroadcasts(standing.channelId)) ? undefined : { stage: 'pending' };
  }

  const check: NoticeCheck = async (tenantId, id) => {
    const standing = await standingOf(tenantId, id);
    const how = await whyNot(tenantId, standing);
    if (!how) return 'send';
    if (standing?.begun) return { reason: WITHDREW.message };
    await database.transaction((em) => takeBack(em, tenantId, id, how));
    return 'withdrawn';
  };

  check.putOff = async (tenantId, id, { afterMs, reason, problem: cause }) => {
    const standing = await standingOf(tenantId, id);
    if (!standing || standing.begun || standing.tries >= MAX_TRIES) return false;
    const waitMs = afterMs ?? backoffMs(standing.tries + 1);
    await database.transaction(async (em) => {
      const why = cause ?? { code: 'unspecified', params: {}, message: reason };
      await takeBack(em, tenantId, id, { stage: 'pending', problem: why, afterMs: waitMs, tried: true });
      // A service that is busy for one is busy for all.
      await lanes.hold(
        em,
        tenantId,
        standing.channelId,
        new Date(Date.now() + (afterMs ?? Math.min(waitMs, 5000))),
      );
    });
    return true;
  };
  return check;
}
