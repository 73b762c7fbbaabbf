import { builder, snakeKeys } from './builder.js';
import { LocationInput } from './file.js';
import { TranscriptEntry } from './transcript.js';

export const TemplateInput = builder.inputType('TemplateInput', {
  description: 'An approved WhatsApp template, filled in.',
  fields: (t) => ({
    name: t.string({ required: true, description: 'Its name.' }),
    language: t.string({ required: true, description: 'Its language, such as es_MX.' }),
    parameters: t.stringList({ description: "In the order of the template's parameters." }),
  }),
});

const SendMessageInput = builder.inputType('SendMessageInput', {
  description: 'A message to a contact. It needs a text, a template, a file or a location.',
  fields: (t) => ({
    agent: t.id({
      required: true,
      description: "The agent that it comes from, and that gets the customer's answer.",
    }),
    contact: t.id({ required: true, description: "The contact's id, phone, email or name." }),
    text: t.string({ description: 'In Markdown.' }),
    buttons: t.stringList({ description: 'Labels to offer.' }),
    files: t.idList({ description: 'Files to send, by id or name.' }),
    location: t.field({ type: LocationInput, description: 'A place to send.' }),
    template: t.field({
      type: TemplateInput,
      description: 'It goes when the 24-hour window is closed, or when there is no text.',
    }),
    channel: t.id({ description: "One of the agent's channels. Without it, Turno picks one." }),
    idempotencyKey: t.string({
      description: 'A call that repeats a key sends nothing, and gives the first message.',
    }),
  }),
});

builder.mutationField('sendMessage', (t) =>
  t.field({
    type: TranscriptEntry,
    description: 'Writes to a contact, also one who has never written. It takes nothing over.',
    args: { input: t.arg({ type: SendMessageInput, required: true, description: 'The message.' }) },
    resolve: (_, { input }, { use, caller }) => use.sender.send(caller, snakeKeys(input)),
  }),
);

builder.queryField('sentMessage', (t) =>
  t.field({
    type: TranscriptEntry,
    nullable: true,
    description: 'One message to a customer, with how far it has come.',
    args: {
      message: t.arg.id({ required: true, description: 'The id that sendMessage or a transcript gave.' }),
    },
    resolve: (_, { message }, { use, caller }) => use.sender.get(caller, message),
  }),
);
