import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { EVENT_TYPES, Event } from '../../core/events/event.js';
import type { FeatureNeeds } from '../../core/feature.js';
import { FILL_IN } from '../../core/setup/hidden.js';
import { notFound, refusal } from '../../platform/errors.js';
import { filledText, type Input, parseInput } from '../../platform/input.js';
import { checkUrlField } from '../../platform/outbound.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import { failureColumns } from '../../platform/stored-problem.js';
import { problem } from '../../sdk/problem.js';
import { DELIVERY_STATUSES, secretOwner, Webhook, WebhookDelivery } from './entities.js';
import { newSecret } from './post.js';
import { fromTheStart, QUEUE_JOB, type WebhookSender } from './sender.js';

const MAX_WEBHOOKS = 20;

export const webhookInput = z.strictObject({
  url: filledText(2000).describe('Where events are posted.'),
  events: z
    .array(z.enum(EVENT_TYPES))
    .max(100)
    .nullish()
    .describe('The types that it gets. All if left out.'),
});
export const webhookPatch = webhookInput.partial().extend({ enabled: z.boolean().optional() });
export const deliveryFilter = z.object({ status: z.enum(DELIVERY_STATUSES).nullish() });

/** A webhook with its secret, which is shown this once. */
export interface NewWebhook {
  webhook: Webhook;
  secret: string;
}

/** An admin manages the tenant's webhooks, and reads and replays their deliveries. */
export class Webhooks {
  constructor(
    private readonly needs: Pick<FeatureNeeds, 'database' | 'cipher' | 'outbound' | 'eventLog'>,
    private readonly sender: WebhookSender,
  ) {}

  async list(caller: Caller): Promise<Webhook[]> {
    requireRole(caller, 'admin');
    return this.needs.database.em().find(Webhook, { tenantId: caller.tenantId }, { orderBy: { id: 'asc' } });
  }

  async create(caller: Caller, input: Input<typeof webhookInput>): Promise<NewWebhook> {
    requireRole(caller, 'admin');
    const { url, events } = parseInput(webhookInput, input);
    await checkUrlField(this.needs.outbound, 'url', url);
    return this.needs.database.transaction(async (em) => {
      const { tenantId } = caller;
      if ((await em.count(Webhook, { tenantId })) >= MAX_WEBHOOKS) {
        throw refusal(
          'conflict',
          'too_many_webhooks',
          'A tenant may have {maximum} webhooks. Delete one first.',
          {
            maximum: MAX_WEBHOOKS,
          },
        );
      }
      const row = {
        id: uuid(),
        tenantId,
        url,
        events: [...new Set(events)],
        enabled: true,
        sealedSecret: '',
      };
      const webhook = em.create(Webhook, row);
      await this.listen(em, webhook);
      return this.withNewSecret(webhook);
    });
  }

  async update(caller: Caller, id: string, input: Input<typeof webhookPatch>): Promise<Webhook> {
    requireRole(caller, 'admin');
    const { url, events, enabled } = parseInput(webhookPatch, input);
    if (url) await checkUrlField(this.needs.outbound, 'url', url);
    return this.change(caller, id, async (em, webhook) => {
      webhook.url = url ?? webhook.url;
      webhook.enabled = enabled ?? webhook.enabled;
      if (events !== undefined) webhook.events = [...new Set(events)];
      await this.listen(em, webhook);
      await this.sender.wake(em, webhook);
      return webhook;
    });
  }

  async replaceSecret(caller: Caller, id: string): Promise<NewWebhook> {
    return this.change(caller, id, async (_em, webhook) => this.withNewSecret(webhook));
  }

  /** Its deliveries go with it. */
  async delete(caller: Caller, id: string): Promise<Webhook> {
    return this.change(caller, id, async (em, webhook) => {
      await this.listen(em, { ...webhook, enabled: false });
      em.remove(webhook);
      return webhook;
    });
  }

  /** Posts a `webhook.test` event once, and gives how that went. */
  async test(caller: Caller, id: string): Promise<WebhookDelivery> {
    const { tenantId } = caller;
    const [webhook, delivery] = await this.change(caller, id, async (em, found) => {
      const event = em.create(Event, { tenantId, type: 'webhook.test', data: { webhook_id: found.id } });
      const cutOff = failureColumns(problem('webhook_cut_off', 'It was cut off.'));
      const once = { status: 'failed', attempts: 0, ...cutOff, giveUpAt: new Date() } as const;
      return [found, em.create(WebhookDelivery, { tenantId, webhookId: found.id, event, ...once })] as const;
    });
    await this.sender.attempt(webhook, delivery);
    return findDelivery(this.needs.database.em(), caller, delivery.id);
  }

  async deliveries(
    caller: Caller,
    id: string,
    filter: Input<typeof deliveryFilter>,
    page: PageRequest,
  ): Promise<Page<WebhookDelivery>> {
    const em = this.needs.database.em();
    const { tenantId, id: webhookId } = await findWebhook(em, caller, id);
    const { status } = parseInput(deliveryFilter, filter);
    return findPage(em, WebhookDelivery, { tenantId, webhookId, ...(status && { status }) }, page);
  }

  /** Sends one delivery again, whatever became of it. */
  async replay(caller: Caller, id: string): Promise<WebhookDelivery> {
    requireRole(caller, 'admin');
    return this.needs.database.transaction(async (em) => {
      const delivery = em.assign(await findDelivery(em, caller, id), fromTheStart());
      await this.sender.wake(em, { tenantId: delivery.tenantId, id: delivery.webhookId });
      return delivery;
    });
  }

  /** Sends all of a webhook's failed deliveries again, and gives their number. */
  async replayFailed(caller: Caller, id: string): Promise<number> {
    return this.change(caller, id, async (em, webhook) => {
      const failed = { tenantId: webhook.tenantId, webhookId: webhook.id, status: 'failed' } as const;
      const count = await em.nativeUpdate(WebhookDelivery, failed, fromTheStart());
      await this.sender.wake(em, webhook);
      return count;
    });
  }

  private change<Result>(
    caller: Caller,
    id: string,
    work: (em: EntityManager, webhook: Webhook) => Promise<Result>,
  ): Promise<Result> {
    return this.needs.database.transaction(async (em) => work(em, await findWebhook(em, caller, id)));
  }

  /** One that came from a set-up's files with its address hidden gets nothing until that is filled in. */
  private listen(em: EntityManager, { tenantId, id, url, enabled, events }: Webhook): Promise<void> {
    const types = events.length > 0 ? events : EVENT_TYPES;
    return this.needs.eventLog.listen(
      em,
      { tenantId, jobKind: QUEUE_JOB, id },
      enabled && !url.includes(FILL_IN) ? types : [],
    );
  }

  private withNewSecret(webhook: Webhook): NewWebhook {
    const secret = newSecret();
    webhook.sealedSecret = this.needs.cipher.seal(secret, secretOwner(webhook));
    return { webhook, secret };
  }
}

async function findWebhook(em: EntityManager, caller: Caller, id: string): Promise<Webhook> {
  requireRole(caller, 'admin');
  const webhook = await em.findOne(Webhook, { tenantId: caller.tenantId, id: idOrNothing(id) });
  if (!webhook) throw notFound('webhook', id);
  return webhook;
}

async function findDelivery(em: EntityManager, { tenantId }: Caller, id: string): Promise<WebhookDelivery> {
  const delivery = await em.findOne(WebhookDelivery, { tenantId, id: idOrNothing(id) });
  if (!delivery) throw notFound('delivery', id);
  return delivery;
}
