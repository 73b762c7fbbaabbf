import { ChannelError, type Network } from '../../src/sdk/channel.js';

export function whatsappCloudNetwork(_options: { apiRoot?: string }): Network {
  const missing = (): never => {
    throw new ChannelError('refused', 'This channel is not available.');
  };
  return {
    kind: 'whatsapp-cloud',
    externalType: 'whatsapp',
    usesWebhook: true,
    identify: missing,
    open: missing,
  };
}
