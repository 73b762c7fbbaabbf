import {
  type Channel,
  ChannelError,
  type ChannelHost,
  type ChannelSetup,
  type Network,
} from '../../src/sdk/channel.js';
import { Link } from './link.js';
import { download } from './media.js';
import { whatsappOptions } from './options.js';
import { fits, fitsCaption, send, showTyping } from './send.js';
import { type Service, whatsappWeb } from './service.js';

const NOT_CONNECTED = "WhatsApp is not connected. The channel's state says why.";

/** WhatsApp as a linked device, through Baileys. */
export function whatsappNetwork(service: Service = whatsappWeb): Network {
  return {
    kind: 'whatsapp',
    externalType: 'whatsapp',
    usesWebhook: false,
    can: { files: true, receipts: true },
    // The number is unknown until a phone pairs, and a typed one proves nothing. So the account is the agent's.
    async identify({ agentId }) {
      if (!agentId) throw new ChannelError('refused', 'A WhatsApp channel needs the id of its agent.');
      return { id: agentId, name: 'WhatsApp' };
    },
    open: (setup, host) => open(setup, host, service),
  };
}

function open({ account, options }: ChannelSetup, host: ChannelHost, service: Service): Channel {
  const link = new Link(service, host, account.id, whatsappOptions.parse(options));
  return {
    needsListener: true,
    fits,
    fitsCaption,
    listen: (signal) => link.listen(signal),
    send: async (chat, reply, deliveryId) =>
      link.open
        ? send(link.open, host, chat, reply, deliveryId)
        : { outcome: 'retry', reason: NOT_CONNECTED },
    typing: async (chat) => link.open && showTyping(link.open, host, chat),
    download: (attachment, limits) => download(service, attachment, limits),
    async detach() {
      await link.open?.socket.logout().catch(() => {
        throw new ChannelError(
          'unreachable',
          'The device was not unlinked. Remove it under Linked devices on the phone.',
        );
      });
    },
  };
}
