import { once } from 'node:events';
import { createServer } from 'node:net';
import { readMessages, writeJson } from './wire.mjs';
import { BOT } from './workload.mjs';

/** A Bot API for one subject that answers at once, with no rate limit. */
export async function startFakeTelegram(scope, name) {
  const telegram = { url: undefined, webhook: undefined, calls: 0, onReply: undefined };
  const sockets = new Set();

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

  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
    // A client may reset a connection it has done with. A reply lost that way shows as a stall.
    socket.on('error', () => {});

    readMessages(socket, (head, body) => {
      telegram.calls++;
      const method = /^\w+ \/bot[^/]+\/(\w+)/.exec(head)?.[1];
      writeJson(socket, 'HTTP/1.1 200 OK', JSON.stringify({ ok: true, result: answer(method, body) }));
    });
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');
  scope.defer(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });

  telegram.url = `http://127.0.0.1:${server.address().port}`;
  return telegram;
}
