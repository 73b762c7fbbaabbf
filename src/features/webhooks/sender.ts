import type { EntityManager } from '@mikro-orm/postgresql';
import { Contact } from '../../core/contacts/entities.js';
import type { Event } from '../../core/events/event.js';
import type { FeatureNeeds } from '../../core/feature.js';
import type { JobRun } from '../../platform/jobs.js';
import { failureColumns } from '../../platform/stored-problem.js';
import { problem } from '../../sdk/problem.js';
import { secretOwner, Webhook, WebhookDelivery } from './entities.js';
import { type Attempt, post } from './post.js';

/** Turns an event into a delivery. */
export const QUEUE_JOB = 'webhook_event';
/** Sends one webhook's due deliveries. There is one for each webhook, so a dead receiver holds only its own. */
export const SEND_JOB = 'webhook';

const AT_A_TIME = 8;
const RETRY_SECONDS = [5, 30, 120, 600, 1800, 3600];
const LATER_RETRY_SECONDS = 7200;
const TRY_FOR_MS = 24 * 3_600_000;

/** What makes a delivery start its day of attempts. */
export function fromTheStart(): Pick<WebhookDelivery, 'status' | 'attempts' | 'dueAt' | 'giveUpAt'> {
  return { status: 'pending', attempts: 0, dueAt: new Date(), giveUpAt: new Date(Date.now() + TRY_FOR_MS) };
}

/** Takes events to webhooks, and tries each for a day. */
export class WebhookSender {
  constructor(private readonly needs: Pick<FeatureNeeds, 'database' | 'jobs' | 'cipher' | 'outbound'>) {}

  async queue({ id, tenantId, createdAt }: Event, webhookId: string): Promise<void> {
    const { database } = this.needs;
    const { dueAt, giveUpAt } = fromTheStart();
    await database.transaction(async (em) => {
      await database.query(
        `insert into webhook_deliveries (id, tenant_id, webhook_id, event_id, status, attempts, due_at, give_up_at, created_at)
         select gen_random_uuid(), tenant_id, id, $3, 'pending', 0, $4, $5, $6 from webhooks where tenant_id = $1 and id = $2
         on conflict do nothing`,
        [tenantId, webhookId, id, dueAt, giveUpAt, createdAt],
        em,
      );
      await this.wake(em, { tenantId, id: webhookId });
    });
  }

  wake(em: EntityManager, { tenantId, id }: Pick<Webhook, 'tenantId' | 'id'>): Promise<void> {
    return this.needs.jobs.runAgain(em, { kind: SEND_JOB, key: id, tenantId });
  }

  /** Makes one round of attempts, and gives the time of the next. */
  async sendDue({ tenantId, key: webhookId, signal }: JobRun): Promise<Date | undefined> {
    const { database } = this.needs;
    const em = database.em();
    const webhook = await em.findOne(Webhook, { tenantId, id: webhookId, enabled: true });
    if (!webhook) return undefined;
    const due = await em.find(
      WebhookDelivery,
      { tenantId, webhookId, dueAt: { $lte: new Date() } },
      { orderBy: { dueAt: 'asc' }, limit: AT_A_TIME },
    );
    await Promise.all(due.map((delivery) => this.attempt(webhook, delivery, signal)));
    const [next] = await database.query<{ ms: number | null }>(
      `select extract(epoch from min(due_at))::float8 * 1000 as ms from webhook_deliveries
       where tenant_id = $1 and webhook_id = $2 and due_at is not null`,
      [tenantId, webhookId],
    );
    return next?.ms ? new Date(next.ms) : undefined;
  }

  /** Posts a delivery's event once, and stores how that went. */
  async attempt(webhook: Webhook, delivery: WebhookDelivery, signal?: AbortSignal): Promise<void> {
    const { database } = this.needs;
    const outcome = await this.post(webhook, delivery.event, signal);
    const now = new Date();
    const retry = outcome.problem !== null && now < delivery.giveUpAt;
    const waitMs = 1000 * (RETRY_SECONDS[delivery.attempts] ?? LATER_RETRY_SECONDS);
    const news = {
      responseStatus: outcome.responseStatus,
      ...failureColumns(outcome.problem),
      status: retry ? 'pending' : outcome.problem ? 'failed' : 'delivered',
      attempts: delivery.attempts + 1,
      attemptedAt: now,
      dueAt: retry ? new Date(now.getTime() + waitMs) : null,
    } as const;
    // A replay that was asked for meanwhile has moved `giveUpAt`, and stands.
    const { tenantId, id, giveUpAt } = delivery;
    await database.retry(
      () => database.em().nativeUpdate(WebhookDelivery, { tenantId, id, giveUpAt }, news),
      {
        stop: signal,
      },
    );
  }

  private async post(webhook: Webhook, event: Event, signal?: AbortSignal): Promise<Attempt> {
    const { database, cipher, outbound } = this.needs;
    const secret = cipher.open(webhook.sealedSecret, secretOwner(webhook));
    if (secret === null)
      return {
        responseStatus: null,
        problem: problem(
          'webhook_secret_unreadable',
          'Its secret was saved under another server key. Make a new one.',
        ),
      };
    const { id, tenantId, type, contactId, createdAt, data } = event;
    const person = contactId && (await database.em().findOne(Contact, { tenantId, id: contactId }));
    const contact = person
      ? { id: person.id, name: person.name ?? null, phone: person.phone ?? null, email: person.email ?? null }
      : null;
    const payload = { type, timestamp: createdAt, data: { contact, ...data } };
    return post(outbound, { url: webhook.url, secret }, { id, payload }, signal);
  }
}
