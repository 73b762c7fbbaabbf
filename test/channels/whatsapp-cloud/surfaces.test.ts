import { describe, expect, test } from 'vitest';
import { openConsole } from '../../console/driver.js';
import { sharedBrowser } from '../../support/browser.js';
import { hasChromium } from '../../support/storage.js';
import { cliOf } from '../../surfaces/cli/turno.js';
import { cloudWorld, connect as connectNumber } from './setup.js';

const { world } = cloudWorld();

async function newNumber(atMeta) {
  const admin = await world.root.newTenant();
  return { admin, agent: await admin.createAgent(), number: world.meta.addNumber(atMeta) };
}

test('the CLI shows the caveat, tests the channel, and takes the account and the PIN', async () => {
  const { admin, agent, number } = await newNumber();
  const cli = cliOf(admin);
  const connect = ['channels', 'connect', 'whatsapp-cloud', agent.slug, '--phone-number-id', number.id];
  const env = {
    WHATSAPP_ACCESS_TOKEN: number.accessToken,
    WHATSAPP_APP_SECRET: number.appSecret,
    WHATSAPP_VERIFY_TOKEN: number.verifyToken,
  };
  expect(await cli.run(connect, { env })).toMatch(/^reason +.*cannot tell whether messages will arrive/m);

  number.registered = false;
  const [{ id }] = (await admin.graphql('{ channels { nodes { id } } }')).channels.nodes;
  await expect(cli.run(['channels', 'test', id])).rejects.toThrow('not registered');

  const flags = ['--business-account-id', number.accountId, '--pin', '-'];
  const channel = await cli.json([...connect, ...flags], { env, input: '907182\n' });
  expect(channel).toMatchObject({ state: 'connected', reason: null });
  expect(number).toMatchObject({ pin: '907182', subscribedApps: expect.arrayContaining([number.appId]) });
});

test("the CLI and REST list an agent's templates, or say why they cannot", async () => {
  const { admin, agent, number } = await newNumber();
  const { id } = await connectNumber(admin, agent, number);
  const list = () => cliOf(admin).run(['messages', 'templates', agent.slug]);
  expect(await list()).toMatch(/^notice +es_MX +utility +1 +Aviso: \{\{1\}\}\./m);
  expect(
    await admin.rest('GET', `/api/tenants/${admin.tenant}/agents/${agent.slug}/templates`),
  ).toMatchObject({
    templates: [{ name: 'notice', parameters: ['1'], needs: null, channel_id: id }],
  });

  await connectNumber(admin, agent, number, { businessAccountId: undefined });
  await expect(list()).rejects.toThrow('businessAccountId');
});

describe.skipIf(!hasChromium)('the console', () => {
  const browser = sharedBrowser();

  test('shows the caveat in Spanish, and takes the account and the PIN', async () => {
    const { admin, number } = await newNumber({ registered: false });
    const { page, press, submit, field, sees } = await openConsole(browser, admin, '/channels', {
      locale: 'es-MX',
    });
    const fillCredentials = async () => {
      await field('ID del número de teléfono').fill(number.id);
      await field('Token de acceso').fill(number.accessToken);
      await field('Clave secreta de la app').fill(number.appSecret);
      await field('Token de verificación').fill(number.verifyToken);
    };
    await press('Conectar: WhatsApp Business');
    await fillCredentials();
    await field('PIN (opcional)').fill('907182');
    await submit('Conectar');
    await sees('no puede saber si llegarán los mensajes');

    await press('Volver a conectar');
    await fillCredentials();
    await field('ID de la cuenta de WhatsApp Business (recomendado)').fill(number.accountId);
    await submit('Conectar');
    await page.getByText('no puede saber').waitFor({ state: 'detached' });
    expect(number).toMatchObject({ pin: '907182', subscribedApps: expect.arrayContaining([number.appId]) });
  });
});
