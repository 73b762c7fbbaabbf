import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import QRCode from 'qrcode';
import { expect, test } from 'vitest';
import { inState, whatsappWorld } from '../../channels/whatsapp/setup.js';
import { textsSent } from '../../support/gateway.js';
import { notesFolder } from '../mcp/notes.js';
import { cliOf } from './turno.js';

const world = whatsappWorld({
  env: { TURNO_EMBEDDING_MODEL: 'test-embedder', TURNO_INTEGRATIONS_DIR: notesFolder() },
});

async function newTenant() {
  const admin = await world.root.newTenant();
  return { admin, cli: cliOf(admin) };
}

test('presets and templates are listed and installed', async () => {
  const { cli } = await newTenant();
  expect(await cli.run(['presets', 'list'])).toMatch(/^clinica .*patients/m);
  expect(await cli.run(['presets', 'install', 'clinica', '--language', 'en'])).toContain(
    'turno chat clinica',
  );
  expect(await cli.json(['templates', 'list'])).toContainEqual(
    expect.objectContaining({ id: 'soporte', rule_count: 9 }),
  );
  expect(await cli.json(['templates', 'create', 'soporte', '--name', 'Mi Soporte'])).toMatchObject({
    slug: 'mi-soporte',
    config: { language: 'es' },
  });
});

test('contacts are imported, added, edited, merged, found and exported', async () => {
  const { cli } = await newTenant();
  const file = cli.write('people.csv', 'Nombre;Celular;Edad\nAna López;+52 55 1234 5678;30\n');
  expect(await cli.run(['contacts', 'import', file, '--ignore', 'Edad', '--tag', 'patient'])).toContain(
    'Created 1',
  );
  const { id } = await cli.json(['contacts', 'create', '--name', 'Anita', '--tag', 'vip']);
  await cli.run(['contacts', 'update', id, '--email', 'ana@example.com']);
  await cli.run(['contacts', 'merge', '+525512345678', id]);
  expect(await cli.run(['contacts', 'list', '--search', 'lopez'])).toMatch(
    /Ana López .*ana@example.com +patient, vip/,
  );
  expect(await cli.run(['contacts', 'export'])).toContain("Ana López,'+525512345678,ana@example.com");
  expect(
    (
      await cli.json([
        'channels',
        'signing-secret',
        (await cli.json(['templates', 'create', 'soporte', '--name', 'Help'])).slug,
      ])
    ).secret,
  ).toMatch(/^[\w-]{43}$/);
});

test('records are imported with options, listed past one page, and exported', async () => {
  const { admin, cli } = await newTenant();
  await admin.graphql(`mutation { defineEntity(input: { name: "Products", access: SHARED, fields: [
    { key: "type", type: TEXT, unique: true }, { key: "unitPrice", type: NUMBER }] }) { id } }`);
  const rows = Array.from({ length: 120 }, (_, at) => `Té ${at};1,500;x;y\r\n`).join('');
  const file = cli.write('stock.csv', Buffer.from(`type;unitPrice;A;B\r\n${rows}`, 'latin1'));
  const command = [
    'records',
    'import',
    'products',
    file,
    '--ignore',
    'A',
    '--ignore',
    'B',
    '--decimal',
    'comma',
  ];

  expect(await cli.attempt(command)).toMatchObject({ code: 1, stderr: expect.stringContaining('encoding') });
  expect(await cli.run([...command, '--encoding', 'windows-1252'])).toBe(
    'Created 120, updated 0, unchanged 0.\n',
  );
  const listed = await cli.json(['records', 'list', 'products', '--limit', '110']);
  expect(new Set(listed.map(({ id }) => id)).size).toBe(110);
  expect(listed[0].data).toEqual({ type: expect.stringMatching(/^Té \d+$/), unitPrice: 1.5 });
  expect(await cli.run(['records', 'entities'])).toMatch(/products +Products +shared +type, unitPrice/);

  const input = await cli.run(['records', 'export', 'products']);
  expect(await cli.json(['records', 'import', 'products', '-'], { input })).toEqual({
    created: 0,
    updated: 0,
    unchanged: 120,
  });
});

test('a folder is uploaded with its progress, past a faulty file, until it is embedded', async () => {
  const { admin, cli } = await newTenant();
  mkdirSync(join(cli.cwd, 'docs'));
  cli.write('docs/empty.txt', '');
  cli.write('docs/logo.png', 'not a document');
  cli.write(
    'docs/parking.md',
    `# Parking\n\nIt is behind the bakery.\n\n# More\n\n${'We mend teeth. '.repeat(10_000)}`,
  );

  const { code, stdout, stderr } = await cli.attempt(['knowledge', 'upload', 'docs']);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/parking +markdown/)]);
  expect(stderr).toMatch(/docs\/empty.txt: The file is empty.\n\[2\/2\] docs\/parking.md: \d+ passages/);
  const { knowledgeStatus } = await admin.graphql('{ knowledgeStatus { passages embeddedPassages } }');
  expect(knowledgeStatus.embeddedPassages).toBe(knowledgeStatus.passages);

  const [{ id }] = await cli.json(['knowledge', 'list']);
  await cli.run(['knowledge', 'upload', cli.write('new.txt', 'Park by the river.'), '--replace', id]);
  expect(await cli.run(['knowledge', 'search', 'river'])).toBe('1. parking\nPark by the river.\n');
  expect(await cli.json(['knowledge', 'delete', id])).toEqual({ deleted: id });

  const workbook = ['knowledge', 'upload', resolve('test/features/knowledge/samples/ferreteria.xlsx')];
  expect((await cli.attempt(workbook)).stderr).toContain('Tienda, Alquiler');
  const [prices] = await cli.json([...workbook, '--sheet', 'all']);
  expect(await cli.run(['knowledge', 'show', prices.id])).toContain('Máquina: Andamio | Una semana: 64.00 €');
  expect((await cli.attempt(['knowledge', 'refresh', prices.id])).stderr).toContain(
    'did not come from a URL',
  );
});

test('a bot token comes from standard input or the environment, and is never printed', async () => {
  const { admin, cli } = await newTenant();
  const { slug } = await admin.createAgent({ rules: [{ type: 'exact', pattern: 'hi', response: 'Hello' }] });
  const [piped, set] = [world.telegram.addBot(), world.telegram.addBot()];
  const connect = ['channels', 'connect', 'telegram', slug];

  expect(await cli.attempt(connect)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('TELEGRAM_BOT_TOKEN'),
  });
  const printed = await cli.run([...connect, '--bot-token', '-'], { input: `${piped.token}\r\n` });
  await piped.post(piped.text(1, 'hi'));
  expect(await textsSent(piped, 1, 1)).toEqual(['Hello']);
  expect(printed).not.toContain(piped.token);

  const { id } = await cli.json(connect, { env: { TELEGRAM_BOT_TOKEN: set.token } });
  await cli.run(['channels', 'disconnect', id]);
  expect(await cli.run(['channels', 'list', '--agent', slug])).toMatch(
    new RegExp(`^${id} +telegram .* disconnected`, 'm'),
  );
});

test("WhatsApp's QR code is drawn, and the command ends as the pairing does", async () => {
  const { admin, cli } = await newTenant();
  const { slug } = await admin.createAgent();
  const connect = ['channels', 'connect', 'whatsapp', slug, '--no-wait'];

  const { stdout, stderr } = await cli.attempt([...connect, '--json']);
  const { id, pairing } = JSON.parse(stdout);
  expect(stderr).toContain(await QRCode.toString(pairing.qr, { type: 'terminal', small: true }));
  await world.whatsapp.offering(pairing).close(408);
  expect(await cli.attempt(['channels', 'qr', id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('timed out'),
  });

  const typed = await cli.attempt([...connect, '--phone', '+34 600 123 456']);
  const offer = (await inState(admin, id, 'PAIRING')).pairing;
  expect(typed.stderr).toContain(`type: ${offer.code}`);
  const waiting = cli.run(['channels', 'qr', id]);
  await world.whatsapp.addPhone().link(world.whatsapp.offering(offer));
  expect(await waiting).toMatch(/^state +connected$/m);
});

test('the Cloud API and the web chat are connected', async () => {
  const { admin, cli } = await newTenant();
  const { slug } = await admin.createAgent();
  const number = world.meta.addNumber();
  const env = {
    WHATSAPP_ACCESS_TOKEN: number.accessToken,
    WHATSAPP_APP_SECRET: number.appSecret,
    WHATSAPP_VERIFY_TOKEN: number.verifyToken,
  };
  const cloud = await cli.run(
    ['channels', 'connect', 'whatsapp-cloud', slug, '--phone-number-id', number.id],
    { env },
  );
  expect(cloud).toMatch(/^webhook +http.*\/webhooks\//m);

  const web = await cli.json(['channels', 'connect', 'web', slug, '--origin', 'https://clinic.example']);
  expect(web).toMatchObject({
    allowed_origins: ['https://clinic.example'],
    snippet: expect.stringContaining('widget.js'),
  });
});

test('an integration goes through its states, with its secret from the environment', async () => {
  const { cli } = await newTenant();
  const run = (verb, ...rest) =>
    cli.run(['integrations', verb, 'notes', ...rest], { env: { KEY: 'the-secret-key' } });

  expect(await run('get')).toMatch(/^config.key +not set, required$/m);
  expect(await run('install', '--from-env', 'key=KEY')).toMatch(/^config.key +set, and secret$/m);
  expect(JSON.parse(await run('configure', '--data', '{"deskName": "Front"}', '--json')).config).toEqual({
    deskName: 'Front',
  });
  await run('activate');
  expect(await cli.run(['integrations', 'list'])).toMatch(/^notes +1.0.0 +active/m);
  expect(await run('test')).toMatch(/^passed/);
  expect(await run('logs')).toMatch(/lifecycle .*Activated/);
  await run('deactivate');
  expect(await run('uninstall')).toBe('notes is uninstalled.\n');
});
