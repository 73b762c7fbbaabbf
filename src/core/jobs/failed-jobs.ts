import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';
import { notFound } from '../../platform/errors.js';
import { RESET } from '../../platform/jobs.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import { type Caller, requireRole } from '../access/caller.js';

/** A job whose last attempt failed. It stays in `jobs`, never due, until it is retried or scheduled anew. */
export const FailedJob = defineEntity({
  name: 'FailedJob',
  tableName: 'jobs',
  properties: (p) => ({
    id: p.uuid().primary().fieldName('failure_id'),
    tenantId: p.uuid(),
    kind: p.text(),
    key: p.text(),
    reason: p.text().fieldName('failure'),
    createdAt: p.datetime().fieldName('failed_at'),
  }),
});
export type FailedJob = InferEntity<typeof FailedJob>;

/** Lets an admin see the background work that Turno has given up on, and start it again. */
export class FailedJobs {
  constructor(private readonly database: Database) {}

  async list(caller: Caller, page: PageRequest): Promise<Page<FailedJob>> {
    requireRole(caller, 'admin');
    const where = { tenantId: caller.tenantId, createdAt: { $ne: null } };
    return findPage(this.database.em(), FailedJob, where, page);
  }

  /** Gives the job as it was listed. */
  async retry(caller: Caller, id: string): Promise<FailedJob> {
    requireRole(caller, 'admin');
    const { tenantId } = caller;
    const job = await this.database
      .em()
      .findOne(FailedJob, { tenantId, id: idOrNothing(id), createdAt: { $ne: null } });
    if (!job) throw notFound('failed job', id);
    await this.database.query(
      `update jobs set run_at = now(), ${RESET} where tenant_id = $1 and kind = $2 and key = $3 and failure_id = $4`,
      [tenantId, job.kind, job.key, job.id],
    );
    return job;
  }
}
