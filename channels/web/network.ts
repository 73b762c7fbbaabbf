import { ChannelError, type Network } from '../../src/sdk/channel.js';

export function webNetwork(): Network {
  const missing = (): never => {
    throw new ChannelError('refused', 'This channel is not available.');
  };
  return { kind: 'web', externalType: 'web', usesWebhook: false, identify: missing, open: missing };
}
