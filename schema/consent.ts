import type { ConsentVia, ConsentEntry as Row } from '../src/features/campaigns/entities.js';
import { builder, enumOf } from './builder.js';
import { Contact, contactArg } from './contact.js';
import { byParent } from './context.js';

const Via = enumOf<ConsentVia>('ConsentVia', 'How a choice about broadcasts reached Turno.', {
  staff: 'Staff, or their program, recorded it.',
  import: 'A file of contacts carried it.',
  flow: "The customer answered a flow's question.",
  message: 'The customer wrote STOP, BAJA, START or the like.',
  service: "The customer used WhatsApp's own switch.",
  merge: 'The contact was merged with one who had withdrawn.',
});

const ConsentEntry = builder.objectRef<Row>('ConsentEntry').implement({
  description: 'One time that a contact agreed to broadcasts, or withdrew.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    granted: t.exposeBoolean('granted', { description: 'False for a withdrawal.' }),
    via: t.expose('via', { type: Via, description: 'How it reached Turno.' }),
    source: t.exposeString('source', {
      description: "The staff's words, the flow's question or the customer's message.",
    }),
    author: t.exposeString('author', { nullable: true, description: 'Who of the staff recorded it.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was recorded.' }),
  }),
});

const entries = byParent(
  ({ use, caller }, ids) => use.consents.entries(caller, ids),
  ({ contactId }) => contactId,
);

builder.objectFields(Contact, (t) => ({
  consent: t.field({
    type: ConsentEntry,
    nullable: true,
    description: 'Their latest choice about broadcasts, which stands. Null if they have made none.',
    resolve: async ({ id }, _, context) => (await entries(context, id))[0],
  }),
  consentLog: t.field({
    type: [ConsentEntry],
    description: 'All their choices about broadcasts, newest first.',
    resolve: ({ id }, _, context) => entries(context, id),
  }),
}));

builder.mutationField('setConsent', (t) =>
  t.field({
    type: Contact,
    description: 'Records that a contact agrees to broadcasts, or has withdrawn. They are not told.',
    args: {
      contact: t.arg(contactArg),
      granted: t.arg.boolean({ required: true, description: 'False withdraws it.' }),
      source: t.arg.string({
        required: true,
        description: 'What they agreed to and how, such as "Form at the desk".',
      }),
    },
    resolve: (_, input, { use, caller }) => use.consents.set(caller, input),
  }),
);
