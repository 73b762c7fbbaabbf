import { describe, expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { BOOKING, MENU } from '../../turns/flows/examples.js';
import { cliOf } from './turno.js';

const world = sharedWorld();
const GREETING = { type: 'exact', pattern: 'hola', response: '¡Hola!' };

async function newTenant() {
  const admin = await world.root.newTenant();
  return { admin, cli: cliOf(admin) };
}

test('an agent is created, changed, published, rolled back and deleted', async () => {
  const { admin, cli } = await newTenant();
  const rules = (response) => JSON.stringify({ rules: [{ ...GREETING, response }] });

  expect(await cli.run(['agents', 'create', '--name', 'Support Bot', '--data', rules('One')])).toContain(
    'support-bot',
  );
  await cli.run(['agents', 'update', 'support-bot', '--data', '-'], { input: rules('Two') });
  expect(await cli.run(['agents', 'list'])).toMatch(/^support-bot +Support Bot +active +1 +2$/m);
  expect(await cli.run(['agents', 'diff', 'support-bot'])).toMatch(/^\+.*"Two"/m);
  expect(await cli.run(['agents', 'test', 'support-bot', 'hola'])).toMatch(
    /path +rule\n\nTwo\n\nRULE.*\n0 +exact +yes/,
  );
  expect(await cli.json(['agents', 'test', 'support-bot', 'hola', '--version', '1'])).toMatchObject({
    response: 'One',
  });
  expect(await cli.run(['agents', 'run', 'support-bot', 'hola'])).toBe('One\n');

  await cli.run(['agents', 'publish', 'support-bot']);
  expect((await admin.run({ slug: 'support-bot' }, 'hola')).response).toBe('Two');
  await cli.run(['agents', 'rollback', 'support-bot', '1']);
  expect(await cli.run(['agents', 'versions', 'support-bot'])).toMatch(/\n3 +yes .* 1\n2 +- .*\n1 +- /);
  await cli.run(['agents', 'delete', 'support-bot']);
  expect((await cli.attempt(['agents', 'get', 'support-bot'])).code).toBe(4);
});

test('get has a flow line, and with --json what REST gives', async () => {
  const { admin, cli } = await newTenant();
  const agent = await admin.createAgent({ flow: BOOKING, schedules_enabled: true, handoff_enabled: true });
  expect(await cli.run(['agents', 'get', agent.slug])).toMatch(
    /^flow +3 nodes, 1 global node, entry: qualify$/m,
  );
  expect(await cli.json(['agents', 'get', agent.id])).toEqual(agent);
});

test('what get printed can be edited and sent back, but not over a later change', async () => {
  const { admin, cli } = await newTenant();
  const agent = await admin.createAgent({ flow: MENU });
  agent.config.flow.nodes[0].text = 'What now?';
  const command = [
    'agents',
    'update',
    agent.slug,
    '--data',
    `@${cli.write('edited.json', JSON.stringify(agent))}`,
  ];

  expect((await cli.json(command)).config).toEqual(agent.config);
  expect(await cli.attempt(command)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('version_conflict'),
  });
});

test('an export imports again to the same agent, in its own tenant and in another', async () => {
  const [here, there] = [await newTenant(), await newTenant()];
  const agent = await here.admin.createAgent({
    name: 'Recepción 🦷',
    status: 'paused',
    system_prompt: 'Line one\r\n\tLine two \u001b[31m \u009b \u202e',
    timezone: 'America/Lima',
    rules: [
      GREETING,
      { type: 'regex', pattern: ['^a\\d+$'], response: 'R', buttons: ['Sí'], action: { type: 'handoff' } },
    ],
    flow: BOOKING,
    schedules_enabled: true,
    handoff_enabled: true,
    fallback_messages: { 'es-MX': 'Perdón' },
    checks: [{ name: 'Greets', turns: [{ message: 'hola', expect: { path: 'rule' } }] }],
  });
  await here.cli.run(['agents', 'export', agent.slug, '-o', 'agent.json']);
  expect(await here.cli.json(['agents', 'import', 'agent.json'])).toMatchObject({
    id: agent.id,
    current_version: 1,
  });

  const input = await here.cli.run(['agents', 'export', agent.slug]);
  const copy = await there.cli.json(['agents', 'import', '-'], { input });
  expect([copy.name, copy.slug, copy.status, copy.config]).toEqual([
    agent.name,
    agent.slug,
    'paused',
    agent.config,
  ]);

  await here.admin.rest('PATCH', `/v1/agents/${agent.id}`, { flow: null });
  expect(await here.cli.run(['agents', 'export', agent.slug, '--version', '1'])).toBe(input);
  expect(await here.cli.json(['agents', 'import', 'agent.json', '--publish'])).toMatchObject({
    published_version: 3,
    config: agent.config,
  });
});

test('a failing check stops a publish and is named, and --force goes past it', async () => {
  const { admin, cli } = await newTenant();
  const checks = [{ name: 'Greets', turns: [{ message: 'hola', expect: { contains: 'hola' } }] }];
  const { slug } = await admin.createAgent({ rules: [GREETING], checks });
  await admin.rest('PATCH', `/v1/agents/${slug}`, { rules: [{ ...GREETING, response: 'Adiós' }] });

  expect(await cli.attempt(['agents', 'check', slug])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('FAILED  Greets'),
  });
  expect(await cli.attempt(['agents', 'publish', slug])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/checks_failed.*Greets.*--force/s),
  });
  expect((await cli.json(['agents', 'publish', slug, '--force'])).published_version).toBe(2);
});

test('a preview lists the real messages whose answer the draft would change', async () => {
  const { admin, cli } = await newTenant();
  const { slug } = await admin.createAgent({ rules: [{ ...GREETING, response: 'One' }] });
  for (const message of ['hola', '¡Hola!', 'adiós']) await admin.run({ slug }, message);
  expect(await cli.run(['agents', 'preview', slug])).toBe('Replayed 3 messages.\nNo answer would change.\n');
  await cli.run([
    'agents',
    'update',
    slug,
    '--data',
    JSON.stringify({ rules: [{ ...GREETING, response: 'Two' }] }),
  ]);
  expect(await cli.run(['agents', 'preview', slug])).toMatch(/^2 +¡Hola! +One +Two$/m);
});

test('a dry run that reaches a tool says why it has no reply', async () => {
  const { admin, cli } = await newTenant();
  const flow = { entry_node_id: 'find', nodes: [{ id: 'find', type: 'tool', tool: 'query_bookings' }] };
  const { slug } = await admin.createAgent({ flow, schedules_enabled: true });
  expect(await cli.run(['agents', 'test', slug, 'hola'])).toMatch(/node +find\n\nNo reply so far\./);
});

test("a run key runs an agent, and gets the fields of REST's answer", async () => {
  const { admin } = await newTenant();
  const agent = await admin.createAgent();
  const cli = cliOf(await admin.newKey('RUN'));

  const { run_id, session_id, ...expected } = await admin.run(agent, 'two words');
  expect(await cli.json(['agents', 'run', agent.slug, 'two', 'words'])).toEqual({
    ...expected,
    run_id: expect.any(String),
    session_id: expect.any(String),
  });
  expect((await cli.attempt(['agents', 'list'])).code).toBe(3);
});

describe('a JSON file', () => {
  test('may have a byte-order mark and CRLF', async () => {
    const { cli } = await newTenant();
    const file = cli.write('agent.json', '\ufeff{\r\n  "name": "Señor"\r\n}\r\n');
    expect((await cli.json(['agents', 'import', file])).name).toBe('Señor');
  });

  test.for([
    ['{\n  "name": "sk-secret",\n}', 'line 3, column 1'],
    ['{"name": sk-secret}', 'not valid JSON'],
    [Buffer.from('{"name": "Señor"}', 'latin1'), 'Save it as UTF-8'],
    ['[{"name": "A"}]', 'one JSON object'],
    ['', 'is empty'],
  ])('%# is refused with its cause, and is not quoted', async ([content, cause]) => {
    const cli = cliOf(world.root);
    const { code, stderr } = await cli.attempt([
      'agents',
      'create',
      '--data',
      `@${cli.write('a.json', content)}`,
    ]);
    expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
    expect(stderr).not.toContain('sk-secret');
  });
});

describe('chat', () => {
  test('keeps its session, presses a button by its number, and starts again on /new', async () => {
    const { admin, cli } = await newTenant();
    const { slug } = await admin.createAgent({ flow: MENU });
    const menu = 'What will it be?\n  [1] Order\n  [2] Hours\n';

    expect(await cli.run(['chat', slug], { input: 'hi\n1\n\n2\n2\nhi\n1\n/new\nhi\n/quit\nhi\n' })).toBe(
      `${menu}Your name?\nWhich size, 2?\n  [1] Small\n  [2] Large\nLarge for 2.\n${menu}Your name?\n${menu}`,
    );
  });

  test('talks to the draft when asked, and gives a script one line for each turn', async () => {
    const { admin, cli } = await newTenant();
    const { slug } = await admin.createAgent();
    await admin.rest('PATCH', `/v1/agents/${slug}`, { rules: [GREETING] });

    const lines = await cli.run(['chat', slug, '--draft', '--json'], { input: 'hola\nmore' });
    const [first, second] = lines
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect([first.response, second.path, second.session_id]).toEqual(['¡Hola!', 'llm', first.session_id]);
  });
});

test("a customer's escape codes reach no terminal, and --json keeps them as data", async () => {
  const { admin, cli } = await newTenant();
  const agent = await admin.createAgent();
  const message = 'one \u001b[2Jtwo\u001b]0;title\u0007 \u009b31mthree\r\u202e';
  const { run_id } = await admin.run(agent, message);

  const json = await cli.run(['runs', 'list', agent.slug, '--path', 'llm', '--since', '1h', '--json']);
  expect(JSON.parse(json)).toMatchObject([{ id: run_id, path: 'llm', input_message: message }]);
  const forPeople = [
    await cli.run(['runs', 'list']),
    await cli.run(['runs', 'get', run_id]),
    await cli.run(['agents', 'run', agent.slug, message]),
  ];
  for (const output of forPeople) expect(output).toContain('one two three');
  for (const output of [json, ...forPeople])
    expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
});
