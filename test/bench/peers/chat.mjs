// Vercel's Chat SDK on Redis or PostgreSQL, with the queue strategy that its docs advise for customer support.
// Its Telegram adapter also sends a typing action for each private message, and has no option not to.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createTelegramAdapter } from '@chat-adapter/telegram';
import { Chat, ConsoleLogger } from 'chat';
import OpenAI from 'openai';
import { BOT, BOT_TOKEN, HISTORY_MESSAGES, RULE } from '../workload.mjs';

const { API_ROOT, MODEL_URL, DATABASE_URL, REDIS_URL } = process.env;
const secretToken = randomUUID();
const logger = new ConsoleLogger('silent');
const state = REDIS_URL
  ? (await import('@chat-adapter/state-redis')).createRedisState({ url: REDIS_URL, logger })
  : (await import('@chat-adapter/state-pg')).createPostgresState({ url: DATABASE_URL, logger });
// The bare client, which does less for each call than the AI SDK that the Chat SDK's docs pair it with.
const openai = new OpenAI({ baseURL: MODEL_URL, apiKey: 'bench' });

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
  state,
  concurrency: 'queue',
  logger,
});

// A plain string takes the adapter's cheapest path, with no Markdown to render.
bot.onDirectMessage(async (thread, message) => {
  await thread.post(message.text === RULE.question ? RULE.answer : await askModel(thread));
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

async function askModel(thread) {
  const { messages } = await bot.history.thread.list(thread.id, { limit: HISTORY_MESSAGES + 1 });
  const said = messages.map(({ author, text }) => ({
    role: author.isMe ? 'assistant' : 'user',
    content: text,
  }));
  const { choices } = await openai.chat.completions.create({
    model: 'bench',
    messages: [{ role: 'system', content: 'You answer the customers of a clinic.' }, ...said],
  });
  return choices[0].message.content;
}
