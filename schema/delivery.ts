import type { Delivery as DeliveryRow } from '../src/core/conversations/entities.js';
import { storedProblem } from '../src/platform/stored-problem.js';
import { builder } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';
import { Contact } from './contact.js';
import { Conversation } from './conversation.js';
import { load } from './loaders.js';
import { Reply } from './outcome.js';
import { Problem } from './problem.js';
import { Run } from './run.js';

const Delivery = builder.objectRef<DeliveryRow>('Delivery').implement({
  description: 'A reply that has not reached its channel.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'For retryDelivery and dismissDelivery.' }),
    reply: t.field({
      type: Reply,
      description: 'What is to be sent.',
      resolve: ({ reply, shown }) => shown ?? reply,
    }),
    conversationId: t.exposeID('conversationId', { description: 'The conversation that it is part of.' }),
    conversation: t.field({
      type: Conversation,
      nullable: true,
      description: 'The conversation that it is part of.',
      resolve: ({ conversationId }, _, context) => load.conversation(context, conversationId),
    }),
    contact: t.field({
      type: Contact,
      nullable: true,
      description: "Who it is for. Null for an operator's reply, which is for its chat.",
      resolve: ({ contactId }, _, context) => (contactId ? load.contact(context, contactId) : null),
    }),
    run: t.field({
      type: Run,
      nullable: true,
      description: 'The turn that wrote it. Null for a reminder or an operator’s message.',
      resolve: ({ sourceId }, _, context) => load.run(context, sourceId),
    }),
    channelId: t.exposeID('channelId', { description: 'The channel that it is for.' }),
    failed: t.boolean({
      description: 'Turno has given up. Otherwise it is still trying.',
      resolve: ({ status }) => status === 'failed',
    }),
    attempts: t.exposeInt('attempts', { description: 'How many tries have failed.' }),
    reason: t.exposeString('lastError', { nullable: true, description: 'Why the last one did.' }),
    problem: t.field({
      type: Problem,
      nullable: true,
      description: 'The reason, with a code.',
      resolve: ({ lastError, lastProblem }) => storedProblem(lastError, lastProblem),
    }),
    createdAt: t.expose('createdAt', {
      type: 'DateTime',
      description: 'When it was written, or when the service said that it had failed after all.',
    }),
  }),
});

const DeliveryConnection = connectionOf(Delivery);

builder.objectField(Run, 'undelivered', (t) =>
  t.field({
    type: [Delivery],
    description: 'Its replies that still wait, or have failed. Empty once all are sent.',
    extensions: { size: 2 },
    resolve: ({ id }, _, context) => load.deliveriesOfRun(context, id),
  }),
);

builder.queryField('failedDeliveries', (t) =>
  t.field({
    type: DeliveryConnection,
    description: 'Messages that Turno has given up on, and that nobody has sent again or dismissed.',
    args: pageArgs,
    resolve: (_, page, { use, caller }) => use.deliveries.failed(caller, page),
  }),
);

const deliveryArg = {
  type: 'ID',
  required: true,
  description: "Its id, or that of its transcript's entry.",
} as const;

builder.mutationField('dismissDelivery', (t) =>
  t.field({
    type: Delivery,
    description: 'Takes a failed message off failedDeliveries. Its transcript still shows that it failed.',
    args: { delivery: t.arg(deliveryArg) },
    resolve: (_, { delivery }, { use, caller }) => use.deliveries.dismiss(caller, delivery),
  }),
);

builder.mutationField('retryDelivery', (t) =>
  t.field({
    type: Delivery,
    description: 'Queues a failed reply again. A long one goes on from the part that failed.',
    args: { delivery: t.arg(deliveryArg) },
    resolve: (_, { delivery }, { use, caller }) => use.deliveries.retry(caller, delivery),
  }),
);
