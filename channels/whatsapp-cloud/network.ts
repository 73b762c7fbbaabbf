import { createHmac } from 'node:crypto';
import { z } from 'zod';
import {
  type Account,
  type Channel,
  ChannelError,
  type ChannelHost,
  type ChannelSetup,
  type Network,
} from '../../src/sdk/channel.js';
import { fits } from './compose.js';
import { channelError } from './failure.js';
import { GraphApi } from './graph-api.js';
import { acceptChanges } from './inbound.js';
import { download } from './media.js';
import { NOTE } from './notes.js';
import { Sender } from './send.js';
import { readSettings, type Settings } from './settings.js';
import { Typing } from './typing.js';
import { webhookReceiver } from './webhook.js';

const NO_PUBLIC_URL =
  'The Cloud API delivers messages only to a webhook. Set TURNO_PUBLIC_URL to the HTTPS address of this gateway and restart it. Then give the webhookUrl to the Meta app.';

const numberSchema = z.object({ display_phone_number: z.string() });

export function whatsappCloudNetwork(options: { apiRoot?: string }): Network {
  const apiRoot = (options.apiRoot ?? 'https://graph.facebook.com').replace(/\/+$/, '');

  return {
    kind: 'whatsapp-cloud',
    externalType: 'whatsapp',
    usesWebhook: true,
    async identify(secrets) {
      const settings = readSettings(secrets);
      return identify(new GraphApi(apiRoot, settings.accessToken), settings);
    },
    open: (setup, host) => open(setup, host, apiRoot),
  };
}

async function identify(
  api: GraphApi,
  { phoneNumberId, accessToken, appSecret }: Settings,
): Promise<Account> {
  // With this proof Meta checks the app secret now. A wrong one would otherwise show only as silence.
  const proof = createHmac('sha256', appSecret).update(accessToken).digest('hex');
  const path = `${phoneNumberId}?fields=display_phone_number&appsecret_proof=${proof}`;

  const number = await api.call(path, numberSchema);
  if (!number.failure) return { id: phoneNumberId, name: number.value.display_phone_number };
  throw channelError(
    number.failure,
    'Check that phoneNumberId is the id and not the number, and that accessToken and appSecret are of one Meta app.',
  );
}

function open({ secrets, webhook }: ChannelSetup, host: ChannelHost, apiRoot: string): Channel {
  const settings = readSettings(secrets);
  const api = new GraphApi(apiRoot, settings.accessToken);
  const sender = new Sender(api, settings, host, webhook !== null);
  const typing = new Typing(api, settings.phoneNumberId);

  return {
    fits,
    send: (chat, reply, deliveryId) =>
      sender.send(chat, reply, deliveryId).finally(() => typing.replied(chat)),
    typing: (chat) => typing.show(chat),
    download: ({ ref = '' }, limits) => download(api, ref, limits),
    receive: webhookReceiver(settings, (changes) => acceptChanges(changes, host, typing)),
    // The admin gives Meta the webhook's URL, so all that is left to do here is to check the channel's health.
    async attach() {
      if (!webhook) throw new ChannelError('refused', NO_PUBLIC_URL);
      await identify(api, settings);
      const restriction = (await host.store.get([NOTE.restriction]))[NOTE.restriction];
      if (restriction) throw new ChannelError('refused', restriction);
    },
  };
}
