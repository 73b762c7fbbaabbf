import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { DESKTOP, PHONE, sharedBrowser } from '../support/browser.js';
import { sharedWorld } from '../support/gateway.js';
import { hasChromium } from '../support/storage.js';
import { openConsole } from './driver.js';

const SAMPLES = 'test/features/knowledge/samples';

describe.skipIf(!hasChromium)('the knowledge page', { timeout: 120_000 }, () => {
  const world = sharedWorld({ model: false, env: { TURNO_ALLOW_PRIVATE_URLS: 'true' } });
  const browser = sharedBrowser();

  test('asks which sheet, then shows what was read and where to check it, in Spanish on a phone', async () => {
    const admin = await world.root.newTenant();
    const { page, press, field, sees, submit, accessibilityFaults } = await openConsole(
      browser,
      admin,
      '/knowledge',
      { ...PHONE, locale: 'es-ES' },
    );
    await press('Añadir documento');
    await field('Archivo').setInputFiles(`${SAMPLES}/ferreteria.xlsx`);
    await press('Guardar');
    await field('Hoja').selectOption({ label: 'Todas' });
    await press('Guardar');
    await sees('Tornillo 4 x 50');
    await field('Buscar en él').fill('andamio');
    await expect
      .poll(() => page.locator('.read-row').allTextContents())
      .toEqual(['Máquina AndamioUna semana 64.00 €']);
    await submit('Cerrar');

    await press('Añadir documento');
    await field('Archivo').setInputFiles(`${SAMPLES}/clinica.docx`);
    await press('Guardar');
    await sees('tiene control de cambios');
    expect(await accessibilityFaults()).toEqual([]);
    await submit('Cerrar');
    await sees('Revísalo');
  });

  test('keeps the address of a page that is retitled, and says when a refresh failed', async () => {
    let status = 200;
    const site = createServer((_, response) =>
      response
        .writeHead(status, { 'content-type': 'text/html' })
        .end('<title>Bikes</title><p>$19<sup>99</sup>'),
    );
    await once(site.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => site.close());
    const url = `http://127.0.0.1:${site.address().port}/prices`;
    const { press, field, sees, submit, accessibilityFaults } = await openConsole(
      browser,
      await world.root.newTenant(),
      '/knowledge',
      DESKTOP,
    );
    await press('Add a document');
    await field('Take it from').selectOption('url');
    await field('Address').fill(url);
    await press('Save');
    await sees('$19.99');
    await submit('Close');

    await press('Edit');
    await field('Title').fill('Rentals');
    await field('Read it again').selectOption('168');
    await submit('Save');
    for (const text of ['Rentals', url, 'Every week']) await sees(text);
    status = 500;
    await press('Refresh');
    await sees(/is kept: the server answered 500/);
    expect(await accessibilityFaults()).toEqual([]);
  });
});
