import { describe, expect, test } from 'vitest';
import { NOTE } from '../../../channels/whatsapp-cloud/notes.js';
import { openNumber } from './wire.js';

const text = (body) => ({ type: 'text', text: { body } });
const ad = {
  source_id: '77',
  source_url: 'https://fb.test/77',
  headline: 'Half price',
  body: 'Until Friday',
};
const referral = { id: '77', url: 'https://fb.test/77', title: 'Half price', body: 'Until Friday' };
const form = (answers) => ({
  type: 'interactive',
  interactive: { type: 'nfm_reply', nfm_reply: { name: 'flow', body: 'Sent', response_json: answers } },
});

test.each([
  ['a quote', { ...text('this one'), context: { id: 'wamid.A' } }, { quoted: { serviceId: 'wamid.A' } }],
  ['a forwarded text', { ...text('look'), context: { forwarded: true } }, { quoted: undefined }],
  ['an ad', { ...text('info'), referral: ad }, { text: 'info', referral }],
  ['an ad with no text', { type: 'request_welcome', referral: ad }, { text: '', referral }],
  [
    'a question about a product',
    { ...text('in red?'), context: { id: 'wamid.A', referred_product: { product_retailer_id: 'MUG' } } },
    { referral: { id: 'MUG' }, quoted: undefined },
  ],
  [
    'an edit',
    { type: 'edit', edit: { original_message_id: 'wamid.A', message: text('number 21') } },
    { text: 'number 21', edits: 'wamid.A' },
  ],
  [
    'a PDF with a caption',
    { type: 'document', document: { id: '9', filename: 'recibo.pdf', caption: 'paid' } },
    { text: 'paid', attachments: [{ kind: 'document', ref: '9', name: 'recibo.pdf' }] },
  ],
  [
    'an order whose numbers are strings',
    {
      type: 'order',
      order: {
        text: 'no onion',
        product_items: [{ product_retailer_id: 'TACO', quantity: '2', item_price: '1.50', currency: 'MXN' }],
      },
    },
    { text: 'Order: 2 × TACO (1.50 MXN), no onion' },
  ],
  [
    'a form',
    form(JSON.stringify({ flow_token: 'x', name: 'Ana', days: ['mon', 'fri'], home: { zip: 0 }, note: '' })),
    { text: 'Form: name: Ana, days: mon / fri, zip: 0', attachments: [] },
  ],
  ['a form that is not JSON', form('{'), { text: 'Sent' }],
  ['a form nested without end', form(`${'['.repeat(3000)}1${']'.repeat(3000)}`), { text: 'Sent' }],
  [
    'a button that an earlier release sent',
    {
      type: 'interactive',
      context: { id: 'wamid.A' },
      interactive: { list_reply: { id: 'label:A b c', title: 'A…' } },
    },
    { text: 'A b c', pressedButton: true, quoted: undefined },
  ],
])('reads %s', async (_, content, expected) => {
  const { number, ana, post } = openNumber();
  const change = number.message(ana, content);
  expect(await post(change)).toMatchObject([{ ...expected, serviceId: change.value.messages[0].id }]);
});

test("a sender's phone is there whenever Meta tells it, even beside a hidden id", async () => {
  const { number, ana, post } = openNumber();
  const hidden = number.text({ ...ana, hidden: true }, 'a');
  expect((await post(hidden))[0].sender).toEqual({ id: ana.userId, name: 'Ana' });
  hidden.value.contacts[0].wa_id = ana.phone;
  expect((await post(hidden))[0].sender).toMatchObject({ id: ana.userId, phone: `+${ana.phone}` });
});

describe('a press', () => {
  test('names its reply and its place, also among buttons with one label', async () => {
    const { number, ana, post, send } = openNumber();
    await post(number.text(ana, 'hola'));
    await send({ text: 'When?', buttons: [' ', '10:00', '10:00'], values: ['', 'monday', 'friday'] });
    expect(await post(number.press(ana, 1))).toMatchObject([
      { text: '10:00', button: { deliveryId: 'd:0', index: 2 } },
    ]);
  });

  test('may be a number, unless that quotes a message', async () => {
    const { number, host, ana, post, send } = openNumber();
    await post(number.text(ana, 'hola'));
    await send({ text: 'When?', buttons: [...'abcdefghijk'] });
    const quoting = number.message(ana, { ...text('2'), context: { id: 'wamid.OLD' } });
    expect(await post(number.text(ana, '2'), quoting)).toMatchObject([
      { text: 'b', pressedButton: true, button: { deliveryId: 'd:0', index: 1 } },
      { text: '2', pressedButton: false, quoted: { serviceId: 'wamid.OLD' } },
    ]);

    await host.store.set({ [NOTE.numbered(ana.phone)]: '["as an earlier release kept it"]' });
    expect(await post(number.text(ana, '1'))).toMatchObject([
      { text: 'as an earlier release kept it', pressedButton: true },
    ]);
  });
});

test('what the owner sends from the Business app is theirs, of any kind but a reaction or a deletion', async () => {
  const { number, host, ana, post } = openNumber();
  const sent = [
    text('I will see to it'),
    { type: 'image', image: { id: '1' } },
    { type: 'new_kind' },
    { type: 'reaction' },
    { type: 'revoke' },
  ];
  expect(await post(...sent.map((content) => number.echo(ana, content)))).toEqual([]);
  expect(host.ownerReplied.mock.calls.map(([{ chat, text }]) => [chat, text])).toEqual(
    ['I will see to it', '[image]', '[other]'].map((words) => [ana.phone, words]),
  );
});

test("statuses of Turno's messages become receipts", async () => {
  const { number, host, ana, post, send } = openNumber();
  await post(number.text(ana, 'hola'));
  const { serviceId } = await send({ text: 'hi' });
  const [sent] = number.sent(ana);
  await post(
    ...['played', 'sent', 'read', 'delivered'].map((status) => number.status(sent, status)),
    number.status({ ...sent, callbackData: undefined }, 'read'),
  );
  expect(serviceId).toBe(sent.id);
  expect(host.receipts.mock.calls).toEqual([
    [
      ['read', 'read', 'delivered'].map((status) => ({
        chat: ana.phone,
        serviceId,
        deliveryId: 'd:0',
        status,
      })),
    ],
  ]);
});

describe('a file', () => {
  const MIB = 2 ** 20;
  async function sending(mimeType, size, reply = {}) {
    const line = openNumber();
    await line.post(line.number.text(line.ana, 'hola'));
    line.host.file.mockResolvedValue({ name: 'año 2.x', mimeType, bytes: Buffer.alloc(size, 1) });
    return { ...line, result: await line.send({ files: ['id'], ...reply }) };
  }

  test.each([
    ['image/png', 5 * MIB, { kind: 'image', name: undefined }],
    ['application/pdf', 9, { kind: 'document', name: 'año 2.x' }],
    ['text/csv', 9, { kind: 'document', name: 'año 2.x' }],
    ['audio/mpeg', 9, { kind: 'document', name: 'año 2.x' }],
  ])('of type %s arrives with its caption', async (type, size, file) => {
    const { number, ana } = await sending(type, size, { text: '**New**' });
    const [sent] = number.sent(ana);
    expect([sent.text, { ...sent.file, bytes: sent.file.bytes.length }]).toEqual([
      '*New*',
      { ...file, bytes: size },
    ]);
  });

  test.each([
    ['image/png', 5 * MIB + 1, /año 2\.x.*5 MiB/],
    ['image/webp', 9, /does not take año 2\.x, which is image\/webp/],
  ])('of type %s and %i bytes fails with its cause', async (type, size, reason) => {
    const { result, number } = await sending(type, size);
    expect([result, number.attempts]).toMatchObject([
      { outcome: 'failed', reason: expect.stringMatching(reason) },
      [],
    ]);
  });

  test('heads a message with up to three buttons, and is followed by a list or a long text', async () => {
    const { number, ana, channel } = await sending('image/png', 9, { text: 'This?', buttons: ['Yes', 'No'] });
    expect(number.sent(ana)).toMatchObject([{ kind: 'button', text: 'This?', file: { kind: 'image' } }]);
    const fits = (length, buttons) =>
      channel.fitsCaption({ text: 'a'.repeat(length), buttons: [...buttons] });
    expect([fits(1024, 'abc'), fits(1025, ''), fits(1, 'abcd')]).toEqual([true, false, false]);
  });
});
