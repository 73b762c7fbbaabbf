import { describe, expect, test } from 'vitest';
import { DESKTOP, sharedBrowser } from '../support/browser.js';
import { sharedWorld } from '../support/gateway.js';
import { hasChromium } from '../support/storage.js';
import { openConsole } from './driver.js';

const HOURS = { type: 'contains', pattern: 'horario', response: 'De nueve a cinco' };

describe.skipIf(!hasChromium)('refusals in a Spanish console', { timeout: 120_000 }, () => {
  const world = sharedWorld({ model: false });
  const browser = sharedBrowser();

  async function open(admin, path) {
    const driver = await openConsole(browser, admin, path, { ...DESKTOP, locale: 'es-MX' });
    const invalid = driver.page.locator('[aria-invalid=true]');
    /** The label of each invalid control, with the first text that describes it. */
    async function refused() {
      await invalid.first().waitFor();
      return invalid.evaluateAll((controls) =>
        controls.map((control) => [
          control.labels[0].textContent,
          document.getElementById(control.getAttribute('aria-describedby').split(' ')[0]).textContent,
        ]),
      );
    }
    return { ...driver, invalid, refused, notice: () => driver.page.getByRole('alert').innerText() };
  }

  test("a rule's pattern is refused at its field, by line, and gets the focus", async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent({ rules: [HOURS] });
    const { page, press, field, refused, notice, accessibilityFaults } = await open(
      admin,
      `/agents/${agent.slug}/rules`,
    );
    const label = 'Alguna de estas expresiones regulares';
    await press('Añadir regla');
    await field('Cuando el mensaje').selectOption('REGEX');
    await field(label).fill('hola\nprecio(?=s)');
    await field('Respuesta').fill('Hola');
    await press('Guardar');
    expect(await refused()).toEqual([
      [label, 'Línea 2: un patrón no puede mirar hacia delante: usa una regla «contiene»'],
    ]);
    expect(await notice()).toBe(`Hay algo que corregir. Revisa: ${label}`);
    expect(await page.locator(':focus').inputValue()).toContain('precio');
    expect(await accessibilityFaults()).toEqual([]);
  });

  test("a record's field is refused by its label", async () => {
    const admin = await world.root.newTenant();
    await admin.graphql(`mutation { defineEntity(input: { name: "socios", access: SHARED, fields: [
      { key: "tel", label: "Apodo", type: TEXT }, { key: "tel_movil", label: "Móvil", type: PHONE }] }) { id } }`);
    const { press, field, refused } = await open(admin, '/records/socios');
    await press('Nuevo registro');
    await field('Móvil').fill('no tengo');
    await press('Guardar');
    expect(await refused()).toEqual([
      ['Móvil', '«no tengo» no es un teléfono; escribe sus cifras, como +52 55 1234 5678'],
    ]);
  });

  test("a resource's hours are refused at their row, until a row is removed", async () => {
    const admin = await world.root.newTenant();
    const { page, press, field, invalid, refused } = await open(admin, '/bookings');
    await press('Nuevo recurso');
    await field('Persona o sala').fill('Sala 1');
    await field('Hasta').fill('25:00');
    await press('Guardar');
    expect(await refused()).toEqual([['Hasta', 'Debe ser una hora entre 00:00 y 24:00, como 09:30']]);

    await field('Hasta').fill('08:00');
    await press('Guardar');
    await page.getByText('debe terminar después de empezar').waitFor();
    expect((await refused()).map(([label]) => label)).toEqual(['Día', 'Desde', 'Hasta']);
    expect(await invalid.first().inputValue()).toBe('FRIDAY');
    // The last row starts under the dialog's foot.
    const { x, y } = await page.locator('.issue').boundingBox();
    expect(
      await page.evaluate(([x, y]) => document.elementFromPoint(x + 5, y + 5).className, [x, y]),
    ).toContain('issue');
    await press('Quitar');
    await invalid.first().waitFor({ state: 'detached' });
  });

  test("a bot's token is refused at its field", async () => {
    const admin = await world.root.newTenant();
    await admin.createAgent();
    const { press, field, refused } = await open(admin, '/channels');
    await press('Conectar: Telegram');
    await field('Token del bot').fill('no-es-un-token');
    await press('Conectar');
    expect(await refused()).toEqual([
      ['Token del bot', 'Eso no es el token de un bot. Cópialo entero de @BotFather, sin espacios.'],
    ]);
  });

  test('a folded setting is unfolded to show its issue, which is listed by name from another tab', async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent();
    const { page, press, field, go, sees, refused } = await open(admin, `/agents/${agent.slug}/settings`);
    await page.getByText('Avanzado').click();
    await field('Máximo de pasos por turno').fill('0');
    await page.getByText('Avanzado').click();
    await press('Guardar borrador');
    expect(await refused()).toEqual([['Máximo de pasos por turno', 'Debe ser 1 o más']]);
    await go('Reglas');
    await sees('Máximo de pasos por turno: debe ser 1 o más');
  });

  test("a node's fault shows at its field", async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent();
    const { press, field, refused } = await open(admin, `/agents/${agent.slug}/flow`);
    await press('Mensaje');
    await field('Texto').fill('');
    expect(await refused()).toEqual([['Texto', 'No puede quedar en blanco']]);
  });
});
