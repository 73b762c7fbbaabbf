import type { Provider as ProviderRow } from '../src/core/providers/entities.js';
import { MAX_PROVIDERS } from '../src/core/providers/providers.js';
import type { ProviderTest as TestResult } from '../src/core/providers/round-trip.js';
import { builder, snakeKeys, type Types } from './builder.js';

const ABOUT = {
  name: 'What it is called.',
  baseUrl:
    'Such as https://api.openai.com/v1. It may not be a private address, unless the operator allows those.',
  chatModel: 'The model that answers.',
  embeddingModel: 'The model for embeddings.',
  transcriptionModel: 'The model for speech.',
  extraBody: 'Fields that are added to every chat request, such as {"max_tokens": 800}.',
};

const Provider = builder.objectRef<ProviderRow>('Provider').implement({
  description: "A tenant's own account with a service that speaks OpenAI's Chat Completions.",
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    slug: t.exposeString('slug', { description: 'How agents name it.' }),
    name: t.exposeString('name', { description: ABOUT.name }),
    baseUrl: t.exposeString('baseUrl', { description: ABOUT.baseUrl }),
    hasKey: t.boolean({
      description: 'Whether a key is stored. The key never comes back.',
      resolve: ({ sealedKey }) => Boolean(sealedKey),
    }),
    chatModel: t.exposeString('chatModel', { description: ABOUT.chatModel }),
    embeddingModel: t.exposeString('embeddingModel', { nullable: true, description: ABOUT.embeddingModel }),
    transcriptionModel: t.exposeString('transcriptionModel', {
      nullable: true,
      description: ABOUT.transcriptionModel,
    }),
    extraBody: t.expose('extraBody', { type: 'JSON', description: ABOUT.extraBody }),
  }),
});

const ProviderTest = builder.objectRef<TestResult>('ProviderTest').implement({
  description: 'The result of a test call.',
  fields: (t) => ({
    ok: t.exposeBoolean('ok', {
      description: 'Whether the model called the tool, and answered with its result.',
    }),
    message: t.exposeString('message', { description: 'Its answer, or what failed first.' }),
    durationMs: t.exposeInt('durationMs', { description: 'How long it took.' }),
  }),
});

function inputFields<Required extends boolean>(
  t: PothosSchemaTypes.InputFieldBuilder<Types, 'InputObject'>,
  required: Required,
) {
  return {
    name: t.string({ required, description: ABOUT.name }),
    baseUrl: t.string({ required, description: ABOUT.baseUrl }),
    apiKey: t.string({
      description: 'Stored encrypted. Null for a server that needs none. A new baseUrl needs it again.',
    }),
    chatModel: t.string({ required, description: ABOUT.chatModel }),
    embeddingModel: t.string({ description: ABOUT.embeddingModel }),
    transcriptionModel: t.string({ description: ABOUT.transcriptionModel }),
    extraBody: t.field({ type: 'JSON', description: ABOUT.extraBody }),
  };
}

const ProviderInput = builder.inputType('ProviderInput', {
  description: 'A new provider.',
  fields: (t) => inputFields(t, true),
});
const ProviderPatch = builder.inputType('ProviderPatch', {
  description: 'Changes to a provider. What is left out stays.',
  fields: (t) => inputFields(t, false),
});

// A JSON scalar has no type, and the use case checks it.
const asInput = <Given extends { extraBody?: unknown }>({ extraBody, ...rest }: Given) => ({
  ...snakeKeys(rest),
  extra_body: extraBody as Record<string, unknown>,
});

const providerArg = { type: 'ID', required: true, description: "The provider's id or slug." } as const;

builder.queryField('providers', (t) =>
  t.field({
    type: [Provider],
    description: `The tenant's providers, up to ${MAX_PROVIDERS}, in the order in which they are tried. With none, the server's is used.`,
    resolve: (_, __, { use, caller }) => use.providers.list(caller),
  }),
);

builder.mutationFields((t) => ({
  createProvider: t.field({
    type: Provider,
    description: 'Adds a provider, last in the order.',
    args: { input: t.arg({ type: ProviderInput, required: true, description: 'The provider.' }) },
    resolve: (_, { input }, { use, caller }) => use.providers.create(caller, asInput(input)),
  }),
  updateProvider: t.field({
    type: Provider,
    description: 'Changes a provider, from the next turn on.',
    args: {
      provider: t.arg(providerArg),
      input: t.arg({ type: ProviderPatch, required: true, description: 'The changes.' }),
    },
    resolve: (_, { provider, input }, { use, caller }) =>
      use.providers.update(caller, provider, asInput(input)),
  }),
  orderProviders: t.field({
    type: [Provider],
    description: 'Sets the order that a turn falls back through when a provider fails.',
    args: {
      providers: t.arg.idList({
        required: true,
        description: 'Ids or slugs. Those left out follow, as they were.',
      }),
    },
    resolve: (_, { providers }, { use, caller }) => use.providers.reorder(caller, providers),
  }),
  testProvider: t.field({
    type: ProviderTest,
    description:
      'Has this provider alone call a tool, read the result and answer. The tokens count against the month.',
    args: { provider: t.arg(providerArg) },
    resolve: (_, { provider }, { use, caller }) => use.providers.test(caller, provider),
  }),
  deleteProvider: t.id({
    description: 'Deletes a provider that no draft or published version names, and returns its id.',
    args: { provider: t.arg(providerArg) },
    resolve: async (_, { provider }, { use, caller }) => (await use.providers.delete(caller, provider)).id,
  }),
}));
