import { createHmac } from 'node:crypto';
import type { ChannelHost, WebhookRequest, WebhookResponse } from '../../src/sdk/channel.js';
import { matchesSecret } from '../../src/sdk/secret.js';
import { type Change, changesFor } from './payload.js';
import type { Settings } from './settings.js';

/** Handles Meta's webhook requests: the verification of the URL, and signed posts, which go to `accept`. */
export function webhookReceiver(
  { phoneNumberId, appSecret, verifyToken }: Settings,
  accept: (changes: Change[]) => Promise<void>,
  host: ChannelHost,
): (request: WebhookRequest) => Promise<WebhookResponse> {
  return async ({ method, query, headers, body }) => {
    if (method !== 'POST') return verify(query, verifyToken);

    const signature = `sha256=${createHmac('sha256', appSecret).update(body).digest('hex')}`;
    if (!matchesSecret(headers['x-hub-signature-256'], signature)) {
      return { status: 401, body: "The signature was not made with this channel's app secret." };
    }

    const changes = changesFor(phoneNumberId, body);
    if (changes) await accept(changes);
    else
      host.warn(
        "Meta sent a webhook that is not a WhatsApp Business account's, or could not be read. It was ignored",
      );
    return { status: 200 };
  };
}

function verify(query: WebhookRequest['query'], verifyToken: string): WebhookResponse {
  if (query['hub.mode'] !== 'subscribe' || !matchesSecret(query['hub.verify_token'], verifyToken)) {
    return { status: 403 };
  }
  const challenge = query['hub.challenge'];
  return typeof challenge === 'string' ? { status: 200, body: challenge } : { status: 400 };
}
