import type { DeliveryStatus as Status } from '../src/core/conversations/outgoing.js';
import type {
  EarlierEntry as Earlier,
  TranscriptEntry as Entry,
} from '../src/core/conversations/transcript.js';
import type { About as AboutRow } from '../src/engine/references.js';
import type { Referral as ReferralRow } from '../src/sdk/message.js';
import { builder, enumOf } from './builder.js';
import { Contact } from './contact.js';
import { File, Location, loadFiles } from './file.js';
import { load } from './loaders.js';
import { Problem } from './problem.js';

const Speaker = enumOf<Entry['from']>('Speaker', 'Who said something.', {
  customer: 'A customer.',
  agent: 'The agent, in a turn or a reminder.',
  operator: 'A person of the business, or a program with one of its keys.',
});

export const DeliveryStatus = enumOf<Status>('DeliveryStatus', 'How far a message to a customer has come.', {
  queued: 'It has not left yet. Turno is trying.',
  sent: 'The service took it. Only WhatsApp tells more than this.',
  delivered: "It reached the customer's device.",
  read: 'The customer opened it.',
  failed: 'It did not arrive, and Turno has given up.',
});

const EntryDelivery = builder.objectRef<NonNullable<Entry['delivery']>>('EntryDelivery').implement({
  description: 'What has become of a message to a customer.',
  fields: (t) => ({
    status: t.expose('status', {
      type: DeliveryStatus,
      description: 'It only moves on, unless it is sent again.',
    }),
    reason: t.exposeString('reason', {
      nullable: true,
      description: 'Why it failed, or why its last try did.',
    }),
    problem: t.expose('problem', { type: Problem, nullable: true, description: 'The reason, with a code.' }),
    dismissed: t.exposeBoolean('dismissed', {
      description: 'It failed, and was taken off failedDeliveries.',
    }),
  }),
});

const EarlierEntry = builder.objectRef<Earlier>('EarlierEntry').implement({
  description: 'An earlier message that an entry refers to.',
  fields: (t) => ({
    id: t.exposeID('id', { nullable: true, description: "Its entry's id. Null if Turno does not have it." }),
    text: t.exposeString('text', { description: 'Empty when neither Turno nor the service has it.' }),
  }),
});

const Referral = builder.objectRef<ReferralRow>('Referral').implement({
  description: 'The ad, post or product that a customer wrote from.',
  fields: (t) => ({
    id: t.exposeString('id', { nullable: true, description: "The service's id of it." }),
    title: t.exposeString('title', { nullable: true, description: 'Its headline.' }),
    body: t.exposeString('body', { nullable: true, description: 'Its text.' }),
    url: t.exposeString('url', { nullable: true, description: 'Its address, as the service gave it.' }),
  }),
});

const About = builder.objectRef<AboutRow>('About').implement({
  description: 'The thing that a message which Turno started is about.',
  fields: (t) => ({
    kind: t.exposeString('kind', { description: 'Such as booking or record.' }),
    id: t.exposeID('id', { description: "The thing's id." }),
  }),
});

export const TranscriptEntry = builder.objectRef<Entry>('TranscriptEntry').implement({
  description: 'One thing that was said in a conversation.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'The same however often it is read.' }),
    from: t.expose('from', { type: Speaker, description: 'Who said it.' }),
    author: t.exposeString('author', {
      nullable: true,
      description: `The name of the operator or of the key, or "owner" from a phone.`,
    }),
    contact: t.field({
      type: Contact,
      nullable: true,
      description: "Who wrote a customer's.",
      resolve: ({ contactId }, _, context) => (contactId ? load.contact(context, contactId) : null),
    }),
    text: t.exposeString('text', { description: "Markdown, unless it is a customer's." }),
    buttons: t.exposeStringList('buttons', { description: 'The labels that it offered.' }),
    attachments: t.exposeStringList('attachments', { description: 'The kind of each attachment.' }),
    fileNames: t.exposeStringList('fileNames', {
      description: "The names of a customer's attachments that have one.",
    }),
    files: t.field({
      type: [File],
      description: 'Those that have not been deleted.',
      extensions: { size: 1 },
      resolve: ({ files }, _, context) => loadFiles(context, files),
    }),
    location: t.expose('location', {
      type: Location,
      nullable: true,
      description: 'A place that the business sent.',
    }),
    delivery: t.expose('delivery', {
      type: EntryDelivery,
      nullable: true,
      description: "Null for a customer's.",
    }),
    serviceId: t.exposeString('serviceId', {
      nullable: true,
      description: "The service's id of it. Of a message that went in parts, the last part's.",
    }),
    about: t.expose('about', { type: About, nullable: true, description: 'What Turno started it for.' }),
    quoted: t.expose('quoted', {
      type: EarlierEntry,
      nullable: true,
      description: 'The message that it quotes, or whose button it pressed.',
    }),
    edits: t.expose('edits', {
      type: EarlierEntry,
      nullable: true,
      description: 'The message whose new text it is.',
    }),
    referral: t.expose('referral', {
      type: Referral,
      nullable: true,
      description: 'The ad that it came from.',
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was said.' }),
  }),
});
