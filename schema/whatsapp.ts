import { whatsappOptions } from '../channels/whatsapp/options.js';
import { qrAsDataUrl, qrForTerminal } from '../channels/whatsapp/pairing.js';
import type { Channel as ChannelRow } from '../src/core/channels/entities.js';
import { parseInput } from '../src/platform/input.js';
import { agentArg, builder } from './builder.js';
import { Channel } from './channel.js';

const Pairing = builder.objectRef<NonNullable<ChannelRow['pairing']>>('Pairing').implement({
  description:
    'What links a phone to a channel: a QR code, which changes about every 20 seconds, or a code to type.',
  fields: (t) => ({
    qr: t.exposeString('qr', { nullable: true, description: "The QR code's text." }),
    qrImage: t.string({
      nullable: true,
      description: 'The QR code as an SVG data URL.',
      resolve: ({ qr }) => qr && qrAsDataUrl(qr),
    }),
    qrTerminal: t.string({
      nullable: true,
      description: 'The QR code as text with ANSI colours, to print in a terminal.',
      resolve: ({ qr }) => qr && qrForTerminal(qr),
    }),
    code: t.exposeString('code', {
      nullable: true,
      description: 'The 8 characters to type on the phone, when a phone number was given.',
    }),
  }),
});

builder.objectField(Channel, 'pairing', (t) =>
  t.expose('pairing', { type: Pairing, nullable: true, description: 'Set while the state is PAIRING.' }),
);

builder.mutationField('connectWhatsApp', (t) =>
  t.field({
    type: Channel,
    description:
      "Lets an agent answer a WhatsApp number as a linked device, which is unofficial. Read the channel's pairing until a phone is linked. Calling it again restarts pairing, and keeps a phone that is already linked.",
    args: {
      agent: t.arg(agentArg),
      phoneNumber: t.arg.string({
        description:
          'The number with its country code, to pair by typing a code. Without it, a QR code is shown.',
      }),
      maxAgeMinutes: t.arg.int({
        description:
          'Messages that waited longer for Turno are not answered. 1440 by default, and at most 10080.',
      }),
      webVersion: t.arg.string({
        description:
          'The version of WhatsApp Web to announce, such as 2.3000.1043857760. Turno chooses by default.',
      }),
    },
    async resolve(_, { agent, phoneNumber, maxAgeMinutes, webVersion }, { use, caller }) {
      const { id: agentId } = await use.agents.get(caller, agent);
      const options = parseInput(whatsappOptions, {
        phone_number: phoneNumber,
        max_age_minutes: maxAgeMinutes,
        web_version: webVersion,
      });
      return use.channels.connect(caller, agentId, { kind: 'whatsapp', secrets: { agentId }, options });
    },
  }),
);
