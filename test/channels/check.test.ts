import { expect, test } from 'vitest';
import { eventually } from '../support/gateway.js';
import { connectWeb } from '../surfaces/web/visitor.js';
import { cloudWorld, testChannel } from './whatsapp-cloud/setup.js';

const { world, setUp } = cloudWorld();

const WELL = { ok: true, problem: null };
const failing = (words) => ({ ok: false, problem: expect.stringContaining(words) });
const caveat = (words) => ({ ok: true, problem: expect.stringContaining(words) });

async function telegram() {
  const admin = await world.root.newTenant();
  const bot = world.telegram.addBot();
  const channel = await admin.connect(await admin.createAgent(), bot);
  return { bot, check: () => testChannel(admin, channel) };
}

test('Telegram: finds a revoked token, and only reads', async () => {
  const { bot, check } = await telegram();
  bot.calls.length = 0;
  expect(await check()).toEqual(WELL);
  expect(bot.calls.map(({ method }) => method)).toEqual(['getMe', 'getWebhookInfo']);
  bot.revoke();
  expect(await check()).toEqual(failing('@BotFather'));
});

test("Telegram: finds a webhook that is gone or another's, and keeps its path to itself", async () => {
  const { bot, check } = await telegram();
  bot.webhook = { url: 'https://rival.example/hook/s3cret', secret: '' };
  expect(await check()).toEqual(failing('another webhook, at rival.example. Stop'));
  bot.webhook = null;
  expect(await check()).toEqual(failing('no webhook'));
});

test('Telegram: fails while deliveries fail, and tells of it afterwards', async () => {
  const { bot, check } = await telegram();
  const { secret } = bot.webhook;
  bot.webhook.secret = 'another';
  bot.deliver(bot.text(1, 'hola'));
  await eventually(async () => expect(await check()).toEqual(failing('401), with 1 waiting')));
  bot.webhook.secret = secret;
  await eventually(async () => expect(await check()).toEqual(caveat('failed 0 min ago')));
});

test.each([
  [{}, WELL],
  [{ accessToken: 'EAAnew' }, failing('permanent token')],
  [{ appSecret: 'reset' }, failing('appSecret')],
  [{ subscribedApps: [] }, failing('not subscribed')],
  [{ subscribedApps: ['1'] }, failing('not subscribed')],
  [{ registered: false }, failing('not registered')],
  [{ accountCallback: 'https://old.example/s3cret' }, failing('another webhook, at old.example. Enter')],
  [{ webhookUrl: undefined }, caveat('no callback URL')],
])('Cloud API: tells of %j, and changes nothing', async (atMeta, result) => {
  const { number, check, health } = await setUp();
  Object.assign(number, atMeta);
  expect(await check()).toEqual(result);
  expect(number).toMatchObject(atMeta);
  expect(await health()).toEqual({ state: 'CONNECTED', reason: null });
});

test('a web chat is well until it is disconnected', async () => {
  const admin = await world.root.newTenant();
  await connectWeb(admin, await admin.createAgent());
  const [channel] = (await admin.graphql('{ channels { nodes { id } } }')).channels.nodes;
  expect(await testChannel(admin, channel)).toEqual(WELL);
  await admin.graphql(`mutation { disconnectChannel(channel: "${channel.id}") { id } }`);
  expect(await testChannel(admin, channel)).toEqual(failing('disconnected'));
});
