import { describe, expect, test } from 'vitest';
import { PHONE, sharedBrowser } from '../support/browser.js';
import { sharedWorld } from '../support/gateway.js';
import { joined, PASSWORD } from '../support/members.js';
import { hasChromium } from '../support/storage.js';
import { driverOf, openConsole } from './driver.js';

describe.skipIf(!hasChromium)('logins in the console', { timeout: 180_000 }, () => {
  const world = sharedWorld({ model: false, cli: ['serve'] });
  const browser = sharedBrowser();
  const SPANISH_PHONE = { ...PHONE, locale: 'es-MX' };

  async function open(link, options = {}) {
    const page = await browser.newPage(options);
    await page.goto(link);
    return driverOf(page);
  }

  test('the owner makes the first account and invites a receptionist, who is out once removed', async () => {
    const owner = await open(/http\S+\/console\/join#\S+/.exec(world.gateway.output)[0]);
    await owner.field('Your name').fill('Owner');
    await owner.field('Email').fill('owner@example.com');
    await owner.field('New password').fill(PASSWORD);
    await owner.press('Create my account');
    await owner.go('Team');
    await owner.press('Invite someone');
    await owner.field('Email').fill('desk@example.com');
    await owner.submit('Invite');
    const link = await owner.field('Link').inputValue();
    await owner.sees('Invited');
    expect(await owner.accessibilityFaults()).toEqual([]);

    const desk = await open(link, SPANISH_PHONE);
    await desk.field('Tu nombre').fill('Recepción');
    await desk.field('Contraseña nueva').fill('corta');
    await desk.press('Crear mi cuenta');
    await desk.sees('Necesita al menos 10 caracteres');
    expect(await desk.accessibilityFaults()).toEqual([]);
    await desk.field('Contraseña nueva').fill(PASSWORD);
    await desk.press('Crear mi cuenta');
    await desk.page.locator('.shell').waitFor();

    await owner.page.reload();
    await owner.page.getByRole('row', { name: 'Recepción' }).getByRole('button', { name: 'Remove' }).click();
    await owner.submit('Confirm');
    await desk.sees('Olvidé mi contraseña');
    expect(await desk.accessibilityFaults()).toEqual([]);
    await owner.go('Changes');
    await owner.sees('Removed someone');
    expect(await owner.accessibilityFaults()).toEqual([]);
  });

  test('on a phone, a person moves between tenants, saves once over a cut line, and signs every tab out', async () => {
    const [first, second] = [await world.root.newTenant(), await world.root.newTenant()];
    const person = await joined(first, 'ADMIN', 'Dirección');
    await person.accept(await person.invitedBy(second));
    const { page, press, submit, field, go, sees, accessibilityFaults } = await openConsole(
      browser,
      person,
      '',
      SPANISH_PHONE,
    );
    for (const { tenant } of [second, first]) {
      await press('Menú');
      await page.locator('.tenant button').click();
      await page.getByRole('row', { name: tenant }).getByRole('button').click();
      await page.reload();
      await expect.poll(() => page.locator('.tenant').textContent(), { timeout: 20_000 }).toContain(tenant);
      expect(await page.locator('.links a[href$="/team"]').count()).toBe(Number(tenant === first.tenant));
    }

    await press('Menú');
    await go('Equipo');
    await sees(person.email);
    expect(await accessibilityFaults()).toEqual([]);
    await go('Claves');
    await press('Nueva clave');
    await field('Nombre').fill('Web');
    let cuts = 1;
    await page.route('**/graphql', async (route) => {
      if (!route.request().postData().includes('createApiKey') || cuts-- < 1) return route.fallback();
      await route.fetch();
      await route.abort();
    });
    await press('Crear');
    await sees('No hay conexión con Turno.');
    await submit('Crear');
    expect(await field('Clave').inputValue()).toMatch(/^turno_/);
    expect((await first.graphql('{ apiKeys { totalCount } }')).apiKeys.totalCount).toBe(2);
    await go('Cambios');
    await sees('Creó una clave');
    expect(await accessibilityFaults()).toEqual([]);
    expect(await page.evaluate(() => [document.documentElement.scrollWidth, document.cookie])).toEqual([
      PHONE.viewport.width,
      '',
    ]);

    await press('Menú');
    await press('Dirección');
    await press('Cambiar mi contraseña');
    await field('Contraseña').fill(PASSWORD);
    await field('Contraseña nueva').fill('otra contraseña');
    await press('Guardar');
    await page.getByRole('dialog', { name: 'Cambiar mi contraseña' }).waitFor({ state: 'detached' });
    await submit('Cancelar');
    expect((await person.signIn('otra contraseña')).status).toBe(200);
    expect(await accessibilityFaults()).toEqual([]);

    const tab = driverOf(await page.context().newPage());
    await tab.page.goto(page.url());
    await tab.sees('Creó una clave');
    await press('Salir');
    await tab.sees('Olvidé mi contraseña');
  });
});
