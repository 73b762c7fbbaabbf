import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { validate as isUuid } from 'uuid';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { findAgent, ofAgent } from '../../core/agents/find-agent.js';
import type { FeatureNeeds } from '../../core/feature.js';
import { sendableFiles } from '../../core/files/find-files.js';
import { invalidField, notFound, refusal, TurnoError } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { ChannelError } from '../../sdk/channel.js';
import { storableText } from '../../sdk/storable.js';
import { checkTemplate } from '../../sdk/templates.js';
import { type Audience, countAudience, OBSTACLES } from './audience.js';
import { broadcastInput, readContent } from './broadcast-input.js';
import { Broadcast, type BroadcastStatus } from './entities.js';
import type { Lane, Lanes } from './lanes.js';
import { BROADCAST_JOB } from './pump.js';
import { type Recipient, type RecipientFilter, type Results, recipientsOf, resultsOf } from './results.js';
import { replyFor } from './wording.js';

/** A start further back than a slow hand or a wrong clock explains is a mistyped date. */
const LATEST_PAST_MS = 3_600_000;

/** By its id or its name. In a transaction it is locked. */
export async function findBroadcast(
  em: EntityManager,
  { tenantId }: Caller,
  name: string,
): Promise<Broadcast> {
  const where = isUuid(name) ? { id: name } : { name: storableText(name).trim() };
  const lockMode = em.isInTransaction() ? LockMode.PESSIMISTIC_WRITE : undefined;
  const [found, other] = await em.find(Broadcast, { tenantId, ...where }, { limit: 2, lockMode });
  if (!found) throw notFound('broadcast', name);
  if (other)
    throw refusal('conflict', 'ambiguous_broadcast', 'More than one broadcast is "{name}". Use the id.', {
      name,
    });
  return found;
}

/** Writing, starting and following broadcasts. */
export class Broadcasts {
  constructor(
    private readonly needs: Pick<FeatureNeeds, 'database' | 'jobs' | 'registry'>,
    private readonly lanes: Lanes,
  ) {}

  async list(caller: Caller, agent: string | null | undefined, page: PageRequest): Promise<Page<Broadcast>> {
    requireRole(caller, 'operator');
    const em = this.needs.database.em();
    return findPage(
      em,
      Broadcast,
      { tenantId: caller.tenantId, ...(await ofAgent(em, caller, agent)) },
      page,
    );
  }

  async get(caller: Caller, name: string): Promise<Broadcast> {
    requireRole(caller, 'operator');
    return findBroadcast(this.needs.database.em(), caller, name);
  }

  async audience(caller: Caller, name: string): Promise<Audience> {
    const { database } = this.needs;
    const broadcast = await this.get(caller, name);
    const lanes = await this.lanes.of(database.em(), caller.tenantId, { agentId: broadcast.agentId });
    return countAudience(database, broadcast, lanes);
  }

  async results(caller: Caller, name: string): Promise<Results> {
    return resultsOf(this.needs.database, await this.get(caller, name));
  }

  async recipients(
    caller: Caller,
    name: string,
    filter: RecipientFilter,
    page: PageRequest,
  ): Promise<Page<Recipient>> {
    return recipientsOf(this.needs.database, await this.get(caller, name), filter, page);
  }

  async create(caller: Caller, input: Input<typeof broadcastInput>): Promise<Broadcast> {
    requireRole(caller, 'admin');
    return this.needs.database.transaction(async (em) =>
      em.create(Broadcast, { ...(await this.read(em, caller, input)), status: 'draft', listed: false }),
    );
  }

  /** Replaces a draft. */
  update(caller: Caller, name: string, input: Input<typeof broadcastInput>): Promise<Broadcast> {
    return this.change(caller, name, ['draft'], async (em, broadcast) => {
      Object.assign(broadcast, await this.read(em, caller, input));
    });
  }

  /** Starts a draft, moves one that is scheduled, or goes on with one that is paused. A repeated call changes nothing. */
  async start(caller: Caller, name: string, at?: Date | null): Promise<Broadcast> {
    requireRole(caller, 'admin');
    if (at && at.getTime() < Date.now() - LATEST_PAST_MS)
      throw invalidField('at', 'broadcast_in_past', 'has passed; leave it out to start now');
    const known = await this.get(caller, name);
    if (!at && (known.status === 'sending' || known.status === 'done')) return known;
    await this.requireSendable(caller, known);
    return this.change(
      caller,
      known.id,
      ['draft', 'scheduled', 'paused', ...(at ? [] : ['sending' as const])],
      async (em, broadcast) => {
        const later = at && at > new Date();
        broadcast.status = later ? 'scheduled' : 'sending';
        if (later || !broadcast.listed || !broadcast.startsAt || broadcast.startsAt > new Date())
          broadcast.startsAt = later ? at : new Date();
        broadcast.hold = null;
        await this.needs.jobs.runAgain(em, {
          kind: BROADCAST_JOB,
          key: broadcast.agentId,
          tenantId: caller.tenantId,
        });
      },
    );
  }

  /** One that has not begun becomes a draft again, so that it can be edited. */
  pause(caller: Caller, name: string): Promise<Broadcast> {
    return this.change(caller, name, ['scheduled', 'sending', 'paused'], async (_em, broadcast) => {
      if (broadcast.status === 'paused') return;
      const begun = broadcast.status === 'sending' || broadcast.listed || broadcast.listedThrough;
      Object.assign(
        broadcast,
        begun ? { status: 'paused', hold: null } : { status: 'draft', startsAt: null },
      );
    });
  }

  cancel(caller: Caller, name: string): Promise<Broadcast> {
    return this.change(
      caller,
      name,
      ['draft', 'scheduled', 'sending', 'paused', 'cancelled'],
      async (_em, broadcast) => {
        Object.assign(broadcast, {
          status: 'cancelled',
          hold: null,
          endedAt: broadcast.endedAt ?? new Date(),
        });
      },
    );
  }

  /** Its messages stay in their conversations. */
  delete(caller: Caller, name: string): Promise<Broadcast> {
    return this.change(
      caller,
      name,
      ['draft', 'done', 'cancelled'],
      async (em, broadcast) => void em.remove(broadcast),
    );
  }

  private async read(
    em: EntityManager,
    caller: Caller,
    input: Input<typeof broadcastInput>,
  ): Promise<Pick<Broadcast, 'tenantId' | 'agentId' | 'name' | 'tags' | 'reply'>> {
    const given = parseInput(broadcastInput, input);
    const { tenantId } = caller;
    const { id: agentId } = await findAgent(em, caller, given.agent);
    refuseLinkedDevice(await this.lanes.of(em, tenantId, { agentId }));
    return {
      tenantId,
      agentId,
      name: given.name,
      tags: given.tags ?? [],
      reply: await readContent(em, tenantId, given),
    };
  }

  /** Refuses once what would otherwise fail for every recipient. */
  private async requireSendable(caller: Caller, { agentId, reply }: Broadcast): Promise<void> {
    const em = this.needs.database.em();
    const lanes = await this.lanes.of(em, caller.tenantId, { agentId });
    refuseLinkedDevice(lanes);
    if (lanes.length === 0) {
      const text =
        'This agent has no channel that can carry a broadcast. Connect Telegram or the WhatsApp Cloud API.';
      throw refusal('conflict', 'no_broadcast_channel', text);
    }
    if ((await findAgent(em, caller, agentId)).status !== 'active')
      throw refusal(
        'conflict',
        'broadcast_needs_agent',
        'Its agent is not active, so nobody would answer those who reply.',
      );
    await sendableFiles(em, caller.tenantId, reply.files ?? [], () => false);

    const { template } = replyFor(reply, null);
    for (const { id } of template ? lanes : []) {
      // A list that cannot be read leaves it to the service to say.
      const approved = await (await this.needs.registry.find(id))?.adapter
        ?.templates?.()
        .catch((error: unknown) => {
          if (!(error instanceof ChannelError)) throw error;
        });
      try {
        if (approved && template) checkTemplate(approved, template, reply);
      } catch (error) {
        throw error instanceof ChannelError ? new TurnoError('conflict', error.problem) : error;
      }
    }
  }

  private async change(
    caller: Caller,
    name: string,
    from: BroadcastStatus[],
    work: (em: EntityManager, broadcast: Broadcast) => Promise<void>,
  ): Promise<Broadcast> {
    requireRole(caller, 'admin');
    return this.needs.database.transaction(async (em) => {
      const broadcast = await findBroadcast(em, caller, name);
      const { status } = broadcast;
      if (!from.includes(status))
        throw refusal(
          'conflict',
          'broadcast_status',
          'That cannot be done to a broadcast whose status is {status}.',
          { status },
        );
      await work(em, broadcast);
      return broadcast;
    });
  }
}

function refuseLinkedDevice(lanes: Lane[]): void {
  if (lanes.length > 0 && lanes.every(({ perSecond }) => perSecond === 0))
    throw new TurnoError('conflict', OBSTACLES.linked_device);
}
