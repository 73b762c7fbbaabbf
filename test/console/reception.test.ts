import { describe, expect, test } from 'vitest';
import { cloudWorld } from '../channels/whatsapp-cloud/setup.js';
import { oggOpus, png } from '../features/files/setup.js';
import { addResource, book, bookingsOf, day } from '../features/scheduling/setup.js';
import { PHONE, sharedBrowser } from '../support/browser.js';
import { eventually, textsSent } from '../support/gateway.js';
import { hasChromium } from '../support/storage.js';
import { connectWeb } from '../surfaces/web/visitor.js';
import { openConsole } from './driver.js';

const PERSON = { type: 'exact', pattern: 'persona', response: 'Ya aviso', action: { type: 'handoff' } };
const AGENT = { rules: [PERSON], fallback_mode: 'silent', language: 'es' };
const SPANISH_PHONE = { ...PHONE, locale: 'es-MX' };
const from = (id, first_name) => ({ from: { id, is_bot: false, first_name } });

describe.skipIf(!hasChromium)("a receptionist's day", { timeout: 180_000 }, () => {
  const { world, setUp: setUpWhatsApp } = cloudWorld({ env: { TURNO_TRANSCRIPTION_MODEL: 'ears' } });
  const browser = sharedBrowser();

  async function setUp() {
    const admin = await world.root.newTenant();
    return { admin, ...(await world.botWith(AGENT, admin)), operator: await admin.newKey('OPERATOR') };
  }

  test("a number's test tells, in Spanish, of a webhook that is missing or leads elsewhere", async () => {
    const { admin, number, channel } = await setUpWhatsApp();
    const { page, press, sees, accessibilityFaults } = await openConsole(
      browser,
      admin,
      '/channels',
      SPANISH_PHONE,
    );
    for (const [webhookUrl, words] of [
      [undefined, 'Meta aún no tiene un webhook'],
      ['https://old.example/hook', 'a otro webhook, en old.example'],
    ]) {
      number.webhookUrl = webhookUrl;
      await press('Probar la conexión');
      await sees(words);
    }
    expect(await accessibilityFaults()).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
    number.webhookUrl = channel.webhookUrl;
    await press('Probar la conexión');
    await sees('No se encontró ningún fallo');
  });

  test('a voice note is found by its words and plays, and a group shows its name and authors', async () => {
    const { bot, operator } = await setUp();
    world.provider.transcribe(() => 'Se me cayó el empaste');
    const voice = { ...bot.files.add(oggOpus(3)), mime_type: 'audio/ogg' };
    await bot.post(bot.message(1, { voice, ...from(1, 'Marta') }));
    const chat = { id: -50, type: 'group', title: 'Familia Ruiz' };
    const entities = [{ type: 'bot_command', offset: 0, length: 5 }];
    await bot.post(bot.text(7, '/cita para mamá', { chat, entities, ...from(7, 'Ana') }));
    await bot.post(bot.text(8, '/cita para mí', { chat, entities, ...from(8, 'Luis') }));
    await eventually(async () => {
      const { conversations } = await operator.graphql('{ conversations(search: "empaste") { totalCount } }');
      expect(conversations.totalCount).toBe(1);
    });
    const { page, press, field, go, sees, accessibilityFaults } = await openConsole(
      browser,
      operator,
      '/inbox/all',
      SPANISH_PHONE,
    );
    await go('Familia Ruiz');
    await sees('Telegram · Grupo');
    expect(await page.getByRole('log').innerText()).toMatch(/para mamá\s+Ana · .*para mí\s+Luis · /s);
    await press('Contacto');
    await press('Editar el contacto');
    await field('Notas').fill('Prefiere la tarde');
    await bot.post(bot.text(7, '/cita otra', { chat, entities, ...from(7, 'Ana') }));
    await page.getByRole('button', { name: 'Ver a quien escribió último', includeHidden: true }).waitFor();
    await press('Guardar');
    await page.locator('.contact-panel p', { hasText: 'Prefiere la tarde' }).waitFor();
    expect(await page.locator('.contact-panel h2').first().innerText()).toBe('Luis');
    await press('Ver a quien escribió último');
    await page.getByRole('heading', { name: 'Ana' }).waitFor();
    await page.keyboard.press('Escape');
    await press('Volver');

    await field('Buscar en todas las conversaciones').fill('cayo empaste');
    await eventually(async () =>
      expect(await page.locator('.conversations a strong').allInnerTexts()).toEqual(['Marta']),
    );
    await go('Marta');
    const heard = await page.locator('audio').evaluate(async (audio) => {
      await audio.play();
      audio.currentTime = 2.5;
      await new Promise((resolve) => audio.addEventListener('ended', resolve));
      return audio.currentTime;
    });
    expect(heard).toBeCloseTo(3, 0);
    expect((await page.getByRole('log').innerText()).match(/Se me cayó el empaste/g)).toHaveLength(1);
    expect(await accessibilityFaults()).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
  });

  test('a template goes to a new phone, as its preview showed it', async () => {
    const components = [{ type: 'BODY', text: 'Hola {{1}}, tu cita es el {{2}}.' }];
    const { admin, number, ana } = await setUpWhatsApp(
      AGENT,
      {},
      { templates: [{ name: 'cita', language: 'es_MX', components }] },
    );
    const { page, press, submit, field, sees, accessibilityFaults } = await openConsole(
      browser,
      await admin.newKey('OPERATOR'),
      '/inbox',
      SPANISH_PHONE,
    );
    await press('Nueva conversación');
    await field('Nombre').fill('Ana');
    // A name alone would add a contact whom nothing reaches.
    expect(await field('Teléfono').evaluate((input) => input.validity.valueMissing)).toBe(true);
    await field('Teléfono').fill(`+${ana.phone}`);
    await field('Plantilla de WhatsApp').selectOption('cita (es_MX)');
    await field('Texto para {{1}}').fill('Ana');
    await field('Texto para {{2}}').fill('lunes');
    await sees('Hola Ana, tu cita es el lunes.');
    expect(await accessibilityFaults()).toEqual([]);
    await submit('Enviar');
    await page.getByRole('log').getByText('Hola Ana, tu cita es el lunes.').waitFor();
    await eventually(() => expect(number.sent(ana)).toMatchObject([{ kind: 'template' }]));
  });

  test("the team's hours are set in their form, and a customer outside them is told and listed", async () => {
    const { admin, bot } = await setUp();
    const { page, press, submit, field, go, sees, accessibilityFaults } = await openConsole(
      browser,
      admin,
      '/inbox/settings',
      { ...SPANISH_PHONE, timezoneId: 'UTC' },
    );
    await press('Definir el horario');
    expect(await accessibilityFaults()).toEqual([]);
    for (let left = 5; left > 1; left--)
      await page
        .locator('dialog')
        .getByRole('button', { name: /^Quitar/ })
        .first()
        .click();
    const weekday = new Date(Date.now() + 3 * 86_400_000).toLocaleDateString('en', {
      weekday: 'long',
      timeZone: 'UTC',
    });
    await field('Día').selectOption(weekday.toUpperCase());
    await field('Desde').fill('18:00');
    await press('Guardar');
    await page
      .locator('dialog')
      .getByText(/después/)
      .waitFor();
    await field('Desde').fill('9:30');
    await submit('Guardar');
    await sees(/9:30.17:00/);

    await bot.post(bot.text(1, 'persona', from(1, 'Marta')));
    expect((await textsSent(bot, 1, 2))[1]).toContain('a partir de las 9:30');
    await page.goto(`${world.gateway.url}/console/inbox/waiting`);
    await go('Marta');
    await sees('Mientras tanto responde el agente');
  });

  test('a hidden tab reads nothing, and calls when a failed reply puts the customer back in the queue', async () => {
    const { bot, operator } = await setUp();
    await bot.post(bot.text(1, 'persona', from(1, 'Marta')));
    await textsSent(bot, 1, 1);
    const { page, press, field, go, sees } = await openConsole(browser, operator, '/inbox/waiting');
    await go('Marta');
    bot.failNext('sendMessage', {
      error_code: 429,
      description: 'Too Many Requests',
      parameters: { retry_after: 600 },
    });
    await field('Write a reply').fill('Dime');
    await press('Send');
    await sees('Not sent yet');
    await eventually(async () => expect(await page.title()).toBe('Inbox · Turno'));

    // A driven browser keeps every tab visible and in focus, so the page is told otherwise.
    await page.evaluate(() => {
      window.heard = [];
      Object.defineProperties(document, { hidden: { value: true }, visibilityState: { value: 'hidden' } });
      document.hasFocus = () => false;
      window.Notification = class {
        static permission = 'granted';
        constructor(title, { body }) {
          window.heard.push(`${title}: ${body}`);
        }
      };
      document.dispatchEvent(new Event('visibilitychange'));
    });
    bot.block(1);
    await world.gateway.sql('update outbox set next_attempt_at = now()');
    await eventually(async () => expect(await page.title()).toBe('(1) Inbox · Turno'));
    expect(await page.evaluate(() => window.heard)).toEqual(['Marta: Is waiting for a person']);

    await bot.post(bot.text(1, '¿Hay alguien?', from(1, 'Marta')));
    await eventually(async () => expect(await page.evaluate(() => window.heard)).toHaveLength(2));
    expect((await operator.graphql('{ conversations { nodes { unread } } }')).conversations.nodes).toEqual([
      { unread: 1 },
    ]);
  });

  test('a slow double click dismisses one failure and takes over once, and a cut upload is stored once', async () => {
    const { admin, bot, operator } = await setUp();
    for (const id of [1, 2]) {
      bot.block(id);
      await bot.post(bot.text(id, 'persona', from(id, `Marta ${id}`)));
    }
    const { page, go, sees } = await openConsole(browser, operator, '/inbox/waiting');
    /** The second click comes as soon as the page shows what the first did. */
    async function clickTwice(name, changed) {
      const button = page.getByRole('button', { name }).first();
      await button.evaluate((pressed, text) => {
        const { x, y, height } = pressed.getBoundingClientRect();
        const watcher = new MutationObserver(() => {
          if (!document.body.textContent.includes(text)) return;
          watcher.disconnect();
          setTimeout(() => document.elementFromPoint(x + 20, y + height / 2).click(), 100);
        });
        watcher.observe(document.body, { subtree: true, childList: true, characterData: true });
      }, changed);
      await button.click();
      await sees(changed);
      await page.waitForTimeout(1500);
    }
    await go('Not delivered (2)');
    await clickTwice('Dismiss', 'Not delivered (1)');
    expect((await operator.graphql('{ inbox { undelivered } }')).inbox.undelivered).toBe(1);
    await go('Marta');
    await clickTwice('Take over', 'Hand back to the agent');
    expect((await operator.graphql('{ inbox { waiting mine } }')).inbox).toEqual({ waiting: 2, mine: 1 });

    const pick = () =>
      page.locator('input[type=file]').evaluate(
        (input, bytes) => {
          const picked = new DataTransfer();
          picked.items.add(new File([new Uint8Array(bytes)], 'mapa.png', { lastModified: 1 }));
          input.files = picked.files;
          input.dispatchEvent(new Event('change', { bubbles: true }));
        },
        [...png(4, 4)],
      );
    await page.route('**/files?*', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await pick();
    await sees('Turno cannot be reached.');
    await pick();
    await sees('mapa.png');
    const { tenant } = await admin.graphql('{ tenant { id } }');
    expect(await world.gateway.sql('select name from files where tenant_id = $1', [tenant.id])).toEqual([
      { name: 'mapa.png' },
    ]);
  });

  test('a web chat keeps its settings over a disconnection, and Activity keeps test chats apart', async () => {
    const { admin, agent, bot } = await setUp();
    const settings = {
      title: 'Clínica Sol',
      welcome: 'Hola',
      welcomeButtons: ['Cita'],
      allowedOrigins: ['https://sol.example'],
    };
    const { channel } = await connectWeb(admin, agent, settings);
    await admin.graphql(`mutation { disconnectChannel(channel: "${channel.id}") { state } }`);
    await bot.post(bot.text(1, 'persona'));
    await textsSent(bot, 1, 1);
    await admin.graphql(`mutation { tryAgent(agent: "${agent.id}", message: "solo pruebo") { path } }`);
    const { page, submit, field, sees } = await openConsole(browser, admin, '/channels');
    await page
      .getByRole('button', { name: /Web chat/ })
      .first()
      .click();
    expect(await field('Title').inputValue()).toBe('Clínica Sol');
    await submit('Connect');
    const { webChat } = await admin.graphql(`{ webChat(agent: "${agent.id}") { ${Object.keys(settings)} } }`);
    expect(webChat).toEqual(settings);

    await page.goto(`${world.gateway.url}/console/activity`);
    const inputs = page.locator('table').last();
    await inputs.getByText('persona').waitFor();
    expect(await page.locator('.figures strong').first().innerText()).toBe('1');
    expect(await inputs.innerText()).not.toContain('solo pruebo');
    await page.locator('select:has(option[value=tests])').selectOption('tests');
    await sees('solo pruebo');
    expect(await inputs.innerText()).not.toContain('Ya aviso');
  });

  test.for([
    ['beside the chat', { locale: 'es-MX', viewport: { width: 1440, height: 800 } }],
    ['on a phone', SPANISH_PHONE],
  ])('the contact is edited and their booking cancelled, %s', async ([, screen]) => {
    const { admin, bot, operator } = await setUp();
    await bot.post(bot.text(1, 'persona', from(1, 'Marta')));
    await addResource(admin);
    const [contact] = (await admin.graphql('{ contacts { nodes { id } } }')).contacts.nodes;
    await book(admin, `${day(3)}T10:00`, { contact: contact.id, name: 'Marta' });
    const { page, press, field, go, sees, accessibilityFaults } = await openConsole(
      browser,
      operator,
      '/inbox/waiting',
      screen,
    );
    await go('Marta');
    if (screen.isMobile) await press('Contacto');
    await press('Editar el contacto');
    await field('Nombre').fill('Marta Gil');
    await field('Notas').fill('Prefiere la tarde');
    await press('Guardar');
    await page.locator('.contact-panel').getByRole('heading', { name: 'Marta Gil' }).waitFor();
    await eventually(async () => expect(await page.locator('dialog').count()).toBe(screen.isMobile ? 1 : 0));
    expect(await accessibilityFaults()).toEqual([]);
    await page.getByRole('button', { name: /Dra. Ana López/ }).click();
    await press('Anular');
    await press('Anular la reserva');
    await sees('Anulada');
    expect(await bookingsOf(admin, 'status')).toEqual([{ status: 'CANCELLED' }]);
  });
});
