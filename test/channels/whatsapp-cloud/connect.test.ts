import { expect, test } from 'vitest';
import { eventually, ownWorld } from '../../support/gateway.js';
import { cloudWorld, connect, connectCall } from './setup.js';

const { world, setUp } = cloudWorld();

test("names the channel after the number, and answers Meta's verification", async () => {
  const { channel, number } = await setUp();
  expect(channel).toMatchObject({ kind: 'whatsapp-cloud', name: number.display, state: 'CONNECTED' });

  const verify = (overrides) => {
    const query = {
      'hub.mode': 'subscribe',
      'hub.verify_token': number.verifyToken,
      'hub.challenge': '<b>7',
    };
    return fetch(`${channel.webhookUrl}?${new URLSearchParams({ ...query, ...overrides })}`);
  };
  const response = await verify({});
  expect([response.status, await response.text()]).toEqual([200, '<b>7']);
  expect(response.headers.get('content-type')).toContain('text/plain');
  expect((await verify({ 'hub.verify_token': 'another' })).status).toBe(403);
  expect((await verify({ 'hub.mode': 'unsubscribe' })).status).toBe(403);
  expect((await fetch(channel.webhookUrl)).status).toBe(403);
});

test.each([
  [{ phoneNumberId: '1/messages' }, 'phoneNumberId must be the digits'],
  [{ phoneNumberId: '15550001111' }, 'the id and not the number'],
  [{ accessToken: 'two\nlines' }, 'accessToken must be copied whole'],
  [{ accessToken: 'EAAexpired' }, '190: Malformed access token …. Connect the number again'],
  [{ appSecret: 'another' }, 'accessToken and appSecret are of one Meta app'],
  [{ verifyToken: ' ' }, 'verifyToken must be a phrase'],
  [{ templateName: 'notice' }, 'together with templateLanguage'],
  [{ templateName: 'My Notice', templateLanguage: 'es' }, 'templateName must have only'],
  [{ templateName: 'notice', templateLanguage: 'es-MX' }, 'such as "es" or "es_MX"'],
])('refuses %j, and saves nothing', async (overrides, message) => {
  const admin = await world.root.newTenant();
  const error = await admin.graphqlError(
    connectCall(await admin.createAgent(), world.meta.addNumber(), overrides),
  );
  expect(error).toMatchObject({ code: 'invalid_input', message: expect.stringContaining(message) });
  expect((await admin.graphql('{ channels { nodes { id } } }')).channels.nodes).toEqual([]);
});

test('says what to set when the gateway has no public URL', async () => {
  const { root } = await ownWorld({ polling: true, env: { TURNO_WHATSAPP_API_ROOT: world.meta.url } });
  expect(await connect(root, await root.createAgent(), world.meta.addNumber())).toMatchObject({
    state: 'ERROR',
    reason: expect.stringContaining('Set TURNO_PUBLIC_URL'),
    webhookUrl: null,
  });
});

test('keeps a reply while the token is bad, and sends it once the number has a new one', async () => {
  const { admin, agent, number, channel, say, sent, health } = await setUp();
  const expired = number.accessToken;
  number.accessToken = 'EAAnew';
  await say('hola');
  await eventually(async () =>
    expect(await health()).toEqual({ state: 'ERROR', reason: expect.stringContaining('permanent token') }),
  );

  expect(await connect(admin, agent, number)).toEqual(channel);
  expect(await sent(1)).toMatchObject([{ text: 'echo: hola' }]);
  for (const secret of [expired, number.appSecret]) expect(world.gateway.output).not.toContain(secret);
});

test('shows a restriction until a message goes through again', async () => {
  const { admin, agent, number, say, failed, health } = await setUp();
  number.failNext(368);
  await say('hola');
  await failed(1);
  const restricted = { state: 'ERROR', reason: expect.stringContaining('WhatsApp Manager') };
  await eventually(async () => expect(await health()).toEqual(restricted));
  expect(await connect(admin, agent, number)).toMatchObject(restricted);

  await say('¿y ahora?');
  await eventually(async () => expect(await health()).toEqual({ state: 'CONNECTED', reason: null }));
  expect((await connect(admin, agent, number)).state).toBe('CONNECTED');
});

test('takes nothing more once it is disconnected', async () => {
  const { admin, channel, number, ana } = await setUp();
  await admin.graphql(`mutation { disconnectChannel(channel: "${channel.id}") { id } }`);
  expect(await number.post(number.text(ana, 'hola'))).toBe(404);
});
