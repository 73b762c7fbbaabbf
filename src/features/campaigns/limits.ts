import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import type { FeatureNeeds } from '../../core/feature.js';
import { notFound, TurnoError } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { idOrNothing } from '../../platform/slug.js';
import { OBSTACLES } from './audience.js';
import type { Lane, Lanes } from './lanes.js';
import { BROADCAST_JOB } from './pump.js';

export const limitsInput = z.strictObject({
  channel: z.string().describe("The channel's id."),
  per_second: z.int().min(1).max(1000).nullish().describe('Messages a second.'),
  per_day: z.int().min(1).max(100_000_000).nullish().describe("WhatsApp's messaging limit for the number."),
});

const SET = `
  with released as (
    update broadcast_recipients set due_at = now() where stage = 'pending' and problem ->> 'code' = 'broadcast_daily_limit'
      and broadcast_id in (select id from broadcasts where tenant_id = $1 and agent_id = $2 and ended_at is null))
  insert into broadcast_limits (channel_id, tenant_id, per_second, per_day) values ($3, $1, $4, $5)
  on conflict (channel_id) do update set per_second = $4, per_day = $5`;

/** What the services allow each channel. They raise it as an account grows, and the admin tells Turno. */
export class BroadcastLimits {
  constructor(
    private readonly needs: Pick<FeatureNeeds, 'database' | 'jobs'>,
    private readonly lanes: Lanes,
  ) {}

  async list(caller: Caller): Promise<Lane[]> {
    requireRole(caller, 'operator');
    const lanes = await this.lanes.of(this.needs.database.em(), caller.tenantId, {});
    return lanes.filter(({ perSecond }) => perSecond > 0);
  }

  async set(caller: Caller, input: Input<typeof limitsInput>): Promise<Lane> {
    requireRole(caller, 'admin');
    const { channel, per_second, per_day } = parseInput(limitsInput, input);
    const { database, jobs } = this.needs;
    const { tenantId } = caller;
    return database.transaction(async (em) => {
      const [lane] = await this.lanes.of(em, tenantId, { id: idOrNothing(channel) });
      if (!lane) throw notFound('channel', channel);
      if (lane.perSecond === 0) throw new TurnoError('conflict', OBSTACLES.linked_device);
      const perSecond = per_second ?? lane.perSecond;
      const perDay = lane.perDay && (per_day ?? lane.perDay);
      await database.query(SET, [tenantId, lane.agentId, lane.id, perSecond, perDay], em);
      await jobs.runAgain(em, { kind: BROADCAST_JOB, key: lane.agentId, tenantId });
      return { ...lane, perSecond, perDay };
    });
  }
}
