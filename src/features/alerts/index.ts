import type { Feature } from '../../core/feature.js';
import { Alerts } from './alerts.js';
import { AlertRecipient } from './entities.js';
import { AlertSender, QUEUE_JOB, SEND_JOB } from './sender.js';

/** Tells the staff, by mail or on Telegram, of what needs a person. */
export const alerts = {
  tables: [AlertRecipient],
  start(needs) {
    const sender = new AlertSender(needs);
    return {
      use: { alerts: new Alerts(needs, sender) },
      jobs: {
        [QUEUE_JOB]: needs.eventLog.handler((event, recipientId) => sender.queue(event, recipientId)),
        [SEND_JOB]: (job) => sender.run(job),
      },
    };
  },
} satisfies Feature;
