import { expect, test, vi } from 'vitest';
import { whatsappCloudNetwork } from '../../../channels/whatsapp-cloud/network.js';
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
  [{ businessAccountId: '1/x' }, 'businessAccountId must be the digits'],
  [{ businessAccountId: '404' }, 'Check that businessAccountId is'],
  [{ pin: '12345' }, 'pin must be six digits'],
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

test.each([
  [{ listedId: '1' }, 'The number is in another business account'],
  [{ mayManage: false }, 'whatsapp_business_management'],
  [
    { registered: false, pin: '111111' },
    "133005: Two step verification PIN mismatch: …. Give the number's two-step PIN",
  ],
  [{ registered: false, registrations: 10 }, 'ten tries in 72 hours'],
])('refuses a number that is %j at Meta, and saves nothing to try again with', async (atMeta, message) => {
  const admin = await world.root.newTenant();
  const call = connectCall(await admin.createAgent(), world.meta.addNumber(atMeta), { pin: '907182' });
  expect(await admin.graphqlError(call)).toMatchObject({
    code: 'invalid_input',
    message: expect.stringContaining(message),
  });
  expect((await admin.graphql('{ channels { nodes { id } } }')).channels.nodes).toEqual([]);
});

test('says that an unregistered number needs a PIN, and registers it once with one', async () => {
  const { admin, agent, number, channel, ana, say, sent } = await setUp({}, {}, { registered: false });
  expect(channel).toMatchObject({ state: 'ERROR', reason: expect.stringContaining('again with pin') });
  expect(await number.post(number.text(ana, 'unheard'))).toBeNull();

  for (const _ of [1, 2]) {
    expect(await connect(admin, agent, number, { pin: '907182' })).toMatchObject({
      state: 'CONNECTED',
      reason: null,
    });
  }
  expect(number).toMatchObject({ registrations: 1, pin: '907182' });
  await say('hola');
  expect(await sent(1)).toMatchObject([{ text: 'echo: hola' }]);
  expect(world.gateway.output + world.meta.requests).not.toMatch(/\b907182\b/);
});

test('a send that works does not hide that the number cannot receive', async () => {
  const number = world.meta.addNumber({ mayManage: false });
  const { id: phoneNumberId, accountId: businessAccountId, accessToken, appSecret, verifyToken } = number;
  const secrets = { phoneNumberId, businessAccountId, accessToken, appSecret, verifyToken };
  const notes = new Map();
  const store = {
    get: async () => Object.fromEntries([...notes].filter(([, value]) => value !== null)),
    set: async (values) => Object.entries(values).map(([key, value]) => notes.set(key, value)),
  };
  const host = { store, report: vi.fn(), warn: vi.fn(), lastHeardFrom: async () => new Date() };
  const channel = whatsappCloudNetwork({ apiRoot: world.meta.url }).open({ secrets, webhook: {} }, host);
  const send = () =>
    channel.send(number.person({ heardAt: Date.now() }).phone, { text: 'Hola', buttons: [] }, '1');

  await expect(channel.attach()).rejects.toThrow('whatsapp_business_management');
  expect(await send()).toEqual({ outcome: 'sent', serviceId: expect.any(String) });
  expect(host.report).not.toHaveBeenCalled();
  number.mayManage = true;
  await channel.attach();
  await send();
  expect(host.report).toHaveBeenCalledWith({ state: 'connected' });
});

test('gives the core no PIN to store', async () => {
  const {
    id: phoneNumberId,
    accessToken,
    appSecret,
    verifyToken,
  } = world.meta.addNumber({ registered: false });
  const secrets = { phoneNumberId, accessToken, appSecret, verifyToken };
  const network = whatsappCloudNetwork({ apiRoot: world.meta.url });
  expect(await network.prepare({ ...secrets, pin: '907182' })).toEqual(secrets);
});

test("leaves a subscription, and the account's own callback URL, as they are", async () => {
  const atMeta = { appId: '7', subscribedApps: ['7'], accountCallback: 'https://relay.example' };
  expect((await setUp({}, {}, atMeta)).number).toMatchObject(atMeta);
});

test('without businessAccountId it works, and keeps saying that it cannot tell whether messages will arrive', async () => {
  const { number, channel, ana, say, sent, health, check } = await setUp(
    {},
    { businessAccountId: null },
    { mayManage: false },
  );
  const caveat = expect.stringContaining('cannot tell whether messages will arrive');
  expect(channel).toMatchObject({ state: 'CONNECTED', reason: caveat });
  expect(await number.post(number.text(ana, 'unheard'))).toBeNull();

  number.subscribedApps.push(number.appId);
  await say('hola');
  await sent(1);
  expect(await check()).toEqual({ ok: true, problem: caveat });
  expect(await health()).toEqual({ state: 'CONNECTED', reason: caveat });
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

test('stores the code of a failure with the channel and the reply, and drops one that has gone stale', async () => {
  const { admin, number, channel, say, failed } = await setUp();
  const problems = async () => {
    const found = await admin.graphql(`{
      channel(channel: "${channel.id}") { problem { code params } }
      failedDeliveries { nodes { problem { code params } } } }`);
    return [found.channel.problem, found.failedDeliveries.nodes[0].problem];
  };
  number.failNext(368);
  await say('hola');
  await failed(1);
  const restricted = { code: 'meta_restricted', params: { answer: expect.stringMatching(/^368: /) } };
  await eventually(async () => expect(await problems()).toEqual([restricted, restricted]));

  // As an older process writes it.
  await world.gateway.sql(`update outgoing set last_error = 'Another.' where channel_id = '${channel.id}'`);
  expect((await problems())[1]).toEqual({ code: 'unspecified', params: {} });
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
