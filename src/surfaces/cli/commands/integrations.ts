import type { Command } from 'commander';
import type { IntegrationJson, LogLineJson } from '../../../features/integrations/json.js';
import { handle, repeated, subcommand, wholeNumber } from '../command.js';
import { Failure } from '../failure.js';
import { type Like, PAGE_INFO, type Selected } from '../graphql.js';
import { confirm, type JsonObject, readData } from '../input.js';
import { details, localTime } from '../output.js';

const INTEGRATION =
  'slug name description version installedVersion status statusReason consecutiveFailures configSchema config secretsSet tools { id slug name description inputSchema }';

interface ConfigFlags {
  data?: string;
  fromEnv?: string[];
}

function integrationText(integration: Selected<'Integration', typeof INTEGRATION>): string {
  const { slug, name, version, status, status_reason, secrets_set, tools } = integration;
  const { properties = {}, required = [] } = Object(integration.config_schema);
  const fields = Object.keys(properties).map((key) => {
    if (secrets_set.includes(key)) return [`config.${key}`, 'set, and secret'];
    const unset = required.includes(key) ? 'required' : 'optional';
    return [`config.${key}`, JSON.stringify(Object(integration.config)[key]) ?? `not set, ${unset}`];
  });
  return details({
    slug,
    name,
    version,
    status,
    reason: status_reason ?? undefined,
    tools: tools.map(({ id }) => id).join(', '),
    ...Object.fromEntries(fields),
  });
}

async function configOf({ data, fromEnv = [] }: ConfigFlags): Promise<JsonObject> {
  const fields = fromEnv.map((pair) => {
    const [field, variable = ''] = pair.split('=');
    const value = process.env[variable];
    // The pair is not quoted, in case a shell has already put the secret in it.
    if (!value)
      throw new Failure('usage', '--from-env takes field=VARIABLE, with the name of a variable that is set.');
    return [field, value];
  });
  return { ...(await readData(data)), ...Object.fromEntries(fields) };
}

/** Adds `turno integrations`. `turno integration`, for authors, is in ../authoring. */
export function addIntegrationAdminCommands(program: Command): void {
  const integrations = subcommand(
    program,
    'integrations',
    "Install and look after the tenant's integrations.",
    [
      'turno integrations install discord --from-env webhook_url=DISCORD_WEBHOOK',
      'turno integrations activate discord',
    ],
  );

  handle(
    subcommand(integrations, 'list', 'List the catalog, with the status of each.', [
      'turno integrations list',
    ]),
    async ({ api, showTable }) => {
      const rows = await api.graphql(`{ result: integrations { ${INTEGRATION} } }`);
      showTable(
        rows satisfies Like<IntegrationJson>[],
        ({ slug, version, status, status_reason, description }) => ({
          slug,
          version,
          status,
          about: status_reason ?? description,
        }),
        'There are no integrations.',
      );
    },
  );

  handle(
    subcommand(integrations, 'get <slug>', 'Show an integration, with its tools and its config fields.', [
      'turno integrations get discord',
    ]),
    async ({ api, show }, slug) => {
      const found = await api.graphql(
        `query ($slug: ID!) { result: integration(slug: $slug) { ${INTEGRATION} } }`,
        { slug },
      );
      show(found, integrationText(found));
    },
  );

  addLifecycleCommands(integrations);

  handle(
    subcommand(integrations, 'test <slug>', 'Run its health check. Exits with 1 if it fails.', [
      'turno integrations test discord',
    ]),
    async ({ api, show }, slug) => {
      const result = await api.graphql(
        'mutation ($slug: ID!) { result: testIntegration(slug: $slug) { ok message durationMs } }',
        { slug },
      );
      show(result, `${result.ok ? 'passed' : 'FAILED'}  ${result.message}`);
      if (!result.ok) process.exitCode = 1;
    },
  );

  handle<{ limit: number }>(
    subcommand(integrations, 'logs <slug>', 'List its calls, tests and changes, newest first.', [
      'turno integrations logs discord --limit 100',
    ]).option('--limit <number>', 'how many', wholeNumber, 20),
    async ({ api, flags, showTable }, slug) => {
      const lines = await api.list(
        `query ($slug: ID!, $first: Int, $after: String) {
          result: integrationLogs(slug: $slug, first: $first, after: $after) {
            nodes { event level tool message durationMs createdAt } ${PAGE_INFO} } }`,
        { slug, first: flags.limit },
      );
      showTable(
        lines satisfies LogLineJson[],
        ({ created_at, level, event, tool, message }) => ({
          time: localTime(created_at),
          level,
          event,
          tool,
          message,
        }),
        'The log is empty.',
      );
    },
  );
}

function addLifecycleCommands(integrations: Command): void {
  for (const [verb, description] of [
    ['install', 'Install an integration. Its tools stay off until it is activated.'],
    ['configure', 'Change its config. What is left out stays, and null removes a field.'],
  ] as const) {
    handle<ConfigFlags>(
      subcommand(integrations, `${verb} <slug>`, description, [
        `turno integrations ${verb} discord --data @config.json`,
        `turno integrations ${verb} discord --from-env webhook_url=DISCORD_WEBHOOK`,
      ])
        .option('--data <json>', 'the config, as JSON, @file, or - for standard input')
        .option(
          '--from-env <field=VARIABLE>',
          'a field from the environment; repeat it for several',
          repeated,
        ),
      async ({ api, flags, show }, slug) => {
        const changed = await api.graphql(
          `mutation ($slug: ID!, $config: JSON!) { result: ${verb}Integration(slug: $slug, config: $config) { ${INTEGRATION} } }`,
          { slug, config: await configOf(flags) },
        );
        show(changed, integrationText(changed));
      },
    );
  }

  for (const [verb, description] of [
    ['activate', 'Give agents its tools.'],
    ['deactivate', 'Switch its tools off, and keep its config and data.'],
    ['uninstall', 'Delete the config, data and log of a deactivated integration.'],
  ] as const) {
    const command = subcommand(integrations, `${verb} <slug>`, description, [
      `turno integrations ${verb} discord`,
    ]);
    if (verb === 'uninstall') command.option('-y, --yes', 'do not ask first');
    handle<{ yes?: boolean }>(command, async ({ api, flags, show }, slug) => {
      if (verb === 'uninstall') await confirm(`Delete the config and data of ${slug}?`, flags.yes);
      const changed = await api.graphql(
        `mutation ($slug: ID!) { result: ${verb}Integration(slug: $slug) { ${INTEGRATION} } }`,
        { slug },
      );
      show(changed, `${changed.slug} is ${changed.status}.`);
    });
  }
}
