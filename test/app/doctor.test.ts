import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { clockFinding } from '../../src/ops/doctor/findings.js';
import { publicUrlFinding } from '../../src/ops/doctor/public-url.js';
import { Cipher } from '../../src/platform/cipher.js';
import { startProvider } from '../fakes/openai.js';
import { eventually, ownWorld, ROOT_TOKEN, sharedWorld } from '../support/gateway.js';
import { freePort, scratchFolder, USUAL_STORAGE } from '../support/storage.js';
import { turno } from '../surfaces/cli/turno.js';

const CREATE = 'mutation ($input: ProviderInput!) { createProvider(input: $input) { id } }';

/** The findings by what they are about, each as "status: message". */
async function doctor(env, args = [], cwd = undefined) {
  const { stdout, stderr, code } = await turno(['doctor', '--json', ...args], { env, cwd });
  expect(stderr).toBe('');
  const { ok, checks } = JSON.parse(stdout);
  expect(code).toBe(ok ? 0 : 1);
  const found = checks.map(({ check, tenant, status, message }) => [
    tenant ? `${tenant} ${check}` : check,
    `${status}: ${message}`,
  ]);
  return { ok, stdout, ...Object.fromEntries(found) };
}
const like = (pattern) => expect.stringMatching(pattern);

describe('with the gateway running', () => {
  const world = sharedWorld({ env: { TURNO_ALLOW_PRIVATE_URLS: 'true', TZ: 'America/Lima' } });
  const using = (token) => ({ TURNO_URL: world.gateway.url, TURNO_TOKEN: token });

  test("it reports the gateway's own settings, not those of the shell", async () => {
    await world.botWith({});
    expect(await doctor(using(ROOT_TOKEN), ['--tenant', 'default'])).toMatchObject({
      ok: true,
      database: like(/^ok/),
      redis: like(/^ok/),
      clock: like(/^ok/),
      zone: like(/^ok: New agents get America\/Lima/),
      public_url: like(/^warning: .* reaches this gateway, but .* only https/),
      server_provider: like(/^ok: test-model called a tool/),
      'default channel': like(/^ok/),
    });
  });

  test('the root token checks every tenant, a key only its own, and no secret shows', async () => {
    const admin = await world.root.newTenant();
    const input = { name: 'Own', baseUrl: world.provider.url, apiKey: 'sk-wrong-key', chatModel: 'own' };
    await admin.graphql(CREATE, { input });
    const { bot } = await world.botWith({}, admin);
    await fetch(`${world.telegram.url}/bot${bot.token}/deleteWebhook`, { method: 'POST' });

    const { stdout, code } = await turno(['doctor'], { env: using(ROOT_TOKEN) });
    expect(code).toBe(1);
    expect(stdout).toMatch(new RegExp(`FAIL +provider +${admin.tenant} / own: .*401.*updateProvider`));
    expect(stdout).toMatch(new RegExp(`FAIL +channel +${admin.tenant} / telegram`));
    expect(stdout).toContain('2 failures');
    for (const secret of [input.apiKey, bot.token, ROOT_TOKEN, world.provider.apiKey])
      expect(stdout).not.toContain(secret);

    const own = await doctor(using(admin.token));
    expect(own).toMatchObject({
      others: like(/^skipped.*root token/),
      [`${admin.tenant} provider`]: like(/^failed/),
    });
    expect(own.stdout).not.toContain('default');
  });

  test('a wrong token still shows the storage', async () => {
    expect(await doctor(using('wrong'))).toMatchObject({
      ok: false,
      database: like(/^ok/),
      access: like(/^failed.*TURNO_TOKEN/),
    });
  });

  test('a public URL fails if it leads to another Turno, to a redirect or nowhere', async () => {
    const redirect = createServer((request, response) =>
      response.writeHead(307, { location: world.gateway.url + request.url }).end(),
    );
    await once(redirect.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void redirect.close());
    const ours = new Cipher(world.env.TURNO_SECRET_KEY);
    for (const [url, cipher, cause] of [
      [world.gateway.url, new Cipher('another key'), 'another server'],
      [`${world.gateway.url}/turno`, ours, 'HTTP 404'],
      [`http://127.0.0.1:${redirect.address().port}`, ours, 'redirects'],
      [`http://127.0.0.1:${await freePort()}`, ours, 'ECONNREFUSED'],
      [world.gateway.url.replace('//', '//ana:hunter2@'), ours, 'cannot be reached'],
    ]) {
      const finding = await publicUrlFinding(url, cipher);
      expect(finding).toMatchObject({ status: 'failed', message: like(`${cause}.*TURNO_PUBLIC_URL`) });
      expect(finding.message).not.toContain('hunter2');
    }
  });
});

test('clocks that differ fail, with the direction', async () => {
  expect(await clockFinding(async () => Date.now() - 90_000)).toMatchObject({
    status: 'failed',
    message: like(/90 s ahead of.*NTP/),
  });
  expect((await clockFinding(async () => Date.now() + 90_000)).message).toContain('90 s behind');
});

describe('with no gateway', () => {
  test("it checks the settings and the server's provider, and leaves the folder as it was", async () => {
    const provider = await startProvider({ dialect: 'toolless' });
    onTestFinished(() => provider.close());
    const cwd = scratchFolder();
    const env = {
      PORT: await freePort(),
      OPENAI_BASE_URL: provider.url,
      OPENAI_API_KEY: provider.apiKey,
      TURNO_MODEL: 'tiny',
      TZ: 'Mars/Olympus',
    };
    expect(await doctor(env, [], cwd)).toMatchObject({
      gateway: like(/^failed: Nothing is running.*turno serve/),
      settings: like(/^ok/),
      zone: like(/^failed.*Set TZ/),
      server_provider: like(/^failed.*tools fail/),
      others: like(/^skipped.*channels and tenants' providers could not be checked/),
    });
    expect(readdirSync(cwd)).toEqual([]);
    expect((await doctor({ ...env, TURNO_SECRET_KEY: 'short' })).settings).toMatch(
      /^failed: TURNO_SECRET_KEY must/,
    );
  });

  test('it names both stores that are down, without their passwords', async () => {
    const found = await doctor({
      PORT: await freePort(),
      DATABASE_URL: `postgres://ana:hunter2@127.0.0.1:${await freePort()}/turno`,
      REDIS_URL: `redis://:hunter2@127.0.0.1:${await freePort()}`,
      TURNO_ADMIN_TOKEN: 'hunter2',
      TURNO_SECRET_KEY: 'hunter2'.repeat(5),
    });
    expect(found).toMatchObject({
      database: like(/^failed.*DATABASE_URL/),
      redis: like(/^failed.*REDIS_URL/),
    });
    expect(found.stdout).not.toContain('hunter2');
  });
});

test.skipIf(USUAL_STORAGE !== 'servers')(
  'on PostgreSQL it works before a first start, beside a gateway, and when Redis goes',
  async () => {
    const world = await ownWorld({ start: false });
    const healthy = { database: like(/^ok/), redis: like(/^ok/), clock: like(/^ok/) };
    const before = await doctor(world.env);
    expect(before).toMatchObject(healthy);
    expect(before.secret_key).toBeUndefined();

    await world.gateway.start();
    await world.botWith({});
    const elsewhere = { ...world.env, PORT: await freePort(), TURNO_SECRET_KEY: 'another key'.repeat(4) };
    expect(await doctor(elsewhere)).toMatchObject({
      ...healthy,
      secret_key: like(/^failed: TURNO_SECRET_KEY is not the key/),
    });

    await world.redis.kill();
    await eventually(async () => expect((await world.root.rest('GET', '/readyz')).locks).toBe(false));
    expect(await doctor(world.env)).toMatchObject({
      ok: false,
      redis: like(/^failed.*Redis/),
      database: like(/^ok/),
    });
  },
);
