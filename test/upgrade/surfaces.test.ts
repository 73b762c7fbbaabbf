import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { buildSchema, printSchema } from 'graphql';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { loadConfig } from '../../dist/src/app/config.js';
import { Client } from '../support/client.js';
import { ROOT_TOKEN, sharedWorld, World } from '../support/gateway.js';
import { scratchFolder } from '../support/storage.js';
import { connect } from '../surfaces/mcp/connect.js';
import { losses } from './answers.js';
import { schemaBreaks } from './json-schema.js';
import { manifestOf, ReleasedGateway, turno } from './processes.js';
import { BUILD_TIMEOUT, buildOf, CHECKOUT, RELEASES } from './releases.js';
import { exportBreaks, sdkFile, typeBreaks } from './sdk.js';
import { settingBreaks, variablesIn } from './settings.js';
import { cliBreaks, graphqlBreaks, mcpBreaks, openApiBreaks, schemaOf } from './surfaces.js';

const world = sharedWorld();

const toolsOf = async (client: Client) => (await (await connect(client)).sdk.listTools()).tools;
const commandsOf = async (build: string) =>
  JSON.parse(
    await turno(build, { NODE_OPTIONS: `--import=${new URL('./print-commands.mjs', import.meta.url)}` }),
  );

/** A copy with a change made in it. */
function changed<Value>(value: Value, change: (copy: Value) => unknown): Value {
  const copy = structuredClone(value);
  change(copy);
  return copy;
}

/** A text with each of these parts replaced. */
function edited(text: string, edits: Record<string, string>): string {
  return Object.entries(edits).reduce((result, [from, to]) => result.replace(from, to), text);
}

// After today's surface, each test compares two copies of the released one: one with additions, and one that is broken.
describe.for(RELEASES)('a program written against $commit', ({ commit, settings }) => {
  const old = new World();
  let build: string;
  let gateway: ReleasedGateway;
  let released: Client;

  beforeAll(async () => {
    build = await buildOf(commit);
    const { env } = await old.open({ start: false });
    // A later PGlite's files may not open in the release's, so it makes its own.
    gateway = new ReleasedGateway(build, { ...env, TURNO_DATA_DIR: scratchFolder() });
    released = new Client(await gateway.start(), ROOT_TOKEN);
  }, BUILD_TIMEOUT);

  afterAll(async () => {
    await gateway?.kill();
    await old.close();
  });

  test('finds the GraphQL schema', async () => {
    const schema = await schemaOf(released);
    expect(graphqlBreaks(schema, await schemaOf(world.root))).toEqual([]);

    const breaksOf = (edits) => graphqlBreaks(schema, buildSchema(edited(printSchema(schema), edits)));
    expect(
      breaksOf({ 'hasKey: Boolean!': 'hasKey: Boolean! added: Int', 'enum Role {': 'enum Role { ADDED' }),
    ).toEqual([]);
    expect(
      breaksOf({
        'hasKey: Boolean!': 'keyed: Boolean!',
        'input AgentInput {': 'input AgentInput { added: Int!',
        'limit: Int = 5': 'limit: Int = 6',
      }),
    ).toEqual([
      expect.stringContaining('added on input type AgentInput'),
      expect.stringContaining('Provider.hasKey was removed'),
      expect.stringContaining('searchKnowledge arg limit has changed defaultValue'),
    ]);
  });

  test('finds the OpenAPI document', async () => {
    const document = await released.rest('GET', '/openapi.json');
    expect(openApiBreaks(document, await world.root.rest('GET', '/openapi.json'))).toEqual([]);

    const path = '/api/tenants/{slug}/agents/{agent}/run';
    const breaksOf = (change) =>
      openApiBreaks(
        document,
        changed(document, ({ paths }) => {
          const run = paths[path].post;
          const [body, answer] = [run.requestBody, run.responses[200]].map(
            ({ content }) => content['application/json'].schema,
          );
          change({ paths, run, body, answer });
        }),
      ).map((text) => text.replace(path, 'run'));
    expect(
      breaksOf(({ paths, run, body, answer }) => {
        paths['/added'] = { post: run };
        run.parameters.push({ name: 'added', in: 'query', schema: {} });
        body.properties.added = answer.properties.added = { type: 'string' };
        answer.required.push('added');
      }),
    ).toEqual([]);
    expect(
      breaksOf(({ paths, run, body, answer }) => {
        delete paths['/v1/agents/{id}'].patch;
        run.parameters.push({ name: 'added', in: 'query', required: true, schema: {} });
        body.required.push('language');
        delete answer.properties.run_id;
      }),
    ).toEqual([
      'POST run parameters.query.added: is now required',
      'POST run body.language: is now required',
      'POST run 200.run_id: is gone',
      'PATCH /v1/agents/{id}: is gone',
    ]);
  });

  test('finds the schema of a flow', async () => {
    const [was, is] = await Promise.all(
      [released, world.root].map((client) => client.rest('GET', '/flow.schema.json')),
    );
    expect(schemaBreaks('input', [was, is], 'flow')).toEqual([]);

    const broken = JSON.parse(JSON.stringify(was).replaceAll('"say"', '"tell"'));
    expect(schemaBreaks('input', [was, broken], 'flow')).toContainEqual(
      expect.stringContaining('"say" is gone'),
    );
  });

  test('finds the MCP tools', async () => {
    const tools = await toolsOf(released);
    expect(mcpBreaks(tools, await toolsOf(world.root))).toEqual([]);

    const breaksOf = (change) =>
      mcpBreaks(
        tools,
        changed(tools, (copy) => change(Object.fromEntries(copy.map((tool) => [tool.name, tool])))),
      );
    expect(
      breaksOf(({ agents }) => {
        agents.inputSchema.properties.action.enum.push('added');
        agents.inputSchema.properties.added = { type: 'string' };
        agents.description = agents.description.replace('- delete(', '- delete(added?, ');
      }),
    ).toEqual([]);
    expect(
      breaksOf(({ agents, get_agent, knowledge }) => {
        get_agent.inputSchema.required.push('added');
        agents.description = agents.description.replace('- delete(', '- delete(added, ');
        knowledge.name = 'documents';
      }).sort(),
    ).toEqual([
      'agents delete.added: is now required',
      'get_agent.added: is now required',
      'knowledge: is gone',
    ]);
  });

  test('finds the commands and their flags', async () => {
    const program = await commandsOf(build);
    expect(cliBreaks(program, await commandsOf(CHECKOUT))).toEqual([]);

    const breaksOf = (change) =>
      cliBreaks(
        program,
        changed(program, ({ commands }) => change(commands)),
      );
    expect(
      breaksOf((commands) => {
        commands.added = commands.serve;
        commands.backup.flags['--added'] = { needed: false };
        commands.backup.arguments.push({ needed: false });
      }),
    ).toEqual([]);
    expect(
      breaksOf(({ serve, backup, restore, agents, integration }) => {
        delete serve.flags['--demo'];
        backup.arguments.push({ needed: true });
        restore.flags['--new-secret-key'].value = 'required';
        delete agents.commands.publish;
        agents.commands.run.arguments[1].variadic = false;
        agents.commands.list.flags['--url'].choices = ['one'];
        integration.commands.test.arguments[0].default = '..';
      }).sort(),
    ).toEqual([
      'turno agents list --url: has fewer choices',
      'turno agents publish: is gone',
      'turno agents run argument 2: takes only one value',
      'turno backup argument 2: is now required',
      'turno integration test argument 1: default changed',
      'turno restore --new-secret-key: takes its value differently',
      'turno serve --demo: is gone',
    ]);
  });

  test("can use the released CLI on today's gateway, and gets the same JSON from today's CLI", async () => {
    const admin = await world.root.newTenant();
    const env = { TURNO_URL: world.gateway.url, TURNO_TOKEN: ROOT_TOKEN, TURNO_TENANT: admin.tenant };
    await turno(build, env, 'presets', 'install', 'clinica');
    for (const command of ['agents list', 'agents export clinica', 'records entities']) {
      const [was, is] = await Promise.all(
        [build, CHECKOUT].map(async (folder) =>
          JSON.parse(await turno(folder, env, ...command.split(' '), '--json')),
        ),
      );
      expect(Object.keys(was)).not.toEqual([]);
      expect(losses(was, is, command)).toEqual([]);
    }
  });

  test('finds the settings', async () => {
    const names = variablesIn(build);
    const { loadConfig: load } = await import(join(build, settings));
    expect(variablesIn(CHECKOUT)).toEqual(expect.arrayContaining(names));
    expect(settingBreaks(names, load, loadConfig)).toEqual([]);

    expect(settingBreaks(names, load, (env) => ({ ...load(env), TURNO_ADDED: 1 }))).toEqual([]);
    const broken = ({ TURNO_MODEL, PORT, ...env }) =>
      load({
        ...env,
        PORT: PORT || '8080',
        ...(env.TURNO_LOG_LEVEL === 'silent' && { TURNO_LOG_LEVEL: 'gone' }),
      });
    expect(settingBreaks(names, load, broken)).toEqual(
      expect.arrayContaining([
        'PORT=: was 4000, is 8080',
        'TURNO_MODEL=a-name: was "a-name", is undefined',
        expect.stringContaining('TURNO_LOG_LEVEL=silent: is refused'),
      ]),
    );
  });

  test("finds the package's entry points, and the SDK's exports", async () => {
    const entries = ({ name, bin, exports }) => [name, ...Object.keys(bin), ...Object.keys(exports)];
    expect(entries(manifestOf(CHECKOUT))).toEqual(expect.arrayContaining(entries(manifestOf(build))));
    const sdk = { ...(await import(sdkFile(build, 'default'))) };
    expect(exportBreaks(sdk, { ...(await import(sdkFile(CHECKOUT, 'default'))) })).toEqual([]);

    expect(exportBreaks(sdk, { ...sdk, added: 1, EXTERNAL_TYPES: ['added', ...sdk.EXTERNAL_TYPES] })).toEqual(
      [],
    );
    const { defineAction, ...rest } = sdk;
    const EXTERNAL_TYPES = sdk.EXTERNAL_TYPES.filter((type) => type !== 'web');
    expect(exportBreaks(sdk, { ...rest, EXTERNAL_TYPES, MAX_MESSAGE_LENGTH: 1 }).sort()).toEqual([
      'EXTERNAL_TYPES: lacks web',
      'MAX_MESSAGE_LENGTH: changed',
      'defineAction: is gone',
    ]);
  });

  test("compiles against the SDK's types", async () => {
    expect(await typeBreaks(build, sdkFile(CHECKOUT, 'types'))).toEqual([]);

    const breaksOf = async (edits) => {
      const index = sdkFile(build, 'types');
      const folder = scratchFolder();
      cpSync(dirname(index), folder, { recursive: true });
      for (const file of readdirSync(folder).map((name) => join(folder, name)))
        writeFileSync(file, edited(readFileSync(file, 'utf8'), edits));
      writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
      return (await typeBreaks(build, join(folder, basename(index)))).map((fault) => fault.split(/[:(]/)[0]);
    };
    expect(
      await breaksOf({
        'staff: boolean;': 'staff: boolean; added: string;',
        'interface ChannelHost {': 'interface ChannelHost { added(): void;',
        'interface Channel {': 'interface Channel { added?(): void;',
        'interface Reply {': 'interface Reply { added?: string[];',
        "'sticker'": "'sticker' | 'added'",
      }),
    ).toEqual([]);
    expect(
      await breaksOf({
        'tenantId: string;': 'tenantId: string | null;',
        'offset?: number;': '',
        'interface Network {': 'interface Network { added(): void;',
        'function joinReplies(': 'function joinReplies(added: number, ',
        'retryAfterMs?: number;': '',
      }),
    ).toEqual(
      expect.arrayContaining([
        'IntegrationContext',
        'FindOptions',
        'Network',
        'joinReplies',
        expect.stringContaining('integrations/discord/'),
      ]),
    );
  });
});
