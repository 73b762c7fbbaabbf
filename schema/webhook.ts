import { EVENT_TYPES, type EventType } from '../src/core/events/event.js';
import type {
  WebhookDelivery as DeliveryRow,
  DeliveryStatus,
  Webhook as WebhookRow,
} from '../src/features/webhooks/entities.js';
import type { NewWebhook as WithSecret } from '../src/features/webhooks/webhooks.js';
import { storedProblem } from '../src/platform/stored-problem.js';
import { builder, enumOf } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';
import { Problem } from './problem.js';

const ABOUT = {
  url: 'Where events are posted.',
  events: `The types that it gets, or none for all: ${EVENT_TYPES.join(', ')}.`,
  enabled: 'While it is off, new events pass it by and its pending deliveries wait.',
};

const Status = enumOf<DeliveryStatus>('WebhookDeliveryStatus', 'Whether an event has reached a webhook.', {
  pending: 'Not yet. It will be tried, or tried again.',
  delivered: 'The receiver answered with a 2xx status.',
  failed: 'Turno has given up. It can be replayed.',
});

const WebhookDelivery = builder.objectRef<DeliveryRow>('WebhookDelivery').implement({
  description: 'One event on its way to one webhook.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'For replayWebhookDelivery.' }),
    eventId: t.id({
      description: 'The `webhook-id` header of each attempt.',
      resolve: ({ event }) => event.id,
    }),
    type: t.string({ description: "The event's type.", resolve: ({ event }) => event.type }),
    data: t.field({ type: 'JSON', description: "The event's data.", resolve: ({ event }) => event.data }),
    status: t.expose('status', { type: Status, description: 'Where it stands.' }),
    attempts: t.exposeInt('attempts', { description: 'How often it was tried, since it was last replayed.' }),
    responseStatus: t.exposeInt('responseStatus', {
      nullable: true,
      description: "The latest reply's status.",
    }),
    problem: t.field({
      type: Problem,
      nullable: true,
      description: 'The error, with a code.',
      resolve: ({ error, problem }) => storedProblem(error, problem),
    }),
    error: t.exposeString('error', { nullable: true, description: 'Why the latest attempt failed.' }),
    attemptedAt: t.expose('attemptedAt', { type: 'DateTime', nullable: true, description: 'When that was.' }),
    nextAttemptAt: t.expose('dueAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When it is tried next.',
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When the event happened.' }),
  }),
});

const WebhookDeliveryConnection = connectionOf(WebhookDelivery);

const Webhook = builder.objectRef<WebhookRow>('Webhook').implement({
  description: "An address to which the tenant's events are posted.",
  fields: (t) => ({
    id: t.exposeID('id', { description: 'Names it in other operations.' }),
    url: t.exposeString('url', { description: ABOUT.url }),
    events: t.exposeStringList('events', { description: ABOUT.events }),
    enabled: t.exposeBoolean('enabled', { description: ABOUT.enabled }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was created.' }),
  }),
});

const NewWebhook = builder.objectRef<WithSecret>('NewWebhook').implement({
  description: 'A webhook, with its secret.',
  fields: (t) => ({
    webhook: t.expose('webhook', { type: Webhook, description: 'What is kept of it.' }),
    secret: t.exposeString('secret', {
      description: 'What its requests are signed with. It is shown this once.',
    }),
  }),
});

const WebhookInput = builder.inputType('WebhookInput', {
  description: 'A new webhook.',
  fields: (t) => ({
    url: t.string({ required: true, description: ABOUT.url }),
    events: t.stringList({ description: ABOUT.events }),
  }),
});

const WebhookPatch = builder.inputType('WebhookPatch', {
  description: 'Changes to a webhook. What is left out stays.',
  fields: (t) => ({
    url: t.string({ description: ABOUT.url }),
    events: t.stringList({ description: ABOUT.events }),
    enabled: t.boolean({ description: ABOUT.enabled }),
  }),
});

const which = builder.args((t) => ({ webhook: t.id({ required: true, description: 'Its id.' }) }));

/** A type's name has a dot, so GraphQL has it as a string. The use case refuses one that is no type. */
type WithTypes<Given> = Omit<Given, 'events'> & { events?: EventType[] | null };

builder.queryFields((t) => ({
  webhooks: t.field({
    type: [Webhook],
    description: "The tenant's webhooks.",
    resolve: (_, __, { use, caller }) => use.webhooks.list(caller),
  }),
  webhookDeliveries: t.field({
    type: WebhookDeliveryConnection,
    description: "A webhook's log of the last 30 days.",
    args: { ...which, status: t.arg({ type: Status, description: 'Only these.' }), ...pageArgs },
    resolve: (_, { webhook, status, ...page }, { use, caller }) =>
      use.webhooks.deliveries(caller, webhook, { status }, page),
  }),
}));

builder.mutationFields((t) => ({
  createWebhook: t.field({
    type: NewWebhook,
    description: 'Has events posted to an address from now on.',
    args: { input: t.arg({ type: WebhookInput, required: true, description: 'The webhook.' }) },
    resolve: (_, { input }, { use, caller }) => use.webhooks.create(caller, input as WithTypes<typeof input>),
  }),
  updateWebhook: t.field({
    type: Webhook,
    description: 'Changes a webhook. Its pending deliveries go to the new address.',
    args: { ...which, input: t.arg({ type: WebhookPatch, required: true, description: 'The changes.' }) },
    resolve: (_, { webhook, input }, { use, caller }) =>
      use.webhooks.update(caller, webhook, input as WithTypes<typeof input>),
  }),
  replaceWebhookSecret: t.field({
    type: NewWebhook,
    description: 'Gives a webhook a new secret. The old one signs nothing more.',
    args: which,
    resolve: (_, { webhook }, { use, caller }) => use.webhooks.replaceSecret(caller, webhook),
  }),
  deleteWebhook: t.field({
    type: Webhook,
    description: 'Deletes a webhook, with its log and its pending deliveries.',
    args: which,
    resolve: (_, { webhook }, { use, caller }) => use.webhooks.delete(caller, webhook),
  }),
  testWebhook: t.field({
    type: WebhookDelivery,
    description: 'Posts a `webhook.test` event once, and waits for the reply.',
    args: which,
    resolve: (_, { webhook }, { use, caller }) => use.webhooks.test(caller, webhook),
  }),
  replayWebhookDelivery: t.field({
    type: WebhookDelivery,
    description: 'Sends a delivery again with the same `webhook-id`, and tries for another day.',
    args: { delivery: t.arg.id({ required: true, description: 'Its id.' }) },
    resolve: (_, { delivery }, { use, caller }) => use.webhooks.replay(caller, delivery),
  }),
  replayFailedWebhookDeliveries: t.int({
    description: "Replays all of a webhook's failed deliveries, and gives their number.",
    args: which,
    resolve: (_, { webhook }, { use, caller }) => use.webhooks.replayFailed(caller, webhook),
  }),
}));
