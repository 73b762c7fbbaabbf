import { describe, expect, test } from 'vitest';
import { business, field } from '../features/records/setup.js';
import { sharedBrowser } from '../support/browser.js';
import { eventually, sharedWorld } from '../support/gateway.js';
import { hasChromium } from '../support/storage.js';
import { openConsole } from './driver.js';

describe.skipIf(!hasChromium)("the console's records", { timeout: 180_000 }, () => {
  const world = sharedWorld({ model: false });
  const browser = sharedBrowser();

  test('a change of fields says what it would do to the values, and waits for a yes', async () => {
    const { admin, define, create, rows } = await business(world);
    const size = field('size', 'SELECT', { options: ['S', 'M'] });
    await define('parts', [field('name'), field('note'), field('maker'), size, field('zip')]);
    await create('parts', { name: 'Bolt', note: 'Rusty', maker: 'Acme', size: 'S', zip: '08001' });
    await create('parts', { name: 'Nut', note: 'Small', size: 'M', zip: 'none' });
    const before = await rows('parts');
    const {
      page,
      press,
      field: input,
      sees,
      accessibilityFaults,
    } = await openConsole(browser, admin, '/records');

    await press('Fields');
    await page.getByRole('button', { name: 'Remove' }).nth(1).dblclick();
    await input('Type').selectOption('NUMBER');
    await input('Options').fill('Small\nM');
    await press('Add a field');
    await input('Label').fill('Stock');
    await input('Type').selectOption('NUMBER');
    await input('Required').check();
    await input('Default value').fill('0');
    await press('Save');
    await sees('note: 2 values will be deleted with the field');
    await sees('Bolt: 08001 → 8,001');
    await sees('Nut: “none” is not a number');
    expect(await page.getByRole('button', { name: 'Change them' }).isDisabled()).toBe(true);
    expect(await accessibilityFaults()).toEqual([]);
    await press('Back');
    expect(await input('Label').inputValue()).toBe('Stock');
    expect(await rows('parts')).toEqual(before);

    await press('Save');
    await input('Delete the values that do not fit').check();
    await sees('zip: 1 value will be deleted');
    await press('Change them');
    await eventually(async () => expect(await page.locator('dialog').count()).toBe(0));
    expect(await rows('parts')).toEqual([
      { name: 'Bolt', maker: 'Acme', size: 'Small', zip: 8001, stock: 0 },
      { name: 'Nut', maker: null, size: 'M', zip: null, stock: 0 },
    ]);
  });

  test('records are typed, found, filtered, sorted and deleted in bulk, and then their table', async () => {
    const { admin, define, create, upload, list } = await business(world);
    await define('marcas', [field('name')]);
    const relation = field('marca', 'RELATION', { entity: 'marcas', label: 'Marca' });
    await define('piezas', [
      field('name', 'TEXT', { label: 'Nombre' }),
      field('precio', 'NUMBER', { label: 'Precio' }),
      relation,
    ]);
    await upload(
      'piezas',
      `name,precio\n${Array.from({ length: 70 }, (_, n) => `Tuerca ${n},${100 + n}`).join('\n')}`,
    );
    await create('piezas', {
      name: 'Bujía',
      precio: 5,
      marca: (await create('marcas', { name: 'Peñalba' })).id,
    });
    const {
      page,
      press,
      submit,
      field: input,
      sees,
      accessibilityFaults,
    } = await openConsole(browser, admin, '/records/piezas', { locale: 'es-ES' });
    const firstRow = (text) => page.locator('tbody tr').first().getByText(text, { exact: true }).waitFor();

    await press('Nuevo registro');
    await input('Nombre').fill('Junta');
    await input('Precio').pressSequentially('12,50');
    await submit('Guardar');
    await firstRow('12,5');
    await input('Buscar').fill('penalba');
    await firstRow('Peñalba');
    await input('Buscar').fill('');
    await press('Precio');
    await firstRow('Bujía');
    await press('Precio');
    await firstRow('Tuerca 69');

    await press('Filtrar');
    await input('Campo').selectOption('precio');
    await input('Condición').selectOption('GTE');
    await input('Valor').fill('mucho');
    await press('Aplicar');
    await sees('no es un número');
    await input('Valor').fill('100');
    await submit('Aplicar');
    await sees('70 registros');
    await input('Elegir Tuerca 69').check();
    await press('Elegir los 70');
    expect(await accessibilityFaults()).toEqual([]);
    await press('Eliminar la selección');
    await sees('¿Eliminar 70 registros?');
    await submit('Confirmar');
    expect((await list('piezas')).nodes.map(({ data }) => data.precio)).toEqual([12.5, 5]);

    await press('Eliminar la entidad');
    await sees('y 2 registros?');
    await submit('Confirmar');
    await expect(list('piezas')).rejects.toThrow(/no entity/);
  });
});
