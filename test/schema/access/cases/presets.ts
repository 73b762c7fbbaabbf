import { addResource } from '../../../features/scheduling/setup.js';
import { cases } from '../table.js';

export default cases({
  async fixtures(admin) {
    await addResource(admin, { name: 'Dra. Ana (ejemplo)' });
    return { agent: (await admin.createAgent({})).id };
  },
  rows: {
    // The lists are the same for all, so the tenant's id is what makes the answers differ.
    'Query.agentTemplates': {
      role: 'admin',
      namesNothing: true,
      call: () => '{ agentTemplates { id } tenant { id } }',
    },
    'Query.presets': { role: 'admin', namesNothing: true, call: () => '{ presets { id } tenant { id } }' },
    'Query.samples': {
      role: 'admin',
      namesNothing: true,
      call: () => '{ samples { resources } tenant { id } }',
    },
    'Mutation.removeSamples': {
      role: 'admin',
      namesNothing: true,
      call: () => 'mutation { removeSamples { resources } }',
    },
    'Mutation.createAgentFromTemplate': {
      role: 'admin',
      namesNothing: true,
      call: () => 'mutation { createAgentFromTemplate(template: "soporte", name: "Help") { id } }',
    },
    'Mutation.adoptPreset': {
      role: 'admin',
      call: ({ agent }) => `mutation { adoptPreset(agent: "${agent}", preset: "soporte") { id } }`,
    },
    'Mutation.installPreset': {
      role: 'admin',
      namesNothing: true,
      call: () => 'mutation { installPreset(preset: "tienda") { agent { id } } }',
    },
  },
});
