import { type Command, Option } from 'commander';
import type { AgentJson, AgentSummaryJson } from '../../../core/agents/json.js';
import { handle, subcommand, wholeNumber } from '../command.js';
import { Failure } from '../failure.js';
import { PAGE_INFO } from '../graphql.js';
import { confirm, type JsonObject, readData, readJsonFile, writeOutput } from '../input.js';
import { jsonText } from '../output.js';
import { addCheckCommands } from './agent-checks.js';
import { agentPath, agentText, showSaved } from './agent-json.js';
import { addTeachingCommands } from './agent-teaching.js';
import { addTrialCommands } from './agent-trials.js';
import { addVersionCommands } from './agent-versions.js';

interface FieldFlags {
  name?: string;
  slug?: string;
  prompt?: string;
  status?: string;
  data?: string;
}

interface PublishFlags {
  publish?: boolean;
  force?: boolean;
}

export function addAgentCommands(program: Command): void {
  const agents = subcommand(
    program,
    'agents',
    'Build, test and publish agents. Name one by its slug or id.',
    [
      'turno agents create --name "Support Bot" --data @agent.json',
      'turno agents test support-bot "hola"',
      'turno agents publish support-bot',
    ],
  );

  handle(
    subcommand(agents, 'list', 'List the agents.', ['turno agents list --json']),
    async ({ api, showTable }) => {
      const rows = await api.list(
        `query ($first: Int, $after: String) {
      result: agents(first: $first, after: $after) {
        nodes { id slug name status currentVersion publishedVersion createdAt updatedAt } ${PAGE_INFO} } }`,
      );
      showTable(
        rows satisfies AgentSummaryJson[],
        ({ slug, name, status, published_version, current_version }) => ({
          slug,
          name,
          status,
          published: published_version,
          draft: current_version === published_version ? null : current_version,
        }),
        'There are no agents. Try: turno presets install clinica',
      );
    },
  );

  handle(
    subcommand(agents, 'get <agent>', "Show an agent's draft. --json gives all of it, with the whole flow.", [
      'turno agents get clinica',
      'turno agents get clinica --json | jq .config.flow',
    ]),
    async ({ api, show }, name) => {
      const agent = await api.rest<AgentJson>('GET', agentPath(name));
      show(agent, agentText(agent));
    },
  );

  addChangeCommands(agents);
  addVersionCommands(agents);
  addTrialCommands(agents);
  addCheckCommands(agents);
  addTeachingCommands(agents);
  addFileCommands(agents);
}

function withFieldOptions(command: Command): Command {
  return command
    .option('--name <name>', 'its display name')
    .option('--slug <slug>', 'how commands and URLs name it')
    .option('--prompt <text>', 'its system prompt')
    .addOption(
      new Option('--status <status>', 'only an active agent answers').choices([
        'active',
        'paused',
        'archived',
      ]),
    )
    .option('--data <json>', 'any fields, as JSON, @file, or - for standard input');
}

function withPublishOptions(command: Command): Command {
  return command
    .option('--publish', 'also publish the draft')
    .option('--force', 'with --publish, skip the checks');
}

/** Turns the output of `get --json` into an input, so that it can be edited and sent back. Other JSON is kept. */
function flattened(json: JsonObject): JsonObject {
  if (typeof json.config !== 'object' || !('current_version' in json)) return json;
  const { id, current_version, published_version, warnings, created_at, updated_at, config, ...fields } =
    json;
  return { ...config, ...fields };
}

/** Drops the flags that were left out, so that they do not overwrite fields of the JSON. */
function withoutUndefined(flags: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined));
}

function fieldsOf(json: JsonObject, { name, slug, status, prompt }: FieldFlags): JsonObject {
  return { ...flattened(json), ...withoutUndefined({ name, slug, status, system_prompt: prompt }) };
}

function addChangeCommands(agents: Command): void {
  handle<FieldFlags>(
    withFieldOptions(
      subcommand(agents, 'create', 'Create an agent, and publish its version 1.', [
        'turno agents create --name "Support Bot" --prompt "You help the patients of a dental clinic."',
        'turno agents create --data @agent.json',
      ]),
    ),
    async (context) => {
      const { api, flags } = context;
      const fields = fieldsOf(await readData(flags.data), flags);
      showSaved(context, 'Created', await api.rest('POST', await api.tenantPath('/agents-config'), fields));
    },
  );

  handle<FieldFlags & PublishFlags & { expectedVersion?: number }>(
    withPublishOptions(
      withFieldOptions(
        subcommand(
          agents,
          'update <agent>',
          'Change an agent. All but its name, slug and status is saved as a draft.',
          [
            'turno agents update clinica --status paused',
            `turno agents update clinica --data '{"flow": null}' --publish`,
            'turno agents update clinica --data @changes.json --expected-version 4',
          ],
        ),
      ),
    ).option('--expected-version <number>', 'refuse if the draft is no longer this version', wholeNumber),
    async (context, agent) => {
      const { api, flags } = context;
      const json = await readData(flags.data);
      const fields = fieldsOf(json, flags);
      if (Object.keys(fields).length === 0 && !flags.publish) {
        throw new Failure(
          'usage',
          'There is nothing to change. Give --data, --name, --slug, --prompt or --status.',
        );
      }
      const { publish, force, expectedVersion = json.current_version } = flags;
      const patch = { ...fields, ...withoutUndefined({ publish, force, expected_version: expectedVersion }) };
      showSaved(context, 'Updated', await api.rest('PATCH', agentPath(agent), patch));
    },
  );

  handle<{ yes?: boolean }>(
    subcommand(agents, 'delete <agent>', 'Delete an agent, with its versions, channels and conversations.', [
      'turno agents delete support-bot --yes',
    ]).option('-y, --yes', 'do not ask first'),
    async ({ api, flags, show }, agent) => {
      await confirm(`Delete ${agent}, with its channels and conversations?`, flags.yes);
      const id = await api.graphql('mutation ($agent: ID!) { result: deleteAgent(agent: $agent) }', {
        agent,
      });
      show({ deleted: id }, `Deleted ${agent}.`);
    },
  );
}

function addFileCommands(agents: Command): void {
  handle<{ output?: string; version?: number }>(
    subcommand(agents, 'export <agent>', "Write an agent's draft as JSON that import takes.", [
      'turno agents export clinica -o clinica.json',
    ])
      .option('-o, --output <file>', 'a file, in place of standard output')
      .option('--version <number>', 'another version than the draft', wholeNumber),
    async ({ api, flags }, agent) => {
      const { name, slug, status, config } = await api.rest<AgentJson>('GET', agentPath(agent));
      const source: JsonObject =
        flags.version === undefined
          ? config
          : await api.rest('GET', `${agentPath(agent)}/versions/${flags.version}`);
      const fields = Object.keys(config)
        .sort()
        .map((field) => [field, source[field]]);
      writeOutput(flags.output, `${jsonText({ name, slug, status, ...Object.fromEntries(fields) })}\n`);
    },
  );

  handle<FieldFlags & PublishFlags>(
    withPublishOptions(
      subcommand(
        agents,
        'import <file>',
        "Create the agent in a JSON file, or update the one that has the file's slug.",
        [
          'turno agents import clinica.json --publish',
          'turno agents export clinica | turno agents import - --slug clinica-2 --name "Second clinic"',
        ],
      ),
    )
      .option('--slug <slug>', "in place of the file's, to make a copy")
      .option('--name <name>', "in place of the file's"),
    async (context, file) => {
      const { api, flags } = context;
      const fields = fieldsOf(await readJsonFile(file), flags);
      if (typeof fields.slug === 'string' && fields.slug) {
        const patch = { ...fields, publish: flags.publish, force: flags.force };
        try {
          return showSaved(context, 'Updated', await api.rest('PATCH', agentPath(fields.slug), patch));
        } catch (error) {
          if (!(error instanceof Failure && error.code === 'not_found')) throw error;
        }
      }
      showSaved(context, 'Created', await api.rest('POST', await api.tenantPath('/agents-config'), fields));
    },
  );
}
