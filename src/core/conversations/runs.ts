import { z } from 'zod';
import { RUN_PATHS, RUN_STATUSES } from '../../engine/turn-types.js';
import type { Database } from '../../platform/database.js';
import { notFound } from '../../platform/errors.js';
import { type Input, parseInput, says } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import { type Caller, requireRole } from '../access/caller.js';
import { ofAgent } from '../agents/find-agent.js';
import { Run } from './entities.js';

const moment = z
  .date()
  .max(new Date('9999-12-31T23:59:59.999Z'), says('too_late', 'must be before the year 10000'))
  .nullish();

const runFilter = z.object({
  agent: z.string().nullish(),
  session: z.string().transform(idOrNothing).nullish(),
  path: z.enum(RUN_PATHS).nullish(),
  status: z.enum(RUN_STATUSES).nullish(),
  from: moment,
  to: moment,
  tests: z.boolean().nullish(),
});

export class Runs {
  constructor(private readonly database: Database) {}

  async get(caller: Caller, id: string): Promise<Run> {
    const [run] = await this.byIds(caller, [idOrNothing(id)]);
    if (!run) throw notFound('run', id);
    return run;
  }

  async byIds(caller: Caller, ids: readonly string[]): Promise<Run[]> {
    requireRole(caller, 'operator');
    return this.database.em().find(Run, { tenantId: caller.tenantId, id: { $in: [...ids] } });
  }

  async list(caller: Caller, filter: Input<typeof runFilter>, page: PageRequest): Promise<Page<Run>> {
    requireRole(caller, 'operator');
    const { agent, session, path, status, from, to, tests } = parseInput(runFilter, filter);
    const em = this.database.em();
    const where = {
      tenantId: caller.tenantId,
      ...(await ofAgent(em, caller, agent)),
      ...(session ? { sessionId: session } : {}),
      ...(path ? { path } : {}),
      ...(status ? { status } : {}),
      ...(typeof tests === 'boolean' ? { audience: { [tests ? '$eq' : '$ne']: 'trial' } } : {}),
      ...(from || to ? { createdAt: { ...(from ? { $gte: from } : {}), ...(to ? { $lt: to } : {}) } } : {}),
    };
    return findPage(em, Run, where, page);
  }
}
