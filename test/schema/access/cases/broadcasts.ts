import { eventually, textsSent } from '../../../support/gateway.js';
import { cases } from '../table.js';

const onDraft = (name, more = '', fields = '{ id }') => ({
  role: 'admin',
  call: ({ draft }) => `mutation { ${name}(broadcast: "${draft}" ${more}) ${fields} }`,
});

export default cases({
  async fixtures(admin, world) {
    const { agent, bot, channel } = await world.botWith({ fallback_mode: 'message' }, admin);
    await bot.post(bot.text(1, 'hi'));
    await textsSent(bot, 1, 1);
    const create = (name) =>
      `${name}: createBroadcast(input: { agent: "${agent.id}", name: "${name}", text: "Sale" }) { id }`;
    const made = await admin.graphql(`mutation {
      setConsent(contact: "Ana", granted: true, source: "Form") { id }
      createContact(input: { name: "Erased", phone: "+34 699 000 111" }) { id }
      withdrew: setConsent(contact: "Erased", granted: false, source: "Phoned") { id }
      eraseContact(contact: "Erased") { runs }
      setBroadcastLimits(channel: "${channel.id}", perSecond: 25) { name }
      ${['sent', 'draft', 'later'].map(create).join(' ')}
      now: startBroadcast(broadcast: "sent") { id }
      then: startBroadcast(broadcast: "later", at: "2100-01-01") { id }
    }`);
    await eventually(async () => {
      const { broadcast } = await admin.graphql('{ broadcast(broadcast: "sent") { status } }');
      if (broadcast.status !== 'DONE') throw new Error(`It is ${broadcast.status}`);
    });
    const [ana, sent, draft, later] = ['setConsent', 'sent', 'draft', 'later'].map((key) => made[key].id);
    return { agent: agent.id, channel: channel.id, ana, sent, draft, later };
  },
  rows: {
    'Query.broadcasts': {
      role: 'operator',
      namesNothing: true,
      call: () => '{ broadcasts { nodes { id } } }',
    },
    'Query.broadcastLimits': {
      role: 'operator',
      namesNothing: true,
      call: () => '{ broadcastLimits { channel } }',
    },
    'Query.broadcast': {
      role: 'operator',
      call: ({ sent }) => `{ broadcast(broadcast: "${sent}") { audience { agreed } results { sent } } }`,
    },
    'Query.broadcastRecipients': {
      role: 'operator',
      call: ({ sent }) => `{ broadcastRecipients(broadcast: "${sent}") { totalCount nodes { id } } }`,
    },
    'Mutation.setConsent': {
      role: 'operator',
      call: ({ ana }) =>
        `mutation { setConsent(contact: "${ana}", granted: false, source: "Phoned") { consent { granted } } }`,
    },
    'Mutation.createBroadcast': {
      role: 'admin',
      call: ({ agent }) =>
        `mutation { createBroadcast(input: { agent: "${agent}", name: "New", text: "Hi" }) { id } }`,
    },
    'Mutation.updateBroadcast': {
      role: 'admin',
      call: ({ agent, draft }) =>
        `mutation { updateBroadcast(broadcast: "${draft}", input: { agent: "${agent}", name: "New", text: "Hi" }) { id } }`,
    },
    'Mutation.testBroadcast': onDraft('testBroadcast', 'contact: "Ana"'),
    'Mutation.startBroadcast': onDraft('startBroadcast', 'at: "2100-01-01"'),
    'Mutation.cancelBroadcast': onDraft('cancelBroadcast'),
    'Mutation.deleteBroadcast': onDraft('deleteBroadcast', '', ''),
    'Mutation.pauseBroadcast': {
      role: 'admin',
      call: ({ later }) => `mutation { pauseBroadcast(broadcast: "${later}") { id } }`,
    },
    'Mutation.setBroadcastLimits': {
      role: 'admin',
      call: ({ channel }) =>
        `mutation { setBroadcastLimits(channel: "${channel}", perSecond: 5) { perSecond } }`,
    },
  },
  open: {
    operator: {
      Contact: 'consent consentLog',
      ConsentEntry: 'id granted via source author createdAt',
      Broadcast:
        'id name agent tags text textFor buttons files template status hold audience results startsAt endedAt createdAt',
      BroadcastTemplate: 'name language parameters',
      BroadcastAudience: 'agreed reachable asTemplate leftOut',
      BroadcastLeftOut: 'problem count',
      BroadcastResults: 'recipients pending sent delivered read answered optedOut failed skipped',
      BroadcastRecipient: 'id contact conversationId status problem answered optedOut',
      BroadcastLimits: 'channel name perSecond perDay',
    },
  },
});
