import { z } from 'zod';
import { compileFlow } from '../../engine/flow/compile.js';
import { nextTimeout } from '../../engine/flow/timeouts.js';
import { RUN_PATHS, RUN_STATUSES } from '../../engine/turn-types.js';
import type { Database } from '../../platform/database.js';
import { notFound } from '../../platform/errors.js';
import { type Input, parseInput, says } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import { type Caller, requireRole } from '../access/caller.js';
import { AgentVersion } from '../agents/entities.js';
import { ofAgent } from '../agents/find-agent.js';
import { Conversation, Run, Session } from './entities.js';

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

/** For a follow-up's run, the minutes of the timeout edge that started it. Null for one that answers a message. */
export function silentMinutesOf({ steps: [first] }: Run): number | null {
  return first?.type === 'node' && first.problem?.code === 'timed_out'
    ? Number(first.problem.params.minutes)
    : null;
}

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

  /** The minutes of the timeout edge that the run's session now waits at, in the run's version. */
  async followUpMinutes(
    caller: Caller,
    { tenantId, agentId, version, sessionId, contactId }: Run,
  ): Promise<number | null> {
    requireRole(caller, 'operator');
    const em = this.database.em();
    const flow = (await em.findOne(AgentVersion, { tenantId, agentId, version }))?.config.flow;
    const session = flow && (await em.findOne(Session, { tenantId, id: sessionId }));
    const state = session?.flows[contactId];
    if (!flow || !session || !state) return null;
    const { lastSeq } = await em.findOneOrFail(Conversation, { tenantId, id: session.conversationId });
    return nextTimeout(compileFlow(flow), state, lastSeq)?.minutes ?? null;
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
