import { describe, expect, test } from 'vitest';
import { pdf, png } from '../features/files/setup.js';
import { addResource, daily } from '../features/scheduling/setup.js';
import { PHONE, sharedBrowser } from '../support/browser.js';
import { eventually, sharedWorld, textsSent } from '../support/gateway.js';
import { addMember } from '../support/members.js';
import { hasChromium } from '../support/storage.js';
import { openConsole } from './driver.js';

const PERSON = { type: 'exact', pattern: 'persona', response: 'Ya aviso', action: { type: 'handoff' } };
const from = (id, first_name) => ({ from: { id, is_bot: false, first_name } });

describe.skipIf(!hasChromium)('the inbox', { timeout: 120_000 }, () => {
  const world = sharedWorld({ model: false });
  const browser = sharedBrowser();

  async function setUp() {
    const admin = await world.root.newTenant();
    const { bot } = await world.botWith({ rules: [PERSON], fallback_mode: 'silent' }, admin);
    return { admin, bot, operator: await admin.newKey('OPERATOR') };
  }

  test('on a phone, in Spanish: an alert on another page, a note, a saved reply with a file, and closing', async () => {
    const { admin, bot, operator } = await setUp();
    await addResource(admin, { name: 'Dra. Ruiz', hours: daily('09:00', '17:00') });
    const { page, press, submit, field, go, sees, accessibilityFaults } = await openConsole(
      browser,
      operator,
      '/inbox/settings',
      { ...PHONE, locale: 'es-MX' },
    );
    await press('Nueva respuesta');
    await field('Nombre').fill('Cuenta');
    await field('Texto').fill('Hola {{name}}, son 2*15 o 3*10');
    await submit('Guardar');
    await press('Menú');
    await go('Registros');
    await page.evaluate(() => {
      window.heard = [];
      document.hasFocus = () => false;
      OscillatorNode.prototype.start = () => window.heard.push('tone');
      OscillatorNode.prototype.stop = () => {};
      window.Notification = class {
        static permission = 'granted';
        constructor(title, { body }) {
          window.heard.push(`${title}: ${body}`);
        }
      };
    });
    await bot.post(bot.text(1, 'persona', from(1, 'Marta')));
    await eventually(async () => expect(await page.title()).toBe('(1) Registros · Turno'));
    expect(await page.evaluate(() => window.heard)).toEqual(['Marta: Espera a una persona', 'tone', 'tone']);

    await go('Para el equipo');
    await sees('1 sin leer');
    expect(await accessibilityFaults()).toEqual([]);
    await go('Marta');
    await press('Nota');
    await field('Escribe una nota para el equipo').fill('Debe una factura');
    await press('Añadir la nota');
    await sees('Nota privada');
    await press('Respuesta');
    await field('Escribe una respuesta').fill('/cue');
    await page.getByRole('button', { name: /^Cuenta/ }).click();
    await page
      .locator('input[type=file]')
      .setInputFiles({ name: 'mapa.png', mimeType: 'image/png', buffer: png(300, 140) });
    await sees('mapa.png');
    await press('Enviar');
    await page.locator('.attached img').evaluate((image) => image.decode());
    await sees(/A key · .*✓ Enviado/);
    expect(await page.locator('.end .bubble').last().innerText()).toBe('Hola Marta, son 2*15 o 3*10');
    expect(bot.sent(1).at(-1).file ?? bot.sent(1).at(-2).file).toMatchObject({ name: 'mapa.png' });
    expect(JSON.stringify(bot.messages(1))).not.toContain('factura');
    expect(await accessibilityFaults()).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);

    await press('Contacto');
    await press('Nueva reserva');
    await sees('Otro cliente');
    for (const left of [1, 0]) {
      await page.keyboard.press('Escape');
      await eventually(async () => expect(await page.locator('dialog').count()).toBe(left));
    }
    await press('Cerrar');
    await sees('Reabrir');
    await press('Volver');
    await sees('Nadie está esperando');
    expect(await page.title()).toBe('Bandeja · Turno');
  });

  test('a draft and a place in the history are kept, a cut reply goes once, and staff assign, search and write first', async () => {
    const { admin, bot, operator } = await setUp();
    await addMember(world.gateway, admin, 'Eva');
    await bot.post(bot.text(2, 'Me duele la encía', from(2, 'Luis')));
    for (let number = 1; number <= 14; number++)
      await bot.post(bot.text(1, `Mensaje ${number}`, from(1, 'Marta')));
    const { page, press, submit, field, go, sees, accessibilityFaults } = await openConsole(
      browser,
      operator,
      '/inbox',
      { viewport: { width: 1440, height: 800 } },
    );
    await go('Marta');
    await field('Reply, and take over').fill('Un momento');
    await go('Luis');
    await field('Assigned to').selectOption({ label: 'Eva' });
    await sees('Telegram · Eva');
    await go('Marta');
    expect(await field('Reply, and take over').inputValue()).toBe('Un momento');

    const thread = page.getByRole('log');
    await thread.evaluate(
      (box) =>
        new Promise((resolve) => {
          box.addEventListener('scroll', () => box.scrollTop === 0 && resolve(null));
          box.scrollTo(0, 0);
        }),
    );
    await bot.post(bot.text(1, 'persona', from(1, 'Marta')));
    await sees('New messages');
    expect(await thread.evaluate((box) => box.scrollTop)).toBe(0);

    let cuts = 0;
    await page.route('**/graphql', async (route) => {
      if (!route.request().postData().includes('mutation Reply') || cuts++ > 0) return route.fallback();
      await route.fetch();
      await route.abort();
    });
    await press('Send');
    await sees('Turno cannot be reached.');
    await press('Send');
    await eventually(async () => expect(await field('Write a reply').inputValue()).toBe(''));
    expect(await accessibilityFaults()).toEqual([]);

    await field('Search all conversations').fill('encia');
    await eventually(async () =>
      expect(await page.locator('.conversations a strong').allInnerTexts()).toEqual(['Luis']),
    );
    await press('New conversation');
    await field('Name').fill('Lui');
    await page.locator('dialog').getByRole('button', { name: /^Luis/ }).click();
    await field('Message').fill('Sus resultados están listos');
    await submit('Send');
    await page.getByRole('heading', { name: 'Luis With A key' }).waitFor();
    expect(await textsSent(bot, 2, 1)).toEqual(['Sus resultados están listos']);
    expect(await textsSent(bot, 1, 2)).toEqual(['Ya aviso', 'Un momento']);

    bot.block(2);
    await page
      .locator('input[type=file]')
      .setInputFiles({ name: 'informe.pdf', mimeType: '', buffer: pdf() });
    await sees('informe.pdf');
    await press('Send');
    await sees(/Not delivered: /);
    await go('Not delivered (1)');
    await page.getByRole('cell', { name: 'Luis' }).waitFor();
  });
});
