import { storedProblem } from '../src/core/channels/entities.js';
import type { Delivery as DeliveryRow } from '../src/core/conversations/entities.js';
import { builder } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';
import { load } from './loaders.js';
import { Reply } from './outcome.js';
import { Problem } from './problem.js';
import { Run } from './run.js';

const Delivery = builder.objectRef<DeliveryRow>('Delivery').implement({
  description: 'A reply that has not reached its channel.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'For retryDelivery.' }),
    reply: t.expose('reply', { type: Reply, description: 'What is to be sent.' }),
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
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was written.' }),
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
    description: 'Replies that Turno has given up on.',
    args: pageArgs,
    resolve: (_, page, { use, caller }) => use.deliveries.failed(caller, page),
  }),
);

builder.mutationField('retryDelivery', (t) =>
  t.field({
    type: Delivery,
    description: 'Queues a failed reply again. A long one goes on from the part that failed.',
    args: { delivery: t.arg.id({ required: true, description: 'Its id.' }) },
    resolve: (_, { delivery }, { use, caller }) => use.deliveries.retry(caller, delivery),
  }),
);
