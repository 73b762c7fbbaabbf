import { readFile } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { addResource, book, day } from '../features/scheduling/setup.js';
import { PHONE, sharedBrowser } from '../support/browser.js';
import { eventually, sharedWorld } from '../support/gateway.js';
import { hasChromium } from '../support/storage.js';
import { openConsole } from './driver.js';

describe.skipIf(!hasChromium)("the owner's pages, on a phone and in Spanish", { timeout: 120_000 }, () => {
  const world = sharedWorld();
  const browser = sharedBrowser();

  async function open(client, path: string) {
    const opened = await openConsole(browser, client, path, { ...PHONE, locale: 'es-MX' });
    const { page, press, accessibilityFaults } = opened;
    return {
      ...opened,
      async isSound() {
        expect(await accessibilityFaults()).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
      },
      async download(button: string) {
        const [file] = await Promise.all([page.waitForEvent('download'), press(button)]);
        return readFile(await file.path(), 'utf8');
      },
    };
  }

  test('a report has an unknown cost until prices are typed, and is exported', async () => {
    world.provider.answer(() => 'Sí');
    const admin = await world.root.newTenant();
    await admin.run(await admin.createAgent(), '¿Abren hoy?');
    const { page, go, press, sees, isSound, download } = await open(admin, '/reports');
    await sees('Desconocido');
    await isSound();
    await go('Indicar los precios');
    await page.getByLabel('Un millón leídos').first().fill('0,15');
    await press('Guardar');
    await sees('o 0 si es gratis');
    await page.getByLabel('Un millón escritos').first().fill('0.6');
    await press('Guardar');
    await sees('Guardado.');
    await isSound();
    await go('Por organización');
    await sees(/USD\s0\.000/);
    await isSound();
    expect(await download('Exportar CSV')).toMatch(/\r\n,Total,.*,0\.000\d+,0,0,USD\r\n$/);
  });

  test('contacts are imported, edited, merged, exported, and erased after a warning', async () => {
    const admin = await world.root.newTenant();
    await addResource(admin);
    const { page, go, press, submit, field, sees, isSound, download } = await open(admin, '/contacts');
    await press('Importar');
    const buffer = Buffer.from('Nombre;Teléfono\nAna Pérez;+52 55 1234 5678\nLuis;+52 55 1234 0000\n');
    await field('Archivo de Excel o CSV').setInputFiles({ name: 'agenda.csv', mimeType: 'text/csv', buffer });
    await submit('Importar');
    await sees('Añadidos: 2.');
    await page.getByRole('link', { name: 'Luis' }).waitFor();
    await isSound();
    await book(admin, `${day(2)}T10:00`, { phone: '+525512345678', name: 'Ana Pérez' });

    await press('Nuevo contacto');
    await field('Nombre').fill('Ana');
    await field('Teléfono').fill('12');
    await field('Etiquetas').fill('vip, ortodoncia');
    await press('Guardar');
    await sees(/No es un teléfono|No tiene código de país/);
    await field('Teléfono').fill('');
    await submit('Guardar');
    await press('Unir');
    await press('Elegir');
    await sees('Desaparece: Ana Pérez');
    await isSound();
    await submit('Unir');
    await sees('Dra. Ana López');
    await isSound();
    expect(JSON.parse(await download('Exportar todo')).contact).toMatchObject({
      phone: '+525512345678',
      tags: ['vip', 'ortodoncia'],
    });

    await press('Borrar este contacto');
    await sees('Reservas: 1');
    await isSound();
    await submit('Borrar para siempre');
    await go('Luis');
    await go('Todos los contactos');
    await press('Exportar todos');
    const csv = await download('CSV');
    expect([csv.includes('Luis'), csv.includes('Ana')]).toEqual([true, false]);
  });

  test('a shorter retention asks first, and a prompt and a rule on bookings are made from their forms', async () => {
    const admin = await world.root.newTenant();
    await addResource(admin);
    const { go, press, submit, field, sees, isSound } = await open(admin, '/settings');
    await field('País').selectOption({ label: 'México' });
    await field('Tokens al día por cliente').fill('5000');
    await field('Días que se guardan los mensajes').fill('30');
    await isSound();
    await press('Guardar');
    await sees('Mensajes atendidos que se borran ahora: 0');
    await submit('Guardar y borrar');
    await sees('Guardado.');
    expect(
      (await admin.graphql('{ tenant { country contactDailyTokenBudget retentionDays } }')).tenant,
    ).toEqual({
      country: 'MX',
      contactDailyTokenBudget: 5000,
      retentionDays: 30,
    });

    await go('Instrucciones');
    await press('Nuevas instrucciones');
    await field('Nombre').fill('Tono');
    await field('Texto').fill('Atiendes en {{negocio}}.');
    await submit('Guardar');
    await sees(/^negocio$/);
    await isSound();

    await go('Reglas de negocio');
    await press('Nueva regla');
    await field('Nombre').fill('Cómo llegar');
    await press('Añadir condición');
    await field('Campo').selectOption('name');
    await field('Valor').fill('Ana');
    await field('Mensaje').fill('Hola {{nombre}}');
    await press('Guardar');
    await eventually(async () => expect(await field('Mensaje').getAttribute('aria-invalid')).toBe('true'));
    await isSound();
    await field('Mensaje').fill('Hola {{name}}');
    await submit('Guardar');
    await book(admin, `${day(2)}T10:00`, { name: 'Ana', phone: '5512345678' });
    await sees('Reintentar');
    await isSound();
  });
});
