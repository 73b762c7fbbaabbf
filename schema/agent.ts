import type { AgentStatus as AgentStatusName } from '../src/core/agents/agent-input.js';
import type { Agent as AgentRow, AgentVersion } from '../src/core/agents/entities.js';
import { AgentConfig, configInputFields } from './agent-config.js';
import { agentArg, builder, enumOf, present, snakeKeys } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';
import type { Context } from './context.js';
import { load } from './loaders.js';

const AgentStatus = enumOf<AgentStatusName>('AgentStatus', 'Whether an agent answers.', {
  active: 'It answers.',
  paused: "It does not answer, for now. Channels' messages are kept as runs with no reply.",
  archived: 'It does not answer, and is kept for its history.',
});

const ABOUT = {
  name: 'What it is called.',
  slug: 'Its name in URLs and arguments.',
  status: 'Whether it answers.',
  force: 'Publish without running the checks.',
  expectedVersion:
    'The currentVersion that you read. If it has moved on, the change is refused as version_conflict.',
};

const draftOf = ({ id, currentVersion }: AgentRow, context: Context): Promise<AgentVersion> =>
  present(load.version(context, { agentId: id, version: currentVersion }));

export const Agent = builder.objectRef<AgentRow>('Agent').implement({
  description:
    'What answers customers: rules first, then a flow, then a model. Its config is for admins only.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    slug: t.exposeString('slug', { description: ABOUT.slug }),
    name: t.exposeString('name', { description: ABOUT.name }),
    status: t.expose('status', { type: AgentStatus, description: ABOUT.status }),
    currentVersion: t.exposeInt('currentVersion', { description: 'The latest saved version: the draft.' }),
    publishedVersion: t.exposeInt('publishedVersion', { description: 'The version that customers get.' }),
    config: t.field({
      type: AgentConfig,
      description: 'The config of currentVersion.',
      resolve: async (agent, _, context) => (await draftOf(agent, context)).config,
    }),
    sharedPromptChanged: t.boolean({
      description:
        'Whether its prompt template has changed since the draft took its text. Save promptTemplate again to take it up.',
      resolve: async (agent, _, context) =>
        context.use.promptTemplates.changedSince(context.caller, await draftOf(agent, context)),
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was created.' }),
    updatedAt: t.expose('updatedAt', { type: 'DateTime', description: 'When it was last changed.' }),
  }),
});

const AgentConnection = connectionOf(Agent);

const AgentInput = builder.inputType('AgentInput', {
  description: 'A new agent. Only the name is needed.',
  fields: (t) => ({
    name: t.string({ required: true, description: ABOUT.name }),
    slug: t.string({ description: `${ABOUT.slug} Made from the name if left out.` }),
    status: t.field({ type: AgentStatus, description: ABOUT.status }),
    ...configInputFields(t),
  }),
});

const AgentPatch = builder.inputType('AgentPatch', {
  description: 'Changes to an agent. What is left out stays; a list or a map is replaced whole.',
  fields: (t) => ({
    name: t.string({ description: ABOUT.name }),
    slug: t.string({ description: ABOUT.slug }),
    status: t.field({ type: AgentStatus, description: ABOUT.status }),
    ...configInputFields(t),
  }),
});

builder.queryFields((t) => ({
  agent: t.field({
    type: Agent,
    nullable: true,
    description: 'One agent.',
    args: { agent: t.arg(agentArg) },
    resolve: (_, { agent }, { use, caller }) => use.agents.get(caller, agent),
  }),
  agents: t.field({
    type: AgentConnection,
    description: "The tenant's agents.",
    args: pageArgs,
    resolve: (_, page, { use, caller }) => use.agents.list(caller, page),
  }),
}));

builder.mutationFields((t) => ({
  createAgent: t.field({
    type: Agent,
    description: 'Creates an agent, and publishes its version 1.',
    args: { input: t.arg({ type: AgentInput, required: true, description: 'The agent.' }) },
    resolve: (_, { input }, { use, caller }) => use.agents.create(caller, snakeKeys(input)),
  }),
  updateAgent: t.field({
    type: Agent,
    description: 'Name, slug and status apply at once. A change of anything else is saved as a draft.',
    args: {
      agent: t.arg(agentArg),
      input: t.arg({ type: AgentPatch, required: true, description: 'The changes.' }),
      expectedVersion: t.arg.int({ description: ABOUT.expectedVersion }),
      expectedName: t.arg.string({
        description: 'The name that you read. A rename makes no version, so only this notices one.',
      }),
      publish: t.arg.boolean({ description: 'Also publish the draft. If a check fails, nothing is saved.' }),
      force: t.arg.boolean({ description: ABOUT.force }),
    },
    resolve: (_, { agent, input, expectedName, ...options }, { use, caller }) =>
      use.agents.update(caller, agent, snakeKeys({ ...input, ...options }), expectedName),
  }),
  publishAgent: t.field({
    type: Agent,
    description: 'Gives customers the draft, from their next message on, if its checks pass.',
    args: {
      agent: t.arg(agentArg),
      expectedVersion: t.arg.int({ description: ABOUT.expectedVersion }),
      force: t.arg.boolean({ description: ABOUT.force }),
    },
    resolve: (_, { agent, ...options }, { use, caller }) =>
      use.agents.publish(caller, agent, snakeKeys(options)),
  }),
  rollbackAgent: t.field({
    type: Agent,
    description: 'Copies an old version to a new one, and publishes it.',
    args: {
      agent: t.arg(agentArg),
      version: t.arg.int({ required: true, description: 'The version to copy.' }),
      asDraft: t.arg.boolean({
        description: 'Customers keep what they have. With the published version, it drops the draft.',
      }),
      expectedVersion: t.arg.int({ description: ABOUT.expectedVersion }),
      expectedPublishedVersion: t.arg.int({ description: 'The same for publishedVersion.' }),
    },
    resolve: (_, { agent, version, ...options }, { use, caller }) =>
      use.agents.rollback(caller, agent, version, options),
  }),
  deleteAgent: t.id({
    description: 'Deletes an agent with its versions, channels, conversations and runs, and returns its id.',
    args: { agent: t.arg(agentArg) },
    resolve: async (_, { agent }, { use, caller }) => (await use.agents.delete(caller, agent)).id,
  }),
}));
