import { createHash, timingSafeEqual } from 'node:crypto';
import type { WebhookRequest, WebhookResponse } from '../../src/sdk/channel.js';
import { type Update, updateSchema } from './update.js';

export function webhookReceiver(
  secret: string,
  accept: (updates: Update[]) => Promise<void>,
): (request: WebhookRequest) => Promise<WebhookResponse> {
  const expected = digest(secret);

  return async ({ headers, body }) => {
    const given = headers['x-telegram-bot-api-secret-token'];
    if (typeof given !== 'string' || !timingSafeEqual(digest(given), expected)) return { status: 401 };

    const update = parse(body);
    if (!update) return { status: 400 };

    await accept([update]);
    return { status: 200 };
  };
}

/** Digests have one length, so the comparison does not reveal the secret's. */
function digest(secret: string): Buffer {
  return createHash('sha256').update(secret).digest();
}

function parse(body: Buffer): Update | null {
  try {
    return updateSchema.parse(JSON.parse(body.toString()));
  } catch {
    return null;
  }
}
