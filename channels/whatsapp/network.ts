import { ChannelError, type Network } from '../../src/sdk/channel.js';

export function whatsappNetwork(): Network {
  const missing = (): never => {
    throw new ChannelError('refused', 'This channel is not available.');
  };
  return { kind: 'whatsapp', externalType: 'whatsapp', usesWebhook: false, identify: missing, open: missing };
}
