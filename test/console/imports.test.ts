import { readFile } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { spanishShop, workbook } from '../core/imports/setup.js';
import { PHONE, sharedBrowser } from '../support/browser.js';
import { sharedWorld } from '../support/gateway.js';
import { hasChromium } from '../support/storage.js';
import { openConsole } from './driver.js';

describe.skipIf(!hasChromium)('the import dialog, on a phone and in Spanish', { timeout: 120_000 }, () => {
  const world = sharedWorld();
  const browser = sharedBrowser();

  async function open(path: string) {
    const shop = await spanishShop(world);
    const opened = await openConsole(browser, shop.admin, path, {
      ...PHONE,
      locale: 'es-ES',
      timezoneId: 'Europe/Madrid',
    });
    const { page, field, accessibilityFaults } = opened;
    return {
      ...shop,
      ...opened,
      pick: (name, buffer) =>
        field('Archivo de Excel o CSV').setInputFiles({ name, mimeType: 'application/octet-stream', buffer }),
      async isSound() {
        expect(await accessibilityFaults()).toEqual([]);
        expect(
          await page.locator('dialog').evaluate((dialog) => dialog.scrollWidth - dialog.clientWidth),
        ).toBe(0);
      },
    };
  }

  test('a header row of two digits can be typed while the file cannot be read', async () => {
    const { page, press, field, sees, pick } = await open('/contacts');
    await press('Importar');
    await pick('socios.csv', Buffer.from(`${'Año 2027\n'.repeat(11)}Nombre\nAna Núñez\n`, 'latin1'));
    await sees('No se puede leer el archivo');
    await field('Fila de la cabecera').focus();
    // The first digit has the file read again before the second is typed.
    await Promise.all([page.waitForResponse(/header_row=1\b/), page.keyboard.type('1')]);
    await sees('No se puede leer el archivo');
    await page.keyboard.type('2');
    expect(await field('Fila de la cabecera').inputValue()).toBe('12');

    await field('Codificación').selectOption('windows-1252');
    await sees('Nuevos: 1');
    expect(await field('Codificación').isVisible()).toBe(true);
  });

  test('a price list in another encoding is matched, reviewed, and updates by its code', async () => {
    const { page, press, submit, field, sees, pick, isSound, upload, rows } = await open('/records');
    await upload('products', 'sku,name,price,family\nA1,Martillo,10,Obra\nB2,Sierra,20,Obra\n');
    await press('Importar');
    const file =
      'Código;Artículo;PVP;Proveedor;Artículo\nA1;Martillo;1.250;Acme;x\nB2;Sierra;20;Acme\nC3;Cuña;caro;Acme\nD4;Paño;3;Acme;;ojo\n';
    await pick('tarifa.csv', Buffer.from(file, 'latin1'));
    await sees('Excel suele guardar en Windows-1252');
    await field('Codificación').selectOption('windows-1252');
    await press('Omitir las columnas sin nombre');
    await press('Actualizarlas');
    await field('PVP').selectOption('price');
    await sees('«1.250» puede ser');
    await field('Números').selectOption('comma');
    await sees('Rechazados: 1');
    expect(await page.locator('dialog button[type=submit]').isDisabled()).toBe(true);
    await sees('Precio: 10 → 1250');
    await sees('Columnas que no se importan: Proveedor, Artículo.');
    await isSound();
    expect(await rows('products')).toMatchObject([{ price: 10 }, { price: 20 }]);

    await press('Omitir esta fila');
    await submit('Importar');
    await sees('Añadidos: 1. Cambiados: 1. Sin cambios: 1.');
    expect(await rows('products')).toMatchObject([
      { price: 1250, family: 'Obra' },
      { price: 20 },
      { name: 'Paño' },
    ]);
  });

  test('a workbook makes a new entity, which is exported for Excel', async () => {
    const { page, press, submit, field, sees, pick, isSound, rows, upload } = await open('/records');
    await press('Desde un archivo');
    await pick('Tarifa.xlsx', workbook('prices'));
    await sees('Nuevos: 4');
    expect([await field('Código').inputValue(), await field('Coste (oculta)').inputValue()]).toEqual([
      'text',
      '',
    ]);
    await field('Quién ve cada registro').selectOption('shared');
    await field('IVA').selectOption('number');
    await page.getByLabel('Omitir las filas ocultas').check();
    await sees('Nuevos: 3');
    await isSound();
    await submit('Importar');
    await sees('Baldosa, el m²');
    expect((await rows('tarifa'))[0]).toMatchObject({
      codigo: '08001',
      iva: 0.21,
      revisado: '2027-03-20T09:30:00.000Z',
    });

    await press('Exportar');
    const [saved] = await Promise.all([page.waitForEvent('download'), press('Excel')]);
    expect(saved.suggestedFilename()).toBe('tarifa.xlsx');
    expect((await upload('tarifa', await readFile(await saved.path()))).body.unchanged).toBe(3);
  });

  test('a workbook of contacts asks for its sheet', async () => {
    const { press, submit, field, sees, pick, isSound } = await open('/contacts');
    await press('Importar');
    await pick('clinica.xlsx', workbook('clinic'));
    await field('Hoja').selectOption('Pacientes');
    await sees('+34612345678');
    await isSound();
    await submit('Importar');
    await sees('Añadidos: 3.');
  });
});
