import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { flowOf, say } from '../engine/flow/nodes.js';
import { startGoogleCalendar } from '../fakes/google-calendar.js';
import { startReceiver } from '../fakes/receiver.js';
import { skipsCaldav, startRadicale } from '../features/calendars/radicale.js';
import { addResource, book, bookingsOf, CANCEL_BOOKING, day } from '../features/scheduling/setup.js';
import { PHONE, sharedBrowser } from '../support/browser.js';
import { sharedWorld, textsSent } from '../support/gateway.js';
import { hasChromium } from '../support/storage.js';
import { openConsole } from './driver.js';

const google = await startGoogleCalendar();
afterAll(() => google.close());

describe.skipIf(!hasChromium)("an admin's forms, on a phone and in Spanish", { timeout: 120_000 }, () => {
  const env = { TURNO_ALLOW_PRIVATE_URLS: 'true', TURNO_GOOGLE_API_ROOT: google.url };
  const world = sharedWorld({ model: false, env });
  const browser = sharedBrowser();

  async function open(client, path: string) {
    const opened = await openConsole(browser, client, path, { ...PHONE, locale: 'es-MX' });
    const { page, accessibilityFaults } = opened;
    return {
      ...opened,
      async isSound() {
        expect(await accessibilityFaults()).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
      },
    };
  }

  async function withResource() {
    const admin = await world.root.newTenant();
    await addResource(admin, { exceptions: [{ from: day(3), hours: [{ from: '10:00', to: '11:00' }] }] });
    return admin;
  }

  test('the oldest of more than a hundred agents can be picked', async () => {
    const admin = await world.root.newTenant();
    const oldest = await admin.createAgent({ name: 'El primero' });
    for (let count = 0; count < 100; count++) await admin.createAgent({ name: `Agente ${count}` });
    const { field } = await open(admin, '/activity');
    expect(await field('Agente').selectOption({ label: 'El primero' })).toEqual([oldest.id]);
  });

  test.skipIf(skipsCaldav)('a CalDAV account says what is wrong, and which calendars it has', async () => {
    const { url } = await startRadicale();
    const { press, submit, field, sees, isSound } = await open(await withResource(), '/bookings/calendars');
    await press('Conectar un calendario');
    await field('Tipo').selectOption('CALDAV');
    await field('Dirección').fill(url);
    await field('Usuario').fill('ana');
    await field('Contraseña').fill('otra');
    await press('Conectar');
    await sees('Revisa el usuario y la contraseña');
    await field('Contraseña').fill('contraseña');
    await press('Conectar');
    await sees(/Escribe el nombre de uno de sus calendarios.*"Casa"/);
    await isSound();
    await field('Su nombre, si hay varios').fill('clinica');
    await submit('Conectar');
    await sees('Clínica Conectado');
  });

  test("a Google calendar says whom to share it with, and a webhook's failure is worded too", async () => {
    const admin = await withResource();
    const { page, press, submit, field, sees, isSound } = await open(admin, '/bookings/calendars');
    const choose = (text) =>
      field('Clave JSON').setInputFiles({
        name: 'key.json',
        mimeType: 'application/json',
        buffer: Buffer.from(text),
      });
    await press('Conectar un calendario');
    await field('Tipo').selectOption('GOOGLE');
    await field('ID del calendario').fill('ana@example.com');
    await choose('{}');
    await press('Conectar');
    await sees('el texto de la clave JSON');
    await choose(JSON.stringify(google.key));
    await press('Conectar');
    await sees(`Compártelo con ${google.key.client_email}`);
    await isSound();
    google.calendars.set('ana@example.com', { role: 'writer', events: [] });
    await submit('Conectar');
    google.calendars.clear();
    await press('Leerlo ahora');
    await sees('Google no muestra ese calendario');
    await isSound();

    const receiver = await startReceiver(() => [503]);
    onTestFinished(() => receiver.close());
    const input = `{ url: "${receiver.url}", events: ["booking.created"] }`;
    await admin.graphql(`mutation { createWebhook(input: ${input}) { secret } }`);
    await book(admin, `${day(3)}T10:00`);
    await page.goto(`${admin.target.url}/console/settings/webhooks`);
    await sees('Respondió con el error 503.');
    await isSound();
  });

  test("a business rule's log says in Spanish why it failed, and what it lacked", async () => {
    const admin = await withResource();
    const { press, submit, field, sees, isSound } = await open(admin, '/settings/rules');
    await press('Nueva regla');
    await sees('Al guardar se añade también «Citas»');
    await field('Nombre').fill('Cómo llegar');
    await field('Mensaje').fill('Hola {{name}}');
    await isSound();
    await submit('Guardar');
    await book(admin, `${day(2)}T10:00`);
    await book(admin, `${day(2)}T11:00`, { phone: '+525512345678' });
    await sees('El registro no tiene cliente');
    await sees(/Ningún canal/);
    await isSound();
  });

  test('the waiting list shows who waits and what is held for them, books that time, and takes another off', async () => {
    const admin = await withResource();
    const { bot } = await world.botWith({ rules: [{ type: 'exact', pattern: 'hi', response: 'Hi' }] }, admin);
    const taken = await book(admin, `${day(3)}T10:00`);
    const { page, press, submit, field, sees, isSound } = await open(admin, '/bookings/waitlist');
    for (const [chat, name] of [
      [1, 'Eva Soto'],
      [2, 'Luis Mora'],
    ]) {
      await bot.post(bot.text(chat, 'hi'));
      await textsSent(bot, chat, 1);
      const [{ id }] = (await admin.graphql('{ contacts { nodes { id } } }')).contacts.nodes;
      await admin.graphql(`mutation { updateContact(contact: "${id}", input: { name: "${name}" }) { id } }`);
      await press('Añadir a la lista de espera');
      await field('Nombre').fill(name);
      await page.locator('.match', { hasText: name }).click();
      for (const label of ['Primer día', 'Último día']) await field(label).fill(day(3));
      await submit('Guardar');
    }
    await admin.graphql(CANCEL_BOOKING, taken);
    await textsSent(bot, 1, 2);
    await page.reload();
    await sees('Apartado hasta');
    await isSound();

    const row = (name) => page.getByRole('row', { name });
    await row('Eva Soto').getByRole('button', { name: 'Reservar' }).click();
    await page.locator('.free-times [aria-pressed=true]').waitFor();
    await isSound();
    await submit('Reservar');
    expect(await bookingsOf(admin, 'name startsAt', 'status: CONFIRMED')).toEqual([
      { name: 'Eva Soto', startsAt: taken.startsAt },
    ]);
    await row('Eva Soto').waitFor({ state: 'detached' });
    await press('Quitar');
    await sees('¿Quitar a Luis Mora');
    await submit('Confirmar');
    await sees('Nadie está esperando');
  });

  test("a check that is saved from the test chat stops a change of its node's text, and a fixed message has a language", async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent({
      flow: flowOf(say('hola', [], { text: 'Abrimos a las nueve.' })),
    });
    const { page, go, press, submit, field, sees } = await open(admin, `/agents/${agent.slug}`);
    await field('En español').fill('No te entendí.');
    await press('Guardar borrador');
    await press('Chat de prueba');
    await field('Escribe un mensaje de prueba').fill('hola');
    await press('Enviar');
    await sees('Abrimos a las nueve.');
    await press('Guardar como comprobación');
    await field('Nombre').fill('Horario');
    await submit('Guardar');
    await press('Ocultar prueba');
    await go('Flujo');
    await page.locator('.flow-node').click();
    await field('Texto').fill('Abrimos a las diez.');
    await press('Publicar');
    await press('Publicar ahora');
    await sees('No se publicó: falló una comprobación.');
    const { config } = (
      await admin.graphql(`{ agent(agent: "${agent.id}") { config { fallbackMessages } } }`)
    ).agent;
    expect(config.fallbackMessages.es).toBe('No te entendí.');
  });

  test("a preset's flow is taken up, its shop and answer nodes are edited, and the versions show each step", async () => {
    const admin = await world.root.newTenant();
    await admin.graphql('mutation { installPreset(preset: "tienda", language: "es") { agent { id } } }');
    const stored = async () =>
      (await admin.graphql('{ agent(agent: "tienda") { config { flow } } }')).agent.config.flow;
    const original = await stored();
    const { page, go, press, submit, field, sees, isSound } = await open(admin, '/agents/tienda/flow');
    const shop = original.nodes.find(({ type }) => type === 'shop');
    await field('Ir a un nodo').selectOption(shop.id);
    await field('Cambiar un texto').selectOption({ index: 1 });
    await field('Español').fill('Texto de la casa');
    await isSound();
    await press('Respuesta');
    await field('Si no encuentra nada').fill('Eso no lo sé.');
    await field('Botones').fill('Volver');
    await sees('Avisos: 1');
    await isSound();
    await press('Publicar');
    await submit('Publicar ahora');
    const edited = await stored();
    expect(JSON.stringify(edited.nodes.find(({ id }) => id === shop.id).texts)).toContain('Texto de la casa');
    expect(edited.nodes.at(-1)).toMatchObject({ type: 'answer', text: 'Eso no lo sé.', buttons: ['Volver'] });

    await field('Si no encuentra nada').fill('Sin guardar');
    await press('Usar el flujo de un kit');
    await sees('Reemplaza todo el flujo');
    await isSound();
    await submit('Ponerlo en el borrador');
    expect(await stored()).toEqual(original);
    await sees('Sin errores');

    await go('Versiones');
    await sees('Versión 4 Borrador');
    await sees('Versión 3 Nunca publicada');
    await sees('Versión 2 Publicada');
    await isSound();
    await press('Ver cambios');
    await sees('Sin guardar');
    await isSound();
    await page.keyboard.press('Escape');
    await press('Volver a publicar');
    await sees('Se reemplaza el borrador sin publicar');
    await sees('Texto de la casa');
    await isSound();
    await submit('Confirmar');
    await sees('Restaurada de la 1');
  });
});
