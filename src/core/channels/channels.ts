import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import type { Cipher } from '../../platform/cipher.js';
import type { Coordination } from '../../platform/coordination.js';
import type { Database } from '../../platform/database.js';
import { isUniqueViolation } from '../../platform/database-errors.js';
import { notFound, refusal, TurnoError } from '../../platform/errors.js';
import type { Log } from '../../platform/log.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import { storedProblem } from '../../platform/stored-problem.js';
import {
  type Account,
  type Channel as Adapter,
  ChannelError,
  type Secrets,
  type Template,
} from '../../sdk/channel.js';
import { type Problem, problem } from '../../sdk/problem.js';
import { storableText } from '../../sdk/storable.js';
import { type Caller, requireRole } from '../access/caller.js';
import type { Agent } from '../agents/entities.js';
import { findAgent, ofAgent } from '../agents/find-agent.js';
import type { AgentHooks } from '../agents/hooks.js';
import { Channel, channelSecretsOwner } from './entities.js';
import type { ChannelRegistry } from './registry.js';

/** What an admin gives to connect a channel. */
export interface Connection {
  kind: string;
  secrets: Secrets;
  options: Record<string, unknown>;
}

export interface ChannelTest {
  ok: boolean;
  /** What is wrong, and what to do. With `ok`, caveats. */
  causes: Problem[];
}

export interface ChannelTemplate extends Template {
  channelId: string;
}

const NOT_WORKING = {
  connecting: problem('still_connecting', 'The channel is still connecting. Test it again in a moment.'),
  pairing: problem(
    'not_paired',
    'No phone is linked yet. Scan the code in the console, or run: turno channels qr',
  ),
  error: problem('channel_has_failed', 'The channel has failed. Connect it again.'),
  disconnected: problem('channel_is_off', 'The channel is disconnected. Connect it again.'),
};

/** An admin connects, tests and disconnects channels. */
export class Channels implements AgentHooks {
  constructor(
    private readonly database: Database,
    private readonly coordination: Coordination,
    private readonly cipher: Cipher,
    private readonly registry: ChannelRegistry,
    private readonly log: Log,
  ) {}

  async get(caller: Caller, id: string): Promise<Channel> {
    requireRole(caller, 'admin');
    return findChannel(this.database.em(), caller, id);
  }

  async list(
    caller: Caller,
    agentName: string | null | undefined,
    page: PageRequest,
  ): Promise<Page<Channel>> {
    requireRole(caller, 'admin');
    const em = this.database.em();
    return findPage(
      em,
      Channel,
      { tenantId: caller.tenantId, ...(await ofAgent(em, caller, agentName)) },
      page,
    );
  }

  async ofAgents(caller: Caller, agentIds: readonly string[]): Promise<Channel[]> {
    requireRole(caller, 'admin');
    const where = {
      tenantId: caller.tenantId,
      agentId: { $in: [...agentIds] },
      state: { $ne: 'disconnected' as const },
    };
    return this.database.em().find(Channel, where, { orderBy: { createdAt: 'asc' } });
  }

  /** Asks the services for the templates that an agent's channels may send. Whoever may send one may list them. */
  async templates(caller: Caller, agentName: string): Promise<ChannelTemplate[]> {
    requireRole(caller, 'operator');
    const em = this.database.em();
    const { tenantId, id: agentId } = await findAgent(em, caller, agentName);
    const channels = await em.find(Channel, { tenantId, agentId }, { orderBy: { createdAt: 'asc' } });
    const lists = channels.map(async ({ id: channelId }) => {
      const templates = await (await this.registry.find(channelId))?.local?.templates?.();
      return (templates ?? []).map((template) => ({ ...template, channelId }));
    });
    return (await Promise.all(lists).catch(refuseAs('conflict'))).flat();
  }

  webhookUrl(channel: Channel): string | null {
    return channel.state === 'disconnected' ? null : this.registry.webhookUrl(channel);
  }

  /** Connecting an account that the agent already has replaces its secrets and options. */
  async connect(caller: Caller, agentName: string, connection: Connection): Promise<Channel> {
    requireRole(caller, 'admin');
    await findAgent(this.database.em(), caller, agentName);
    const { account, secrets } = await this.prepare(connection);
    const { id } = await this.save(caller, agentName, { ...connection, secrets }, account).catch(
      (error: unknown) => {
        if (!isUniqueViolation(error)) throw error;
        throw refusal(
          'conflict',
          'account_in_use',
          '{name} is connected to another agent. Disconnect it there first.',
          { name: account.name },
        );
      },
    );
    await (await this.registry.refresh(id))?.attach();
    this.coordination.publish('channels-changed', id);
    return this.get(caller, id);
  }

  /** Asks the service how the channel is, and then its stored state, which holds what only its listener sees. */
  async test(caller: Caller, id: string): Promise<ChannelTest> {
    const live = await this.registry.refresh((await this.get(caller, id)).id);
    if (!live) return { ok: false, causes: [NOT_WORKING.disconnected] };
    try {
      const caveat = await live.local?.check?.();
      const { state, reason, problem: stored } = live.row;
      if (state !== 'connected')
        return { ok: false, causes: [storedProblem(reason, stored) ?? NOT_WORKING[state]] };
      const causes = [live.local?.caveat, caveat].flatMap(
        (cause) => (typeof cause === 'string' ? storedProblem(cause) : cause) ?? [],
      );
      return { ok: true, causes };
    } catch (error) {
      if (!(error instanceof ChannelError)) throw error;
      return { ok: false, causes: [error.problem] };
    }
  }

  /** Forgets the channel's secrets. Its conversations stay. */
  async disconnect(caller: Caller, id: string): Promise<Channel> {
    const { adapter } = (await this.registry.find((await this.get(caller, id)).id)) ?? {};
    const channel = await this.database.transaction(async (em) => {
      const channel = await findChannel(em, caller, id, LockMode.PESSIMISTIC_WRITE);
      await this.database.query(
        'delete from channel_store where tenant_id = $1 and channel_id = $2',
        [channel.tenantId, channel.id],
        em,
      );
      return em.assign(channel, {
        state: 'disconnected',
        reason: null,
        problem: null,
        pairing: null,
        secrets: null,
      });
    });
    await this.detach(channel.id, adapter);
    return channel;
  }

  async beforeAgentDelete(em: EntityManager, { tenantId, id: agentId }: Agent): Promise<() => Promise<void>> {
    const channels = await em.find(Channel, { tenantId, agentId, state: { $ne: 'disconnected' } });
    const adapters = channels.map((channel) => ({
      id: channel.id,
      adapter: this.registry.adopt(channel).adapter,
    }));
    return async () => {
      await Promise.all(adapters.map(({ id, adapter }) => this.detach(id, adapter)));
    };
  }

  /** The service is told first, while the process that holds the connection still has it. */
  private async detach(id: string, adapter: Adapter | null | undefined): Promise<void> {
    // A revoked token must not make a channel impossible to disconnect.
    await adapter?.detach?.().catch((error: unknown) => {
      this.log.warn({ err: error, channel: id }, 'The service was not told of a disconnect');
    });
    this.coordination.publish('channels-changed', id);
    await this.registry.refresh(id);
  }

  private async prepare({ kind, secrets }: Connection): Promise<{ account: Account; secrets: Secrets }> {
    const network = this.registry.network(kind);
    if (!network) throw notFound('kind of channel', kind);
    try {
      const account = await network.identify(secrets);
      return { account, secrets: (await network.prepare?.(secrets)) ?? secrets };
    } catch (error) {
      return refuseAs('invalid_input')(error);
    }
  }

  private save(
    caller: Caller,
    agentName: string,
    { kind, secrets, options }: Connection,
    account: Account,
  ): Promise<Channel> {
    return this.database.transaction(async (em) => {
      const { tenantId, id: agentId } = await findAgent(em, caller, agentName, { lock: true });
      const key = { tenantId, agentId, kind, accountId: account.id };
      const known = await em.findOne(Channel, key);
      const id = known?.id ?? uuid();
      const values = {
        name: storableText(account.name),
        secrets: this.cipher.seal(JSON.stringify(secrets), channelSecretsOwner({ id, tenantId })),
        options,
        state: 'connecting' as const,
        reason: null,
        problem: null,
        pairing: null,
        revision: (known?.revision ?? 0) + 1,
        connectedAt: new Date(),
      };
      return known ? em.assign(known, values) : em.create(Channel, { id, ...key, ...values });
    });
  }
}

/** Turns a service's refusal into the caller's error of this kind. */
function refuseAs(kind: 'conflict' | 'invalid_input'): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof ChannelError)) throw error;
    throw new TurnoError(error.kind === 'refused' ? kind : 'unavailable', error.problem);
  };
}

async function findChannel(
  em: EntityManager,
  { tenantId }: Caller,
  id: string,
  lockMode?: LockMode,
): Promise<Channel> {
  const channel = await em.findOne(Channel, { tenantId, id: idOrNothing(id) }, { lockMode });
  if (!channel) throw notFound('channel', id);
  return channel;
}
