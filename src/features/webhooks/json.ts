import type { Webhook, WebhookDelivery } from './entities.js';
import type { NewWebhook } from './webhooks.js';

export function webhookJson({ id, url, events, enabled, createdAt }: Webhook): object {
  return { id, url, events, enabled, created_at: createdAt };
}

export function newWebhookJson({ webhook, secret }: NewWebhook): object {
  return { webhook: webhookJson(webhook), secret };
}

export function deliveryJson(delivery: WebhookDelivery): object {
  const { id, event, status, attempts, responseStatus, error, dueAt, createdAt } = delivery;
  return {
    id,
    event_id: event.id,
    type: event.type,
    data: event.data,
    status,
    attempts,
    response_status: responseStatus ?? null,
    last_error: error ?? null,
    next_attempt_at: dueAt ?? null,
    created_at: createdAt,
  };
}
