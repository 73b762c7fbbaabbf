import { z } from 'zod';
import { integrationJson, logLineJson, testResultJson } from '../../../features/integrations/json.js';
import { action, pageJson, paging, type Tool } from '../tool.js';

const slug = z.string().describe("The integration's slug, such as discord.");
const config = z.record(z.string(), z.unknown());

export const INTEGRATION_TOOLS: Tool[] = [
  {
    name: 'list_integrations',
    title: 'List integrations',
    action: action({
      summary:
        "Lists the catalog, each with its status, its config_schema and its tools. A tool's id is its name in an agent's tool_ids, rules and flow. Saved secrets are never shown.",
      readOnly: true,
      run: async ({ use, caller }) => ({
        integrations: (await use.integrations.list(caller)).map(integrationJson),
      }),
    }),
  },
  {
    name: 'install_integration',
    title: 'Install an integration',
    action: action({
      summary: 'Installs and configures an integration. Its tools stay off until activate_integration.',
      takes: { slug },
      passes: { config: config.optional().describe('It must fit the config_schema from list_integrations.') },
      run: async ({ use, caller }, { slug }, input) =>
        integrationJson(await use.integrations.install(caller, slug, input)),
    }),
  },
  {
    name: 'configure_integration',
    title: 'Configure an integration',
    action: action({
      summary: "Changes an installed integration's config.",
      takes: { slug },
      passes: {
        config: config.describe('The fields to change. Null removes one, and what is left out stays.'),
      },
      run: async ({ use, caller }, { slug }, input) =>
        integrationJson(await use.integrations.configure(caller, slug, input)),
    }),
  },
  {
    name: 'activate_integration',
    title: 'Activate an integration',
    action: action({
      summary: 'Gives agents the tools of an installed or deactivated integration.',
      takes: { slug },
      run: async ({ use, caller }, { slug }) =>
        integrationJson(await use.integrations.activate(caller, slug)),
    }),
  },
  {
    name: 'deactivate_integration',
    title: 'Deactivate an integration',
    action: action({
      summary: "Switches an integration's tools off, and keeps its config and data.",
      takes: { slug },
      run: async ({ use, caller }, { slug }) =>
        integrationJson(await use.integrations.deactivate(caller, slug)),
    }),
  },
  {
    name: 'test_integration',
    title: 'Test an integration',
    action: action({
      summary: 'Runs its health check with the saved config, and calls none of its tools.',
      takes: { slug },
      run: async ({ use, caller }, { slug }) => testResultJson(await use.integrations.test(caller, slug)),
    }),
  },
  {
    name: 'uninstall_integration',
    title: 'Uninstall an integration',
    action: action({
      summary: "Deletes an integration's config, data and log for good. An active one is deactivated first.",
      takes: { slug },
      // Clients written for Fyso know no tool that deactivates, and could otherwise never uninstall.
      run: async ({ use, caller }, { slug }) =>
        integrationJson(await use.integrations.uninstall(caller, slug, { deactivateFirst: true })),
    }),
  },
  {
    name: 'list_integration_logs',
    title: "Read an integration's log",
    action: action({
      summary: "Lists an integration's calls, tests, failures and changes of status, newest first.",
      readOnly: true,
      takes: { slug, ...paging },
      run: async ({ use, caller }, { slug, ...page }) =>
        pageJson('logs', await use.integrations.logs(caller, slug, page), logLineJson),
    }),
  },
];
