import type { EntityManager } from '@mikro-orm/postgresql';
import { Channel } from '../../core/channels/entities.js';
import type { ChannelRegistry } from '../../core/channels/registry.js';
import type { Database } from '../../platform/database.js';
import type { ExternalType } from '../../sdk/message.js';

/** One of an agent's channels, as a broadcast sees it. */
export interface Lane {
  id: string;
  agentId: string;
  name: string;
  externalType: ExternalType;
  connected: boolean;
  writeFirst: boolean;
  /** It takes only a template from 24 hours after the customer's last message. */
  templates: boolean;
  /** 0 where the service allows no broadcasts. */
  perSecond: number;
  /** How many people may get a template in 24 hours. */
  perDay: number | null;
  /** The service asked for a rest until then, in milliseconds. */
  heldUntil: number;
  isGroup?(chat: string): boolean;
}

interface Limits {
  id: string;
  perSecond: number | null;
  perDay: number | null;
  heldUntil: number | null;
}

/** The channels that reach a customer who is not looking, with their limits. */
export class Lanes {
  constructor(
    private readonly database: Database,
    private readonly registry: ChannelRegistry,
  ) {}

  async of(em: EntityManager, tenantId: string, where: { agentId?: string; id?: string }): Promise<Lane[]> {
    const { registry } = this;
    const channels = await em.find(
      Channel,
      { tenantId, ...where, state: { $ne: 'disconnected' }, kind: { $in: registry.kindsThatCan('push') } },
      { orderBy: { id: 'asc' }, disableIdentityMap: true },
    );
    const limits = await this.database.query<Limits>(
      `select channel_id as id, per_second as "perSecond", per_day as "perDay",
         date_part('epoch', held_until) * 1000 as "heldUntil"
       from broadcast_limits where tenant_id = $1 and channel_id = any($2)`,
      [tenantId, channels.map(({ id }) => id)],
      em,
    );
    return channels.flatMap(({ id, agentId, name, kind, state }): Lane | [] => {
      const network = registry.network(kind);
      if (!network) return [];
      const { bulk, externalType, isGroup } = network;
      const own = limits.find((row) => row.id === id);
      return {
        id,
        agentId,
        name,
        externalType,
        isGroup,
        connected: state === 'connected',
        writeFirst: registry.kindsThatCan('writeFirst').includes(kind),
        templates: registry.kindsThatCan('templates').includes(kind),
        perSecond: bulk ? (own?.perSecond ?? bulk.perSecond) : 0,
        perDay: bulk?.perDay ? (own?.perDay ?? bulk.perDay) : null,
        heldUntil: own?.heldUntil ?? 0,
      };
    });
  }

  async carriesBroadcasts(channelId: string): Promise<boolean> {
    const channel = await this.registry.find(channelId);
    return Boolean(channel && this.registry.network(channel.row.kind)?.bulk);
  }

  /** Stops broadcasts on a channel for a while, in every process. */
  async hold(em: EntityManager, tenantId: string, channelId: string, until: Date): Promise<void> {
    await this.database.query(
      `insert into broadcast_limits as old (channel_id, tenant_id, held_until) values ($1, $2, $3)
       on conflict (channel_id) do update set held_until = greatest(old.held_until, $3)`,
      [channelId, tenantId, until],
      em,
    );
  }

  /** How many more people may get a broadcast's template now, and when the oldest of the day's stops counting. */
  async leftToday(tenantId: string, { id, perDay }: Lane): Promise<{ left: number; renewedAt: number }> {
    if (perDay === null) return { left: Number.POSITIVE_INFINITY, renewedAt: 0 };
    const [day] = await this.database.query<{ used: number; renewedAt: number }>(
      `select count(distinct conversation_id)::int as used,
         date_part('epoch', coalesce(min(created_at), now()) + interval '24 hours') * 1000 as "renewedAt"
       from outgoing where tenant_id = $1 and kind <> 'reply' and created_at > now() - interval '24 hours'
         and channel_id = $2 and shown is not null and status <> 'failed'`,
      [tenantId, id],
    );
    // A tenth is kept for reminders, which count against the same limit.
    return { left: Math.ceil(perDay * 0.9) - (day?.used ?? 0), renewedAt: day?.renewedAt ?? 0 };
  }
}
