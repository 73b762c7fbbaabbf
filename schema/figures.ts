import type { Purpose } from '../src/core/providers/token-usage.js';
import type { Spending as SpendingRow } from '../src/features/reports/cost.js';
import type { AgencyReport as Agency, Report as ReportRow } from '../src/features/reports/figures.js';
import type { ModelPrices as Prices } from '../src/features/reports/prices.js';
import { agentFilter, builder, enumOf } from './builder.js';
import { Tokens, tokensOf } from './outcome.js';

const ABOUT = {
  provider: "The provider's slug, or `server`. Empty where it was not recorded.",
  model: 'The model that was asked for. Empty where it was not recorded.',
  input: 'The price of a million tokens read.',
  output: 'The price of a million tokens written.',
  currency: 'Three letters, such as USD.',
};
const unknownIf = (description: string) => ({ nullable: true, description }) as const;

const SpendingPurpose = enumOf<Purpose>('SpendingPurpose', 'What a model was called for.', {
  chat: "A customer's turn, or one of the API with `staff: true`.",
  background: 'Memory, business rules, embeddings and voice notes.',
  test: 'A test chat.',
  check: "An agent's checks, or a test of a provider.",
});

const Spending = builder.objectRef<SpendingRow>('Spending').implement({
  description: 'The calls of one model for one purpose.',
  fields: (t) => ({
    purpose: t.expose('purpose', { type: SpendingPurpose, description: 'What they were for.' }),
    provider: t.exposeString('provider', { description: ABOUT.provider }),
    model: t.exposeString('model', { description: ABOUT.model }),
    tokens: t.field({ type: Tokens, description: 'What they used.', resolve: tokensOf }),
    uncounted: t.exposeInt('uncounted', {
      description: 'Calls for which the provider gave no count of tokens.',
    }),
    cost: t.exposeFloat('cost', unknownIf('Null with no price, or with uncounted calls that are not free.')),
    currency: t.exposeString('currency', unknownIf('Of the cost.')),
  }),
});

const COUNTS = {
  conversations: 'Conversations in which a customer wrote.',
  messages: 'Messages from customers.',
  withoutPerson:
    'Those of the conversations in which nobody waited for a person, and no person wrote or took over.',
  handoffs: 'Times that a person was asked for. Asking again while waiting counts once.',
  handoffsAnswered: 'Those of the handoffs to which a person has replied by now.',
  bookingsMade: 'Bookings made in the period, whenever they are for, and cancelled since or not.',
  bookingsMadeInChat: 'Those of them that customers made themselves.',
  bookingsMoved: 'Bookings moved in the period, once or more.',
  bookingsCancelled: 'Bookings cancelled in the period.',
  bookingsMissed: 'Bookings that start in the period, and are marked as a no-show.',
  bookingsAttended: 'Bookings that start in the period, and are marked as attended.',
};
const MAYBE = {
  withoutPersonShare: 'withoutPerson over conversations, from 0 to 1. Null with no conversations.',
  firstReplySeconds: "The median time from an answered handoff to a person's first reply. Null with none.",
  slowFirstReplySeconds: 'The time within which nine in ten of those came.',
  cost: 'What `tokens` cost at the present prices. Null if any part is unknown, or in another currency.',
  knownCost: 'The part of the cost that is known. Null if none is.',
  testCost: 'What `testTokens` cost. Null if any part is unknown.',
};
// `Object.keys` forgets the keys' type.
const keysOf = <Table extends object>(table: Table) => Object.keys(table) as (keyof Table)[];

const Report = builder.objectRef<ReportRow>('Report').implement({
  description: 'What happened in a period, without test chats.',
  fields: (t) => ({
    tenantSlug: t.string({ ...unknownIf('Null for a total.'), resolve: ({ tenant }) => tenant?.slug }),
    tenantName: t.string({ ...unknownIf('Null for a total.'), resolve: ({ tenant }) => tenant?.name }),
    ...Object.fromEntries(keysOf(COUNTS).map((key) => [key, t.exposeInt(key, { description: COUNTS[key] })])),
    ...Object.fromEntries(keysOf(MAYBE).map((key) => [key, t.exposeFloat(key, unknownIf(MAYBE[key]))])),
    tokens: t.expose('tokens', { type: 'SafeInt', description: 'Of chats and of background work.' }),
    testTokens: t.expose('testTokens', { type: 'SafeInt', description: 'Of test chats and checks.' }),
    currency: t.exposeString('currency', unknownIf('Of the costs. Null with none, or with several.')),
    spending: t.expose('spending', {
      type: [Spending],
      description: 'Tokens and cost by purpose and model, tests included.',
    }),
  }),
});

const AgencyReport = builder.objectRef<Agency>('AgencyReport').implement({
  description: 'The reports of several tenants.',
  fields: (t) => ({
    tenants: t.expose('tenants', { type: [Report], description: 'One for each, by name.' }),
    total: t.expose('total', { type: Report, description: 'All of them together.' }),
  }),
});

const ModelPrice = builder.objectRef<Prices['prices'][number]>('ModelPrice').implement({
  description: 'What one model of one provider costs. With no price given, both are null.',
  fields: (t) => ({
    provider: t.exposeString('provider', { description: ABOUT.provider }),
    model: t.exposeString('model', { description: ABOUT.model }),
    input: t.exposeFloat('input', unknownIf(ABOUT.input)),
    output: t.exposeFloat('output', unknownIf(ABOUT.output)),
  }),
});

const ModelPrices = builder.objectRef<Prices>('ModelPrices').implement({
  description: "A tenant's prices.",
  fields: (t) => ({
    currency: t.exposeString('currency', unknownIf(ABOUT.currency)),
    prices: t.expose('prices', {
      type: [ModelPrice],
      description: 'Every model that is set up, used or priced.',
    }),
  }),
});

const ModelPriceInput = builder.inputType('ModelPriceInput', {
  description: 'What one model of one provider costs.',
  fields: (t) => ({
    provider: t.string({ required: true, description: ABOUT.provider }),
    model: t.string({ required: true, description: ABOUT.model }),
    input: t.float({ required: true, description: ABOUT.input }),
    output: t.float({ required: true, description: ABOUT.output }),
  }),
});

const periodArgs = builder.args((t) => ({
  from: t.field({ type: 'DateTime', required: true, description: 'The start of the period.' }),
  to: t.field({ type: 'DateTime', required: true, description: 'Its end, which is not part of it.' }),
}));

builder.queryFields((t) => ({
  report: t.field({
    type: Report,
    description: 'Conversations, handoffs, bookings and cost, for any dates.',
    args: { ...periodArgs, agent: t.arg(agentFilter) },
    extensions: { cost: 5000 },
    resolve: (_, args, { use, caller }) => use.figures.report(caller, args),
  }),
  agencyReport: t.field({
    type: AgencyReport,
    description:
      'The report of every tenant for root, of those in which a person is an admin, or of a key’s own.',
    args: periodArgs,
    extensions: { cost: 5000 },
    resolve: (_, args, { use, caller }) => use.figures.acrossTenants(caller, args),
  }),
  modelPrices: t.field({
    type: ModelPrices,
    description: 'The prices that reports work out the cost with.',
    extensions: { cost: 5000 },
    resolve: (_, __, { use, caller }) => use.prices.get(caller),
  }),
}));

builder.mutationField('setModelPrices', (t) =>
  t.field({
    type: ModelPrices,
    description: 'Replaces all prices. Reports of earlier dates use them too.',
    args: {
      currency: t.arg.string({ required: true, description: ABOUT.currency }),
      prices: t.arg({ type: [ModelPriceInput], required: true, description: 'Up to 200.' }),
    },
    resolve: (_, input, { use, caller }) => use.prices.set(caller, input),
  }),
);
