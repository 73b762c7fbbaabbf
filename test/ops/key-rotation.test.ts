import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { pair, texts } from '../channels/whatsapp/setup.js';
import { startWhatsApp } from '../fakes/baileys.js';
import { notesIn, tenant } from '../features/integrations/notes.js';
import { turno } from '../features/integrations/setup.js';
import { settled, storedRows } from '../support/audit.js';
import { ownWorld, textsSent } from '../support/gateway.js';
import { scratchFolder } from '../support/storage.js';

const parent = scratchFolder();
notesIn(parent);

const sealedValues = async (gateway) =>
  (await storedRows(gateway)).join().match(/v1\.[\w-]{16}\.[\w-]{22}\.[\w-]+/g);

test("a bot's webhook, a paired phone, a provider and an integration all work under the new key", async () => {
  const whatsapp = await startWhatsApp();
  onTestFinished(() => whatsapp.close());
  const own = await ownWorld({
    env: { ...whatsapp.env, TURNO_INTEGRATIONS_DIR: parent, TURNO_ALLOW_PRIVATE_URLS: 'true' },
  });
  const { admin, call } = await tenant(own);
  const input = {
    name: 'Own',
    baseUrl: own.provider.url,
    apiKey: own.provider.apiKey,
    chatModel: 'own-model',
  };
  await admin.graphql('mutation ($input: ProviderInput!) { createProvider(input: $input) { slug } }', {
    input,
  });
  const { agent, bot } = await own.botWith({}, admin);
  const { phone } = await pair(whatsapp, admin, agent);
  const oldSecret = bot.webhook.secret;
  const before = await sealedValues(own.gateway);

  const env = { ...own.env, TURNO_NEW_SECRET_KEY: 'another key, of more than 32 characters' };
  expect((await turno(['rotate-key'], env)).output).toContain('Stop every gateway');
  await own.gateway.stop();
  bot.deliver(bot.text(5, 'meanwhile'));
  expect(await turno(['rotate-key'], env)).toMatchObject({
    code: 0,
    output: expect.stringContaining(`${before.length} stored secrets`),
  });
  await expect(own.gateway.start()).rejects.toThrow('TURNO_SECRET_KEY is not the key');
  own.gateway.env.TURNO_SECRET_KEY = env.TURNO_NEW_SECRET_KEY;
  await own.gateway.start();
  expect((await sealedValues(own.gateway)).filter((value) => before.includes(value))).toEqual([]);

  expect(await textsSent(bot, 5, 1)).toEqual(['echo: meanwhile']);
  expect(own.provider.requests.at(-1).body.model).toBe('own-model');
  const headers = { 'x-telegram-bot-api-secret-token': oldSecret };
  const stale = await own.root.request(
    'POST',
    new URL(bot.webhook.url).pathname,
    bot.text(5, 'old'),
    headers,
  );
  expect(stale.status).toBe(401);

  const customer = phone.customer();
  await customer.say('hola');
  expect(await texts(customer, 1)).toEqual(['echo: hola']);
  await settled(own.gateway);
  expect(await call('x')).toEqual({ count: 1 });
});

test('a generated key is replaced, also when the rotation was cut short after its commit', async () => {
  const own = await ownWorld({
    storage: 'embedded',
    env: { TURNO_INTEGRATIONS_DIR: parent, TURNO_SECRET_KEY: '' },
  });
  const { call } = await tenant(own);
  await own.gateway.stop();
  const file = join(own.env.TURNO_DATA_DIR, 'secret-key');
  const old = readFileSync(file, 'utf8');
  await turno(['rotate-key'], own.env);
  renameSync(file, `${file}.next`);
  renameSync(`${file}.previous`, file);
  expect((await turno(['rotate-key'], own.env)).code).toBe(0);
  expect([readFileSync(file, 'utf8') === old, existsSync(`${file}.next`)]).toEqual([false, false]);
  await own.gateway.start();
  expect(await call('x')).toEqual({ count: 1 });
});
