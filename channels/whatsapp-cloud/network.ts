import {
  type Channel,
  ChannelError,
  type ChannelHost,
  type ChannelSetup,
  type Network,
  type Secrets,
} from '../../src/sdk/channel.js';
import { problem } from '../../src/sdk/problem.js';
import { fits, fitsCaption } from './compose.js';
import { IS_MARKETING } from './failure.js';
import { GraphApi } from './graph-api.js';
import { acceptChanges } from './inbound.js';
import { download } from './media.js';
import { NOTE } from './notes.js';
import { BusinessNumber } from './number.js';
import { Sender } from './send.js';
import { readSettings } from './settings.js';
import { Templates } from './templates.js';
import { Typing } from './typing.js';
import { webhookReceiver } from './webhook.js';
import { ServiceWindow, WINDOW_MS } from './window.js';

const NO_PUBLIC_URL = problem(
  'no_public_url',
  'The Cloud API delivers messages only to a webhook. Set TURNO_PUBLIC_URL to the HTTPS address of this gateway and restart it. Then give the webhookUrl to the Meta app.',
);
const NO_ACCOUNT = problem(
  'no_business_account',
  'Without businessAccountId, Turno cannot tell whether messages will arrive. Connect the number again with it, so that Turno subscribes the Meta app to the account.',
);

export function whatsappCloudNetwork(options: { apiRoot?: string }): Network {
  const apiRoot = (options.apiRoot ?? 'https://graph.facebook.com').replace(/\/+$/, '');
  const numberOf = (secrets: Secrets): BusinessNumber => {
    const settings = readSettings(secrets);
    return new BusinessNumber(new GraphApi(apiRoot, settings), settings);
  };

  return {
    kind: 'whatsapp-cloud',
    externalType: 'whatsapp',
    usesWebhook: true,
    can: { files: true, receipts: true, templates: true },
    // Meta allows 80 a second.
    bulk: { perSecond: 50, perDay: 250 },
    identify: async (secrets) => numberOf(secrets).identify(),
    async prepare(secrets) {
      const number = numberOf(secrets);
      await number.checkAccount();
      await number.register();
      const { pin: _usedOnce, ...kept } = secrets;
      return kept;
    },
    open: (setup, host) => open(setup, host, apiRoot),
  };
}

function open({ secrets, webhook }: ChannelSetup, host: ChannelHost, apiRoot: string): Channel {
  const settings = readSettings(secrets);
  const api = new GraphApi(apiRoot, settings);
  const number = new BusinessNumber(api, settings);
  const templates = new Templates(api, settings.businessAccountId);
  const sender = new Sender(api, new ServiceWindow(templates, settings, host), settings, host);
  const typing = new Typing(api, settings.phoneNumberId);

  const checkSetup = async (subscription: 'subscribe' | 'checkSubscribed'): Promise<string> => {
    if (!webhook) throw new ChannelError('refused', NO_PUBLIC_URL);
    await number.identify();
    await number[subscription]();
    await number.checkRegistered();
    return webhook.url;
  };
  const checkUnrestricted = async (): Promise<void> => {
    const restriction = (await host.store.get([NOTE.restriction]))[NOTE.restriction];
    if (restriction) throw new ChannelError('refused', restriction);
  };

  return {
    caveat: settings.businessAccountId ? undefined : NO_ACCOUNT,
    windowMs: WINDOW_MS,
    fits,
    fitsCaption,
    templates: async () => (await templates.list()).map(({ slots: _, quickReplies: __, ...shown }) => shown),
    send: (chat, reply, deliveryId, mayLeave) =>
      sender.send(chat, reply, deliveryId, mayLeave).finally(() => typing.replied(chat)),
    vet: (chat, reply) => sender.vet(chat, reply),
    typing: (chat) => typing.show(chat),
    download: ({ ref = '' }, limits) => download(api, ref, limits),
    receive: webhookReceiver(settings, (changes) => acceptChanges(changes, host, typing), host),
    async attach() {
      await checkSetup('subscribe').catch(async (error: unknown) => {
        const isRefusal = error instanceof ChannelError && error.kind === 'refused';
        if (isRefusal) await host.store.set({ [NOTE.cannotReceive]: 'yes' });
        throw error;
      });
      await host.store.set({ [NOTE.cannotReceive]: null });
      await checkUnrestricted();
    },
    // The admin gives Meta the webhook's URL after connecting, so only a check looks at it.
    async check() {
      const webhookUrl = await checkSetup('checkSubscribed');
      await checkUnrestricted();
      const caveat = await number.checkCallback(webhookUrl);
      const category = await templates.categoryOf(settings.templateName, settings.templateLanguage);
      return caveat ?? (category === 'marketing' ? IS_MARKETING : undefined);
    },
  };
}
