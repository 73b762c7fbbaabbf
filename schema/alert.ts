import { ALERT_TYPES, type AlertType, type AlertRecipient as Row } from '../src/features/alerts/entities.js';
import { storedProblem } from '../src/platform/stored-problem.js';
import { builder } from './builder.js';
import { Problem } from './problem.js';

const ABOUT = {
  name: 'Who it is.',
  email: 'Their address, for alerts by mail.',
  events: `What they are told of: ${ALERT_TYPES.join(', ')}.`,
  language: 'en or es.',
};

const AlertRecipient = builder.objectRef<Row>('AlertRecipient').implement({
  description: 'Someone who is told, by mail or on Telegram, of what needs a person.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'Names it in other operations.' }),
    name: t.exposeString('name', { description: ABOUT.name }),
    email: t.exposeString('email', { nullable: true, description: ABOUT.email }),
    link: t.exposeString('link', {
      nullable: true,
      description: 'For Telegram: they open it within 30 minutes and press Start. Null once they have.',
    }),
    events: t.exposeStringList('events', { description: ABOUT.events }),
    language: t.exposeString('language', { description: ABOUT.language }),
    error: t.exposeString('error', { nullable: true, description: 'Why the latest alert did not leave.' }),
    problem: t.field({
      type: Problem,
      nullable: true,
      description: 'The same, with a code.',
      resolve: ({ error, problem }) => storedProblem(error, problem),
    }),
  }),
});

const AlertRecipientInput = builder.inputType('AlertRecipientInput', {
  description: 'A new recipient, with an email or a channel.',
  fields: (t) => ({
    name: t.string({ required: true, description: ABOUT.name }),
    email: t.string({ description: ABOUT.email }),
    channel: t.id({ description: 'The id of the Telegram channel whose bot is to write to them.' }),
    events: t.stringList({ description: `${ABOUT.events} All if left out.` }),
    language: t.string({ description: `${ABOUT.language} en if left out.` }),
  }),
});

const which = builder.args((t) => ({ recipient: t.id({ required: true, description: 'Its id.' }) }));

builder.queryField('alertRecipients', (t) =>
  t.field({
    type: [AlertRecipient],
    description: 'Who is alerted.',
    resolve: (_, __, { use, caller }) => use.alerts.list(caller),
  }),
);

// GraphQL has the types and the language as strings, so they are cast. The use case refuses any other value.
builder.mutationFields((t) => ({
  addAlertRecipient: t.field({
    type: AlertRecipient,
    description: 'Alerts someone from now on.',
    args: { input: t.arg({ type: AlertRecipientInput, required: true, description: 'The recipient.' }) },
    resolve: (_, { input }, { use, caller }) =>
      use.alerts.add(caller, {
        ...input,
        events: input.events as AlertType[],
        language: input.language as Row['language'],
      }),
  }),
  updateAlertRecipient: t.field({
    type: AlertRecipient,
    description: 'Changes what someone is told of.',
    args: { ...which, events: t.arg.stringList({ required: true, description: ABOUT.events }) },
    resolve: (_, { recipient, events }, { use, caller }) =>
      use.alerts.update(caller, recipient, { events: events as AlertType[] }),
  }),
  testAlert: t.field({
    type: AlertRecipient,
    description: 'Sends a test at once. `error` says how that went.',
    args: which,
    resolve: (_, { recipient }, { use, caller }) => use.alerts.test(caller, recipient),
  }),
  removeAlertRecipient: t.field({
    type: AlertRecipient,
    description: 'Stops alerting someone.',
    args: which,
    resolve: (_, { recipient }, { use, caller }) => use.alerts.remove(caller, recipient),
  }),
}));
