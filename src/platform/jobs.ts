import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from './database.js';
import { isTooSlow, isTransient } from './database-errors.js';
import type { Log } from './log.js';
import { Shares } from './shares.js';
import { Stopwatch } from './stopwatch.js';
import { forTenant } from './tenant-work.js';
import { repeat } from './waiting.js';

const POLL_EVERY_MS = 500;
/** Renewed with every poll, so a long job is safe, and a killed process's job is taken up this soon. */
const CLAIM = '10 seconds';
/** Every claim runs out during an outage. After it, the processes that are alive have this long to renew theirs. */
const RENEWAL_GRACE_MS = 3000;
const AT_ONCE_FOR_EACH_KIND = 8;
const MAX_ATTEMPTS = 5;

export interface Job {
  kind: string;
  /** What the job is about, such as a booking's id. There is one job for each kind and key. */
  key: string;
  tenantId: string;
}

/** One attempt at a job, as its handler sees it. */
export interface JobRun extends Job {
  /** After a failure of the last attempt the job is listed as failed. The others are repeated after 5 s, 20 s, 80 s… */
  lastAttempt: boolean;
  /** Fires when the process is stopping. A job that then throws is run again, as if it had not begun. */
  signal: AbortSignal;
}

/**
 * Does a job. It can run more than once for one, so it must record its progress together with its writes. A job that
 * goes on gives the time of its next run.
 */
export type JobHandler = ((job: JobRun) => Promise<void> | Promise<Date | undefined>) & {
  /** How many may run in one process, for a kind that mostly waits for other systems. */
  atOnce?: number;
};

/** SQL that resets a job's attempts, claim and failure. */
export const RESET = 'attempts = 0, claim = null, failure_id = null, failed_at = null, failure = null';
/** Ends an `insert into jobs`, so that a job which exists is moved to the new time. */
export const RESCHEDULE = `on conflict (kind, key) do update set run_at = excluded.run_at, ${RESET}`;

interface Kind {
  handler: JobHandler;
  places: Shares;
  /** The tenants whose due jobs are being claimed, and whether more may have come due meanwhile. */
  claiming: Map<string, { again: boolean }>;
}

interface ClaimedJob extends Job {
  claim: string;
  attempts: number;
}

/** Work for later, kept in the database. A job holds no data but its key, so there is nothing in it to erase. */
export class Jobs {
  private readonly kinds = new Map<string, Kind>();
  private readonly claims = new Set<string>();
  private readonly unfinished = new Set<Promise<unknown>>();
  private sinceOutage: Stopwatch | undefined;

  constructor(
    private readonly database: Database,
    private readonly log: Log,
    /** A failure's cause as a tenant's admin may read it, or null where only the log may have it. */
    private readonly explain: (error: unknown) => string | null,
  ) {}

  handle(kind: string, handler: JobHandler): void {
    const places = new Shares(handler.atOnce ?? AT_ONCE_FOR_EACH_KIND);
    this.kinds.set(kind, { handler, places, claiming: new Map() });
  }

  /** Joins the caller's transaction. Scheduling a job again moves it. */
  async schedule(em: EntityManager, { kind, key, tenantId }: Job, at?: Date): Promise<void> {
    await this.database.query(
      `insert into jobs (kind, key, tenant_id, run_at) values ($1, $2, $3, coalesce($4, now())) ${RESCHEDULE}`,
      [kind, key, tenantId, at],
      em,
    );
  }

  /** Makes a job due now, but leaves one that is running, since a second run beside it would repeat its outside calls. */
  async runNow({ kind, key, tenantId }: Job, em?: EntityManager): Promise<void> {
    await this.database.query(
      `insert into jobs (kind, key, tenant_id, run_at) values ($1, $2, $3, now()) ${RESCHEDULE}
       where jobs.claim is null and jobs.run_at > now()`,
      [kind, key, tenantId],
      em,
    );
  }

  /** Has a job run soon. One that is running runs once more when it ends, so it sees what the caller wrote. */
  async runAgain(em: EntityManager, { kind, key, tenantId }: Job): Promise<void> {
    await this.database.query(
      `insert into jobs (kind, key, tenant_id, run_at) values ($1, $2, $3, now())
       on conflict (kind, key) do update set again = true, failure_id = null, failed_at = null, failure = null,
         attempts = case when jobs.claim is null then 0 else jobs.attempts end,
         run_at = case when jobs.claim is null then least(jobs.run_at, now()) else jobs.run_at end`,
      [kind, key, tenantId],
      em,
    );
  }

  async cancel(em: EntityManager, { kind, key, tenantId }: Job): Promise<void> {
    await this.database.query(
      'delete from jobs where kind = $1 and key = $2 and tenant_id = $3',
      [kind, key, tenantId],
      em,
    );
  }

  /** Returns what stops it. */
  start(): () => Promise<void> {
    const stopPolling = repeat(
      POLL_EVERY_MS,
      (signal) => this.poll(signal),
      (error) => this.report(error),
    );
    return async () => {
      await stopPolling();
      while (this.unfinished.size > 0) await Promise.all(this.unfinished);
    };
  }

  private async poll(signal: AbortSignal): Promise<void> {
    try {
      // Also with no claim to renew, since its failure is how an outage is noticed.
      await this.database.query(
        `update jobs set run_at = now() + interval '${CLAIM}' where claim = any($1)`,
        [[...this.claims]],
      );
    } catch (error) {
      this.sinceOutage = new Stopwatch();
      throw error;
    }
    const due = await this.database.query<Omit<Job, 'key'>>(
      'select distinct kind, tenant_id as "tenantId" from jobs where kind = any($1) and run_at <= now()',
      [[...this.kinds.keys()]],
    );
    for (const owner of due) this.serve(owner, signal);
  }

  /** Runs a tenant's due jobs of one kind. Each is claimed only once it has a place, so the cap holds. */
  private serve({ kind, tenantId }: Omit<Job, 'key'>, signal: AbortSignal): void {
    const known = this.kinds.get(kind);
    if (!known) return;
    const { handler, places, claiming } = known;
    const under = claiming.get(tenantId);
    const state = Object.assign(under ?? {}, { again: true });
    if (under) return;
    claiming.set(tenantId, state);

    const claimAll = async (): Promise<void> => {
      while (state.again) {
        const release = await places.take();
        state.again = false;
        const job = signal.aborted
          ? undefined
          : await this.claim(kind, tenantId).catch((e) => this.report(e));
        if (!job) {
          release?.();
          continue;
        }
        state.again = true;
        this.claims.add(job.claim);
        this.track(
          this.run(handler, job, signal).finally(() => {
            this.claims.delete(job.claim);
            release?.();
            // A job may have made another due, which need not wait for the poll.
            this.serve(job, signal);
          }),
        );
      }
      claiming.delete(tenantId);
    };
    this.track(forTenant({ tenantId }, claimAll));
  }

  private async claim(kind: string, tenantId: string): Promise<ClaimedJob | undefined> {
    const takeOver = !this.sinceOutage || this.sinceOutage.elapsedMs > RENEWAL_GRACE_MS;
    const [job] = await this.database.query<ClaimedJob>(
      `update jobs set claim = gen_random_uuid(), attempts = attempts + 1, again = false,
         run_at = now() + interval '${CLAIM}'
       where kind = $1 and key = (
         select key from jobs
         where kind = $1 and tenant_id = $2 and run_at <= now() and (claim is null or ($3 and claim <> all($4)))
         order by run_at limit 1 for update skip locked)
       returning kind, key, tenant_id as "tenantId", claim, attempts`,
      [kind, tenantId, takeOver, [...this.claims]],
    );
    return job;
  }

  private async run(handler: JobHandler, claimed: ClaimedJob, signal: AbortSignal): Promise<unknown> {
    const { claim, attempts, ...job } = claimed;
    /** Whether the job was still this run's, and met `only`. */
    const settle = async (change: string, values: unknown[] = [], only = 'true'): Promise<boolean> => {
      const text = `${change} where kind = $1 and key = $2 and claim = $3 and ${only} returning 1`;
      const write = (): Promise<object[]> => this.database.query(text, [job.kind, job.key, claim, ...values]);
      return (await this.database.retry(write, { stop: signal })).length > 0;
    };
    const repeatIn = (seconds: number, counted: number): Promise<boolean> =>
      settle('update jobs set claim = null, attempts = $4, run_at = now() + make_interval(secs => $5)', [
        counted,
        seconds,
      ]);
    const giveUp = (cause: string): Promise<boolean> =>
      settle(
        `update jobs set claim = null, attempts = ${MAX_ATTEMPTS}, run_at = 'infinity',
           failure_id = gen_random_uuid(), failed_at = now(), failure = $4`,
        [cause],
      );

    if (attempts > MAX_ATTEMPTS) {
      this.log.warn(job, 'A job was set aside, since its process ended during its last attempt');
      return giveUp("Turno's process ended during the job's last attempt.");
    }
    const lastAttempt = attempts === MAX_ATTEMPTS;
    let next: unknown;
    try {
      next = await handler({ ...job, lastAttempt, signal });
    } catch (error) {
      if (signal.aborted || (isTransient(error) && !isTooSlow(error))) return repeatIn(1, attempts - 1);
      this.log.warn({ err: error, ...job, attempts }, 'A job failed');
      return lastAttempt
        ? giveUp(this.explain(error) ?? "It failed unexpectedly. The cause is in Turno's log.")
        : repeatIn(5 * 4 ** (attempts - 1), attempts);
    }
    const goOn =
      'update jobs set claim = null, attempts = 0, run_at = case when again then now() else $4 end';
    if (next instanceof Date) return settle(goOn, [next]);
    return (await settle('delete from jobs', [], 'not again')) || repeatIn(0, 0);
  }

  private track(work: Promise<unknown>): void {
    const done = work
      .catch((error: unknown) => this.report(error))
      .finally(() => this.unfinished.delete(done));
    this.unfinished.add(done);
  }

  /** Nothing is lost, since a claim runs out. An outage is logged by `DatabaseHealth`. */
  private report(error: unknown): undefined {
    if (!isTransient(error)) this.log.error({ err: error }, 'Cannot keep track of the jobs');
  }
}
