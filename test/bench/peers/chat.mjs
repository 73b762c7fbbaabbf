// Vercel's Chat SDK on Redis, with the queue strategy that its docs advise for customer support.
// Its Telegram adapter also sends a typing action for each private message, and has no option not to.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRedisState } from '@chat-adapter/state-redis';
import { createTelegramAdapter } from '@chat-adapter/telegram';
import { Chat, ConsoleLogger } from 'chat';
import { ANSWER, BOT, BOT_TOKEN, QUESTION } from '../workload.mjs';

const { API_ROOT, REDIS_URL } = process.env;
const secretToken = randomUUID();
const logger = new ConsoleLogger('silent');

const bot = new Chat({
  userName: BOT.username,
  adapters: {
    telegram: createTelegramAdapter({
      mode: 'webhook',
      apiUrl: API_ROOT,
      botToken: BOT_TOKEN,
      secretToken,
      logger,
    }),
  },
  state: createRedisState({ url: REDIS_URL, logger }),
  concurrency: 'queue',
  logger,
});

// A plain string takes the adapter's cheapest path, with no Markdown to render.
bot.onDirectMessage(async (thread, message) => {
  if (message.text === QUESTION) await thread.post(ANSWER);
});
await bot.initialize();

// The adapter reads only `headers.get` and `json` of a request. Giving it just those spares it a
// fetch Request and its web stream, which are slow to build and are no part of the SDK.
const server = createServer((request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', async () => {
    const { status } = await bot.webhooks.telegram({
      headers: { get: (name) => request.headers[name.toLowerCase()] ?? null },
      json: async () => JSON.parse(Buffer.concat(chunks).toString()),
    });
    response.statusCode = status;
    response.end();
  });
});
await once(server.listen(0, '127.0.0.1'), 'listening');

await fetch(`${API_ROOT}/bot${BOT_TOKEN}/setWebhook`, {
  method: 'POST',
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify({ url: `http://127.0.0.1:${server.address().port}/`, secret_token: secretToken }),
});
