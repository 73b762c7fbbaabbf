import { describe, expect, onTestFinished, test } from 'vitest';
import { startProvider } from '../fakes/openai.js';
import { imagesIn } from '../fakes/openai-media.js';
import { ownWorld, sharedWorld, textsSent } from '../support/gateway.js';

const world = sharedWorld({ env: { TURNO_TRANSCRIPTION_MODEL: 'ears', TURNO_ALLOW_PRIVATE_URLS: 'true' } });
const MIB = 2 ** 20;
const POLITE = /no pude leer|could not read|couldn't read/i;
const jpeg = (content) => Buffer.concat([Buffer.from('ffd8ff', 'hex'), Buffer.from(content)]);
const dataUrl = (bytes) => `data:image/jpeg;base64,${bytes.toString('base64')}`;
const voice = (bot, bytes, options = {}) => ({
  voice: { ...bot.files.add(Buffer.from(bytes), options), mime_type: 'audio/ogg' },
});
const photo = (bot, bytes) => ({ photo: [{ ...bot.files.add(bytes), width: 800, height: 600 }] });

async function newChat(fields = {}) {
  const admin = await world.root.newTenant();
  const { agent, bot } = await world.botWith(fields, admin);
  return {
    admin,
    bot,
    /** Gives the reply, and the run that made it. */
    async say(content) {
      const count = bot.sent(1).length + 1;
      bot.deliver(bot.message(1, content));
      const reply = (await textsSent(bot, 1, count)).at(-1);
      return { reply, ...(await admin.runs(agent, 'inputMessage path reasonCode steps { error }')).at(-1) };
    },
  };
}

async function addProvider(admin, name, fields = {}) {
  const fake = await startProvider({ apiKey: `sk-of-${name}` });
  onTestFinished(() => fake.close());
  const input = { name, baseUrl: fake.url, apiKey: fake.apiKey, chatModel: 'chat', ...fields };
  await admin.graphql('mutation ($input: ProviderInput!) { createProvider(input: $input) { id } }', {
    input,
  });
  return fake;
}

describe('a voice note', () => {
  test('is treated as its text, by rules and by the model', async () => {
    const { bot, say } = await newChat({ rules: [{ type: 'exact', pattern: 'hola', response: 'Buenas' }] });
    expect(await say(voice(bot, 'Hola.'))).toMatchObject({ reply: 'Buenas', inputMessage: 'Hola.' });
    expect((await say(voice(bot, '¿Abren hoy?'))).reply).toBe('echo: ¿Abren hoy?');
    expect(world.provider.uploads.at(-1)).toMatchObject({
      model: 'ears',
      fileName: 'voice.ogg',
      type: 'audio/ogg',
    });
  });

  test('that cannot be fetched is owned up to, beside the answer to its caption', async () => {
    const { bot } = await newChat();
    bot.deliver(bot.message(1, { voice: { file_id: 'gone', file_unique_id: 'gone' }, caption: 'And this' }));
    expect(await textsSent(bot, 1, 2)).toEqual([expect.stringMatching(POLITE), 'echo: And this']);
  });

  test("goes to the tenant's first provider that transcribes, and never to the server's", async () => {
    const { admin, bot, say } = await newChat();
    const before = world.provider.uploads.length;
    const first = await addProvider(admin, 'first');
    expect((await say(voice(bot, 'uno'))).steps[0].error).toContain('transcriptionModel');
    expect(first.uploads).toEqual([]);

    const second = await addProvider(admin, 'second', { transcriptionModel: 'own-ears' });
    expect((await say(voice(bot, 'dos'))).reply).toBe('echo: dos');
    expect(second.uploads).toMatchObject([{ model: 'own-ears' }]);
    expect(world.provider.uploads).toHaveLength(before);

    second.transcribe(() => ({ status: 401, error: `Bad key ${second.apiKey}` }));
    expect((await say(voice(bot, 'tres'))).steps[0].error).toContain('401: Bad key [key]');
  });

  test("reaches a tenant's provider only through the address guard", async () => {
    const guarded = await ownWorld();
    const { agent, bot } = await guarded.botWith();
    // Saving it through the API would already be refused.
    await guarded.gateway.sql(
      `insert into providers (id, tenant_id, slug, name, base_url, chat_model, transcription_model, extra_body, position, created_at)
       select gen_random_uuid(), tenant_id, 'own', 'own', $2, 'chat', 'ears', '{}', 0, now() from agents where id = $1`,
      [agent.id, guarded.provider.url],
    );
    bot.deliver(bot.message(1, voice(bot, 'hola')));
    await textsSent(bot, 1, 1);
    expect((await guarded.root.runs(agent, 'steps { error }'))[0].steps[0].error).toContain('is not public');
    expect(guarded.provider.uploads).toEqual([]);
  });

  test('counts against the budget, and is not transcribed past it', async () => {
    const { admin, bot, say } = await newChat({ fallback_mode: 'message' });
    await world.gateway.sql(
      'update tenant_registry.tenants set monthly_token_budget = 5, revision = revision + 1 where slug = $1',
      [admin.tenant],
    );
    expect((await say(voice(bot, 'a long enough question to use it up'))).steps[0].error).toBeNull();
    expect((await say(voice(bot, 'another'))).steps[0].error).toContain('its budget is 5');
  });

  test.each([
    ['is too large', (bot) => voice(bot, Buffer.alloc(10 * MIB + 1)), 'limit of 10 MiB'],
    ['hides its size', (bot) => voice(bot, Buffer.alloc(11 * MIB), { statesSize: false }), 'limit of 10 MiB'],
    ['is gone', (bot) => voice(bot, 'a', { fault: 'gone' }), 'answered 404'],
    ['breaks off', (bot) => voice(bot, 'a', { fault: 'reset' }), 'broke off'],
    ['is unknown', () => ({ voice: { file_id: 'unknown' } }), 'invalid file_id'],
    ['is silent', (bot) => voice(bot, ' '), 'no words'],
    ['is in another format', () => ({ audio: { file_id: 'a', mime_type: 'audio/amr' } }), 'format'],
  ])('that %s gets a polite answer, and the admin the cause', async (_, content, cause) => {
    const { bot, say } = await newChat();
    const run = await say(content(bot));
    expect(run).toMatchObject({ reasonCode: 'NO_TEXT', steps: [{ error: expect.stringContaining(cause) }] });
    expect(run.reply).toMatch(POLITE);
    expect(JSON.stringify(run) + world.gateway.output).not.toContain(bot.token.split(':')[1]);
  });
});

describe('an image', () => {
  const lastImages = () => imagesIn(world.provider.requests.at(-1).body);

  test('goes to the model as data, in the largest size that is of use, and in its own turn only', async () => {
    const { bot, say } = await newChat();
    const sizes = [90, 1280, 2560].map((width) => ({
      ...bot.files.add(jpeg(`${width}`)),
      width,
      height: 60,
    }));
    expect((await say({ photo: sizes, caption: '¿Y esto?' })).reply).toBe('echo: ¿Y esto?');
    expect(lastImages()).toEqual([dataUrl(jpeg('1280'))]);
    await say({ text: 'gracias' });
    expect(lastImages()).toEqual([]);
  });

  test('that is sent as a file has the type of its bytes', async () => {
    const { bot, say } = await newChat();
    const file = (bytes) => ({ document: { ...bot.files.add(bytes), mime_type: 'image/png' } });
    expect((await say(file(jpeg('a')))).path).toBe('LLM');
    expect(lastImages()).toEqual([dataUrl(jpeg('a'))]);
    expect((await say(file(Buffer.from('<svg/>')))).reply).toMatch(POLITE);
    expect((await say(file(jpeg(Buffer.alloc(5 * MIB))))).reply).toMatch(POLITE);
  });

  test("is left out when it does not fit in what a turn's images may weigh together", async () => {
    const { bot } = await newChat();
    const files = [4.5 * MIB, 4.5 * MIB, 4.5 * MIB, 10].map((size) => photo(bot, jpeg(Buffer.alloc(size))));
    for (const file of files) await bot.post(bot.message(1, { ...file, media_group_id: 'album' }));
    await textsSent(bot, 1, 1);
    expect(lastImages().map((url) => url.length > MIB)).toEqual([true, true, false]);
  });

  test('for a model that cannot see is a note beside its caption, or else gets a polite answer', async () => {
    const { bot, say } = await newChat({ model: 'blind' });
    expect(await say(photo(bot, jpeg('a')))).toMatchObject({
      reply: expect.stringMatching(POLITE),
      reasonCode: 'NO_TEXT',
    });
    expect((await say({ ...photo(bot, jpeg('b')), caption: 'Mira' })).reply).toMatch(/Mira\s+.*cannot see/);
  });
});

test('a location, a venue and a contact card become text', async () => {
  const { say } = await newChat();
  const location = { latitude: 19.43, longitude: 0 };
  const venue = { location, title: 'Clínica Sol', address: 'Reforma 1' };
  const contact = { first_name: 'Luis', last_name: 'Paz', phone_number: '+5255123' };
  expect((await say({ location })).reply).toBe('echo: Location: 19.43, 0');
  expect((await say({ venue, location })).reply).toBe('echo: Location: Clínica Sol, Reforma 1, 19.43, 0');
  expect((await say({ contact })).reply).toBe('echo: Contact: Luis Paz, +5255123');
});
