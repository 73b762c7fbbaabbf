import type { Outcome, Recipient, RecipientStatus, Results } from '../src/features/campaigns/results.js';
import { builder, enumOf, present } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';
import { Contact } from './contact.js';
import { load } from './loaders.js';
import { Problem } from './problem.js';

const MEANINGS: Record<Outcome, string> = {
  pending: 'It has not left yet.',
  sent: 'The service took it.',
  delivered: 'It reached their phone. Only WhatsApp tells.',
  read: 'They opened it. Only WhatsApp tells.',
  answered: 'Their next message came within three days, and was no opt-out.',
  opted_out: 'They withdrew within a week, and had no later broadcast.',
  failed: 'The service refused it.',
  skipped: 'Turno did not send it.',
};
const { answered, opted_out: optedOut, ...STATUSES } = MEANINGS;

const Status = enumOf<RecipientStatus>(
  'BroadcastRecipientStatus',
  "How far one recipient's message has come.",
  STATUSES,
);
const BroadcastOutcome = enumOf<Outcome>(
  'BroadcastOutcome',
  "One of the figures of a broadcast's results.",
  MEANINGS,
);

export const BroadcastResults = builder.objectRef<Results>('BroadcastResults').implement({
  description:
    'How many recipients each thing holds for. `sent` includes `delivered`, which includes `read`.',
  fields: (t) => ({
    recipients: t.exposeInt('recipients', { description: 'The sum of pending, sent, failed and skipped.' }),
    pending: t.exposeInt('pending', { description: MEANINGS.pending }),
    sent: t.exposeInt('sent', { description: MEANINGS.sent }),
    delivered: t.exposeInt('delivered', { description: MEANINGS.delivered }),
    read: t.exposeInt('read', { description: MEANINGS.read }),
    answered: t.exposeInt('answered', { description: answered }),
    optedOut: t.exposeInt('optedOut', { description: optedOut }),
    failed: t.exposeInt('failed', { description: MEANINGS.failed }),
    skipped: t.exposeInt('skipped', { description: MEANINGS.skipped }),
  }),
});

const BroadcastRecipient = builder.objectRef<Recipient>('BroadcastRecipient').implement({
  description: 'One contact in one broadcast.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'Their message has it too.' }),
    contact: t.field({
      type: Contact,
      description: 'Who they are.',
      resolve: ({ contactId }, _, context) => present(load.contact(context, contactId)),
    }),
    conversationId: t.exposeID('conversationId', { nullable: true, description: 'Where their message is.' }),
    status: t.expose('status', { type: Status, description: 'How far it has come.' }),
    problem: t.expose('problem', {
      type: Problem,
      nullable: true,
      description: 'Why it waits, was skipped or failed.',
    }),
    answered: t.exposeBoolean('answered', { description: answered }),
    optedOut: t.exposeBoolean('optedOut', { description: optedOut }),
  }),
});

const RecipientConnection = connectionOf(BroadcastRecipient);

builder.queryField('broadcastRecipients', (t) =>
  t.field({
    type: RecipientConnection,
    description: "A broadcast's recipients, in no particular order.",
    args: {
      broadcast: t.arg.id({ required: true, description: 'Its id or name.' }),
      outcome: t.arg({ type: BroadcastOutcome, description: 'Only those whom this figure counts.' }),
      search: t.arg.string({ description: 'As in `contacts`.' }),
      ...pageArgs,
    },
    resolve: (_, args, { use, caller }) => use.broadcasts.recipients(caller, args.broadcast, args, args),
  }),
);
