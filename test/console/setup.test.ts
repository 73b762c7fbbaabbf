import { describe, expect, test } from 'vitest';
import { addResource, addService } from '../features/scheduling/setup.js';
import { PHONE, sharedBrowser } from '../support/browser.js';
import { sharedWorld } from '../support/gateway.js';
import { joined } from '../support/members.js';
import { hasChromium } from '../support/storage.js';
import { openConsole } from './driver.js';

describe.skipIf(!hasChromium)('starting a tenant from another one', { timeout: 120_000 }, () => {
  const world = sharedWorld({ env: { TURNO_ALLOW_PRIVATE_URLS: 'true' } });
  const browser = sharedBrowser();

  async function clinic() {
    const source = await world.root.newTenant();
    await source.graphql(`mutation {
      installPreset(preset: "clinica") { reused }
      createWebhook(input: { url: "http://127.0.0.1:9/hook" }) { secret }
      createHttpTool(input: { slug: "seguros", description: "Covers", url: "http://127.0.0.1:9/a", headers: { Authorization: "theirs" } }) { id }
    }`);
    await addResource(source);
    await addService(source, { name: 'Limpieza' });
    return source;
  }

  test('root creates a tenant, sees what will be copied, and fills in a secret', async () => {
    const source = await clinic();
    const { page, press, field, sees, accessibilityFaults } = await openConsole(browser, world.root);
    await page.getByRole('button', { name: /Default/ }).click();
    await press('New tenant');
    await field('Name').fill('Clínica Luna');
    await field('Short name for addresses').fill('luna');
    await field("Start from another tenant's set-up").check();
    await press('Save');
    await field('Tenant').selectOption(source.tenant);
    await press('See what would be copied');
    await sees('Dra. Ana López');
    await field('HTTP tools › seguros › Header Authorization').fill('ours');
    expect(await accessibilityFaults()).toEqual([]);
    await press('Copy');
    await sees('The set-up was copied');
    const luna = world.root.actingOn({ tenant: 'luna' });
    expect(
      await luna.graphql('{ webhooks { id } httpTools { missingHeaders } agents { totalCount } }'),
    ).toEqual({
      webhooks: [],
      httpTools: [{ missingHeaders: [] }],
      agents: { totalCount: 1 },
    });
  });

  test('on a phone, an admin of two tenants must agree before a draft is replaced', async () => {
    const [source, target] = [await clinic(), await world.root.newTenant()];
    await target.createAgent({ name: 'Clinica' });
    await target.rest('PATCH', '/v1/agents/clinica', { system_prompt: 'A draft' });
    const person = await joined(target, 'ADMIN');
    const copy = `mutation { copySetup(from: "${source.tenant}") { applied } }`;
    expect((await person.graphqlError(copy)).code).toBe('not_found');
    await person.accept(await person.invitedBy(source, 'ADMIN'));

    const options = { ...PHONE, locale: 'es-MX' };
    const { page, press, field, sees, accessibilityFaults } = await openConsole(
      browser,
      person,
      '/settings/copy',
      options,
    );
    // Signing in opens whichever of the two comes first by name.
    await page.evaluate((slug) => sessionStorage.setItem('turno.console.tenant', slug), target.tenant);
    await page.reload();
    await field('Organización').selectOption(source.tenant);
    await press('Ver qué se copiaría');
    await sees('Reemplaza un borrador sin publicar');
    expect(await page.getByRole('button', { name: 'Copiar', exact: true }).isDisabled()).toBe(true);
    expect(await accessibilityFaults()).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
    await field('Reemplazar esos borradores').check();
    await press('Copiar');
    await sees('Completar Herramientas HTTP › seguros › Cabecera Authorization');
    expect((await target.rest('GET', '/v1/agents/clinica')).config.schedules_enabled).toBe(true);
  });
});
