import { cases } from '../table.js';

const CONFIG = 'config: { webhook_url: "https://discord.com/api/webhooks/1/made-up-token" }';
const change = (name, rest = '') =>
  `mutation { ${name}Integration(slug: "discord", ${rest}) { status configuredAt } }`;
const after =
  (...steps) =>
  async (admin) => {
    for (const step of steps) await admin.graphql(step);
  };
const INSTALL = change('install', CONFIG);

// The gateways of tests resolve no names, so the health check reaches nothing.
export default cases({
  fixtures: after(INSTALL, change('activate'), change('deactivate')),
  rows: {
    'Query.integrations': { role: 'admin', namesNothing: true, call: () => '{ integrations { status } }' },
    'Query.integration': {
      role: 'admin',
      namesNothing: true,
      call: () => '{ integration(slug: "discord") { status } }',
    },
    'Query.brokenIntegrations': {
      role: 'root',
      namesNothing: true,
      call: () => '{ brokenIntegrations { folder } }',
    },
    'Query.integrationLogs': {
      role: 'admin',
      call: () => '{ integrationLogs(slug: "discord") { nodes { id } } }',
    },
    'Mutation.installIntegration': {
      role: 'admin',
      namesNothing: true,
      fixtures: after(),
      call: () => INSTALL,
    },
    'Mutation.configureIntegration': { role: 'admin', call: () => change('configure', CONFIG) },
    'Mutation.activateIntegration': { role: 'admin', call: () => change('activate') },
    'Mutation.deactivateIntegration': {
      role: 'admin',
      fixtures: after(INSTALL, change('activate')),
      call: () => change('deactivate'),
    },
    'Mutation.uninstallIntegration': { role: 'admin', call: () => change('uninstall') },
    'Mutation.testIntegration': {
      role: 'admin',
      call: () => 'mutation { testIntegration(slug: "discord") { ok } }',
    },
  },
});
