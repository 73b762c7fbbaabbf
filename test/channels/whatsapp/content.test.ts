import * as baileys from '@whiskeysockets/baileys';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { contentOf } from '../../../channels/whatsapp/content.js';
import { Intake } from '../../../channels/whatsapp/intake.js';
import { SentMessages } from '../../../channels/whatsapp/sent.js';
import { memoryHost } from '../memory-host.js';

const { Message } = baileys.proto;
/** As it comes off the wire, with 64-bit numbers as `Long`. */
const decoded = (message) => Message.decode(Message.encode(Message.fromObject(message)).finish());
const read = (message) => contentOf(baileys, { key: {}, message: decoded(message) });
const nativeButton = (name, params) => ({
  nativeFlowMessage: { buttons: [{ name, buttonParamsJson: JSON.stringify(params) }] },
});

test.each([
  [
    {
      orderMessage: { itemCount: 3, totalAmount1000: 45_500, totalCurrencyCode: 'MXN', message: 'no onion' },
    },
    'Order: 3 × item, 45.5 MXN, no onion',
  ],
  [
    {
      productMessage: {
        product: { title: 'Mug', priceAmount1000: 9000, currencyCode: 'EUR' },
        body: 'in red?',
      },
    },
    'Product: Mug, 9 EUR\nin red?',
  ],
  [
    {
      requestPaymentMessage: {
        amount1000: 20_000,
        currencyCodeIso4217: 'BRL',
        noteMessage: { conversation: 'deposit' },
      },
    },
    'Payment: requested, 20 BRL, deposit',
  ],
  [{ sendPaymentMessage: {} }, 'Payment: said to be sent'],
  [
    {
      interactiveMessage: nativeButton('review_and_pay', {
        currency: 'BRL',
        total_amount: { value: 1250, offset: 100 },
      }),
    },
    'Payment: 12.5 BRL',
  ],
  [{ interactiveMessage: nativeButton('payment_info', null) }, 'Payment: details'],
  [
    {
      viewOnceMessage: {
        message: {
          interactiveMessage: {
            body: { text: 'Sale' },
            ...nativeButton('cta_url', { display_text: 'Open', url: 'https://a.test' }),
          },
        },
      },
    },
    'Sale\nOptions: Open https://a.test',
  ],
  [
    { buttonsMessage: { contentText: 'Coming?', buttons: [{ buttonText: { displayText: 'Yes' } }] } },
    'Coming?\nOptions: Yes',
  ],
  [
    { listMessage: { title: 'Sizes', sections: [{ rows: [{ title: 'S' }, { title: 'M' }] }] } },
    'Sizes\nOptions: S, M',
  ],
  [
    {
      templateMessage: {
        hydratedTemplate: {
          hydratedContentText: 'Shipped',
          hydratedButtons: [{ quickReplyButton: { displayText: 'Thanks' } }],
        },
      },
    },
    'Shipped\nOptions: Thanks',
  ],
  [
    {
      interactiveResponseMessage: {
        body: { text: 'Sent' },
        nativeFlowResponseMessage: { name: 'galaxy_message', paramsJson: '{"size":"M"}' },
      },
    },
    'Sent\nForm: size: M',
  ],
  [{ pollCreationMessageV3: { name: 'When?', options: [{ optionName: 'Monday' }] } }, 'Poll: When?, Monday'],
  [{ eventMessage: { name: 'Visit', startTime: 1_800_000_000 } }, 'Event: Visit, 2027-01-15T08:00:00.000Z'],
])('%j is put in words', (message, text) => {
  expect(read(message)).toMatchObject({ text, pressedButton: false });
});

test.each([
  { buttonsResponseMessage: { selectedDisplayText: 'Yes' } },
  { templateButtonReplyMessage: { selectedDisplayText: 'Yes' } },
  { listResponseMessage: { title: 'Yes' } },
  {
    interactiveResponseMessage: {
      body: { text: 'Yes' },
      nativeFlowResponseMessage: { name: 'quick_reply', paramsJson: '{"id":"1"}' },
    },
  },
])('%j is a press', (message) => {
  expect(read(message)).toMatchObject({ text: 'Yes', pressedButton: true });
});

test('no kind of message throws when it is empty, and those that a person sends leave a trace', () => {
  const kinds = Object.keys(Message.prototype).filter((field) => /^[a-z].*Message(V\d)?$/.test(field));
  const traced = kinds.filter((kind) => read({ [kind]: {} }));
  expect(traced).toEqual(
    expect.arrayContaining([
      'orderMessage',
      'templateMessage',
      'buttonsResponseMessage',
      'placeholderMessage',
      'pollCreationMessageV4',
      'requestPhoneNumberMessage',
    ]),
  );
  for (const kind of traced) {
    const { text, attachments } = read({ [kind]: {} });
    expect(text || attachments[0], kind).toBeTruthy();
  }
});

test('a quote, an ad, an edit and a file name are carried', () => {
  const saying = (text, contextInfo) => read({ extendedTextMessage: { text, contextInfo } });
  const quotedMessage = { ephemeralMessage: { message: { imageMessage: { caption: 'Red, 25' } } } };
  expect(saying('this one', { stanzaId: 'A', quotedMessage }).quoted).toEqual({
    serviceId: 'A',
    text: 'Red, 25',
  });
  expect(
    saying('', { externalAdReply: { title: 'Half price', sourceUrl: 'https://fb.test/7' } }),
  ).toMatchObject({
    text: '',
    attachments: [],
    referral: { title: 'Half price', url: 'https://fb.test/7' },
  });
  const protocolMessage = {
    key: { id: 'A' },
    type: 'MESSAGE_EDIT',
    editedMessage: { conversation: 'number 21' },
  };
  expect(read({ editedMessage: { message: { protocolMessage } } })).toMatchObject({
    text: 'number 21',
    edits: 'A',
  });
  const documentMessage = {
    fileName: 'recibo.pdf',
    caption: 'paid',
    directPath: '/a',
    mediaKey: Buffer.alloc(32),
  };
  expect(read({ documentMessage })).toMatchObject({
    text: 'paid',
    attachments: [{ kind: 'document', name: 'recibo.pdf', ref: expect.any(String) }],
  });
});

describe('the intake', () => {
  const JID = '5215512345678@s.whatsapp.net';
  const LID = '80001234567@lid';

  function open() {
    const host = memoryHost();
    const intake = new Intake(host, 60);
    const sent = new SentMessages(host.store, 'account');
    const lidMapping = {
      getPNForLID: async (lid) => (lid === LID ? JID : null),
      getLIDForPN: async () => null,
    };
    const source = { baileys, sent, socket: { signalRepository: { lidMapping } } };
    const arrive = (key, fields) => intake.message({ key: { remoteJid: JID, ...key }, ...fields }, source);
    return { host, intake, sent, source, arrive };
  }

  test('gives the phone behind a hidden id, where WhatsApp tells it', async () => {
    const { host, intake, arrive } = open();
    for (const remoteJid of [LID, '80009999999@lid'])
      arrive({ id: 'A', remoteJid }, { message: { conversation: 'hi' } });
    await intake.close();
    expect(host.accepted.map(({ sender }) => sender.phone)).toEqual(['+5215512345678', undefined]);
  });

  test('enters a message that is still not decrypted after a minute, and takes its content even later', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    const { host, intake, arrive } = open();
    for (const id of ['SOON', 'LATE'])
      arrive({ id }, { messageStubType: baileys.WAMessageStubType.CIPHERTEXT });
    arrive({ id: 'SOON' }, { message: { conversation: 'soon' } });
    await vi.advanceTimersByTimeAsync(60_000);
    arrive({ id: 'LATE' }, { message: { conversation: 'late' } });
    await intake.close();
    expect(host.accepted).toMatchObject([
      { text: 'soon' },
      { attachments: [{ kind: 'other' }] },
      { text: 'late' },
    ]);
    expect(new Set(host.accepted.map(({ dedupeKey }) => dedupeKey)).size).toBe(3);
  });

  test("reports receipts of Turno's messages alone, also of one too old to be kept", async () => {
    const { host, intake, sent, source, arrive } = open();
    const ids = [];
    for (let count = 0; count <= 256; count++)
      ids.push(await sent.record('chat', { deliveryId: `d:${count}`, text: 'a' }));
    const report = (id, status) =>
      intake.update({ key: { remoteJid: LID, fromMe: true, id }, update: { status } }, source);
    report(ids[1], baileys.WAMessageStatus.SERVER_ACK);
    report('3EB0THEOWNERS', baileys.WAMessageStatus.READ);
    report(ids[1], baileys.WAMessageStatus.DELIVERY_ACK);
    report(ids[0], baileys.WAMessageStatus.PLAYED);
    arrive(
      { id: ids[2], fromMe: true },
      { message: { conversation: 'a' }, status: baileys.WAMessageStatus.READ },
    );
    await intake.close();
    expect(host.receipts.mock.calls.flat(2)).toMatchObject([
      { deliveryId: 'd:1', serviceId: ids[1], status: 'delivered' },
      { chat: '5215512345678', serviceId: ids[0], status: 'read', deliveryId: undefined },
      { chat: LID, serviceId: ids[0], status: 'read' },
      { deliveryId: 'd:2', status: 'read' },
    ]);
  });
});
