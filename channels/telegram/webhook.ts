import type { WebhookRequest, WebhookResponse } from '../../src/sdk/channel.js';
import { matchesSecret } from '../../src/sdk/secret.js';
import { type Update, updateSchema } from './update.js';

export function webhookReceiver(
  secret: string,
  accept: (updates: Update[]) => Promise<void>,
): (request: WebhookRequest) => Promise<WebhookResponse> {
  return async ({ headers, body }) => {
    if (!matchesSecret(headers['x-telegram-bot-api-secret-token'], secret)) return { status: 401 };

    const update = parse(body);
    if (!update) return { status: 400 };

    await accept([update]);
    return { status: 200 };
  };
}

function parse(body: Buffer): Update | null {
  try {
    return updateSchema.parse(JSON.parse(body.toString()));
  } catch {
    return null;
  }
}
