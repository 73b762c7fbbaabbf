import type { Language, Position } from '../channels/web/widget/protocol.js';
import type { WebChat as WebChatRow } from '../src/features/web-chat/web-chats.js';
import { agentArg, builder, enumOf, snakeKeys } from './builder.js';
import { Channel } from './channel.js';

const WidgetPosition = enumOf<Position>('WidgetPosition', 'The corner of the page that the widget is in.', {
  right: 'Bottom right.',
  left: 'Bottom left.',
});

const WidgetLanguage = enumOf<Language>('WidgetLanguage', "The language of the widget's own texts.", {
  es: 'Spanish.',
  en: 'English.',
});

const ABOUT = {
  allowedOrigins:
    'The sites that may embed it, such as https://example.com, or * for any. Its own page always may.',
  title: "The heading. Without one, the agent's name.",
  color: 'The main colour, such as #0f766e. Text on it is white or black, whichever reads better.',
  position: 'Its corner.',
  welcome: 'The Markdown that a visitor sees first. Without one, a short greeting.',
  welcomeButtons: 'Buttons under the welcome text, which start the conversation.',
  language: "Without one, the page's language, and then the browser's.",
  visitorMessagesPerMinute: 'How many messages one visitor may send in a minute.',
  addressMessagesPerMinute: 'How many messages may come from one IP address in a minute.',
  addressVisitorsPerHour: 'How many new visitors may come from one IP address in an hour.',
  addressFilesPerHour: 'How many files may come from one IP address in an hour.',
  allowFiles: 'Whether visitors can attach files.',
  visitorStreams: 'How many streams one visitor may hold open on each process.',
  addressStreams: 'How many streams one IP address may hold open on each process.',
};

const WebChat = builder.objectRef<WebChatRow>('WebChat').implement({
  description: "An agent's chat on the web: a widget for any site, and a page of its own.",
  fields: (t) => ({
    channel: t.expose('channel', { type: Channel, description: 'Disconnect it to turn the chat off.' }),
    pageUrl: t.string({
      description: 'A page that is nothing but the chat.',
      resolve: (chat, _, { use }) => use.webChats.pageUrl(chat),
    }),
    snippet: t.string({
      description: 'The script tag that adds the widget to a site.',
      resolve: (chat, _, { use }) => use.webChats.snippet(chat),
    }),
    allowedOrigins: t.stringList({
      description: ABOUT.allowedOrigins,
      resolve: ({ settings }) => settings.allowed_origins,
    }),
    title: t.string({ nullable: true, description: ABOUT.title, resolve: ({ settings }) => settings.title }),
    color: t.string({ description: ABOUT.color, resolve: ({ settings }) => settings.color }),
    position: t.field({
      type: WidgetPosition,
      description: ABOUT.position,
      resolve: ({ settings }) => settings.position,
    }),
    welcome: t.string({
      nullable: true,
      description: ABOUT.welcome,
      resolve: ({ settings }) => settings.welcome,
    }),
    welcomeButtons: t.stringList({
      description: ABOUT.welcomeButtons,
      resolve: ({ settings }) => settings.welcome_buttons,
    }),
    language: t.field({
      type: WidgetLanguage,
      nullable: true,
      description: ABOUT.language,
      resolve: ({ settings }) => settings.language,
    }),
    visitorMessagesPerMinute: t.int({
      description: ABOUT.visitorMessagesPerMinute,
      resolve: ({ settings }) => settings.visitor_messages_per_minute,
    }),
    addressMessagesPerMinute: t.int({
      description: ABOUT.addressMessagesPerMinute,
      resolve: ({ settings }) => settings.address_messages_per_minute,
    }),
    addressVisitorsPerHour: t.int({
      description: ABOUT.addressVisitorsPerHour,
      resolve: ({ settings }) => settings.address_visitors_per_hour,
    }),
    addressFilesPerHour: t.int({
      description: ABOUT.addressFilesPerHour,
      resolve: ({ settings }) => settings.address_files_per_hour,
    }),
    allowFiles: t.boolean({ description: ABOUT.allowFiles, resolve: ({ settings }) => settings.allow_files }),
    visitorStreams: t.int({
      description: ABOUT.visitorStreams,
      resolve: ({ settings }) => settings.visitor_streams,
    }),
    addressStreams: t.int({
      description: ABOUT.addressStreams,
      resolve: ({ settings }) => settings.address_streams,
    }),
  }),
});

const WebChatInput = builder.inputType('WebChatInput', {
  description: "A web chat's settings. One that is left out stays as it is, and null gives it its default.",
  fields: (t) => ({
    allowedOrigins: t.stringList({ description: ABOUT.allowedOrigins }),
    title: t.string({ description: ABOUT.title }),
    color: t.string({ description: ABOUT.color }),
    position: t.field({ type: WidgetPosition, description: ABOUT.position }),
    welcome: t.string({ description: ABOUT.welcome }),
    welcomeButtons: t.stringList({ description: ABOUT.welcomeButtons }),
    language: t.field({ type: WidgetLanguage, description: ABOUT.language }),
    visitorMessagesPerMinute: t.int({ description: ABOUT.visitorMessagesPerMinute }),
    addressMessagesPerMinute: t.int({ description: ABOUT.addressMessagesPerMinute }),
    addressVisitorsPerHour: t.int({ description: ABOUT.addressVisitorsPerHour }),
    addressFilesPerHour: t.int({ description: ABOUT.addressFilesPerHour }),
    allowFiles: t.boolean({ description: ABOUT.allowFiles }),
    visitorStreams: t.int({ description: ABOUT.visitorStreams }),
    addressStreams: t.int({ description: ABOUT.addressStreams }),
  }),
});

builder.queryField('webChat', (t) =>
  t.field({
    type: WebChat,
    nullable: true,
    description: "An agent's web chat. Null while it is off.",
    args: {
      agent: t.arg(agentArg),
      evenOff: t.arg.boolean({
        description: 'Also gives one that was disconnected, with the settings that it keeps.',
      }),
    },
    resolve: (_, { agent, evenOff }, { use, caller }) => use.webChats.get(caller, agent, evenOff),
  }),
);

builder.mutationField('connectWeb', (t) =>
  t.field({
    type: WebChat,
    description: "Turns an agent's web chat on, or changes its settings. Visitors keep their history.",
    args: { agent: t.arg(agentArg), input: t.arg({ type: WebChatInput, description: 'What to change.' }) },
    resolve: (_, { agent, input }, { use, caller }) =>
      use.webChats.enable(caller, agent, snakeKeys(input ?? {})),
  }),
);

builder.mutationFields((t) => ({
  createWebSigningSecret: t.string({
    description:
      "Makes the secret with which an agent's site signs its logged-in visitors. It is shown this once, and replaces any earlier one.",
    args: { agent: t.arg(agentArg) },
    resolve: (_, { agent }, { use, caller }) => use.webChats.createSigningSecret(caller, agent),
  }),
  deleteWebSigningSecret: t.boolean({
    description: "Stops an agent's web chat from taking signed visitors. False if it had no secret.",
    args: { agent: t.arg(agentArg) },
    resolve: (_, { agent }, { use, caller }) => use.webChats.deleteSigningSecret(caller, agent),
  }),
}));
