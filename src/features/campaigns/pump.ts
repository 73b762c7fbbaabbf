import type { EntityManager } from '@mikro-orm/postgresql';
import type { Agent } from '../../core/agents/entities.js';
import type { FeatureNeeds } from '../../core/feature.js';
import type { JobRun } from '../../platform/jobs.js';
import { SpareTime } from '../../platform/spare-time.js';
import { Stopwatch } from '../../platform/stopwatch.js';
import { pause } from '../../platform/waiting.js';
import { type Problem, problem } from '../../sdk/problem.js';
import { Broadcast } from './entities.js';
import type { Lane, Lanes } from './lanes.js';
import type { Allowances, RecipientQueue } from './queue.js';
import type { QuietHours } from './quiet-hours.js';

/** Its key is an agent's id. A channel has one agent and a job has one runner, so the pace holds across processes. */
export const BROADCAST_JOB = 'broadcast';

/** A run then ends, so that the next counts the day's templates anew and other tenants get its place. */
const RUN_MS = 30_000;
/** At most this much of a second's messages are in the outbox at once, which is all that can leave in a burst. */
const BURST = 0.2;
const MAX_IN_OUTBOX = 50;
/** The turn path's sweep starts all that are queued at once, so a larger batch would be felt by live conversations. */
const AT_A_TIME = 10;
/** Between two messages, so that they do not crowd the database's processors, which spare time does not measure. */
const GAP_MS = 3;
const LOOK_AGAIN_MS = 60_000;
/** The pause between two looks at the outbox doubles from the first to the last while nothing can be queued. */
const FIRST_IDLE_MS = 5;
const LONGEST_IDLE_MS = 200;
/** So many failures in a row are not the customers' doing: the template was stopped, say, or a file deleted. */
const FAILURES_TO_PAUSE = 25;

const QUIET = problem('broadcast_quiet_hours', 'It waits for the end of the quiet hours.');
const AGENT_INACTIVE = problem(
  'broadcast_agent_inactive',
  'It waits until its agent is active, to answer those who reply.',
);
const NO_CHANNEL = problem(
  'broadcast_disconnected',
  'It waits until its agent has a channel for broadcasts again.',
);

/** What one run of the job keeps from step to step. */
interface Run {
  signal: AbortSignal;
  idleMs: number;
  allowances: Allowances;
  /** By broadcast. */
  failuresInARow: Map<string, number>;
}

/** Moves an agent's broadcasts into the outbox a few messages at a time, at the pace that its channels allow. */
export class Pump {
  private readonly spareTime = new SpareTime();

  constructor(
    private readonly needs: Pick<FeatureNeeds, 'database' | 'wake'>,
    private readonly queue: RecipientQueue,
    private readonly lanes: Lanes,
    private readonly quiet: QuietHours,
  ) {}

  async run({ key: agentId, tenantId, signal }: JobRun): Promise<Date | undefined> {
    const run: Run = { signal, idleMs: FIRST_IDLE_MS, allowances: new Map(), failuresInARow: new Map() };
    const watch = new Stopwatch();
    for (;;) {
      const em = this.needs.database.em();
      const open = await em.find(
        Broadcast,
        { tenantId, agentId, status: { $in: ['scheduled', 'sending'] } },
        { orderBy: { startsAt: 'asc', id: 'asc' }, disableIdentityMap: true },
      );
      if (open.length === 0) return undefined;
      const lanes = await this.lanes.of(em, tenantId, { agentId });

      // A later broadcast goes on only while the earlier ones wait.
      let next = Number.POSITIVE_INFINITY;
      for (const broadcast of open)
        if (next > Date.now()) next = Math.min(next, await this.step(broadcast, lanes, run));
      if (next > Date.now() || signal.aborted || watch.elapsedMs > RUN_MS)
        return new Date(Math.max(next, Date.now()));
    }
  }

  /** Does a little of a broadcast, and gives the time at which there is more to do. */
  private async step(broadcast: Broadcast, lanes: Lane[], run: Run): Promise<number> {
    const { id, tenantId, agentId, startsAt } = broadcast;
    if (startsAt && startsAt.getTime() > Date.now()) return startsAt.getTime();
    if (broadcast.status === 'scheduled') return this.change(broadcast, { status: 'sending' });
    if (!broadcast.listed) return this.queue.list(broadcast).then(() => 0);

    const messages = await this.queue.settle(broadcast);
    for (const { status, reason } of messages.filter(({ status }) => status !== 'queued')) {
      const failures = status === 'failed' ? (run.failuresInARow.get(id) ?? 0) + 1 : 0;
      run.failuresInARow.set(id, failures % FAILURES_TO_PAUSE);
      if (failures === FAILURES_TO_PAUSE)
        return this.change(broadcast, { status: 'paused', hold: failing(reason) });
    }
    const queued = messages.filter(({ status }) => status === 'queued');
    const inOutbox = queued.filter(({ stuck }) => !stuck).length;

    const usable = lanes.filter(({ perSecond }) => perSecond > 0);
    const rested = usable.filter(({ heldUntil }) => heldUntil <= Date.now());
    const next = await this.queue.next(broadcast);
    if (!next && inOutbox === 0) return queued.length > 0 ? Date.now() + 1000 : this.finish(broadcast);
    if (next) {
      const quietEnd = await this.quiet.end(tenantId, agentId);
      if (quietEnd) return this.wait(broadcast, QUIET, quietEnd);
      if (usable.length === 0) return this.wait(broadcast, NO_CHANNEL, Date.now() + 5000);
      if (rested.length === 0) return Math.min(...usable.map(({ heldUntil }) => heldUntil));
      if (next.dueAt > Date.now() && inOutbox === 0) return this.wait(broadcast, next.problem, next.dueAt);
    }

    const slowest = Math.min(...rested.map(({ perSecond }) => perSecond));
    const most = Math.min(MAX_IN_OUTBOX, Math.ceil((slowest * BURST) / partsOf(broadcast)));
    // It refills once half has left, so that a slow service is kept busy and a quick one gets whole batches.
    if (next && inOutbox <= most / 2)
      return this.send(broadcast, lanes, run, Math.min(AT_A_TIME, most - inOutbox));
    return idle(run);
  }

  private async send(broadcast: Broadcast, lanes: Lane[], run: Run, limit: number): Promise<number> {
    const { database, wake } = this.needs;
    const { tenantId, agentId } = broadcast;
    const { allowances, signal } = run;
    for (const lane of lanes)
      if (!allowances.has(lane.id)) allowances.set(lane.id, await this.lanes.leftToday(tenantId, lane));

    const batch = await database.transaction(async (em) =>
      (await isActive(em, tenantId, agentId))
        ? this.queue.take(em, broadcast, lanes, allowances, limit)
        : null,
    );
    if (!batch) return this.wait(broadcast, AGENT_INACTIVE, Date.now() + 5000);
    const { taken, queued } = batch;
    if (taken === 0) return idle(run);
    run.idleMs = FIRST_IDLE_MS;
    const watch = new Stopwatch();
    // Live conversations go first: each message waits until the process has had nothing else to do.
    for (const { conversationId } of queued) {
      await this.spareTime.next();
      wake(conversationId, tenantId);
      await pause(GAP_MS);
    }
    if (queued.length > 0 && broadcast.hold) await this.change(broadcast, { hold: null });

    const dueMs = lanes.map(({ id, perSecond }) => {
      const count = queued.filter(({ channelId }) => channelId === id).length;
      return count && (count * partsOf(broadcast) * 1000) / perSecond;
    });
    await pause(Math.max(0, Math.max(...dueMs) - watch.elapsedMs), signal);
    return 0;
  }

  /** It looks again within a minute, since the quiet hours or the channels may change. */
  private async wait(broadcast: Broadcast, hold: Problem | null, until: number): Promise<number> {
    if (broadcast.hold?.message !== hold?.message) await this.change(broadcast, { hold });
    return Math.min(until, Date.now() + LOOK_AGAIN_MS);
  }

  /** A message may have come back from the outbox since the last look, so the statement looks for itself. */
  private async finish({ id }: Broadcast): Promise<number> {
    const left = (stage: string): string =>
      `exists (select from broadcast_recipients where broadcast_id = $1 and stage = '${stage}')`;
    await this.needs.database.query(
      `update broadcasts set status = 'done', hold = null, ended_at = now()
       where id = $1 and status = 'sending' and not ${left('pending')} and not ${left('queued')}`,
      [id],
    );
    return 0;
  }

  /** It changes nothing if staff have paused or cancelled the broadcast meanwhile. */
  private async change({ id, tenantId, status }: Broadcast, changes: Partial<Broadcast>): Promise<number> {
    await this.needs.database.em().nativeUpdate(Broadcast, { id, tenantId, status }, changes);
    return 0;
  }
}

async function idle(run: Run): Promise<number> {
  await pause(run.idleMs, run.signal);
  run.idleMs = Math.min(2 * run.idleMs, LONGEST_IDLE_MS);
  return 0;
}

/** How many messages it is to the service, at most: a text may go as a file's caption. */
function partsOf({ reply }: Broadcast): number {
  return (reply.files?.length ?? 0) + (reply.text || reply.template ? 1 : 0);
}

function failing(reason: string | null): Problem {
  return problem('broadcast_failing', 'Turno paused it after {count} failures in a row. The last: {reason}', {
    count: FAILURES_TO_PAUSE,
    reason: reason ?? '',
  });
}

/** The agent cannot be deleted until the transaction ends. */
async function isActive(em: EntityManager, tenantId: string, agentId: string): Promise<boolean> {
  const [agent] = await em.execute<Pick<Agent, 'status'>[]>(
    'select status from agents where tenant_id = ? and id = ? for key share',
    [tenantId, agentId],
  );
  return agent?.status === 'active';
}
