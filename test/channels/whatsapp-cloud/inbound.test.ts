import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hang } from '../../fakes/openai.js';
import { eventually } from '../../support/gateway.js';
import { cloudWorld } from './setup.js';

const { world, setUp } = cloudWorld();
const NO_MODEL = { fallback_mode: 'message' };

const stored = (channel) =>
  world.gateway.sql(
    'select text, pressed_button, attachments from messages where channel_id = $1 order by seq',
    [channel.id],
  );

test('takes only what the app secret signed', async () => {
  const { number, channel, ana } = await setUp(NO_MODEL);
  const entry = [{ changes: [number.text(ana, 'hola')] }];
  const body = JSON.stringify({ object: 'whatsapp_business_account', entry }, null, 3);

  for (const signature of ['', 'sha256=', `sha256=${'0'.repeat(64)}`]) {
    expect(await number.postRaw(body, signature)).toBe(401);
  }
  expect(await stored(channel)).toEqual([]);
  expect(await number.postRaw(body)).toBe(200);
  expect(await stored(channel)).toHaveLength(1);
});

test("reads a batch at every level, in order of time, and leaves out another number's messages", async () => {
  const { number, ana, sent } = await setUp();
  const luis = number.person();
  const at = (second, person, body) =>
    number.message(person, { type: 'text', text: { body }, timestamp: String(1_800_000_000 + second) });
  const shared = at(3, ana, 'tres');
  const { contacts, messages } = at(1, luis, 'de Luis').value;
  shared.value.contacts.unshift(...contacts);
  shared.value.messages.push(...messages);
  const foreign = world.meta.addNumber().text(ana, 'for another number');

  expect(await number.post([shared, at(1, ana, 'uno')], foreign, at(2, ana, 'dos'))).toBe(200);
  expect((await sent(3)).map(({ text }) => text)).toEqual(['echo: uno', 'echo: dos', 'echo: tres']);
  expect(await sent(1, luis)).toMatchObject([{ text: 'echo: de Luis' }]);
});

test('stores a request of 1000 messages', async () => {
  const { number, channel } = await setUp(NO_MODEL);
  const people = Array.from({ length: 10 }, () => number.person());
  const changes = Array.from({ length: 1000 }, (_, index) => number.text(people[index % 10], `m${index}`));
  expect(await number.post(...changes)).toBe(200);
  expect(await stored(channel)).toHaveLength(1000);
});

const voice = { id: '51', mime_type: 'audio/ogg; codecs=opus', voice: true };
const card = { name: { formatted_name: 'Luis Mora' }, phones: [{ phone: '+34 600 000 000' }] };

test.each([
  ['audio', voice, '', { kind: 'voice', ref: '51', mimeType: voice.mime_type }],
  ['audio', { id: '52', voice: false }, '', { kind: 'audio', ref: '52' }],
  [
    'image',
    { id: '53', mime_type: 'image/jpeg', caption: 'Mi muela' },
    'Mi muela',
    { kind: 'image', ref: '53', mimeType: 'image/jpeg' },
  ],
  [
    'location',
    { latitude: 0, longitude: -3.7, name: 'Casa' },
    'Location: Casa, 0, -3.7',
    { kind: 'location' },
  ],
  ['contacts', [card], 'Contact: Luis Mora, +34 600 000 000', { kind: 'contact' }],
  [
    'order',
    { product_items: [{ product_retailer_id: 'PAN', quantity: 2 }] },
    'Order: 2 × PAN',
    { kind: 'other' },
  ],
  ['unsupported', undefined, '', { kind: 'other' }],
  ['interactive', undefined, '', { kind: 'other' }],
  ['button', { text: 'Confirmar', payload: 'yes' }, 'Confirmar', null],
])('reads a message of type %s (%#)', async (type, content, text, attachment) => {
  const { number, channel, ana } = await setUp(NO_MODEL);
  await number.post(number.message(ana, { type, [type]: content }));
  const kept = attachment?.ref ? { ...attachment, file: expect.any(String) } : attachment;
  expect(await stored(channel)).toEqual([
    { text, pressed_button: !attachment, attachments: kept ? [kept] : [] },
  ]);
});

test('starts no turn for reactions, system messages, groups, statuses or other fields', async () => {
  const { number, channel, ana, say, sent, failed } = await setUp();
  await say('hola');
  const [reply] = await sent(1);
  const status = await number.post(
    number.message(ana, { type: 'reaction', reaction: { message_id: reply.id, emoji: '👍' } }),
    number.message(ana, { type: 'system', system: { type: 'user_changed_number' } }),
    number.message(ana, { type: 'text', text: { body: 'in a group' }, group_id: 'g1' }),
    { ...number.text(ana, 'from the past'), field: 'history' },
    ...['read', 'sent', 'delivered', 'played'].map((name) => number.status(reply, name)),
  );
  expect(status).toBe(200);
  expect(await stored(channel)).toHaveLength(1);
  await failed(0);
});

test('acknowledges whatever is well signed, and keeps the good message beside it', async () => {
  const { number, channel, ana } = await setUp(NO_MODEL);
  for (const body of ['', 'not JSON', 'null', '{"object":"page"}', '['.repeat(100_000)]) {
    expect(await number.postRaw(body)).toBe(200);
  }

  const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('\0', '\ud83d', 'x'.repeat(9000)));
  const field = fc.constantFrom(
    'id',
    'from',
    'from_user_id',
    'timestamp',
    'type',
    'text',
    'image',
    'contacts',
  );
  const samples = fc.sample(fc.tuple(field, junk), { seed: 6, numRuns: 60 });
  for (const [key, value] of samples) {
    const odd = number.message(number.person({ name: value }), { type: 'image', [key]: value });
    const status = { id: 'a', status: 'failed', biz_opaque_callback_data: value, errors: [value] };
    const worse = number.change({ messages: value, contacts: value, statuses: [value, status] });
    expect(await number.post(odd, worse, value, number.text(ana, 'good'))).toBe(200);
  }
  expect((await stored(channel)).filter(({ text }) => text === 'good')).toHaveLength(samples.length);
});

test('answers a person who has no phone number, and knows them when it shows', async () => {
  const { admin, agent, number, say, sent } = await setUp();
  const eva = number.person({ hidden: true });
  await say('missing', eva);
  await number.post(number.message(eva, { type: 'text', text: { body: 'empty' }, from: '' }));
  await sent(2, eva);
  expect(number.attempts.map(({ to, recipient }) => [to, recipient])).toEqual([
    [undefined, eva.userId],
    [undefined, eva.userId],
  ]);

  eva.hidden = false;
  await say('shown', eva);
  await sent(3, eva);
  expect(number.attempts[2].to).toBe(eva.phone);
  expect(new Set((await admin.runs(agent, 'session { id }')).map(({ session }) => session.id)).size).toBe(1);
});

test('knows a person by the bare digits of their phone number, also after they hide it', async () => {
  const { admin, agent, ana, say, sent } = await setUp();
  await say('shown');
  ana.hidden = true;
  await say('hidden');
  await sent(2);
  expect(await admin.runs(agent, 'session { externalRef }')).toEqual(
    Array(2).fill({ session: { externalRef: ana.phone } }),
  );
});

test('shows typing on the message that a model works on', async () => {
  const { number, ana } = await setUp();
  world.provider.answer(hang);
  const change = number.text(ana, 'una pregunta');
  await number.post(change);
  await eventually(() => expect(number.typing).toEqual([change.value.messages[0].id]));
});
