import type { ChannelHost, WebhookRequest, WebhookResponse } from '../../src/sdk/channel.js';
import { jsonIn } from '../../src/sdk/lenient.js';
import { matchesSecret } from '../../src/sdk/secret.js';
import { type Update, updateSchema } from './update.js';

/** Handles Telegram's webhook requests: it checks the secret, and passes the update to `accept`. */
export function webhookReceiver(
  secret: string,
  accept: (updates: Update[]) => Promise<void>,
  host: ChannelHost,
): (request: WebhookRequest) => Promise<WebhookResponse> {
  return async ({ headers, body }) => {
    if (!matchesSecret(headers['x-telegram-bot-api-secret-token'], secret)) return { status: 401 };

    const update = updateSchema.safeParse(jsonIn(body.toString())).data;
    if (!update) {
      host.warn('Telegram sent an update that could not be read, so it was refused');
      return { status: 400 };
    }

    await accept([update]);
    return { status: 200 };
  };
}
