import { v7 as uuid } from 'uuid';
import type { CompiledVersions, RunnableAgent } from '../core/agents/compiled-versions.js';
import type { Keywords } from '../core/conversations/turn-hooks.js';
import { callsIn, type Spender, spendTokens } from '../core/providers/token-usage.js';
import { failedOutcome, TurnFailure } from '../engine/failure.js';
import { afterNotice, afterPerson, newFlowState } from '../engine/flow/state.js';
import { runFollowUp } from '../engine/follow-up.js';
import { Trace } from '../engine/steps.js';
import { builtInText, type Languages } from '../engine/texts.js';
import { runTurn } from '../engine/turn.js';
import type { Outcome, Turn } from '../engine/turn-types.js';
import { type Batched, batched } from '../platform/batch.js';
import type { Coordination } from '../platform/coordination.js';
import type { Database } from '../platform/database.js';
import { isLocked, isTransient } from '../platform/database-errors.js';
import type { Log } from '../platform/log.js';
import { Stopwatch } from '../platform/stopwatch.js';
import { forTenant } from '../platform/tenant-work.js';
import { alone, gatherBurst } from './burst.js';
import { fitHandoffToHours } from './handoff-hours.js';
import { FencedOut, Journal, type Retry } from './journal.js';
import { transcriptJobs } from './keeper.js';
import { answerKeyword } from './keywords.js';
import { type Understood, understand } from './references.js';
import { type Beginning, begin, uncount } from './sql/begin.js';
import { commit, type FinishedTurn } from './sql/commit.js';
import { loadHistory } from './sql/load-history.js';
import type { WaitingMessage, WaitingReply, Work } from './sql/load-work.js';
import { MAX_TRIES, Suspects } from './suspects.js';
import { answersFollowUp, judgeSilence, noteFollowUp, timeoutJobs } from './timeouts.js';
import { type PortSources, type TurnContext, TurnPorts } from './turn-ports.js';

export const TURN_LIMIT_MS = 60_000;
/** A follow-up is read whenever the customer next looks, so the session waits this long for its answer. */
const ANSWER_MINUTES = 24 * 60;

export interface TurnTakerSetup extends Omit<PortSources, 'loadHistory'> {
  database: Database;
  coordination: Coordination;
  versions: CompiledVersions;
  log: Log;
  turnLimitMs: number;
  onCommitted(turn: FinishedTurn): void;
}

/** The circumstances of one try at a message's turn. */
export interface Try {
  /** The message was found waiting, so an earlier try may have ended with its process. */
  again: boolean;
  /** Fires when the process is stopping, and so must not wait for the database any longer. */
  stop: AbortSignal;
}

/** What a committed turn leaves to do. */
export interface Committed {
  replies: WaitingReply[];
  /** Later messages were accepted meanwhile. */
  more: boolean;
}

/** The middle of the turn path: one message goes through the engine, and the result is committed. */
export class TurnTaker {
  private readonly begin: Batched<Beginning, boolean>;
  private readonly commit: Batched<FinishedTurn, number | null>;
  private readonly suspects = new Suspects();
  private readonly sources: PortSources;
  private readonly keywords: Keywords | undefined;

  constructor(private readonly setup: TurnTakerSetup) {
    const { database } = setup;
    this.keywords = setup.hooks.find((hook) => hook.keywords)?.keywords;
    this.begin = batched((keys) => begin(database, keys));
    this.commit = batched((turns) => commit(database, turns));
    this.sources = { ...setup, loadHistory: batched((readers) => loadHistory(database, readers)) };
  }

  /** Null if the conversation is no longer where `work` found it. */
  take(work: Work, message: WaitingMessage, attempt: Try): Promise<Committed | null> {
    const isLastTry = attempt.again && message.tries === MAX_TRIES - 1;
    return isLastTry
      ? this.suspects.run(() => this.countAndRun(work, message, attempt))
      : this.countAndRun(work, message, attempt);
  }

  /** A try is counted before it begins and taken back if it ends early, so only those that never end add up. */
  private async countAndRun(
    work: Work,
    message: WaitingMessage,
    { again, stop }: Try,
  ): Promise<Committed | null> {
    const { database } = this.setup;
    const key = { conversationId: work.conversationId, seq: message.seq, again };
    if (stop.aborted) return null;
    if ((again || !message.channelId) && !(await this.begin(key, work.tenantId))) return null;
    try {
      return await this.run(work, message, stop);
    } catch (error) {
      if (again) await database.retry(() => uncount(database, key), { stop });
      if (error instanceof FencedOut) return null;
      throw error;
    }
  }

  private async run(work: Work, next: WaitingMessage, stop: AbortSignal): Promise<Committed> {
    const { database, turnLimitMs } = this.setup;
    const { conversationId, tenantId, agentId, audience } = work;
    const { seq, contactId, language, timeoutId } = next;
    const { agent, version } = await this.versionFor(work, next);
    const silent = timeoutId
      ? await judgeSilence(this.setup, work, { ...next, timeoutId }, agent)
      : undefined;
    if (silent === null) return { replies: [], more: true };
    const waiting = silent?.message ?? next;
    const running = runningSession(work, waiting, agent);
    const stored = running && waiting.flow ? afterNotice(waiting.flow, waiting.noticeSeq) : newFlowState();
    const place = afterPerson(stored, work.handoffAt);
    const setAside = waiting.tries >= MAX_TRIES;
    const declining = declined(work, waiting, { customer: language, agent: agent.config.language });
    const understood: Understood =
      waiting.refers && !declining && !setAside
        ? await understand(database, agent, place, waiting, { inSession: running !== null })
        : { message: waiting, flow: place, references: { about: waiting.noticeAbout ?? undefined } };
    const { message, flow, references } = understood;
    const { keywords } = this;
    const byKeyword =
      keywords?.has(message.text) && !setAside
        ? await database.retry(() => answerKeyword(keywords, work, agent, understood), { stop })
        : undefined;
    // A turn that has already written something is finished, whatever has happened to its button since.
    const refusal =
      (byKeyword?.isAll ? byKeyword.outcome : declining) ??
      (message.steps.length === 0 ? understood.answer : undefined);
    const { throughSeq, text, attachments } =
      refusal || (setAside && message.throughSeq === null)
        ? alone(message)
        : await gatherBurst(database, conversationId, message, { agent, flow, keywords });

    const startedAt = new Date();
    const clock = new Stopwatch();
    const retry: Retry = (statement) => database.retry(statement, { stop, clock });
    const parties = {
      tenantId,
      agentId,
      audience,
      conversationId,
      contactId,
      sessionId: running ?? uuid(),
      config: agent.config,
    };
    const proposed = flow.proposal !== undefined;
    const trace = new Trace(message.steps);
    const turn: Turn = {
      agent,
      agentName: work.agentName,
      contact: message.contact,
      channel: work.externalType,
      message: { text, attachments, language, early: seq <= (flow.acceptedSeq ?? 0), ...references },
      flow,
      replies: [],
      trace,
      timeout: silent?.due,
    };
    const journal = new Journal(
      database,
      retry,
      { conversationId, revision: work.revision, seq, throughSeq, version },
      trace,
    );
    const context = { work, message, turn, parties, version, journal, retry, clock, limitMs: turnLimitMs };
    const answer = async (): Promise<Outcome> => {
      const ports = new TurnPorts(this.sources, context);
      try {
        return await (silent ? runFollowUp(turn, ports, silent.due) : runTurn(turn, ports));
      } catch (error) {
        return this.crashed(turn, message, error);
      } finally {
        ports.close();
      }
    };

    // The turn is committed even if its lock was lost meanwhile: the fence decides, and its answer is paid for.
    try {
      const outcome =
        refusal ?? (setAside ? this.setAside(turn, message) : await forTenant({ tenantId, clock }, answer));
      if (byKeyword && !byKeyword.isAll) outcome.replies = [...byKeyword.outcome.replies, ...outcome.replies];
      const handoffMinutes = outcome.handoff
        ? await fitHandoffToHours(this.setup.hooks, context, outcome)
        : 0;
      if (silent) noteFollowUp(flow, silent, outcome);
      // One that failed before its edge was noted as taken would come round for ever.
      const mayWait = !outcome.handoff && !(silent && (setAside || outcome.reason?.code === 'internal'));
      return await this.finish(context, {
        conversationId,
        revision: journal.revision,
        message,
        throughSeq,
        input: silent ? '' : turn.message.text,
        sessionId: parties.sessionId,
        version,
        outcome,
        steps: trace.steps,
        flow:
          !refusal && (trace.has('node') || proposed || flow.proposal)
            ? Object.assign(flow, { seq: throughSeq })
            : null,
        handoffMinutes,
        followUps: this.setup.hooks
          .flatMap((hook) => hook.followUp?.(parties) ?? [])
          .concat(work.handedOff ? transcriptJobs(attachments) : [])
          .concat(mayWait ? timeoutJobs(work, message, { agent, flow, seq: throughSeq }) : []),
        onlyIfSilent: silent !== undefined && journal.unrecorded.length === trace.steps.length,
        startedAt,
        durationMs: clock.elapsedMs,
      });
    } catch (error) {
      // No run will have these calls, but the provider charges for them.
      await spendTokens(database, spenderOf(work, contactId), callsIn(journal.unrecorded));
      throw error;
    }
  }

  private async finish(
    { work, turn, retry, clock }: TurnContext,
    finished: FinishedTurn,
  ): Promise<Committed> {
    const { message } = finished;
    const { database } = this.setup;
    let locked = false;
    const store = async (): Promise<number | null> => {
      finished.durationMs = clock.elapsedMs;
      try {
        // A row that stays locked is tried alone, so that it does not hold up batch after batch.
        return locked
          ? ((await commit(database, [finished]))[0] ?? null)
          : await this.commit(finished, work.tenantId);
      } catch (error) {
        locked = isLocked(error);
        throw error;
      }
    };
    const lastSeq = await retry(store).catch(async (error: unknown) => {
      // A result that the database refuses must not keep the conversation on this message for ever.
      const outcome = this.crashed({ ...turn, replies: [] }, message, error);
      const dropped = callsIn(finished.steps.slice(message.steps.length));
      Object.assign(finished, { outcome, input: message.text, steps: message.steps, flow: null });
      if (message.timeoutId) finished.followUps = [];
      const stored = await retry(store);
      if (stored !== null) await spendTokens(database, spenderOf(work, message.contactId), dropped);
      return stored;
    });
    if (lastSeq === null) throw new FencedOut();

    const { id: runId, channelId } = message;
    const { outcome } = finished;
    this.setup.onCommitted(finished);
    if (!channelId) this.setup.coordination.publish('turn-committed', runId);
    // A page that reads its replies hears of them from the outbox, and of a silent turn from here.
    const silent =
      outcome.replies.length === 0 && !(await retry(() => this.setup.registry.can(channelId, 'push')));
    if (work.handedOff || outcome.handoff || silent) {
      this.setup.events.announce(work.conversationId, { type: 'changed' });
    }
    return {
      replies: channelId
        ? outcome.replies.map((reply, position) => ({
            sourceId: runId,
            position,
            round: 0,
            channelId,
            reply,
            partsSent: 0,
            attempts: 0,
            due: true,
          }))
        : [],
      more: lastSeq > finished.throughSeq,
    };
  }

  /** A resumed turn stays with the version that it began on, if that is still kept. */
  private async versionFor(
    work: Work,
    message: WaitingMessage,
  ): Promise<{ agent: RunnableAgent; version: number }> {
    for (const version of [message.version ?? work.publishedVersion, work.publishedVersion]) {
      const agent = await this.setup.versions.get({
        tenantId: work.tenantId,
        agentId: work.agentId,
        version,
      });
      if (agent) return { agent, version };
    }
    throw new FencedOut();
  }

  private setAside(turn: Turn, message: WaitingMessage): Outcome {
    const cause = `The process died or froze ${MAX_TRIES} times while it answered this message, so it was set aside.`;
    this.setup.log.error({ run: message.id }, cause);
    return failedOutcome(turn, new TurnFailure('set_aside', cause));
  }

  /** Rethrows what a later try may get past. Anything else ends the turn, so that the next message goes on. */
  private crashed(turn: Turn, message: WaitingMessage, error: unknown): Outcome {
    if (error instanceof FencedOut || isTransient(error)) throw error;
    this.setup.log.error({ err: error, run: message.id }, 'A turn failed');
    return failedOutcome(
      turn,
      new TurnFailure('internal', "The turn failed unexpectedly. The cause is in Turno's log."),
    );
  }
}

/** The silence is measured between the messages themselves, so a backlog or an outage ends no session. */
function runningSession(
  { session, handedOff }: Work,
  message: WaitingMessage,
  { config }: RunnableAgent,
): string | null {
  if (!session) return null;
  if (handedOff || message.timeoutId) return session.id;
  const silenceMs = Date.parse(message.acceptedAt) - Date.parse(session.lastMessageAt);
  const minutes = Math.max(config.session_ttl_minutes, answersFollowUp(message) ? ANSWER_MINUTES : 0);
  return silenceMs < minutes * 60_000 ? session.id : null;
}

/** Messages that get a run, so that the admin sees them, but not the agent's answer. */
function declined(work: Work, message: WaitingMessage, languages: Languages): Outcome | undefined {
  if (work.handedOff) return { path: 'human', status: 'success', replies: [] };
  // A turn that has already written something is finished, so that the customer hears of it.
  if (work.agentStatus !== 'active' && work.audience !== 'trial' && message.steps.length === 0) {
    const reason = { code: 'agent_inactive', message: `The agent is ${work.agentStatus}.` } as const;
    return { path: 'fallback', status: 'error', replies: [], reason };
  }
  if (!message.throttled) return undefined;
  return {
    path: 'fallback',
    status: 'error',
    replies: [{ text: builtInText('throttled', languages), buttons: [] }],
    reason: {
      code: 'throttled',
      message: 'The contact sent too many messages in one minute, or too many were waiting, and was told so.',
    },
  };
}

function spenderOf({ tenantId, agentId, audience }: Work, contactId: string): Spender {
  return { tenantId, agentId, contactId, purpose: audience === 'trial' ? 'test' : 'chat' };
}
