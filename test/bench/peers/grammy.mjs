// grammY with no storage, no lock and no check for redelivery: the cost of Telegram's HTTP alone.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Bot, webhookCallback } from 'grammy';
import { BOT_TOKEN, RULE } from '../workload.mjs';

const secretToken = randomUUID();
const bot = new Bot(BOT_TOKEN, { client: { apiRoot: process.env.API_ROOT } });

bot.hears(RULE.question, (context) => context.reply(RULE.answer));
await bot.init();

const server = createServer(webhookCallback(bot, 'http', { secretToken }));
await once(server.listen(0, '127.0.0.1'), 'listening');

await bot.api.setWebhook(`http://127.0.0.1:${server.address().port}/`, { secret_token: secretToken });
