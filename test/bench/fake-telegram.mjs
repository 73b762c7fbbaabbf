import { serveJson } from './wire.mjs';
import { BOT } from './workload.mjs';

/** A Bot API for one subject that answers at once, with no rate limit. */
export async function startFakeTelegram(scope, name) {
  const telegram = { url: undefined, webhook: undefined, onReply: undefined };

  // Far above the driver's ids, because a chat's messages share one sequence whoever sends them.
  let messageId = 1_000_000_000;

  function answer(method, body) {
    switch (method) {
      case 'sendMessage': {
        const { chat_id, text } = JSON.parse(body);
        const chat = { id: Number(chat_id), type: 'private', first_name: 'Ana' };
        telegram.onReply(chat.id, text);
        return { message_id: ++messageId, from: BOT, chat, date: Math.floor(Date.now() / 1000), text };
      }
      case 'getMe':
        return BOT;
      case 'setWebhook': {
        const { url, secret_token } = JSON.parse(body);
        telegram.webhook = { url: new URL(url), secret: secret_token };
        return true;
      }
      case 'getWebhookInfo':
        return { url: telegram.webhook?.url ?? '', has_custom_certificate: false, pending_update_count: 0 };
      case 'sendChatAction':
      case 'deleteWebhook':
        return true;
      default:
        scope.fail(new Error(`${name} called ${method}; add that method to fake-telegram.mjs.`));
        return true;
    }
  }

  telegram.url = await serveJson(scope, (head, body, respond) => {
    respond({ ok: true, result: answer(/^\w+ \/bot[^/]+\/(\w+)/.exec(head)?.[1], body) });
  });
  return telegram;
}
