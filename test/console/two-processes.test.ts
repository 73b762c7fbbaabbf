import { describe, expect, test } from 'vitest';
import { sharedBrowser } from '../support/browser.js';
import { Client } from '../support/client.js';
import { eventually, sharedWorld, textsSent } from '../support/gateway.js';
import { joined } from '../support/members.js';
import { hasChromium, hasServers } from '../support/storage.js';
import { driverOf, openConsole } from './driver.js';

const PERSON = { type: 'exact', pattern: 'persona', response: 'Ya aviso', action: { type: 'handoff' } };
const MARTA = { from: { id: 1, is_bot: false, first_name: 'Marta' } };

describe.skipIf(!hasChromium || !hasServers)('the console on two processes', { timeout: 180_000 }, () => {
  const world = sharedWorld({ storage: 'servers', model: false });
  const browser = sharedBrowser();

  test('the inbox on one follows a customer on the other, and signing out ends the session on both', async () => {
    const other = await world.process().start();
    const admin = await world.root.newTenant();
    const { bot } = await world.botWith({ rules: [PERSON], fallback_mode: 'silent' }, admin);
    const here = await openConsole(browser, await joined(admin, 'OPERATOR', 'Eva'), '/inbox/waiting');
    await here.sees('Nobody is waiting');

    await bot.post(bot.text(1, 'persona', MARTA), other.url);
    await here.go('Marta');
    await here.sees('Ya aviso');
    await bot.post(bot.text(1, 'Me duele una muela', MARTA), other.url);
    await here.page.getByRole('log').getByText('Me duele una muela').waitFor();

    // A cookie is for a host, whatever the port, so this tab is signed in as it would be behind a load balancer.
    const there = driverOf(await here.page.context().newPage());
    await there.page.goto(here.page.url().replace(world.gateway.url, other.url));
    await there.page.getByRole('log').getByText('Me duele una muela').waitFor();
    await here.field('Write a reply').fill('Ven a las cinco');
    await here.press('Send');
    expect(await textsSent(bot, 1, 2)).toEqual(['Ya aviso', 'Ven a las cinco']);
    await there.page
      .getByRole('log')
      .getByText(/Eva · .*✓ Sent/)
      .waitFor();
    await there.sees('Nobody is waiting');

    const cookie = (await here.page.context().cookies())
      .map(({ name, value }) => `${name}=${value}`)
      .join('; ');
    const statuses = () =>
      Promise.all(
        [world.gateway, other].map(async (gateway) => {
          const copy = new Client(gateway, null, admin.tenant, { cookie, 'x-turno-console': '1' });
          return (await copy.request('POST', '/graphql', { query: '{ inbox { waiting } }' })).status;
        }),
      );
    expect(await statuses()).toEqual([200, 200]);
    await here.press('Sign out');
    for (const { page } of [here, there]) await page.locator('input[type=password]').waitFor();
    await eventually(async () => expect(await statuses()).toEqual([401, 401]), 5000);
  });
});
