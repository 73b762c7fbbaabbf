import { z } from 'zod';
import {
  type Account,
  type Channel,
  ChannelError,
  type ChannelHost,
  type ChannelSetup,
  type Network,
} from '../../src/sdk/channel.js';
import { problem } from '../../src/sdk/problem.js';
import {
  ALLOWED_UPDATES,
  botApi,
  CALL_TIMEOUT_SECONDS,
  LONG_POLL_SECONDS,
  UPLOAD_TIMEOUT_SECONDS,
} from './bot-api.js';
import { checkDelivery } from './check.js';
import { download } from './download.js';
import { orChannelError, unexpectedAnswer } from './failure.js';
import { acceptUpdates } from './inbound.js';
import { poll } from './polling.js';
import { fits, fitsCaption, send, showTyping } from './send.js';
import type { Update } from './update.js';
import { webhookReceiver } from './webhook.js';

const TOKEN_SHAPE = /^\d{1,20}:[\w-]{20,100}$/;

const botSchema = z.object({ id: z.int(), username: z.string() });

export function telegramNetwork(options: { apiRoot?: string }): Network {
  const apiRoot = (options.apiRoot ?? 'https://api.telegram.org').replace(/\/+$/, '');

  return {
    kind: 'telegram',
    externalType: 'telegram',
    usesWebhook: true,
    can: { writeFirst: false, files: true },
    // Telegram allows about 30.
    bulk: { perSecond: 20 },
    isGroup: (address) => address.startsWith('-'),
    identify: (secrets) => identify(secrets.botToken ?? '', apiRoot),
    open: (setup, host) => open(setup, host, apiRoot),
  };
}

async function identify(token: string, apiRoot: string): Promise<Account> {
  // The token becomes part of a URL's path, where a slash or a question mark would change the call.
  if (!TOKEN_SHAPE.test(token)) {
    throw new ChannelError(
      'refused',
      problem(
        'bot_token_shape',
        'botToken is not shaped like a bot token, which is digits, a colon and about 35 more characters. Copy it whole from @BotFather, with no spaces.',
      ),
    );
  }

  const api = botApi(token, apiRoot, CALL_TIMEOUT_SECONDS);
  const bot = botSchema.safeParse(await orChannelError(api.getMe(), token));
  if (bot.success) return { id: String(bot.data.id), name: bot.data.username };

  throw unexpectedAnswer('The answer to getMe described no bot.');
}

function open(setup: ChannelSetup, host: ChannelHost, apiRoot: string): Channel {
  const token = setup.secrets.botToken ?? '';
  const api = botApi(token, apiRoot, CALL_TIMEOUT_SECONDS);

  const uploadApi = botApi(token, apiRoot, UPLOAD_TIMEOUT_SECONDS);

  const accept = (updates: Update[]): Promise<void> => acceptUpdates(updates, api, setup, host);
  const deleteWebhook = async (): Promise<void> => {
    await orChannelError(api.deleteWebhook(), token);
  };

  const common: Channel = {
    fits: (text) => fits(text),
    fitsCaption,
    send: (chat, reply, deliveryId, mayLeave) =>
      send(reply.files ? uploadApi : api, host, chat, reply, deliveryId, mayLeave),
    typing: (chat) => showTyping(api, chat),
    download: ({ ref = '' }, limits) => download(api, apiRoot, ref, limits),
    async check() {
      await identify(token, apiRoot);
      return checkDelivery(api, setup.webhook?.url ?? null);
    },
    detach: deleteWebhook,
  };

  const { webhook } = setup;
  if (!webhook) {
    // grammY has one time-out for each client, and a poll must outlast Telegram's hold on it.
    const pollingApi = botApi(token, apiRoot, LONG_POLL_SECONDS + CALL_TIMEOUT_SECONDS);
    return { ...common, attach: deleteWebhook, listen: (signal) => poll(pollingApi, accept, host, signal) };
  }

  return {
    ...common,
    receive: webhookReceiver(webhook.secret, accept, host),
    async attach() {
      const settings = {
        secret_token: webhook.secret,
        allowed_updates: ALLOWED_UPDATES,
        max_connections: 100,
      };
      await orChannelError(api.setWebhook(webhook.url, settings), token);
      host.report({ state: 'connected' });
    },
  };
}
