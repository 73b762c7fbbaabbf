import type { ChannelTemplate } from '../src/core/channels/channels.js';
import { agentArg, builder } from './builder.js';
import { Channel } from './channel.js';

builder.mutationField('connectWhatsAppCloud', (t) =>
  t.field({
    type: Channel,
    description:
      "Lets an agent answer a number on Meta's WhatsApp Cloud API. Give the channel's webhookUrl to the Meta app next. For a number that the agent already has, this replaces every setting.",
    args: {
      agent: t.arg(agentArg),
      phoneNumberId: t.arg.string({
        required: true,
        description: "Meta's id of the number, not the number.",
      }),
      accessToken: t.arg.string({ required: true, description: "A system user's permanent token." }),
      appSecret: t.arg.string({
        required: true,
        description: "The Meta app's secret, which signs webhooks.",
      }),
      verifyToken: t.arg.string({
        required: true,
        description: 'A phrase of your own, which you also type beside the webhook URL in the Meta app.',
      }),
      businessAccountId: t.arg.string({
        description:
          "The id of the number's WhatsApp Business Account, to which Turno subscribes the app. Without it, Turno cannot tell whether messages will arrive.",
      }),
      pin: t.arg.string({
        description:
          'Registers a number that is not registered: its two-step PIN, or six new digits if it has none. It is not stored.',
      }),
      templateName: t.arg.string({
        description:
          'An approved template with one variable in its body. It carries messages to customers who have not written for 24 hours.',
      }),
      templateLanguage: t.arg.string({ description: "The template's language, such as es_MX." }),
    },
    resolve: (_, { agent, ...settings }, { use, caller }) =>
      use.channels.connect(caller, agent, {
        kind: 'whatsapp-cloud',
        // The template goes with the secrets, which the network checks before anything is saved.
        secrets: Object.fromEntries(
          Object.entries(settings).flatMap(([name, value]) =>
            typeof value === 'string' ? [[name, value.trim()]] : [],
          ),
        ),
        options: {},
      }),
  }),
);

const MessageTemplate = builder.objectRef<ChannelTemplate>('MessageTemplate').implement({
  description: 'A message that WhatsApp has approved, and so takes outside the 24-hour window.',
  fields: (t) => ({
    name: t.exposeString('name', { description: 'Its name.' }),
    language: t.exposeString('language', { description: 'Its language, such as es_MX.' }),
    category: t.exposeString('category', { description: 'utility, marketing or authentication.' }),
    text: t.exposeString('text', {
      description: 'Its header, body, footer and links, with each parameter as {{name}}.',
    }),
    parameters: t.exposeStringList('parameters', {
      description: 'The names of its parameters, in the order in which their values are given.',
    }),
    buttons: t.exposeStringList('buttons', { description: 'The labels of its quick replies.' }),
    needs: t.exposeString('needs', {
      nullable: true,
      description: 'What the message must have for its header: an image, video, document or location.',
    }),
    channelId: t.exposeID('channelId', { description: 'The channel that can send it.' }),
  }),
});

builder.queryField('messageTemplates', (t) =>
  t.field({
    type: [MessageTemplate],
    description: "The approved templates of an agent's WhatsApp Cloud API numbers, as Meta lists them now.",
    args: { agent: t.arg(agentArg) },
    resolve: (_, { agent }, { use, caller }) => use.channels.templates(caller, agent),
  }),
);
