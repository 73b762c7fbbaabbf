import { VERSIONS_KEPT } from '../src/core/agents/drafts.js';
import type { AgentVersion as VersionRow } from '../src/core/agents/entities.js';
import type { VersionChange as Change } from '../src/core/agents/versions.js';
import { Agent } from './agent.js';
import { AgentConfig } from './agent-config.js';
import { agentArg, builder, present } from './builder.js';
import { load } from './loaders.js';

const AgentVersion = builder.objectRef<VersionRow>('AgentVersion').implement({
  description: "An agent's config as it was saved once. It never changes.",
  fields: (t) => ({
    version: t.exposeInt('version', { description: 'Its number, from 1.' }),
    published: t.boolean({
      description: 'Whether customers get it now.',
      resolve: async ({ agentId, version }, _, context) =>
        (await present(load.agent(context, agentId))).publishedVersion === version,
    }),
    config: t.expose('config', { type: AgentConfig, description: 'What was saved.' }),
    sharedPrompt: t.exposeString('sharedPrompt', {
      nullable: true,
      description: 'The text of promptTemplate, as it was then.',
    }),
    author: t.exposeString('author', {
      description: 'The name of the person or key that saved it, or "root".',
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was saved.' }),
    restoredFrom: t.exposeInt('restoredFrom', {
      nullable: true,
      description: 'The version that a rollback copied.',
    }),
    publishedBy: t.exposeString('publishedBy', {
      nullable: true,
      description: 'Who published it, if anyone did.',
    }),
    publishedAt: t.expose('publishedAt', { type: 'DateTime', nullable: true, description: 'When they did.' }),
  }),
});

const VersionChange = builder.objectRef<Change>('VersionChange').implement({
  description: 'One field that differs between two versions.',
  fields: (t) => ({
    field: t.exposeString('field', { description: "The field's JSON name, such as system_prompt." }),
    before: t.expose('before', { type: 'JSON', nullable: true, description: 'Its value in `from`.' }),
    after: t.expose('after', { type: 'JSON', nullable: true, description: 'Its value in `to`.' }),
    patch: t.exposeString('patch', {
      nullable: true,
      description: 'A unified diff, or null when over 1,000 lines differ.',
    }),
  }),
});

builder.objectField(Agent, 'versions', (t) =>
  t.field({
    type: [AgentVersion],
    description: `Its versions, newest first. ${VERSIONS_KEPT} are kept, always with the published one.`,
    extensions: { size: VERSIONS_KEPT },
    resolve: ({ id }, _, context) => load.versionsOfAgent(context, id),
  }),
);

builder.queryFields((t) => ({
  agentVersion: t.field({
    type: AgentVersion,
    description: 'One version of an agent.',
    args: { agent: t.arg(agentArg), version: t.arg.int({ required: true, description: 'Its number.' }) },
    resolve: (_, { agent, version }, { use, caller }) => use.versions.get(caller, agent, version),
  }),
  versionDiff: t.field({
    type: [VersionChange],
    description: 'What differs between any two versions of an agent.',
    args: {
      agent: t.arg(agentArg),
      from: t.arg.int({ required: true, description: 'The version to compare from.' }),
      to: t.arg.int({ required: true, description: 'The version to compare to.' }),
    },
    resolve: (_, { agent, from, to }, { use, caller }) => use.versions.diff(caller, agent, from, to),
  }),
}));
