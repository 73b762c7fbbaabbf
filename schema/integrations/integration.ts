import type { TestResult } from '../../src/features/integrations/calls.js';
import type { BrokenIntegration as Broken } from '../../src/features/integrations/catalog.js';
import type { IntegrationView, ToolView } from '../../src/features/integrations/view.js';
import { builder, enumOf } from '../builder.js';

const IntegrationStatus = enumOf('IntegrationStatus', 'Where an integration stands for a tenant.', {
  registered: 'It is in the catalog, and was never installed.',
  installed: 'Its tables are made and its config is saved. It has not been activated yet.',
  active: 'Agents and rules can call its tools.',
  deactivated: 'Its tools are off. Its config and data are kept.',
  uninstalled: 'Its config and data were deleted.',
});

const IntegrationTool = builder.objectRef<ToolView>('IntegrationTool').implement({
  description: 'Something that an integration can do.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'Its name in toolIds, flows and rules: integration:<slug>:<tool>.' }),
    slug: t.exposeString('slug', { description: 'Its slug within the integration.' }),
    name: t.exposeString('name', { description: 'What it is called.' }),
    description: t.exposeString('description', { description: 'What a model is told of it.' }),
    inputSchema: t.expose('inputSchema', { type: 'JSON', description: 'The JSON Schema of its input.' }),
  }),
});

const Integration = builder.objectRef<IntegrationView>('Integration').implement({
  description: 'A package of tools, as this tenant has it.',
  fields: (t) => ({
    slug: t.exposeID('slug', { description: 'How it is named.' }),
    name: t.exposeString('name', { description: 'What it is called.' }),
    description: t.exposeString('description', { description: 'What it is for.' }),
    version: t.exposeString('version', {
      nullable: true,
      description: "Its folder's version. Null if that is gone or broken.",
    }),
    installedVersion: t.exposeString('installedVersion', {
      nullable: true,
      description: "The version that this tenant's tables are at.",
    }),
    status: t.expose('status', { type: IntegrationStatus, description: 'Where it stands.' }),
    statusReason: t.exposeString('statusReason', {
      nullable: true,
      description: 'Why Turno switched it off, if it did.',
    }),
    consecutiveFailures: t.exposeInt('consecutiveFailures', {
      description: 'Calls in a row that failed. At 10 it is deactivated.',
    }),
    configSchema: t.expose('configSchema', {
      type: 'JSON',
      nullable: true,
      description: 'The JSON Schema of its config.',
    }),
    config: t.expose('config', {
      type: 'JSON',
      nullable: true,
      description: 'The saved config, without its secrets.',
    }),
    secretsSet: t.exposeStringList('secretsSet', { description: 'The secret fields that have a value.' }),
    configuredAt: t.expose('configuredAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When the config was last saved.',
    }),
    tools: t.expose('tools', { type: [IntegrationTool], description: 'Its tools.' }),
  }),
});

const BrokenIntegration = builder.objectRef<Broken>('BrokenIntegration').implement({
  description: 'A folder that was left out of the catalog.',
  fields: (t) => ({
    folder: t.exposeString('folder', { description: "The folder's name." }),
    problems: t.exposeStringList('problems', { description: 'What is wrong with it.' }),
  }),
});

const IntegrationTest = builder.objectRef<TestResult>('IntegrationTest').implement({
  description: 'How a test of an integration went.',
  fields: (t) => ({
    ok: t.exposeBoolean('ok', { description: 'Whether it passed.' }),
    message: t.exposeString('message', { description: 'What was tried, or why it failed.' }),
    durationMs: t.exposeInt('durationMs', { description: 'How long it took.' }),
  }),
});

// A JSON scalar has no type, and the use case checks it.
const asInput = (config: unknown) => ({ config: config as Record<string, unknown> });

export const slugArg = { type: 'ID', required: true, description: "The integration's slug." } as const;

builder.queryFields((t) => ({
  integrations: t.field({
    type: [Integration],
    description: 'The catalog, with the status of each integration for this tenant.',
    resolve: (_, _args, { use, caller }) => use.integrations.list(caller),
  }),
  integration: t.field({
    type: Integration,
    nullable: true,
    description: 'One integration.',
    args: { slug: t.arg(slugArg) },
    resolve: (_, { slug }, { use, caller }) => use.integrations.get(caller, slug),
  }),
  brokenIntegrations: t.field({
    type: [BrokenIntegration],
    description: 'The folders that could not be loaded, and why. Needs the root token.',
    resolve: (_, _args, { use, caller }) => use.integrations.broken(caller),
  }),
}));

builder.mutationFields((t) => ({
  installIntegration: t.field({
    type: Integration,
    description:
      'Saves the config and runs the migrations, all or nothing. Its tools stay off until it is activated.',
    args: {
      slug: t.arg(slugArg),
      config: t.arg({ type: 'JSON', required: true, description: 'An object that fits its configSchema.' }),
    },
    resolve: (_, { slug, config }, { use, caller }) =>
      use.integrations.install(caller, slug, asInput(config)),
  }),
  configureIntegration: t.field({
    type: Integration,
    description: 'Changes the config. A URL with a new host needs the secrets to be given again.',
    args: {
      slug: t.arg(slugArg),
      config: t.arg({
        type: 'JSON',
        required: true,
        description: 'The fields to change. Null removes one, and what is left out stays.',
      }),
    },
    resolve: (_, { slug, config }, { use, caller }) =>
      use.integrations.configure(caller, slug, asInput(config)),
  }),
  activateIntegration: t.field({
    type: Integration,
    description: 'Gives agents and rules the tools of an installed or deactivated integration.',
    args: { slug: t.arg(slugArg) },
    resolve: (_, { slug }, { use, caller }) => use.integrations.activate(caller, slug),
  }),
  deactivateIntegration: t.field({
    type: Integration,
    description: 'Switches the tools of an active integration off, and keeps its config and data.',
    args: { slug: t.arg(slugArg) },
    resolve: (_, { slug }, { use, caller }) => use.integrations.deactivate(caller, slug),
  }),
  uninstallIntegration: t.field({
    type: Integration,
    description: "Deletes this tenant's config, data and log of a deactivated integration.",
    args: { slug: t.arg(slugArg) },
    resolve: (_, { slug }, { use, caller }) => use.integrations.uninstall(caller, slug),
  }),
  testIntegration: t.field({
    type: IntegrationTest,
    description: 'Loads its handlers, and runs its health check with the saved config. No tool is called.',
    args: { slug: t.arg(slugArg) },
    resolve: (_, { slug }, { use, caller }) => use.integrations.test(caller, slug),
  }),
}));
