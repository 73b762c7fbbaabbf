import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from './database.js';
import { isTransient } from './database-errors.js';
import type { Log } from './log.js';
import { repeat } from './waiting.js';

const POLL_EVERY_MS = 500;
/** Renewed with every poll, so a long job is safe, and a killed process's job is taken up this soon. */
const CLAIM = '10 seconds';
const AT_ONCE_FOR_EACH_KIND = 8;
const MAX_ATTEMPTS = 5;

export interface Job {
  kind: string;
  /** What the job is about, such as a booking's id. There is one job for each kind and key. */
  key: string;
  tenantId: string;
}

export interface JobRun extends Job {
  /** After a failure of the last attempt the job is dropped. The others are repeated after 5 s, 20 s, 80 s… */
  lastAttempt: boolean;
  /** Fires when the process is stopping. A job that then throws is run again, as if it had not begun. */
  signal: AbortSignal;
}

/** It can run more than once for one job, so it must record its progress together with its writes. */
export type JobHandler = (job: JobRun) => Promise<void>;

export const RESCHEDULE =
  'on conflict (kind, key) do update set run_at = excluded.run_at, attempts = 0, claim = null';

/** Work for later, kept in the database. A job holds no data but its key, so there is nothing in it to erase. */
export class Jobs {
  private readonly handlers = new Map<string, JobHandler>();
  private readonly running = new Map<string, { kind: string; done: Promise<void> }>();

  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  handle(kind: string, handler: JobHandler): void {
    this.handlers.set(kind, handler);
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
  async hasten({ kind, key, tenantId }: Job, em?: EntityManager): Promise<void> {
    await this.database.query(
      `insert into jobs (kind, key, tenant_id, run_at) values ($1, $2, $3, now()) ${RESCHEDULE}
       where jobs.claim is null and jobs.run_at > now()`,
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
      async (signal) => {
        await this.renew();
        await this.claim([...this.handlers.keys()], signal);
      },
      (error) => this.log.warn({ err: error }, 'Cannot read the jobs'),
    );
    return async () => {
      await stopPolling();
      await Promise.all([...this.running.values()].map(({ done }) => done));
    };
  }

  private async renew(): Promise<void> {
    if (this.running.size === 0) return;
    await this.database.query(`update jobs set run_at = now() + interval '${CLAIM}' where claim = any($1)`, [
      [...this.running.keys()],
    ]);
  }

  private async claim(kinds: string[], signal: AbortSignal): Promise<void> {
    const busy = [...this.running.values()];
    const room = kinds.map((kind) =>
      Math.max(0, AT_ONCE_FOR_EACH_KIND - busy.filter((job) => job.kind === kind).length),
    );
    const claimed = await this.database.query<Job & { claim: string; attempts: number }>(
      `with due as materialized (
         select job.* from unnest($1::text[], $2::int[]) as wanted(kind, room), lateral (
           select kind, key from jobs where kind = wanted.kind and run_at <= now()
           order by run_at limit room for update skip locked) job)
       update jobs set claim = gen_random_uuid(), attempts = attempts + 1, run_at = now() + interval '${CLAIM}'
       from due where (jobs.kind, jobs.key) = (due.kind, due.key)
       returning jobs.kind, jobs.key, tenant_id as "tenantId", claim, attempts`,
      [kinds, room],
    );
    for (const { claim, attempts, ...job } of claimed) {
      const done = this.run(job, claim, attempts, signal)
        .then(() => {
          this.running.delete(claim);
          // The free place is filled at once, so a backlog is not held to the pace of the poll.
          return signal.aborted ? undefined : this.claim([job.kind], signal);
        })
        // The claim runs out, and the job is taken up again.
        .catch(() => void this.running.delete(claim));
      this.running.set(claim, { kind: job.kind, done });
    }
  }

  private async run(job: Job, claim: string, attempts: number, signal: AbortSignal): Promise<void> {
    const mine = 'kind = $1 and key = $2 and claim = $3';
    const lastAttempt = attempts >= MAX_ATTEMPTS;
    try {
      await this.handlers.get(job.kind)?.({ ...job, lastAttempt, signal });
    } catch (error) {
      const blameless = signal.aborted || isTransient(error);
      if (!blameless) this.log.warn({ err: error, ...job, attempts }, 'A job failed');
      if (blameless || !lastAttempt) {
        await this.database.query(
          `update jobs set claim = null, attempts = $4, run_at = now() + make_interval(secs => $5) where ${mine}`,
          [
            job.kind,
            job.key,
            claim,
            blameless ? attempts - 1 : attempts,
            blameless ? 1 : 5 * 4 ** (attempts - 1),
          ],
        );
        return;
      }
    }
    await this.database.query(`delete from jobs where ${mine}`, [job.kind, job.key, claim]);
  }
}
