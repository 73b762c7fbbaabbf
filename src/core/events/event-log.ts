import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';
import type { JobHandler, JobRun } from '../../platform/jobs.js';
import { Event, type EventType } from './event.js';

/** An event that is about to be raised. */
export interface NewEvent {
  tenantId: string;
  type: EventType;
  contactId?: string | null;
  data: object;
  /** For what can be noticed many times, such as a spent budget: a second event with the same id is dropped. */
  id?: string;
}

/** Something that wants a tenant's events, such as one webhook. Each event becomes a job of `jobKind`. */
export interface Listener {
  tenantId: string;
  jobKind: string;
  id: string;
}

/**
 * Two parts of a `with` statement, which raise an event for each row of the query `rows`. Its columns are `tenant_id`,
 * `type`, `contact_id` and `data`. Where nothing listens, nothing is written. `name` tells two uses apart.
 */
export function raiseSql(name: string, rows: string, id = 'gen_random_uuid()'): string {
  return `${name} as (
      insert into events (id, tenant_id, type, contact_id, data)
      select ${id}, tenant_id, type, contact_id, data from (${rows}) raised
      where exists (select from listeners where tenant_id = raised.tenant_id and type = raised.type)
      on conflict do nothing returning id, tenant_id, type, created_at
    ),
    ${name}_jobs as (
      insert into jobs (kind, key, tenant_id, run_at)
      select job_kind, ${name}.id || ' ' || listeners.id, tenant_id, created_at from ${name} join listeners using (tenant_id, type)
    )`;
}

const GIVEN = `select id, "tenantId" as tenant_id, type, "contactId" as contact_id, data
  from jsonb_to_recordset($1) as given(id uuid, "tenantId" uuid, type text, "contactId" uuid, data jsonb)`;
const RAISE = `with ${raiseSql('event', GIVEN, 'coalesce(id, gen_random_uuid())')} select`;

/** Raises events, and hands each to those who listen for it, at least once and in no promised order. */
export class EventLog {
  constructor(private readonly database: Database) {}

  /** Joins the transaction that causes the events. */
  async raise(em: EntityManager, ...events: NewEvent[]): Promise<void> {
    await this.database.query(RAISE, [JSON.stringify(events)], em);
  }

  /** Whether anything listens, for a caller whose events would cost something to put together. */
  async isHeard(em: EntityManager, tenantId: string, types: EventType[]): Promise<boolean> {
    const text = 'select from listeners where tenant_id = $1 and type = any($2) limit 1';
    return (await this.database.query(text, [tenantId, types], em)).length > 0;
  }

  /** Sets the types that a listener wants from now on. With none, it stops listening. */
  async listen(em: EntityManager, listener: Listener, types: readonly EventType[]): Promise<void> {
    await this.database.query(
      `with unwanted as (delete from listeners where tenant_id = $1 and job_kind = $2 and id = $3 and type <> all($4))
       insert into listeners (tenant_id, job_kind, id, type) select $1, $2, $3, unnest($4::text[]) on conflict do nothing`,
      [listener.tenantId, listener.jobKind, listener.id, types],
      em,
    );
  }

  /**
   * Makes the handler of a listener's job kind. An event that has been erased meanwhile is passed over. `consume` gives
   * `'gone'` for a listener that was deleted with something else, which then stops listening.
   */
  handler(
    consume: (event: Event, listenerId: string, job: JobRun) => Promise<'gone' | undefined> | Promise<void>,
  ): JobHandler {
    return async (job) => {
      const [id, listenerId = ''] = job.key.split(' ');
      const event = await this.database.em().findOne(Event, { tenantId: job.tenantId, id });
      if (event && (await consume(event, listenerId, job)) === 'gone')
        await this.listen(
          this.database.em(),
          { tenantId: job.tenantId, jobKind: job.kind, id: listenerId },
          [],
        );
    };
  }
}
