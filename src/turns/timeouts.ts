import { v7 as uuid } from 'uuid';
import type { RunnableAgent } from '../core/agents/compiled-versions.js';
import type { ChannelRegistry } from '../core/channels/registry.js';
import type { FollowUp, TurnHooks } from '../core/conversations/turn-hooks.js';
import { afterNotice, afterPerson, type FlowState } from '../engine/flow/state.js';
import { nextTimeout } from '../engine/flow/timeouts.js';
import type { DueTimeout } from '../engine/follow-up.js';
import type { Outcome } from '../engine/turn-types.js';
import type { Database } from '../platform/database.js';
import type { Jobs } from '../platform/jobs.js';
import { type Problem, problem } from '../sdk/problem.js';
import type { WaitingMessage, WaitingReply, Work } from './sql/load-work.js';
import { dropTimeout, loadSince, queueTimeout, TIMEOUT_JOB } from './sql/timeouts.js';
import { findFollowUps, withdrawFollowUp } from './sql/withdraw-follow-up.js';

// A follow-up goes: a turn sets a job, the job queues the silence in the inbox, and the holder of the conversation's
// lock judges it by how things stand then. So no job is ever cancelled, and a turn that moves on does nothing.

const MINUTE = 60_000;
/** After a longer outage, a follow-up would come out of nowhere. */
const MAX_LATE_MS = 24 * 60 * MINUTE;
/** For the turn and the send, before a channel's window closes. */
const WINDOW_MARGIN_MS = 2 * MINUTE;

const OPTED_OUT = problem(
  'follow_up_opted_out',
  'No follow-up was sent: the customer has asked for no more offers.',
);
const OVERTAKEN = problem('follow_up_overtaken', 'No follow-up was sent: the customer wrote first.');

interface Needs {
  database: Database;
  registry: ChannelRegistry;
  hooks: TurnHooks[];
}

/** A silence that gets a turn. */
export interface Silent {
  due: DueTimeout;
  /** Stands for the customer's message: it has the run's id, and says nothing. */
  message: WaitingMessage;
  now: number;
}

export function handleTimeouts(
  jobs: Jobs,
  database: Database,
  wake: (conversationId: string, tenantId: string) => void,
): void {
  jobs.handle(TIMEOUT_JOB, async ({ tenantId, key: conversationId }) => {
    if (await queueTimeout(database, { tenantId, conversationId, id: uuid(), version: null }))
      wake(conversationId, tenantId);
  });
}

/** The job that a turn sets when it stops at a timeout edge. Nothing can be sent to an API caller unasked. */
export function timeoutJobs(
  work: Work,
  { channelId }: WaitingMessage,
  standing: { agent: RunnableAgent; flow: FlowState; seq: number },
): FollowUp[] {
  const next = channelId && !work.handedOff && nextTimeout(standing.agent.flow, standing.flow, standing.seq);
  return next
    ? [{ kind: TIMEOUT_JOB, key: work.conversationId, delayMs: Math.ceil(next.minutes * MINUTE) }]
    : [];
}

/** Decides whether the silence after `last` gets its turn now. If not, it leaves the inbox, for good or for later. */
export async function judgeSilence(
  needs: Needs,
  work: Work,
  last: WaitingMessage & { timeoutId: string },
  agent: RunnableAgent,
): Promise<Silent | null> {
  const verdict = await judge(needs, work, last, agent);
  if (verdict === null || verdict instanceof Date) {
    await dropTimeout(needs.database, work, last.timeoutId, verdict);
    return null;
  }
  const nothing = { text: '', attachments: [], pressedButton: false, refers: false, throttled: false };
  return {
    ...verdict,
    message: { ...last, ...nothing, id: last.timeoutId, throughSeq: last.seq, noticeAbout: null },
  };
}

async function judge(
  needs: Needs,
  work: Work,
  last: WaitingMessage,
  agent: RunnableAgent,
): Promise<Omit<Silent, 'message'> | Date | null> {
  const { seq } = last;
  const flow = last.flow && afterPerson(afterNotice(last.flow, last.noticeSeq), work.handoffAt);
  const timeout = flow && nextTimeout(agent.flow, flow, seq);
  const since = timeout && (await loadSince(needs.database, work, last));
  if (!timeout || !since) return null;
  const { now } = since;
  const due = { ...timeout, seq };
  // A turn that has already done something is finished, and an admin's trial does not wait.
  if (last.steps.length > 0 || (work.audience === 'trial' && !since.broken)) return { due, now };
  if (since.broken || since.interrupted || !since.own || work.handedOff || work.agentStatus !== 'active')
    return null;

  const heardAt = Date.parse(last.acceptedAt);
  const from = flow.silence?.seq === seq ? (flow.silence.at ?? heardAt) : heardAt;
  const dueAt = from + timeout.minutes * MINUTE;
  if (dueAt > now) return new Date(dueAt);

  const obstacle = await obstacleTo(needs, work, last, { silentMs: now - heardAt, lateMs: now - dueAt });
  if (obstacle) return { due: { ...due, obstacle }, now };
  // The question itself has not left yet.
  if (work.replies) return new Date(now + timeout.minutes * MINUTE);
  const quietEnd = await needs.hooks
    .find((hook) => hook.quietUntil)
    ?.quietUntil?.(work.tenantId, work.agentId);
  return quietEnd ? new Date(quietEnd) : { due, now };
}

async function obstacleTo(
  { registry, hooks }: Needs,
  { tenantId }: Work,
  { channelId, contactId, text, pressedButton }: WaitingMessage,
  { silentMs, lateMs }: { silentMs: number; lateMs: number },
): Promise<Problem | undefined> {
  const channel = channelId && (await registry.find(channelId));
  if (!channel) return problem('follow_up_no_channel', 'No follow-up was sent: the channel is disconnected.');
  if (silentMs > (channel.adapter?.windowMs ?? Infinity) - WINDOW_MARGIN_MS)
    return problem('follow_up_window', "No follow-up was sent: the channel's 24-hour window has closed.");
  if (lateMs > MAX_LATE_MS)
    return problem('follow_up_late', 'No follow-up was sent: it is more than a day overdue.');
  return (await hasOptedOut(hooks, tenantId, contactId, pressedButton ? '' : text)) ? OPTED_OUT : undefined;
}

async function hasOptedOut(
  hooks: TurnHooks[],
  tenantId: string,
  contactId: string,
  lastTyped = '',
): Promise<boolean> {
  return (
    (await hooks.find((hook) => hook.hasOptedOut)?.hasOptedOut?.(tenantId, contactId, lastTyped)) ?? false
  );
}

/**
 * Withdraws a follow-up among these replies if its customer has written or opted out since it was queued, and returns
 * whether it did. Replies that come straight from their turn have no `kind`, and cost no statement.
 */
export async function withdrawStaleFollowUp(
  { database, hooks }: Pick<Needs, 'database' | 'hooks'>,
  work: Work,
  replies: WaitingReply[],
): Promise<boolean> {
  const runIds = replies.filter(({ kind }) => kind === 'reply').map(({ sourceId }) => sourceId);
  if (runIds.length === 0) return false;
  for (const { runId, contactId, overtaken } of await findFollowUps(database, work, runIds)) {
    if (!overtaken && !(await hasOptedOut(hooks, work.tenantId, contactId))) continue;
    await withdrawFollowUp(database, work, runId, overtaken ? OVERTAKEN : OPTED_OUT);
    return true;
  }
  return false;
}

/** Notes when the next timeout counts from. A follow-up that said something also keeps the session going. */
export function noteFollowUp(flow: FlowState, { message, now }: Silent, { replies }: Outcome): void {
  if (!flow.silence) return;
  flow.silence.at = now;
  if (replies.length === 0) return;
  flow.silence.lastRun = message.id;
  message.acceptedAt = new Date(now).toISOString();
}

/** Whether this is the customer's first message since a follow-up was sent to them. */
export function answersFollowUp({ flow, seq }: WaitingMessage): boolean {
  return flow?.silence?.lastRun !== undefined && flow.silence.seq === seq - 1;
}
