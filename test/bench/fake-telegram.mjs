import { serveJson } from './wire.mjs';
import { BOT } from './workload.mjs';

/** A Bot API for one subject that answers at once, with no rate limit. */
export async function startFakeTelegram(scope, name) {
  const telegram = { url: undefined, webhooks: new Map(), onReply: undefined };

  // Far above the driver's ids, because a chat's messages share one sequence whoever sends them.
  let messageId = 1_000_000_000;

  function answer(botId, method, body) {
    switch (method) {
      case 'sendMessage': {
        const { chat_id, text } = JSON.parse(body);
        const chat = { id: Number(chat_id), type: 'private', first_name: 'Ana' };
        telegram.onReply(chat.id, text);
        return { message_id: ++messageId, from: BOT, chat, date: Math.floor(Date.now() / 1000), text };
      }
      case 'getMe':
        return { ...BOT, id: botId };
      case 'setWebhook': {
        const { url, secret_token } = JSON.parse(body);
        telegram.webhooks.set(botId, { url: new URL(url), secret: secret_token });
        return true;
      }
      case 'getWebhookInfo':
        return {
          url: telegram.webhooks.get(botId)?.url ?? '',
          has_custom_certificate: false,
          pending_update_count: 0,
        };
      case 'sendChatAction':
      case 'deleteWebhook':
        return true;
      default:
        scope.fail(new Error(`${name} called ${method}; add that method to fake-telegram.mjs.`));
        return true;
    }
  }

  telegram.url = await serveJson(scope, (head, body, respond) => {
    const [, botId, method] = /^\w+ \/bot(\d+)[^/]+\/(\w+)/.exec(head) ?? [];
    respond({ ok: true, result: answer(Number(botId), method, body) });
  });
  return telegram;
}
