import { describe, expect, onTestFinished, test } from 'vitest';
import { startReceiver } from '../fakes/receiver.js';
import { addResource, addService, book, bookingsOf, daily, day } from '../features/scheduling/setup.js';
import { PHONE, sharedBrowser } from '../support/browser.js';
import { eventually, sharedWorld } from '../support/gateway.js';
import { hasChromium } from '../support/storage.js';
import { openConsole } from './driver.js';

const SPANISH_PHONE = { ...PHONE, locale: 'es-MX', timezoneId: 'America/Mexico_City' };

/** The instant of a time in Mexico City, some days from today. */
const at = (ahead, time) => new Date(`${day(ahead)}T${time}-06:00`).toISOString();

async function middleOf(locator) {
  await locator.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2, width, height };
}

describe.skipIf(!hasChromium)('the calendar and Get started', { timeout: 180_000 }, () => {
  const world = sharedWorld({
    model: false,
    env: { TURNO_ALLOW_PRIVATE_URLS: 'true' },
    cli: ['serve', '--demo'],
  });
  const browser = sharedBrowser();

  async function clinic() {
    const admin = await world.root.newTenant();
    for (const name of ['Ana', 'Box'])
      await addResource(admin, { name, slotMinutes: 30, hours: daily('17:00', '22:00') });
    await addService(admin, { name: 'Implant', minutes: 90, bufferMinutes: 15 });
    await book(admin, `${day(2)}T19:00`, {
      resource: 'Ana',
      name: 'Marta Ruiz',
      phone: '+525512345678',
      minutes: 60,
    });
    return admin;
  }

  test("from Madrid, an operator books, drags and keys bookings by Mexico City's clock", async () => {
    const admin = await clinic();
    await admin.graphql(`mutation { addClosure(input: { from: "${day(3)}", note: "Fiesta" }) { id } }`);
    const { page, press, submit, field, go, sees, accessibilityFaults } = await openConsole(
      browser,
      await admin.newKey('OPERATOR'),
      '/bookings',
      { timezoneId: 'Europe/Madrid' },
    );
    const stored = () => bookingsOf(admin, 'name startsAt endsAt resource { name } contact { phone }');
    await field('Date').fill(day(2));
    const marta = page.locator('.event', { hasText: 'Marta Ruiz' });
    const { x, y, width, height: hour } = await middleOf(marta);

    await page.mouse.click(x + width, y - 2 * hour + 5);
    await field('Phone').fill('1234 5678');
    await page.getByRole('button', { name: /Marta Ruiz \+52/ }).click();
    await field('Name, if it is for another person').fill('Leo');
    await field('Service').selectOption({ label: 'Implant · 90 min' });
    expect(await accessibilityFaults()).toEqual([]);
    await submit('Book');
    expect((await stored())[1]).toEqual({
      name: 'Leo',
      startsAt: at(2, '17:30'),
      endsAt: at(2, '19:00'),
      resource: { name: 'Box' },
      contact: { phone: '+525512345678' },
    });

    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + width, y + hour, { steps: 3 });
    await page.mouse.up();
    await press('Move');
    await sees('This customer has no chat to write to');
    await field('Tell the customer').uncheck();
    await submit('Move');
    expect((await stored())[0]).toMatchObject({ startsAt: at(2, '20:00'), resource: { name: 'Box' } });

    await page.locator('.lane').last().getByText('Marta Ruiz').waitFor();
    await marta.focus();
    for (const key of ['ArrowLeft', 'ArrowUp', 'Shift+ArrowDown', 'Enter']) await page.keyboard.press(key);
    await field('Tell the customer').uncheck();
    await submit('Move');
    expect((await stored())[0]).toMatchObject({
      startsAt: at(2, '19:45'),
      endsAt: at(2, '21:00'),
      resource: { name: 'Ana' },
    });

    await page.locator('.lane').first().getByText('Marta Ruiz').click();
    await press('Confirmed');
    await sees('Attendance: Confirmed');
    expect(await page.locator('.booking-history li').count()).toBe(4);
    await press('Close');
    await press('Later');
    await sees('Closed · Fiesta');
    expect(await page.locator('.event').count()).toBe(0);
    await press('Earlier');
    await press('Week');
    await eventually(async () => expect(await page.locator('.lane').count()).toBe(14));
    expect(await accessibilityFaults()).toEqual([]);

    await go('Day’s list');
    await press('Not confirmed (1)');
    expect(await page.locator('tbody tr').allInnerTexts()).toEqual([expect.stringContaining('Leo')]);
    await press('Did not come');
    await sees('Not confirmed (0)');
    await sees('Leo');

    await book(admin, `${day(4)}T19:00`, { resource: 'Ana', name: 'Íñigo Pérez' });
    await press('Find');
    for (const [text, names] of [
      ['5512345678', ['Leo', 'Marta Ruiz']],
      ['inigo pe', ['Íñigo Pérez']],
    ]) {
      await field('Name or phone').fill(text);
      await eventually(async () =>
        expect(
          (await page.locator('dialog .item').allInnerTexts()).map((line) => line.split(' · ')[0]),
        ).toEqual(names),
      );
    }
    await press('Open');
    await press('Cancel it');
    await press('Cancel the booking');
    await page.locator('.booking-history').getByText('Cancelled').waitFor();
  });

  test('on a Spanish phone, a held booking is dragged, and every page of the diary works and fits', async () => {
    const admin = await clinic();
    const { page, press, submit, field, go, sees, accessibilityFaults } = await openConsole(
      browser,
      admin,
      '/bookings',
      SPANISH_PHONE,
    );
    const check = async (name) => {
      expect([
        name,
        await page.evaluate(() => document.documentElement.scrollWidth),
        await accessibilityFaults(),
      ]).toEqual([name, PHONE.viewport.width, []]);
    };
    await field('Fecha').fill(day(2));
    const { x, y, height } = await middleOf(page.locator('.event'));
    await check('calendar');
    const screen = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => screen.send('Input.dispatchTouchEvent', { type, touchPoints });
    await touch('touchStart', { x, y });
    await page.locator('.ghost').waitFor();
    await touch('touchMove', { x, y: y - height });
    await page.locator('.ghost', { hasText: /^(6|18):00/ }).waitFor();
    await touch('touchEnd');
    await field('Avisar al cliente').uncheck();
    await check('move');
    await submit('Mover');
    expect(await bookingsOf(admin, 'startsAt')).toEqual([{ startsAt: at(2, '18:00') }]);

    await go('Lista del día');
    await sees('Marta Ruiz');
    await check('list');

    await go('Lista de espera');
    await press('Añadir a la lista de espera');
    await field('Teléfono').fill('+525587654321');
    await press('Guardar');
    await sees('Ningún canal puede escribir a este cliente');
    await check('waitlist');
    await press('Cancelar');

    await go('Cierres');
    await press('Cerrar unos días');
    await field('Primer día').fill(day(5));
    await field('Box').check();
    await submit('Guardar');
    await page.getByRole('row', { name: 'Box' }).waitFor();
    await check('closures');

    await go('Servicios');
    await press('Editar');
    await field('Minutos').fill('45');
    await submit('Guardar');
    await sees('45 + 15 min');
    await check('services');

    await go('Recordatorios y normas');
    await press('Editar');
    await field('Un segundo').fill('2');
    await field('Lo mismo para todos').check();
    await submit('Guardar');
    await page.getByText('24 h antes, 2 h antes').nth(1).waitFor();
    await page.locator('.card').getByRole('button').first().click();
    await field('Silencio desde').fill('21:00');
    await field('Silencio hasta').fill('08:00');
    await submit('Guardar');
    await sees('21:00–08:00');
    await page.locator('.card').getByRole('button').last().click();
    await press('Añadir un mensaje');
    await field('Texto').fill('Te esperamos el {{date}}');
    await submit('Guardar');
    await sees('Te esperamos el {{date}}');
    await check('reminders');

    await go('Calendarios externos');
    await press('Suscribirse');
    expect(await (await fetch(await field('Dirección').inputValue())).text()).toContain('Marta Ruiz');
    await press('Cerrar');

    const stamp = (time) => at(2, time).replace(/[-:]|\.000/g, '');
    const event = [
      'BEGIN:VEVENT',
      'UID:1',
      `DTSTART:${stamp('20:00')}`,
      `DTEND:${stamp('21:00')}`,
      'END:VEVENT',
    ];
    const outlook = await startReceiver(() => [
      200,
      ['BEGIN:VCALENDAR', 'VERSION:2.0', ...event, 'END:VCALENDAR'].join('\r\n'),
    ]);
    onTestFinished(outlook.close);
    await press('Conectar un calendario');
    await field('Dirección').fill(`${outlook.url}/ana.ics`);
    await submit('Conectar');
    outlook.answer = () => [500];
    await press('Leerlo ahora');
    await sees('Sus últimas horas ocupadas se mantienen');
    await check('calendars');
    await go('Agenda');
    const busy = await page.locator('.lane').first().getByText('Ocupado en un calendario').boundingBox();
    // The booking is at 18:00, two hours before.
    expect(busy.y - (await page.locator('.event').boundingBox()).y).toBe(2 * height);
    await press('Semana');
    await page.locator('.lane').nth(13).waitFor({ state: 'attached' });
    await check('week');
  });

  test("today's day off is listed, also in a browser where it is tomorrow already", async () => {
    const admin = await world.root.newTenant();
    const timeZone = 'Pacific/Pago_Pago';
    const today = new Date().toLocaleDateString('sv-SE', { timeZone });
    await addResource(admin, { timezone: timeZone, exceptions: [{ from: today, note: 'Congress' }] });
    const { sees } = await openConsole(browser, admin, '/bookings/hours', {
      timezoneId: 'Pacific/Kiritimati',
    });
    await sees('Closed Congress');
  });

  test('a service whose resources were deleted is given by nobody, also after a change of its length', async () => {
    const admin = await world.root.newTenant();
    for (const name of ['Ana', 'Box']) await addResource(admin, { name });
    await addService(admin, { name: 'Implant', minutes: 90, resources: ['Ana'] });
    await admin.graphql('mutation { deleteResource(resource: "Ana") }');
    const { page, press, field, submit, sees } = await openConsole(browser, admin, '/bookings/services');
    await press('Edit');
    await field('Minutes').fill('45');
    await submit('Save');
    await page.getByRole('row', { name: /45 min.*Nobody/ }).waitFor();

    await press('Edit');
    await sees('nobody, until you tick one');
    await field('Box').check();
    await submit('Save');
    await page.getByRole('row', { name: /45 min.*Box/ }).waitFor();
  });

  test('a price is read with either decimal mark, and one with two readings is not saved', async () => {
    const admin = await world.root.newTenant();
    await addResource(admin);
    const { page, press, submit, field, sees, accessibilityFaults } = await openConsole(
      browser,
      admin,
      '/bookings/services',
      { locale: 'es-ES' },
    );
    const prices = async () => (await admin.graphql('{ services { nodes { price } } }')).services.nodes;
    await press('Nuevo servicio');
    await field('Nombre').fill('Corte');
    await field('Precio').pressSequentially('1.250');
    await sees('Escribe 1,25 o 1250');
    await press('Guardar');
    expect(await accessibilityFaults()).toEqual([]);
    await field('Precio').fill('doce');
    await sees('No es un número');
    await press('Guardar');
    expect(await prices()).toEqual([]);
    await field('Precio').clear();
    await field('Precio').pressSequentially('12,50');
    expect(await page.locator('[aria-invalid=true]').count()).toBe(0);
    await submit('Guardar');
    expect(await prices()).toEqual([{ price: 12.5 }]);
  });

  test('a new owner replaces the samples, and makes a test booking on their own service and hours', async () => {
    const { page, press, submit, field, sees, accessibilityFaults } = await openConsole(
      browser,
      world.root,
      '',
      SPANISH_PHONE,
    );
    await press('Elegir: Citas');
    await submit('Instalar');
    await press('Quitar los ejemplos');
    await sees('Dra. Ana (ejemplo)');
    await submit('Quitar');
    await press('Añadir una persona o sala');
    await field('Persona o sala').fill('Rosa');
    await submit('Guardar');
    await press('Añadir un servicio');
    await field('Nombre').fill('Corte');
    await field('Minutos').fill('45');
    await field('Precio').fill('250');
    await field('Moneda').fill('mxn');
    await submit('Guardar');

    await press('Quiero una cita');
    const offered = page.locator('.trial .message').last().getByRole('button');
    await offered
      .filter({ hasText: /\d:\d\d/ })
      .first()
      .click();
    await page.locator('.trial .message.start').nth(1).waitFor();
    await field('Escribe como lo haría un cliente').fill('Eva Soto');
    await press('Enviar');
    await press('Confirmar');
    await sees(/Última reserva: Eva Soto · Corte · .* · Rosa/);
    expect(await accessibilityFaults()).toEqual([]);
    expect(
      await world.root.graphql(`{
        samples { agent } resources { totalCount } services { totalCount } documents { totalCount }
        agent(agent: "demo") { status } diarySettings { currency }
      }`),
    ).toEqual({
      samples: null,
      resources: { totalCount: 1 },
      services: { totalCount: 1 },
      documents: { totalCount: 0 },
      agent: { status: 'PAUSED' },
      diarySettings: { currency: 'MXN' },
    });

    await page.goto(`${world.gateway.url}/console/channels`);
    expect(await field('Para el agente').locator(':checked').textContent()).toBe('Citas');
  });
});
