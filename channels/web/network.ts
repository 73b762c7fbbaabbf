import { ChannelError, type Network } from '../../src/sdk/channel.js';

/** The web chat as a network, with no outside service. An agent has at most one, so its id is the account. */
export function webNetwork(): Network {
  return {
    kind: 'web',
    externalType: 'web',
    usesWebhook: false,
    can: { push: false, stream: true, writeFirst: false, files: true },
    async identify({ agentId }) {
      if (!agentId) throw new ChannelError('refused', 'A web chat needs the id of its agent.');
      return { id: agentId, name: 'Web chat' };
    },
    // A page reads the conversation's transcript, where a reply is from the moment it is committed.
    open: () => ({ fits: () => true, send: async () => ({ outcome: 'sent' }) }),
  };
}
