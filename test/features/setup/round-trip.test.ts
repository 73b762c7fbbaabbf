import { beforeAll, expect, test } from 'vitest';
import { storedRows } from '../../support/audit.js';
import { sharedWorld } from '../../support/gateway.js';
import { notesFolder } from '../../surfaces/mcp/notes.js';
import { addResource, addService, book, bookingsOf, day, setDiary } from '../scheduling/setup.js';
import { Folder, summary } from './folder.js';

const world = sharedWorld({
  env: { TURNO_INTEGRATIONS_DIR: notesFolder(), TURNO_ALLOW_PRIVATE_URLS: 'true' },
});
const PDF = Buffer.from('%PDF-1.4\n\xff\x00menu', 'latin1');
/** Each is somewhere in the tenant, and must be in no file. */
const PRIVATE = [
  'sk-provider',
  'notes-key',
  'T0001/B0002',
  'Paciente Privada',
  '5512345678',
  'whsec_',
  'query-key',
  'body-key',
  'header-key',
];
const TOOL = {
  slug: 'order',
  description: 'Finds an order.',
  method: 'POST',
  url: 'http://127.0.0.1:9/orders/{{id}}?api_key=query-key&lang=es',
  body: '{"password": "body-key", "id": "{{id}}"}',
  headers: { Authorization: 'Bearer header-key', Accept: 'application/json' },
};
let source;
let folder;

/** A tenant with one thing of each kind, which name each other by id wherever they can. */
beforeAll(async () => {
  source = await world.root.newTenant();
  const graphql = source.graphql.bind(source);
  await graphql(
    `mutation ($url: String!) {
    updateTenant(input: { country: "MX" }) { id }
    clinic: installPreset(preset: "clinica", timezone: "America/Mexico_City") { reused }
    shop: installPreset(preset: "tienda") { reused }
    createPromptTemplate(input: { name: "Tono", prompt: "Eres de {{negocio}}.\\r\\nSé breve." }) { id }
    createProvider(input: { name: "Propio", baseUrl: $url, chatModel: "m", apiKey: "sk-provider" }) { id }
    installIntegration(slug: "notes", config: { key: "notes-key", deskName: "Front" }) { slug }
    activateIntegration(slug: "notes") { slug }
    slack: createWebhook(input: { url: "http://127.0.0.1:9/services/T0001/B0002", events: ["record.created"] }) { secret }
    plain: createWebhook(input: { url: "http://127.0.0.1:9/hooks/turno", events: ["record.updated"] }) { secret }
    a: addDocument(input: { title: "Precios / año", content: "# Precios\\n\\nLimpieza: $500", format: MARKDOWN }) { id }
    b: addDocument(input: { title: "Precios / año", content: "Otro texto" }) { id }
    createContact(input: { name: "Paciente Privada", phone: "5512345678" }) { id }
    createBusinessRule(input: { entity: "patients", name: "Anotar", actions: [{ type: TOOL, tool: "integration:notes:take" }] }) { id }
  }`,
    { url: world.provider.url },
  );
  await graphql('mutation ($input: HttpToolInput!) { createHttpTool(input: $input) { id } }', {
    input: TOOL,
  });
  await addResource(source, { name: 'Sala Z/1' });
  const doctor = await addResource(source, { exceptions: [{ from: day(30), note: 'Congreso' }] });
  await addService(source, { name: 'Limpieza', minutes: 60, price: 500, resources: [doctor.id] });
  await setDiary(source, { quietHours: { from: '21:00', to: '08:00' }, currency: 'MXN' });
  await graphql(`mutation { addClosure(input: { from: "${day(40)}", resources: ["${doctor.id}"] }) { id } }`);
  await book(source, `${day(3)}T10:00`, { name: 'Paciente Privada', resource: doctor.id });
  const upload = (name) => source.rest('POST', `/api/tenants/${source.tenant}/files?name=${name}`, PDF);
  const [menu] = [await upload('Menú.pdf'), await upload('unused.pdf')];
  const { entity } = await graphql('{ entity(entity: "patients") { id } }');
  await source.createAgent({
    name: 'Recepción',
    provider: 'propio',
    tool_ids: ['http:order'],
    prompt_template: 'tono',
    prompt_values: { negocio: 'Sol' },
    system_prompt: 'Una línea.\nY otra.',
    tools_scope: { [entity.id]: ['query'] },
    flow: {
      entry_node_id: 'a',
      nodes: [{ id: 'a', type: 'say', text: 'Hola\n'.repeat(100), files: [menu.id] }],
    },
    checks: [{ name: 'Saluda', turns: [{ message: 'hola', expect: { contains: 'Hola' } }] }],
  });
  folder = await Folder.of(source);
});

test('the files have every kind of thing by name, and no id, secret or customer', () => {
  const paths = [...folder.files.keys()];
  expect(paths).toEqual(
    expect.arrayContaining([
      'agents/clinica.json',
      'agents/recepcion.md',
      'agents/recepcion.flow.nodes.a.text.md',
      'business_rules.json',
      'documents/precios-ano.md',
      'documents/precios-ano-2.md',
      'entities/patients.json',
      'files/menu.pdf',
      'integrations/notes.json',
      'prompts/tono.md',
    ]),
  );
  expect(paths).not.toContain('files/unused.pdf');
  const all = JSON.stringify([...folder.files]);
  expect(PRIVATE.filter((text) => all.includes(text))).toEqual([]);
  expect(all).not.toMatch(/[0-9a-f]{8}-[0-9a-f]{4}-/);
  expect(folder.json('services.json')[0].resources).toEqual(['Dra. Ana López']);
  expect(folder.json('agents/recepcion.json')).toMatchObject({
    system_prompt: { $text: 'agents/recepcion.md' },
    tools_scope: { patients: ['query'] },
    flow: { nodes: [{ files: ['Menú.pdf'] }] },
  });
});

test('applied to its own tenant, an export writes nothing', async () => {
  const { tenant } = await source.graphql('{ tenant { id } }');
  const rows = async () =>
    (await storedRows(world.gateway, tenant.id)).filter((row) => !/applySetup|jobs/.test(row));
  const before = await rows();
  expect(await folder.apply(source)).toMatchObject({ applied: false, changes: [], secrets: [] });
  expect(await rows()).toEqual(before);
});

test('an empty tenant gives the same bytes back, lists its secrets, and takes a booking', async () => {
  const target = await world.root.newTenant();
  const empty = await Folder.of(target);
  const preview = await folder.preview(target);
  expect((await Folder.of(target)).files).toEqual(empty.files);

  const plan = await folder.apply(target, { expect: preview.digest });
  expect(plan).toEqual({ ...preview, applied: true });
  expect(plan.checks_passed).toBe(1);
  expect(plan.secrets).toEqual([
    'providers/propio.api_key',
    'integrations/notes.key',
    'tools/order.url',
    'tools/order.body',
    'tools/order.headers.Authorization',
    'webhooks/127-0-0-1-9.url',
  ]);
  expect((await Folder.of(target)).files).toEqual(folder.files);
  expect(await folder.apply(target)).toMatchObject({ applied: false, changes: [], secrets: plan.secrets });

  const [{ id }] = (await target.graphql('{ files { nodes { id } } }')).files.nodes;
  const download = await fetch(`${world.gateway.url}/api/tenants/${target.tenant}/files/${id}`, {
    headers: { authorization: `Bearer ${target.token}` },
  });
  expect(Buffer.from(await download.arrayBuffer())).toEqual(PDF);
  const say = (message) => target.run({ slug: 'clinica' }, message, { external_ref: 'ana' });
  for (const message of [`quiero una limpieza el ${day(5)} a las 10`, 'Ana Ruiz', 'sí']) await say(message);
  expect(await bookingsOf(target, 'name')).toEqual([{ name: 'Ana Ruiz' }]);
});

test('secrets are filled in by name, are never shown, and outlast later edits', async () => {
  const target = await world.root.newTenant();
  const { secrets: names } = await folder.apply(target);
  const url = 'http://127.0.0.1:9/services/OTHER0003';
  const secrets = {
    ...Object.fromEntries(names.map((name) => [name, 'filled-secret'])),
    'webhooks/127-0-0-1-9.url': url,
    'tools/order.url': TOOL.url,
    'tools/order.body': TOOL.body,
  };
  const plan = await folder.apply(target, { secrets });
  expect(plan.secrets).toEqual([]);
  expect(plan.changes.map(({ fields }) => fields)).toEqual([
    ['api_key'],
    ['key'],
    ['url', 'body', 'headers.Authorization'],
    ['url'],
  ]);
  expect(JSON.stringify(plan)).not.toMatch(/filled-secret|OTHER0003|query-key|body-key/);
  expect((await folder.apply(target, { secrets })).changes).toEqual([]);
  expect((await Folder.of(target)).files).toEqual(folder.files);

  const edited = (await Folder.of(target))
    .edit('webhooks.json', ([hook]) => hook.events.push('booking.moved'))
    .edit('tools/order.json', (tool) => Object.assign(tool, { url: tool.url.replace('orders', 'v2') }))
    .edit('integrations/notes.json', ({ config }) => Object.assign(config, { deskName: 'Back' }));
  expect((await edited.apply(target)).secrets).toEqual([]);
  const now = await target.graphql(
    '{ httpTools { url } webhooks { url } integration(slug: "notes") { status secretsSet } }',
  );
  expect(now.httpTools[0].url).toBe(TOOL.url.replace('orders', 'v2'));
  expect(now.webhooks[0].url).toBe(url);
  expect(now.integration).toEqual({ status: 'ACTIVE', secretsSet: ['key'] });
  expect((await folder.refusal(target, { secrets: { 'providers/x.api_key': 'k' } })).lines[0]).toContain(
    'providers/propio.api_key',
  );
});

test('a webhook whose address is hidden is told of nothing', async () => {
  const target = await world.root.newTenant();
  await folder.apply(target);
  await target.graphql('mutation { createRecord(entity: "doctors", data: { name: "Eva" }) { id } }');
  const { tenant } = await target.graphql('{ tenant { id } }');
  expect(await world.gateway.sql('select from events where tenant_id = $1', [tenant.id])).toEqual([]);
});

test('an empty set-up with "delete" takes everything away', async () => {
  const target = await world.root.newTenant();
  const empty = await Folder.of(target);
  await folder.apply(target);
  await empty.apply(target, { allow: ['delete'] });
  expect((await Folder.of(target)).files).toEqual(empty.files);
});

test('root copies a tenant without the kinds that it leaves out, and a key cannot read another tenant', async () => {
  const target = await world.root.newTenant();
  const copy = `mutation { copySetup(from: "${source.tenant}", leaveOut: [WEBHOOKS]) { changes { action kind name } } }`;
  expect((await target.graphqlError(copy)).code).toBe('not_found');
  const { copySetup } = await world.root.actingOn(target).graphql(copy);
  expect(summary(copySetup)).toContain('CREATE AGENTS/clinica');
  const copied = await Folder.of(target);
  expect([...copied.files.keys()]).toEqual(
    [...folder.files.keys()].filter((path) => path !== 'webhooks.json'),
  );
});
