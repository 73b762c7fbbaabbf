import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { openConsole } from '../../console/driver.js';
import { startMailServer } from '../../fakes/mail.js';
import { startReceiver } from '../../fakes/receiver.js';
import { PHONE, sharedBrowser } from '../../support/browser.js';
import { eventually, sharedWorld, textsSent } from '../../support/gateway.js';
import { hasChromium } from '../../support/storage.js';

const mail = await startMailServer();
afterAll(() => mail.close());
const world = sharedWorld({ model: false, env: { SMTP_URL: mail.url, TURNO_ALLOW_PRIVATE_URLS: 'true' } });
const ADD = 'mutation ($input: AlertRecipientInput!) { addAlertRecipient(input: $input) { id link } }';
const HELP = {
  type: 'exact',
  pattern: 'help',
  response: 'One moment',
  action: { type: 'tool', tool: 'handoff_to_human' },
};

async function clinic() {
  const admin = await world.root.newTenant();
  const { bot, channel } = await world.botWith({ rules: [HELP], handoff_enabled: true }, admin);
  return {
    admin,
    bot,
    channel,
    add: async (input) => (await admin.graphql(ADD, { input: { name: 'Eva', ...input } })).addAlertRecipient,
    ask: (chat, name) =>
      bot.post(bot.text(chat, 'help', { from: { id: chat, is_bot: false, first_name: name } })),
  };
}

test('the first alert is mailed at once, and those that follow it leave together', async () => {
  const { add, ask } = await clinic();
  const { id } = await add({ email: 'eva@example.com', language: 'es' });
  await ask(1, 'Ana');
  await eventually(() =>
    expect(mail.to('eva@example.com')).toMatchObject([
      {
        subject: expect.stringMatching(/: Ana espera a una persona$/),
        text: expect.stringContaining('/console/inbox/waiting/'),
      },
    ]),
  );

  await ask(2, 'Luis');
  await ask(3, 'Marta');
  await eventually(async () =>
    expect(await world.gateway.sql('select from waiting_alerts where recipient_id = $1', [id])).toHaveLength(
      2,
    ),
  );
  expect(mail.to('eva@example.com')).toHaveLength(1);
  await world.gateway.sql(
    `update alert_recipients set tried_at = now() - interval '5 minutes' where id = $1`,
    [id],
  );
  await eventually(async () => {
    await world.gateway.sql('update jobs set run_at = now() where key = $1 and claim is null', [id]);
    expect(mail.to('eva@example.com')[1].text).toMatch(/Luis espera.*Marta espera/s);
  });
});

test('a customer whom a takeover leaves unanswered is told of when it runs out', async () => {
  const { admin, bot, add, ask } = await clinic();
  await add({ email: 'left@example.com' });
  await bot.post(bot.text(1, 'hello'));
  await textsSent(bot, 1, 1);
  const [{ id }] = (await admin.graphql('{ conversations { nodes { id } } }')).conversations.nodes;
  await admin.graphql(`mutation { takeOver(conversation: "${id}") { id } }`);
  await ask(1, 'Ana');
  await eventually(async () =>
    expect(await world.gateway.sql('select from inbox where conversation_id = $1', [id])).toEqual([]),
  );
  expect(mail.to('left@example.com')).toEqual([]);
  await world.gateway.sql('update conversations set handoff_until = now() where id = $1', [id]);
  await world.gateway.sql('update jobs set run_at = now() where key = $1', [id]);
  await eventually(() =>
    expect(mail.to('left@example.com')).toMatchObject([
      { subject: expect.stringMatching(/: Ana is waiting for a person$/) },
    ]),
  );
});

test("whoever opens the link gets the alerts on Telegram, with a customer's name as text", async () => {
  const { admin, bot, channel, add, ask } = await clinic();
  const { link } = await add({ channel: channel.id });
  await bot.post(bot.text(8, '/start alerts_guess'));
  await bot.post(bot.text(9, `/start ${new URL(link).searchParams.get('start')}`));
  expect(await textsSent(bot, 9, 2)).toContainEqual(expect.stringContaining('Alerts will reach you here'));
  expect((await admin.graphql('{ alertRecipients { link error } }')).alertRecipients).toEqual([
    { link: null, error: null },
  ]);
  await ask(1, '*Ana* [x](y)');
  expect((await textsSent(bot, 9, 3))[2]).toContain('*Ana* [x](y) is waiting for a person');
  expect(await textsSent(bot, 8, 1)).toHaveLength(1);
  expect((await admin.graphqlError(ADD, { input: { name: 'No way' } })).message).toContain(
    'an email or a Telegram channel',
  );
});

describe.skipIf(!hasChromium)('in the console', () => {
  const browser = sharedBrowser();

  test('an admin adds and tests a recipient and a webhook, on a phone and in Spanish', async () => {
    const receiver = await startReceiver(() => [500]);
    onTestFinished(() => receiver.close());
    const { admin, add, channel } = await clinic();
    const { page, press, field, submit, sees, accessibilityFaults } = await openConsole(
      browser,
      admin,
      '/settings/alerts',
      { ...PHONE, locale: 'es-MX' },
    );
    await press('Avisar a alguien');
    await field('Nombre').fill('Luz');
    await field('Correo electrónico').fill('luz@example.com');
    await submit('Guardar');
    await press('Probar');
    await sees('Salió la prueba para Luz.');
    expect(mail.to('luz@example.com')).toMatchObject([
      { text: expect.stringContaining('Los avisos te llegarán aquí') },
    ]);
    expect(await accessibilityFaults()).toEqual([]);

    const { id } = await add({ channel: channel.id });
    await admin.graphql(`mutation { testAlert(recipient: "${id}") { id } }`);
    await sees('No se envió. No se abrió el enlace de Telegram.');

    await page.goto(`${world.gateway.url}/console/settings/webhooks`);
    await press('Nuevo webhook');
    await field('Dirección').fill(receiver.url);
    await field('Se hace una reserva').check();
    await submit('Guardar');
    expect(await field('Secreto de firma').inputValue()).toMatch(/^whsec_/);
    await press('Enviar una prueba');
    await sees('Respondió con el error 500.');
    receiver.answer = () => [200];
    await press('Reenviar');
    await sees('Entregado');
    expect(await accessibilityFaults()).toEqual([]);
  });
});
