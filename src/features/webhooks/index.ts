import type { Feature } from '../../core/feature.js';
import type { JobRun } from '../../platform/jobs.js';
import { secretOwner, Webhook, WebhookDelivery } from './entities.js';
import { QUEUE_JOB, SEND_JOB, WebhookSender } from './sender.js';
import { webhooksPart } from './setup.js';
import { eventsOfContact, forgetOldEvents } from './stored-events.js';
import { Webhooks } from './webhooks.js';

/** Tells a tenant's other systems of its events, and keeps the events for as long as they can be replayed. */
export const webhooks = {
  tables: [Webhook, WebhookDelivery],
  secrets: [{ table: 'webhooks', column: 'sealed_secret', id: 'id', name: 'id', owner: secretOwner }],
  start(needs) {
    const { database, eventLog } = needs;
    const sender = new WebhookSender(needs);
    const use = { webhooks: new Webhooks(needs, sender) };
    return {
      use,
      setup: [webhooksPart(use.webhooks)],
      jobs: {
        [QUEUE_JOB]: eventLog.handler((event, webhookId) => sender.queue(event, webhookId)),
        [SEND_JOB]: Object.assign((job: JobRun) => sender.sendDue(job), { atOnce: 200 }),
      },
      chore: { everyMs: 3_600_000, run: (signal) => forgetOldEvents(database, signal) },
      contactData: eventsOfContact,
      expiring: [
        {
          table: 'events',
          where: "not exists (select from webhook_deliveries where event_id = old.id and status = 'pending')",
        },
      ],
    };
  },
} satisfies Feature;
