import { describe, expect, test } from 'vitest';
import { inState, whatsappWorld } from '../channels/whatsapp/setup.js';
import { addResource, book, daily, day } from '../features/scheduling/setup.js';
import { PHONE, sharedBrowser } from '../support/browser.js';
import { eventually } from '../support/gateway.js';
import { hasChromium } from '../support/storage.js';
import { openConsole } from './driver.js';

const HOURS = { type: 'contains', pattern: 'hours', response: 'Nine to five' };
const MARKUP = '<img src=x onerror="alert(1)">';

describe.skipIf(!hasChromium)("the console's pages", { timeout: 120_000 }, () => {
  const world = whatsappWorld({ model: false, env: { TURNO_ALLOW_PRIVATE_URLS: 'true' } });
  const browser = sharedBrowser();
  const configOf = async (admin, { id }, fields) =>
    (await admin.graphql(`{ agent(agent: "${id}") { config { ${fields} } } }`)).agent.config;

  test('nodes are connected by dragging, and deleting one takes its edges along', async () => {
    const admin = await world.root.newTenant();
    const nodes = ['one', 'two'].map((id) => ({ id, type: 'say', text: id }));
    const agent = await admin.createAgent({ flow: { entry_node_id: 'one', nodes } });
    const { page, press, sees } = await openConsole(browser, admin, `/agents/${agent.slug}/flow`);
    await sees('unreachable');
    await page.locator('[data-id=one] .source').dragTo(page.locator('[data-id=two] .target'));
    await press('Save draft');
    await sees('Unpublished changes');
    expect((await configOf(admin, agent, 'flow')).flow.nodes[0].edges).toEqual([
      { to: 'two', condition: { type: 'always' } },
    ]);

    await page.locator('[data-id=two] .flow-node').click();
    await press('Delete node');
    await press('Save draft');
    await eventually(async () =>
      expect((await configOf(admin, agent, 'flow')).flow.nodes).toEqual([{ ...nodes[0], edges: [] }]),
    );
  });

  test('seen from Madrid, a booking in Mexico City is under its own day, and days off are marked', async () => {
    const admin = await world.root.newTenant();
    for (const name of ['Ana', 'Box']) await addResource(admin, { name, hours: daily('18:00', '23:00') });
    await book(admin, `${day(2)}T21:00`, { resource: 'Ana', name: 'Evening' });
    await admin.graphql(`mutation {
      all: addClosure(input: { from: "${day(3)}", note: "Fiesta" }) { id }
      one: addClosure(input: { from: "${day(4)}", resources: ["Box"] }) { id }
    }`);
    const operator = await admin.newKey('OPERATOR');
    const { page, field } = await openConsole(browser, operator, '/bookings/list', {
      timezoneId: 'Europe/Madrid',
    });
    for (const [ahead, shown] of [
      [2, /Evening/],
      [3, /Ana: Closed · Fiesta\s+Box: Closed · Fiesta\s+No bookings/],
      [4, /\(0\)\s+Box: Closed\s+No bookings/],
    ]) {
      await field('Date').fill(day(ahead));
      await eventually(async () => expect(await page.locator('main').innerText()).toMatch(shown));
    }
  });

  test("another editor's change is announced and kept, and a version can be rolled back to", async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent();
    const { press, submit, field, go, sees } = await openConsole(browser, admin, `/agents/${agent.slug}`);
    await field('Instructions').fill('Be brief.');
    await admin.graphql(
      `mutation { updateAgent(agent: "${agent.id}", input: { maxSteps: 3 }, publish: true) { id } }`,
    );
    await sees('Someone else has changed this agent.');
    await press('Save draft');
    await sees('This could not be done.');
    await press('Lay my changes over it');
    await press('Save draft');
    await sees('Unpublished changes');
    expect(await configOf(admin, agent, 'systemPrompt maxSteps')).toEqual({
      systemPrompt: 'Be brief.',
      maxSteps: 3,
    });

    await go('Versions');
    await press('Roll back');
    await submit('Confirm');
    await sees('Restored from 1');
  });

  test('a new rule shows in the dry run and the test chat, where markup stays text', async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent({ rules: [HOURS] });
    const { page, press, submit, field, sees } = await openConsole(
      browser,
      admin,
      `/agents/${agent.slug}/rules`,
    );
    await press('Add a rule');
    await field('All of these words or phrases').fill('price\ncost');
    await field('Reply').fill(MARKUP);
    await submit('Save');
    await field('Try a message').fill('what is the price or cost?');
    await sees('Rule 2 answers');
    await field('Write a test message').fill('cost price');
    await press('Send');
    expect(await page.locator('.start .bubble').innerText()).toBe(MARKUP);
  });

  test('entities, resources, documents, channels, providers and integrations are set up from their forms', async () => {
    const admin = await world.root.newTenant();
    const { press, submit, field, go, sees } = await openConsole(browser, admin, '/records');
    await press('New entity');
    await field('Name').fill('doctors');
    await field('Who sees a record').selectOption('SHARED');
    await field('Key').fill('name');
    await submit('Save');
    await press('New record');
    await field('name').fill('Dr Ruiz');
    await submit('Save');
    await press('Fields');
    await field('Key').fill('doctor');
    await submit('Save');
    await press('Import');
    await field('Excel or CSV file').setInputFiles({
      name: 'a.csv',
      mimeType: 'text/csv',
      buffer: Buffer.from('doctor\nDr Peña\n'),
    });
    await submit('Import');
    await sees('Dr Peña');
    await sees('Dr Ruiz');

    await go('Bookings');
    await press('New resource');
    await field('Person or room').fill('Room 1');
    await submit('Save');
    const [slot] = (
      await admin.graphql('query ($from: String) { availableSlots(from: $from) { startsAt } }', {
        from: new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 10),
      })
    ).availableSlots;
    const operator = await openConsole(browser, await admin.newKey('OPERATOR'), '/bookings');
    await operator.press('New booking');
    await operator.field('Day').fill(new Date(slot.startsAt).toLocaleDateString('sv'));
    await operator.page.locator('.free-times button').first().click();
    await operator.field('Name').fill('Ana');
    await operator.submit('Book');
    await operator.field('Date').fill(new Date(slot.startsAt).toLocaleDateString('sv'));
    await operator.sees('Ana');

    await go('Knowledge');
    await press('Add a document');
    await field('File').setInputFiles({
      name: 'Parking.md',
      mimeType: '',
      buffer: Buffer.from('Parking is free.'),
    });
    await press('Save');
    await sees('what your agents know');
    await submit('Close');
    await field("A customer's question").fill('parking');
    await sees('Parking is free.');

    await admin.createAgent();
    await go('Channels');
    await press('Connect: Telegram');
    await field("The bot's token").fill(world.telegram.addBot().token);
    await submit('Connect');
    await sees('Connected');

    await go('Integrations');
    await press('Set up');
    await field('Webhook url').fill('https://discord.com/api/webhooks/1/made-up');
    await submit('Install');
    await press('Turn on');
    await sees('Turn off');

    await go('Model providers');
    await press('Add a provider');
    await field('Name').fill('Local');
    await field('Address').fill(world.provider.url);
    await field('Model for conversations').fill('test-model');
    await submit('Save');
    await sees('1. Local');
  });

  test('the WhatsApp QR code is drawn until a phone is linked', async () => {
    const admin = await world.root.newTenant();
    await admin.createAgent();
    const { page, press, submit, sees } = await openConsole(browser, admin, '/channels');
    await press('Connect: WhatsApp');
    await submit('Show the QR code');
    const qr = page.getByRole('img', { name: 'QR code' });
    await qr.evaluate((image) => image.decode());

    const [{ id }] = (await admin.graphql('{ channels { nodes { id } } }')).channels.nodes;
    const phone = world.whatsapp.addPhone();
    await phone.link(world.whatsapp.offering((await inState(admin, id, 'PAIRING')).pairing));
    await sees(`+${phone.number}`);
    await qr.waitFor({ state: 'detached' });
  });

  test('an operator is offered only the pages that its key can use, in Spanish on a phone', async () => {
    const admin = await world.root.newTenant();
    const { page, press, go, sees } = await openConsole(
      browser,
      await admin.newKey('OPERATOR'),
      '/providers',
      { ...PHONE, locale: 'es-MX' },
    );
    await sees('Página no encontrada');
    await press('Menú');
    const names = await page.locator('.links a').allInnerTexts();
    expect(names).toEqual([
      'Bandeja',
      'Reservas',
      'Contactos',
      'Difusiones',
      'Registros',
      'Conocimiento',
      'Ejecuciones',
    ]);
    for (const name of names) {
      await go(name);
      await page.locator('.empty').first().waitFor();
      expect(await page.getByRole('alert').allInnerTexts()).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
      await press('Menú');
    }
  });

  test('a wrong token is refused, and the root token moves to another tenant', async () => {
    const admin = await world.root.newTenant();
    await admin.createAgent({ name: 'Front desk' });
    const { page, press, field, sees, accessibilityFaults } = await openConsole(browser, {
      target: admin.target,
      token: 'wrong',
    });
    await sees('The token is mistyped, or the key was revoked.');
    await field('Access token').fill(world.root.token);
    await press('Sign in');
    await page.locator('.tenant button').click();
    await page.getByRole('row', { name: admin.tenant }).getByRole('button').click();
    await sees('“Front desk” is ready.');
    expect(await accessibilityFaults()).toEqual([]);
  });
});
