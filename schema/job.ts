import type { FailedJob as FailedJobRow } from '../src/core/jobs/failed-jobs.js';
import { builder } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';

const FailedJob = builder.objectRef<FailedJobRow>('FailedJob').implement({
  description: 'Background work that Turno has given up on, after five attempts.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'For retryJob.' }),
    kind: t.exposeString('kind', { description: 'What sort of work it is, such as `business_rule`.' }),
    key: t.exposeString('key', { description: "What it is about, such as a booking's id." }),
    reason: t.exposeString('reason', { description: 'Why its last attempt failed.' }),
    failedAt: t.expose('createdAt', { type: 'DateTime', description: 'When it did.' }),
  }),
});

const FailedJobConnection = connectionOf(FailedJob);

builder.queryField('failedJobs', (t) =>
  t.field({
    type: FailedJobConnection,
    description: 'Reminders, business rules and other background work that failed in the last 30 days.',
    args: pageArgs,
    resolve: (_, page, { use, caller }) => use.failedJobs.list(caller, page),
  }),
);

builder.mutationField('retryJob', (t) =>
  t.field({
    type: FailedJob,
    description: 'Runs a failed job again, with five new attempts.',
    args: { job: t.arg.id({ required: true, description: 'Its id.' }) },
    resolve: (_, { job }, { use, caller }) => use.failedJobs.retry(caller, job),
  }),
);
