import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import { Event, type EventType } from '../../core/events/event.js';
import { tenantRow } from '../../platform/columns.js';
import type { Problem } from '../../sdk/problem.js';

/** An address of the tenant's to which events are posted. */
export const Webhook = defineEntity({
  name: 'Webhook',
  tableName: 'webhooks',
  properties: (p) => ({
    ...tenantRow,
    url: p.text(),
    events: p.json<EventType[]>(),
    enabled: p.boolean(),
    sealedSecret: p.text(),
  }),
});
export type Webhook = InferEntity<typeof Webhook>;

/** The label that a webhook's secret is encrypted under, so that it opens for no other row. */
export function secretOwner({ id, tenantId }: Pick<Webhook, 'id' | 'tenantId'>): string {
  return `webhook:${tenantId}:${id}`;
}

export const DELIVERY_STATUSES = ['pending', 'delivered', 'failed'] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

/** One event on its way to one webhook, with the outcome of the latest attempt. */
export const WebhookDelivery = defineEntity({
  name: 'WebhookDelivery',
  tableName: 'webhook_deliveries',
  properties: (p) => ({
    ...tenantRow,
    webhookId: p.uuid(),
    event: () => p.manyToOne(Event).eager(),
    status: p.text().$type<DeliveryStatus>(),
    attempts: p.integer(),
    responseStatus: p.integer().nullable(),
    error: p.text().nullable(),
    /** The error with its code. Read it through `storedProblem`. */
    problem: p.json<Problem>().nullable(),
    /** When it is tried next. Null unless it is pending. */
    dueAt: p.datetime().nullable(),
    giveUpAt: p.datetime(),
    attemptedAt: p.datetime().nullable(),
  }),
});
export type WebhookDelivery = InferEntity<typeof WebhookDelivery>;
