import { describe, expect, onTestFinished, test } from 'vitest';
import { passTest, startProvider } from '../../fakes/openai.js';
import { detailsFor } from '../../fakes/openai-rules.js';
import { storedRows } from '../../support/audit.js';
import { unique } from '../../support/client.js';
import { sharedWorld } from '../../support/gateway.js';

const FIELDS = 'slug name baseUrl hasKey chatModel embeddingModel transcriptionModel extraBody';
const CREATE = `mutation ($input: ProviderInput!) { createProvider(input: $input) { ${FIELDS} } }`;
const UPDATE = `mutation ($input: ProviderPatch!) { updateProvider(provider: "first", input: $input) { ${FIELDS} } }`;
const TEST = 'mutation { testProvider(provider: "first") { ok message } }';
const DELETE = 'mutation { deleteProvider(provider: "first") }';
const OUT_OF_CREDIT = () => ({ status: 402, error: 'No credit left' });

async function newFake(options = {}) {
  const fake = await startProvider({ apiKey: unique('sk'), ...options });
  onTestFinished(() => fake.close());
  return fake;
}

/** A fake that answers with its name, as one of the tenant's providers. */
async function addProvider(admin, name, fields = {}, options = {}) {
  const fake = await newFake(options);
  fake.answer((body) => passTest(body) ?? name);
  const input = { name, baseUrl: fake.url, apiKey: fake.apiKey, chatModel: `${name}-model`, ...fields };
  return { ...fake, saved: (await admin.graphql(CREATE, { input })).createProvider };
}

describe("a tenant's provider", () => {
  const world = sharedWorld({ env: { TURNO_ALLOW_PRIVATE_URLS: 'true' } });

  test("answers in place of the server's, with its own key, model and extra fields", async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent();
    expect((await admin.run(agent, 'Hello')).response).toBe('echo: Hello');

    const fields = { extraBody: { max_tokens: 800 }, embeddingModel: 'vectors', transcriptionModel: 'ears' };
    const first = await addProvider(admin, 'first', fields);
    expect(first.saved).toMatchObject({ ...fields, hasKey: true });
    expect((await admin.run(agent, 'Hello')).response).toBe('first');
    expect(first.requests).toMatchObject([
      {
        headers: { authorization: `Bearer ${first.apiKey}` },
        body: { model: 'first-model', max_tokens: 800 },
      },
    ]);

    const other = await world.root.newTenant();
    expect((await other.run(await other.createAgent(), 'Hello')).response).toBe('echo: Hello');
    await admin.graphql(DELETE);
    expect((await admin.run(agent, 'Hello')).response).toBe('echo: Hello');
  });

  test('keeps its key out of the database, the log and the runs, even when the provider quotes it', async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent();
    const apiKey = unique('sk-wrong');
    await addProvider(admin, 'first', { apiKey });
    await admin.run(agent, 'Hello');

    const [{ reason }] = await admin.runs(agent, 'reason');
    const { testProvider } = await admin.graphql(TEST);
    expect(reason).toContain('Incorrect API key provided: [key]');
    expect(testProvider).toEqual({ ok: false, message: expect.stringContaining('provided: [key]') });
    expect((await storedRows(world.gateway)).join() + world.gateway.output).not.toContain(apiKey);
  });

  test("cannot use a sealed key that was copied from another tenant's row", async () => {
    const [owner, admin] = [await world.root.newTenant(), await world.root.newTenant()];
    const original = await addProvider(owner, 'first');
    const copy = await addProvider(admin, 'first');
    await world.gateway.sql(
      'update providers set sealed_key = (select sealed_key from providers where base_url = $1) where base_url = $2',
      [original.url, copy.url],
    );
    expect((await admin.graphql(TEST)).testProvider).toMatchObject({ ok: false });
    expect(copy.requests).toEqual([]);
  });

  test("never gets the server's key, and never falls back to the server's provider", async () => {
    const admin = await world.root.newTenant();
    const keyless = await addProvider(admin, 'first', {}, { apiKey: null });
    const agent = await admin.createAgent();
    const serverCalls = world.provider.requests.length;

    expect((await admin.graphql(TEST)).testProvider).toEqual({
      ok: true,
      message: expect.stringContaining('The code is'),
    });
    keyless.answer(OUT_OF_CREDIT);
    expect((await admin.run(agent, 'Hello')).status).toBe('error');
    expect(keyless.requests).toHaveLength(3);
    expect(JSON.stringify(keyless.requests)).not.toContain(world.provider.apiKey);
    expect(world.provider.requests).toHaveLength(serverCalls);
  });

  test('takes a change from the next turn on, but does not carry its key to a new URL', async () => {
    const admin = await world.root.newTenant();
    const first = await addProvider(admin, 'first', { embeddingModel: 'vectors' });
    const agent = await admin.createAgent();
    await admin.run(agent, 'Hello');
    const { updateProvider } = await admin.graphql(UPDATE, {
      input: { chatModel: 'newer', embeddingModel: null },
    });
    expect(updateProvider).toEqual({ ...first.saved, chatModel: 'newer', embeddingModel: null });
    expect((await admin.run(agent, 'Hello')).response).toBe('first');
    expect(first.requests.at(-1).body.model).toBe('newer');

    const elsewhere = await newFake({ apiKey: null });
    expect((await admin.graphqlError(UPDATE, { input: { baseUrl: elsewhere.url } })).issues).toMatchObject([
      { path: 'api_key' },
    ]);
    await admin.graphql(UPDATE, { input: { baseUrl: elsewhere.url, apiKey: null } });
    expect((await admin.run(agent, 'Hello')).response).toBe('echo: Hello');
    expect(elsewhere.requests).toHaveLength(1);
    expect(JSON.stringify(elsewhere.requests)).not.toContain(first.apiKey);
  });

  test('is passed over when it fails, in the order that the admin sets', async () => {
    const admin = await world.root.newTenant();
    const first = await addProvider(admin, 'first');
    const second = await addProvider(admin, 'second');
    const third = await addProvider(admin, 'third');
    const agent = await admin.createAgent();
    const answer = async () => (await admin.run(agent, 'Hello')).response;

    first.answer(OUT_OF_CREDIT);
    expect(await answer()).toBe('second');
    expect(
      await admin.graphql('mutation { orderProviders(providers: ["third", "third"]) { slug } }'),
    ).toEqual({
      orderProviders: [{ slug: 'third' }, { slug: 'first' }, { slug: 'second' }],
    });
    expect(await answer()).toBe('third');
    for (const fake of [second, third]) fake.answer(OUT_OF_CREDIT);
    expect(await answer()).not.toContain('credit');

    expect(await admin.runs(agent, 'reasonCode steps { warning error }')).toMatchObject([
      { steps: [{ warning: expect.stringMatching(/first failed.*No credit left.*second answered/) }] },
      { steps: [{ warning: null }] },
      {
        reasonCode: 'PROVIDER_ERROR',
        steps: [{ error: expect.stringMatching(/third failed.*first failed.*second failed/) }],
      },
    ]);
  });

  test("is asked first by an agent that names it, and alone gets that agent's model", async () => {
    const admin = await world.root.newTenant();
    const other = await addProvider(admin, 'other');
    const first = await addProvider(admin, 'first');
    const agent = await admin.createAgent({ provider: 'first', model: 'special' });

    expect((await admin.run(agent, 'Hello')).response).toBe('first');
    first.answer(OUT_OF_CREDIT);
    expect((await admin.run(agent, 'Hello')).response).toBe('other');
    expect([first, other].map(({ requests }) => requests[0].body.model)).toEqual(['special', 'other-model']);
    expect(await admin.graphqlError(DELETE)).toMatchObject({
      code: 'conflict',
      message: expect.stringContaining(agent.slug),
    });
  });

  const spent = async (admin) =>
    (await admin.graphql('{ tenant { tokensThisMonth } }')).tenant.tokensThisMonth;

  test('fails its test when it refuses tools, and the test counts against the month', async () => {
    const admin = await world.root.newTenant();
    await addProvider(admin, 'first', {}, { dialect: 'toolless' });
    expect((await admin.graphql(TEST)).testProvider).toEqual({
      ok: false,
      message: expect.stringMatching(/answers, but tools fail.*does not support tools/),
    });
    expect(await spent(admin)).toBe(15);
  });

  test('answers in one call although it fills `function_call` with empty values', async () => {
    const admin = await world.root.newTenant();
    const first = await addProvider(admin, 'first', {}, { dialect: 'filler' });
    expect((await admin.run(await admin.createAgent(), 'Hello')).response).toBe('first');
    expect(first.requests).toHaveLength(1);
  });

  test('has the tokens of its failed tries counted, whether or not another then answers', async () => {
    const admin = await world.root.newTenant();
    const first = await addProvider(admin, 'first');
    const agent = await admin.createAgent();
    first.answer(() => ({ raw: { choices: [], usage: { prompt_tokens: 100, completion_tokens: 1 } } }));
    expect(await admin.run(agent, 'Hello')).toMatchObject({
      status: 'error',
      tokens: { input: 100, output: 1 },
    });
    await addProvider(admin, 'second');
    expect(await admin.run(agent, 'Hello')).toMatchObject({
      response: 'second',
      tokens: { input: 110, output: 6 },
    });
    expect(await spent(admin)).toBe(217);
  });

  test('gets its reasoning details back from a recorded step, which nobody else sees', async () => {
    const admin = await world.root.newTenant();
    const first = await addProvider(admin, 'first', {}, { dialect: 'openrouter' });
    const agent = await admin.createAgent({ schedules_enabled: true });
    first.answer(({ messages }) =>
      messages.at(-1).role === 'tool' ? 'None' : { calls: [{ name: 'query_bookings', id: 'call_1' }] },
    );
    const answer = await admin.run(agent, 'My bookings?', { external_ref: 'ana' });
    expect(answer.response).toBe('None');

    first.answer(() => 'Bye');
    await admin.run(agent, 'Thanks', { external_ref: 'ana' });
    expect(first.requests.at(-1).body.messages[2].reasoning_details).toEqual(detailsFor('call_1'));
    const runs = await admin.runs(agent, 'outputMessage steps { warning error result }');
    expect(JSON.stringify([answer, runs]) + world.gateway.output).not.toMatch(/private train|sealed:/);
  });

  test('is refused with a faulty field, or as the eleventh', async () => {
    const admin = await world.root.newTenant();
    const valid = { name: 'Own', baseUrl: world.provider.url, chatModel: 'own' };
    for (const [fault, path] of [
      [{ baseUrl: 'not a url' }, 'base_url'],
      [{ baseUrl: world.provider.url.replace('//', '//ana:hunter2@') }, 'base_url'],
      [{ apiKey: 'hunter2\r\nx-other: 1' }, 'api_key'],
      [{ extraBody: { stream: true } }, 'extra_body'],
      [{ extraBody: [1] }, 'extra_body'],
    ]) {
      const error = await admin.graphqlError(CREATE, { input: { ...valid, ...fault } });
      expect(error).toMatchObject({ code: 'invalid_input', issues: [{ path }] });
      expect(JSON.stringify(error)).not.toContain('hunter2');
    }
    for (let count = 0; count < 10; count++) await admin.graphql(CREATE, { input: valid });
    expect((await admin.graphqlError(CREATE, { input: valid })).code).toBe('too_large');
  });
});

// Every address here is a spelling of the test's own fake, which shows whether a connection got through.
describe('without TURNO_ALLOW_PRIVATE_URLS', () => {
  const world = sharedWorld({ dns: { 'inside.test': '127.0.0.1' } });
  const inputFor = (fake, host) => ({
    name: 'first',
    baseUrl: fake.url.replace('127.0.0.1', host),
    chatModel: 'own',
  });

  test.for(['127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]', 'inside.test'])(
    'a provider at %s is not saved',
    async (host) => {
      const admin = await world.root.newTenant();
      const fake = await newFake();
      expect(await admin.graphqlError(CREATE, { input: inputFor(fake, host) })).toMatchObject({
        code: 'invalid_input',
        issues: [{ path: 'base_url', message: expect.stringContaining('TURNO_ALLOW_PRIVATE_URLS') }],
      });
      expect(await admin.graphql('{ providers { id } }')).toEqual({ providers: [] });
      expect(fake.requests).toEqual([]);
    },
  );

  test('a saved provider can neither be changed nor resolve to a private address later', async () => {
    const admin = await world.root.newTenant();
    const fake = await newFake({ apiKey: null });
    await admin.graphql(CREATE, { input: inputFor(fake, 'later.test') });
    expect((await admin.graphqlError(UPDATE, { input: { baseUrl: fake.url } })).code).toBe('invalid_input');

    await world.gateway.stop();
    world.gateway.options.dns['later.test'] = '127.0.0.1';
    await world.gateway.start();

    const agent = await admin.createAgent();
    await admin.run(agent, 'Hello');
    const refused = expect.stringContaining('the address of later.test is not public');
    expect(await admin.runs(agent, 'reason')).toEqual([{ reason: refused }]);
    expect((await admin.graphql(TEST)).testProvider).toEqual({ ok: false, message: refused });
    expect(fake.requests).toEqual([]);
  });
});
