import { describe, expect, test } from 'vitest';
import { offeredName } from '../../fakes/openai.js';
import { eventually, sharedWorld, textsSent } from '../../support/gateway.js';
import { addResource, book, day } from '../scheduling/setup.js';
import { effects, Folder, summary } from './folder.js';

const world = sharedWorld();
const rule = (response) => [{ type: 'exact', pattern: 'hi', response }];
const HELP = { slug: 'help', name: 'Help', rules: rule('Hello') };
const PETS = {
  slug: 'pets',
  name: 'Pets',
  access: 'shared',
  fields: [
    { key: 'name', type: 'text' },
    { key: 'zip', type: 'text' },
  ],
};
const answer = async (admin) => (await admin.run(HELP, 'hi')).replies[0].text;

async function tenantWith(files) {
  const admin = await world.root.newTenant();
  const folder = new Folder();
  for (const [path, content] of Object.entries(files)) folder.write(path, content);
  await folder.apply(admin);
  return { admin, folder };
}

async function withPet() {
  const made = await tenantWith({ 'entities/pets.json': PETS });
  await made.admin.graphql(
    'mutation { createRecord(entity: "pets", data: { name: "Rex", zip: "08001" }) { id } }',
  );
  const pet = async () =>
    (await made.admin.graphql('{ records(entity: "pets") { nodes { data } } }')).records.nodes[0].data;
  return { ...made, pet };
}

test('short files take their defaults, change nothing the second time, and an edit shows its lines', async () => {
  const { admin, folder } = await tenantWith({
    'agents/help.json': HELP,
    'resources.json': [
      { name: ' Sala  Ñ ', timezone: 'UTC', hours: [{ weekday: 'monday', from: '9:00', to: '12:00' }] },
    ],
    'diary.json': { closures: [{ from: '2001-01-01' }, { from: day(9) }] },
    'business_rules.json': [{ entity: 'Pets', name: 'A', actions: [{ type: 'set_field', field: 'zip' }] }],
    'entities/pets.json': PETS,
    'documents.json': [{ title: 'T', content: 'Text' }],
  });
  expect(await folder.apply(admin)).toMatchObject({ applied: false, changes: [] });
  const plan = await folder.write('agents/help.json', { ...HELP, rules: rule('Hola') }).apply(admin);
  expect(plan.changes).toMatchObject([{ action: 'update', name: 'help', fields: ['rules'] }]);
  expect(plan.changes[0].diff.join('\n')).toMatch(/^- +"response": "Hello"\n\+ +"response": "Hola"$/m);
  expect(await answer(admin)).toBe('Hola');
});

test('a fault in the last thing undoes all the others, and a channel of a deleted agent stays connected', async () => {
  const admin = await world.root.newTenant();
  const { bot } = await world.botWith(HELP, admin);
  const before = await Folder.of(admin);
  const folder = new Folder()
    .write('entities/pets.json', PETS)
    .write('documents.json', [{ title: 'T', content: 'Text' }])
    .write('business_rules.json', [
      { entity: 'pets', name: 'A', actions: [{ type: 'set_field', field: 'age' }] },
    ]);
  expect((await folder.refusal(admin)).lines).toEqual([
    expect.stringMatching(/^business_rules.json: \[0\].actions\[0\].field: .*age/),
  ]);
  const plan = await folder.remove('business_rules.json').preview(admin, { allow: ['delete'] });
  expect(effects(plan)).toEqual(['Its conversations (0) and its channels (1) go with it.']);
  expect((await Folder.of(admin)).files).toEqual(before.files);
  await bot.post(bot.text(1, 'hi'));
  expect(await textsSent(bot, 1, 1)).toEqual(['Hello']);
});

test('what the files lack is kept, with what would go, until deleting is allowed', async () => {
  const { admin, folder, pet } = await withPet();
  const kept = await folder.remove('entities/pets.json').write('agents/help.json', HELP).apply(admin);
  expect(summary(kept)).toEqual(['create agents/help', 'keep entities/pets']);
  expect(effects(kept)).toEqual(['Its records (1) go with it.']);
  expect(await pet()).toMatchObject({ name: 'Rex' });
  expect(summary(await folder.apply(admin, { allow: ['delete'] }))).toEqual(['delete entities/pets']);
  expect((await admin.graphql('{ entities { totalCount } }')).entities.totalCount).toBe(0);
});

test('a thing that the files still name is not deleted', async () => {
  const { admin, folder } = await tenantWith({
    'resources.json': [
      { name: 'Ana', timezone: 'UTC' },
      { name: 'Luis', timezone: 'UTC' },
    ],
    'services.json': [{ name: 'Cut', minutes: 30, resources: ['Ana', 'Luis'] }],
  });
  folder.edit('resources.json', (list) => list.pop());
  expect((await folder.refusal(admin, { allow: ['delete'] })).lines).toEqual([
    expect.stringMatching(/^services.json: \[0\].*Luis/),
  ]);
  expect((await Folder.of(admin)).json('resources.json')).toHaveLength(2);
});

test('a draft is left alone while its file is the published agent, and replaced only when allowed', async () => {
  const { admin, folder } = await tenantWith({ 'agents/help.json': HELP });
  await admin.rest('PATCH', '/v1/agents/help', { rules: rule('Draft') });
  expect((await admin.rest('GET', `/api/tenants/${admin.tenant}/setup`)).notes).toMatchObject([
    { path: 'agents/help' },
  ]);
  await folder.write('agents/help.json', { ...HELP, name: 'Renamed' }).apply(admin);
  expect((await admin.rest('GET', '/v1/agents/help')).config.rules[0].response).toBe('Draft');

  folder.write('agents/help.json', { ...HELP, rules: rule('File') });
  expect((await folder.preview(admin)).needs).toEqual(['overwrite_drafts']);
  expect((await folder.refusal(admin)).lines[0]).toMatch(/^agents\/help: Replaces an unpublished draft/);
  expect(await answer(admin)).toBe('Hello');
  await folder.apply(admin, { allow: ['overwrite_drafts'] });
  expect(await answer(admin)).toBe('File');
});

test('an agent takes up a prompt or a file that changes with it', async () => {
  const { admin, folder } = await tenantWith({
    'agents/help.json': { ...HELP, prompt_template: 'tone', files: ['menu.txt'] },
    'prompts/tone.json': { slug: 'tone', name: 'Tone', prompt: 'Be brief.' },
    'files.json': [{ name: 'menu.txt', content: { $bytes: 'files/menu.txt' } }],
    'files/menu.txt': 'Soup',
  });
  folder
    .edit('prompts/tone.json', (tone) => Object.assign(tone, { prompt: 'Be kind.' }))
    .write('files/menu.txt', 'Pie');
  const { changes } = await folder.apply(admin);
  expect(changes.map(({ fields }) => fields)).toEqual([['prompt'], ['content'], ['shared_prompt']]);
  const [id] = (await admin.rest('GET', '/v1/agents/help')).config.files;
  expect(await admin.rest('GET', `/api/tenants/${admin.tenant}/files/${id}`)).toBe('Pie');
  expect((await folder.apply(admin)).changes).toEqual([]);
});

test('stored values are altered or dropped only when that is allowed', async () => {
  const { admin, folder, pet } = await withPet();
  folder.edit('entities/pets.json', ({ fields }) => Object.assign(fields[1], { type: 'number' }));
  expect((await folder.refusal(admin)).lines[0]).toContain('"zip" (1), such as "08001" to 8001');
  folder.edit('entities/pets.json', ({ fields }) => fields.pop());
  expect((await folder.refusal(admin)).lines[0]).toMatch(/Deletes the values of "zip" \(1\).*allow delete/);
  expect(await pet()).toEqual({ name: 'Rex', zip: '08001' });
  await folder.apply(admin, { allow: ['delete'] });
  expect(await pet()).toEqual({ name: 'Rex' });
});

test("what a preview asks for to drop a field's values deletes nothing else", async () => {
  const { admin, folder, pet } = await withPet();
  const agent = await admin.createAgent();
  folder.edit('entities/pets.json', ({ fields }) => fields.pop());
  const { needs, digest } = await folder.preview(admin);
  const plan = await folder.apply(admin, { allow: needs, expect: digest });
  expect(summary(plan)).toEqual(['update entities/pets', `keep agents/${agent.slug}`]);
  expect(await pet()).toEqual({ name: 'Rex' });
});

test('a field is renamed together with the rule that uses it, and never under a rule that stays', async () => {
  const { admin, folder, pet } = await withPet();
  const rules = (field) => [
    { entity: 'pets', name: 'A', events: ['create'], actions: [{ type: 'set_field', field }] },
  ];
  await folder.write('business_rules.json', rules('zip')).apply(admin);
  folder.edit('entities/pets.json', ({ fields }) =>
    Object.assign(fields[1], { key: 'code', renamed_from: 'zip' }),
  );
  expect((await folder.remove('business_rules.json').refusal(admin)).lines[0]).toMatch(
    /^business_rules\/A: actions/,
  );
  await folder.write('business_rules.json', rules('code')).apply(admin);
  expect(await pet()).toEqual({ name: 'Rex', code: '08001' });
  expect((await Folder.of(admin)).json('business_rules.json')[0].enabled).toBe(true);
  expect((await folder.apply(admin)).changes).toEqual([]);
});

test('entities that point to each other are created', async () => {
  const pointing = (slug, entity) => ({
    ...PETS,
    slug,
    name: slug,
    fields: [{ key: 'to', type: 'relation', entity }],
  });
  const { admin } = await tenantWith({
    'entities/a.json': pointing('a', 'b'),
    'entities/b.json': pointing('b', 'a'),
  });
  expect((await Folder.of(admin)).json('entities/a.json').fields).toMatchObject([
    { type: 'relation', entity: 'b' },
  ]);
});

test('hours that strand a booking need a permission', async () => {
  const admin = await world.root.newTenant();
  await addResource(admin);
  await book(admin, `${day(3)}T10:00`);
  const folder = (await Folder.of(admin)).edit('resources.json', ([one]) =>
    one.exceptions.push({ from: day(3) }),
  );
  expect((await folder.refusal(admin)).lines[0]).toContain('upcoming bookings (1) outside the hours');
  expect((await folder.apply(admin, { allow: ['keep_bookings'] })).applied).toBe(true);
});

test('other changes than those of the preview are refused, and two applies at once create one agent', async () => {
  const admin = await world.root.newTenant();
  const folder = new Folder().write('agents/help.json', HELP);
  const { digest } = await folder.preview(admin);
  const plans = await Promise.all([folder.apply(admin), folder.apply(admin)]);
  expect(plans.map(({ applied }) => applied).sort()).toEqual([false, true]);
  folder.write('agents/help.json', { ...HELP, name: 'Other' });
  expect((await folder.refusal(admin, { expect: digest })).code).toBe('version_conflict');
});

describe('checks', () => {
  const asking = (contains) => ({
    ...HELP,
    knowledge_enabled: true,
    checks: [{ name: 'Parking', turns: [{ message: 'parking?', expect: { contains } }] }],
  });
  const searching = (body) =>
    body.messages.at(-1).role === 'tool'
      ? body.messages.at(-1).content
      : { calls: [{ name: offeredName(body, 'search_knowledge'), arguments: { query: 'parking' } }] };
  const documents = (content) => [{ title: 'Parking', content }];

  test('see the new documents, refuse on a failure, and leave no trace in a later search', async () => {
    world.provider.answer(searching);
    const { admin, folder } = await tenantWith({
      'agents/help.json': asking('free'),
      'documents.json': documents('Parking is free.'),
    });
    const asked = world.provider.requests.length;
    const { code, lines } = await folder
      .write('documents.json', documents('Parking is closed.'))
      .refusal(admin);
    expect(code).toBe('checks_failed');
    expect(lines).toEqual([expect.stringMatching(/^agents\/help.json: checks\[0\].turns\[0\]: Parking: /)]);
    expect(world.provider.requests.length - asked).toBe(2);
    expect((await admin.graphql('{ tenant { tokensThisMonth } }')).tenant.tokensThisMonth).toBeGreaterThan(0);
    expect((await admin.run(HELP, 'parking?')).replies[0].text).toContain('is free');
    expect((await folder.apply(admin, { skip_checks: true })).applied).toBe(true);
  });

  test('hold no lock and no connection while the model thinks', async () => {
    let reply;
    world.provider.answer(
      () =>
        new Promise((resolve) => {
          reply = resolve;
        }),
    );
    const admin = await world.root.newTenant();
    const applying = new Folder().write('agents/help.json', asking('free')).apply(admin);
    await eventually(() => expect(reply).toBeDefined());
    await admin.createAgent({ name: 'Meanwhile' });
    expect((await admin.request('GET', '/v1/agents/help')).status).toBe(404);
    reply('It is free');
    expect(await applying).toMatchObject({ applied: true, checks_passed: 1 });
  });
});

describe('files that were edited by hand', () => {
  const base = () =>
    new Folder()
      .write('agents/help.json', { ...HELP, system_prompt: { $text: 'agents/help.md' } })
      .write('agents/help.md', 'One\nTwo\n')
      .write('services.json', [{ name: 'Uñas / pies', minutes: 30 }]);

  test('a BOM, CRLF, a renamed file, other letter case and a README change nothing', async () => {
    const admin = await world.root.newTenant();
    await base().apply(admin);
    const folder = new Folder().write('README.md', 'Notes');
    for (const [path, { text }] of base().files) {
      const moved = path
        .replace('help.json', 'Mi agente.JSON')
        .replace('/', '\\')
        .replace('help.md', 'Help.md');
      folder.write(moved, `\ufeff${text.normalize('NFD').replaceAll('\n', '\r\n')}\r\n`);
    }
    expect((await folder.apply(admin, { allow: ['delete'] })).changes).toEqual([]);
  });

  test.for([
    [
      'services.json',
      '[\n{"name": "A", "minutes": 5,}]',
      /^services.json: is not valid JSON at line 2, column 28/,
    ],
    ['services.json', '[{"name": "A",\n"name": "B"}]', /^services.json: has "name" twice, again at line 2/],
    ['services.json', '', /^services.json: is not valid JSON at line 1/],
    ['services.json', '['.repeat(100_000), /^services.json: is nested more than/],
    ['services.json', { name: 'A' }, /^services.json: must be a list/],
    ['services.json', [null], /^services.json: \[0\]: /],
    [
      'services.json',
      [{ name: 'A', minutes: 5, prize: 1 }],
      /^services.json: \[0\].prize: is not a known field/,
    ],
    ['services.json', [{ name: 'A', minutes: 5, resources: ['Nadie'] }], /^services.json: \[0\].*Nadie/],
    [
      'services.json',
      [
        { name: 'Á', minutes: 5 },
        { name: 'a', minutes: 9 },
      ],
      /^services.json: \[1\]: "a" is also in services.json: \[0\]/,
    ],
    ['service.json', [], /^service.json: is no part of a set-up/],
    ['agent/x.json', {}, /^agent\/x.json: is no part of a set-up/],
    ['agents/x.jsn', {}, /^agents\/x.jsn: is not named by any JSON file/],
    ['agents/z.json', HELP, /^agents\/z.json: "help" is also in agents\/help.json/],
    ['agents/x.json', { name: 'X', slug: 'a/b' }, /^agents\/x.json: slug: must be lower-case/],
    [
      'agents/x.json',
      { name: 'X', slug: 'x', system_prompt: { $text: '../x.md' } },
      /^agents\/x.json: system_prompt: there is no file ..\/x.md/,
    ],
    [
      'agents/x.json',
      { name: 'X', slug: 'x', tools_scope: { cats: ['query'] } },
      /^agents\/x.json: tools_scope.cats: names no entity/,
    ],
    [
      'agents/x.json',
      { name: 'X', slug: 'x', files: ['a.pdf'] },
      /^agents\/x.json: files\[0\]: there is no file/,
    ],
    [
      'agents/x.json',
      { name: 'X', slug: 'x', flow: { entry_node_id: 'a', nodes: [] } },
      /^agents\/x.json: flow.entry_node_id: /,
    ],
    ['agents/help.md', Buffer.from('Año', 'latin1'), /^agents\/help.md: is not UTF-8/],
    ['turno.json', { format: 2 }, /^turno.json: must have "format": 1/],
  ])('%# %s is refused with its place', async ([path, content, expected]) => {
    expect((await base().write(path, content).refusal(world.root)).lines[0]).toMatch(expected);
  });

  test('no files, and too many, are refused', async () => {
    expect((await new Folder().refusal(world.root, { allow: ['delete'] })).message).toContain(
      'There is no set-up',
    );
    const many = new Folder();
    for (let number = 0; number <= 5000; number++) many.write(`${number}.md`, 'x');
    expect((await many.refusal(world.root)).code).toBe('too_large');
  });
});
