import { v7 as uuid } from 'uuid';
import type { CompiledVersions, RunnableAgent } from '../agents/compiled-versions.js';
import { failedOutcome, TurnFailure } from '../engine/failure.js';
import { newFlowState } from '../engine/flow/state.js';
import { Trace } from '../engine/steps.js';
import { builtInText } from '../engine/texts.js';
import { runTurn } from '../engine/turn.js';
import { languagesOf, type Outcome, type Turn } from '../engine/turn-types.js';
import type { Coordination, Lease } from '../platform/coordination.js';
import type { Database } from '../platform/database.js';
import { isTransient } from '../platform/database-errors.js';
import type { Log } from '../platform/log.js';
import { batched } from './batch.js';
import { FencedOut, Journal } from './journal.js';
import { begin, type InboxKey } from './sql/api-message.js';
import { commit, type FinishedTurn } from './sql/commit.js';
import { loadHistory } from './sql/load-history.js';
import type { WaitingMessage, WaitingReply, Work } from './sql/load-work.js';
import { type PortSources, TurnPorts } from './turn-ports.js';

export const TURN_LIMIT_MS = 60_000;

export interface TurnTakerSetup extends Omit<PortSources, 'loadHistory'> {
  database: Database;
  coordination: Coordination;
  versions: CompiledVersions;
  log: Log;
  turnLimitMs: number;
  onCommitted(turn: FinishedTurn): void;
}

export interface Committed {
  replies: WaitingReply[];
  /** Later messages were accepted meanwhile. */
  more: boolean;
}

/** The middle of the turn path: one message goes through the engine, and the result is committed. */
export class TurnTaker {
  private readonly begin: (key: InboxKey) => Promise<boolean>;
  private readonly commit: (turn: FinishedTurn) => Promise<number | null>;
  private readonly sources: PortSources;

  constructor(private readonly setup: TurnTakerSetup) {
    const { database } = setup;
    this.begin = batched((keys) => begin(database, keys));
    this.commit = batched((turns) => commit(database, turns));
    this.sources = { ...setup, loadHistory: batched((readers) => loadHistory(database, readers)) };
  }

  /** Throws `FencedOut` if the conversation is no longer where `work` found it. */
  async take(work: Work, message: WaitingMessage, lease: Lease): Promise<Committed> {
    const { database, coordination, turnLimitMs } = this.setup;
    const { conversationId } = work;
    const { seq, channelId } = message;
    const startedAt = new Date();
    if (!channelId && !(await this.begin({ conversationId, seq }))) throw new FencedOut();

    const { agent, version } = await this.versionFor(work, message);
    const running = runningSession(work, message, agent);
    const sessionId = running ?? uuid();
    const { tenantId, agentId, audience } = work;
    const parties = {
      tenantId,
      agentId,
      audience,
      contactId: message.contactId,
      sessionId,
      config: agent.config,
    };
    const turn: Turn = {
      agent,
      agentName: work.agentName,
      message,
      flow: (running && message.flow) || newFlowState(),
      replies: [],
      trace: new Trace(message.steps),
    };
    const journal = new Journal(
      database,
      lease,
      { conversationId, revision: work.revision, seq, version },
      turn.trace,
    );
    const deadline = startedAt.getTime() + turnLimitMs;
    const ports = new TurnPorts(this.sources, { work, message, turn, parties, version, journal, deadline });

    const outcome =
      declined(work, message, turn) ??
      (await runTurn(turn, ports)
        .catch((error: unknown) => this.crashed(turn, message, error))
        .finally(() => ports.close()));

    if (!lease.held()) throw new FencedOut();
    const { revision } = journal;
    const finished: FinishedTurn = {
      conversationId,
      revision,
      message,
      sessionId,
      version,
      outcome,
      steps: turn.trace.steps,
      flow: turn.trace.has('node') ? turn.flow : null,
      followUp: this.setup.recollection.followUp(parties),
      startedAt,
    };
    const lastSeq = await this.commit(finished).catch((error: unknown) => {
      // A result that the database refuses must not keep the conversation on this message for ever.
      const failed = this.crashed({ ...turn, replies: [] }, message, error);
      return this.commit(Object.assign(finished, { outcome: failed, steps: message.steps, flow: null }));
    });
    if (lastSeq === null) throw new FencedOut();

    this.setup.onCommitted(finished);
    if (!channelId) coordination.publish('turn-committed', message.id);
    const replies = channelId
      ? finished.outcome.replies.map((reply, position) => ({
          revision,
          position,
          channelId,
          reply,
          partsSent: 0,
          attempts: 0,
          due: true,
        }))
      : [];
    return { replies, more: lastSeq > seq };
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
  { session }: Work,
  message: WaitingMessage,
  { config }: RunnableAgent,
): string | null {
  if (!session) return null;
  const silenceMs = Date.parse(message.acceptedAt) - Date.parse(session.lastMessageAt);
  return silenceMs < config.session_ttl_minutes * 60_000 ? session.id : null;
}

/** Messages that get a run, so that the admin sees them, but not the agent's answer. */
function declined(work: Work, message: WaitingMessage, turn: Turn): Outcome | undefined {
  // A turn that has already written something is finished, so that the customer hears of it.
  if (work.agentStatus !== 'active' && work.audience !== 'trial' && message.steps.length === 0) {
    const reason = { code: 'agent_inactive', message: `The agent is ${work.agentStatus}.` } as const;
    return { path: 'fallback', status: 'error', replies: [], reason };
  }
  if (!message.throttled) return undefined;
  return {
    path: 'fallback',
    status: 'error',
    replies: [{ text: builtInText('throttled', languagesOf(turn)), buttons: [] }],
    reason: {
      code: 'throttled',
      message: 'The contact sent too many messages in one minute, and was told so.',
    },
  };
}
