import { describe, expect, test } from 'vitest';
import { shop } from '../features/campaigns/setup.js';
import { PHONE, sharedBrowser } from '../support/browser.js';
import { eventually, sharedWorld } from '../support/gateway.js';
import { hasChromium } from '../support/storage.js';
import { openConsole } from './driver.js';

describe.skipIf(!hasChromium)('broadcasts in the console', { timeout: 180_000 }, () => {
  const world = sharedWorld({ model: false });
  const browser = sharedBrowser();

  test('an admin records a consent, writes a broadcast, tests it, sends it and reads its results', async () => {
    const { admin, customer, whatsApp } = await shop(world);
    const ana = await customer({ name: 'Ana Paz', agreed: false });
    const eva = await (await whatsApp()).known();
    const { page, go, press, field, sees, submit, accessibilityFaults } = await openConsole(
      browser,
      admin,
      `/contacts/${ana.id}`,
    );
    await press('Record consent');
    await field('What they agreed to, and how').fill('Asked at the desk');
    await submit('Save');
    await sees('They have agreed');

    await go('Broadcasts');
    await press('New broadcast');
    await field('Name, for the team').fill('Winter sale');
    await field('Message').fill('Hola {{apodo}}');
    await press('Save draft');
    await sees('cannot fill in "apodo"');
    await field('Message').fill('Hola {{first_name}}, hay rebajas');
    await field('Buttons').fill('Ver ofertas');
    await submit('Save draft');
    await sees('It would reach 1 of the 2 who agreed');
    await sees('WhatsApp takes only a template');
    await sees('Hola, hay rebajas');

    await field('Name or phone').fill('ana');
    await press('Send test');
    await sees('The test was sent');
    expect(await accessibilityFaults()).toEqual([]);
    await press('Edit');
    await field('WhatsApp template').selectOption('offer (es)');
    await field('Text for {{1}}').fill('{{name}}');
    expect(await accessibilityFaults()).toEqual([]);
    await submit('Save draft');
    await press('Send…');
    await sees('It would reach 2 of the 2 who agreed');
    await submit('Send now');
    await sees('Finished');
    expect([ana.got(), eva.got()]).toEqual([
      ['Hola Ana, hay rebajas', 'Hola Ana, hay rebajas'],
      ['Eva Ruiz'],
    ]);

    await ana.say('BAJA');
    await field('Show').selectOption('OPTED_OUT');
    await eventually(async () =>
      expect(await page.locator('tbody').innerText()).toMatch(/^Ana Paz.*Opted out\s+Open$/s),
    );
    expect(await accessibilityFaults()).toEqual([]);

    const operator = await openConsole(browser, await admin.newKey('OPERATOR'), '/broadcasts', {
      ...PHONE,
      locale: 'es',
    });
    await operator.sees('Terminada');
    expect(await operator.page.locator('main').getByRole('button').count()).toBe(0);
  });
});
