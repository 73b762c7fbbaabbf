import type {
  InstalledPreset as Installed,
  PresetSummary,
  TemplateSummary,
} from '../src/features/presets/presets.js';
import type { Sample } from '../src/features/presets/samples.js';
import { Agent } from './agent.js';
import { agentArg, builder } from './builder.js';
import { Entity } from './records/entity.js';

const AgentTemplate = builder.objectRef<TemplateSummary>('AgentTemplate').implement({
  description: 'A ready-made agent.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'What createAgentFromTemplate calls it.' }),
    description: t.exposeString('description', { description: 'What it does.' }),
    ruleCount: t.exposeInt('ruleCount', { description: 'How many rules it comes with.' }),
  }),
});

const Preset = builder.objectRef<PresetSummary>('Preset').implement({
  description: 'The entities and the agent for one kind of business.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'What installPreset calls it, and the slug of its agent.' }),
    description: t.exposeString('description', { description: 'What it is for.' }),
    ruleCount: t.exposeInt('ruleCount', { description: 'How many rules its agent comes with.' }),
    entities: t.exposeStringList('entities', { description: 'The names of its entities.' }),
  }),
});

const InstalledPreset = builder.objectRef<Installed>('InstalledPreset').implement({
  description: 'What a preset consists of in this tenant.',
  fields: (t) => ({
    agent: t.expose('agent', { type: Agent, description: 'Its agent.' }),
    entities: t.expose('entities', { type: [Entity], description: 'Its entities.' }),
    reused: t.exposeStringList('reused', {
      description: 'The slugs of the agent and entities that were already there, and were left as they are.',
    }),
  }),
});

const namesOf =
  (kind: Sample['kind']) =>
  (samples: Sample[]): string[] =>
    samples.filter((sample) => sample.kind === kind).map(({ name }) => name);

const Samples = builder.objectRef<Sample[]>('Samples').implement({
  description: 'What the demo installed, and has not been renamed or changed since.',
  fields: (t) => ({
    agent: t.id({
      nullable: true,
      description: "The id of the demo's agent, while it is active.",
      resolve: (samples) => samples.find(({ kind }) => kind === 'agent')?.id,
    }),
    resources: t.stringList({ description: 'Their names.', resolve: namesOf('resource') }),
    bookings: t.int({
      description: 'How many confirmed bookings those resources have.',
      resolve: (samples) => namesOf('booking')(samples).length,
    }),
    services: t.stringList({ description: 'Their names.', resolve: namesOf('service') }),
    documents: t.stringList({ description: 'Their titles.', resolve: namesOf('document') }),
    records: t.stringList({
      description: 'The names in the records of doctors.',
      resolve: namesOf('record'),
    }),
  }),
});

const languageArg = { defaultValue: 'es', description: 'The language of its texts: "es" or "en".' };
const timezoneArg = { description: "The agent's time zone. The server's, if left out." };

builder.queryFields((t) => ({
  agentTemplates: t.field({
    type: [AgentTemplate],
    description: 'The templates that an agent can be made from.',
    resolve: (_, _args, { use, caller }) => use.presets.templates(caller),
  }),
  samples: t.field({
    type: Samples,
    nullable: true,
    description: 'What is left of the demo. Null if nothing is.',
    async resolve(_, _args, { use, caller }) {
      const samples = await use.samples.list(caller);
      return samples.length > 0 ? samples : null;
    },
  }),
  presets: t.field({
    type: [Preset],
    description: 'The presets that can be installed.',
    resolve: (_, _args, { use, caller }) => use.presets.list(caller),
  }),
}));

builder.mutationFields((t) => ({
  createAgentFromTemplate: t.field({
    type: Agent,
    description: 'Creates and publishes an agent with the rules, flow and prompt of a template.',
    args: {
      template: t.arg.id({ required: true, description: 'soporte, citas or ventas.' }),
      name: t.arg.string({ required: true, description: "The agent's name." }),
      language: t.arg.string(languageArg),
      timezone: t.arg.string(timezoneArg),
    },
    resolve: (_, input, { use, caller }) => use.presets.createAgent(caller, input),
  }),
  adoptPreset: t.field({
    type: Agent,
    description:
      "Saves a draft of an agent with today's flow, intents and guards of a template or a preset. Its rules, prompt and records stay.",
    args: {
      agent: t.arg(agentArg),
      preset: t.arg.id({ required: true, description: 'soporte, citas, ventas, taller, clinica or tienda.' }),
    },
    resolve: (_, { agent, preset }, { use, caller }) => use.presets.adopt(caller, agent, { preset }),
  }),
  removeSamples: t.field({
    type: Samples,
    description:
      "Deletes what is left of the demo, with its resources' bookings, pauses its agent, and says what went.",
    resolve: (_, _args, { use, caller }) => use.samples.remove(caller, use),
  }),
  installPreset: t.field({
    type: InstalledPreset,
    description:
      'Creates the entities and the agent of a preset, all or none. What is already there is reused unchanged; what does not fit is a conflict.',
    args: {
      preset: t.arg.id({ required: true, description: 'taller, clinica or tienda.' }),
      language: t.arg.string(languageArg),
      timezone: t.arg.string(timezoneArg),
    },
    resolve: (_, input, { use, caller }) => use.presets.install(caller, input),
  }),
}));
