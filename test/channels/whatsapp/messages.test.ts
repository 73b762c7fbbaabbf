import { generateMessageIDV2, proto, WAMessageStatus, WAMessageStubType } from '@whiskeysockets/baileys';
import { describe, expect, test } from 'vitest';
import { hang } from '../../fakes/openai.js';
import { eventually } from '../../support/gateway.js';
import { upload } from '../files.js';
import { connect as connectCloud } from '../whatsapp-cloud/setup.js';
import { inputs, paired, texts, whatsappWorld } from './setup.js';

const world = whatsappWorld({ env: { TURNO_TRANSCRIPTION_MODEL: 'ears' } });
const conversations = async (admin) =>
  (await admin.graphql('{ conversations { nodes { id externalRef handoff { since } } } }')).conversations
    .nodes;

describe('what arrives', () => {
  test('is unwrapped, and put in words', async () => {
    const { admin, agent, customer } = await paired(world);
    const photo = { imageMessage: { caption: 'twice wrapped' } };
    await customer.say({ ephemeralMessage: { message: { extendedTextMessage: { text: 'wrapped' } } } });
    await customer.say({ ephemeralMessage: { message: { viewOnceMessageV2: { message: photo } } } });
    await customer.say({
      documentWithCaptionMessage: { message: { documentMessage: { caption: 'my file' } } },
    });
    await customer.say({ locationMessage: { degreesLatitude: 40.4, degreesLongitude: -3.7, name: 'Sol' } });
    await customer.say({
      contactMessage: {
        displayName: 'Luis',
        vcard: 'BEGIN:VCARD\r\nitem1.TEL;waid=34600:+34 600\r\nEND:VCARD',
      },
    });
    await texts(customer, 5);
    expect(await inputs(admin, agent)).toEqual([
      'wrapped',
      'twice wrapped',
      'my file',
      'Location: Sol, 40.4, -3.7',
      'Contact: Luis, +34 600',
    ]);
  });

  test('starts no turn unless a person wrote it to this number', async () => {
    const { admin, agent, phone, customer } = await paired(world);
    const from = (remoteJid, key = {}) =>
      customer.message('no', { key: { remoteJid, participant: customer.jid, ...key } });
    await phone.deliver(
      from('status@broadcast'),
      from('1234567@broadcast'),
      from('120363000000000001@newsletter'),
      from('120363000000000002@g.us'),
      from('867051314767696@bot'),
      from('0@s.whatsapp.net'),
      from(`${phone.number}@s.whatsapp.net`, { fromMe: true }),
      from(phone.lid, { fromMe: true }),
      customer.message({ reactionMessage: { text: '👍' } }),
      customer.message({ reactionMessage: { text: '👍' } }, { key: { fromMe: true } }),
      customer.message({ protocolMessage: { type: proto.Message.ProtocolMessage.Type.REVOKE } }),
      customer.message({
        editedMessage: { message: { protocolMessage: { editedMessage: { conversation: 'no' } } } },
      }),
      customer.message({ secretEncryptedMessage: {} }),
      customer.message({ pollUpdateMessage: {} }),
      customer.message({ senderKeyDistributionMessage: {} }),
      customer.message({ albumMessage: { expectedImageCount: 2 } }),
      customer.message(undefined, { key: { id: 'LATE' }, messageStubType: WAMessageStubType.CIPHERTEXT }),
      customer.message('decrypted at last', { key: { id: 'LATE' } }),
    );
    await texts(customer, 1);
    expect(await inputs(admin, agent)).toEqual(['decrypted at last']);
    expect(await conversations(admin)).toMatchObject([{ externalRef: customer.number, handoff: null }]);
  });

  test('is answered after a wait, up to the age limit', async () => {
    const { admin, agent, phone, customer } = await paired(world, {}, { maxAgeMinutes: 60 });
    const ago = (minutes) => ({ messageTimestamp: Math.floor(Date.now() / 1000) - minutes * 60 });
    const messages = [customer.message('too old', ago(65)), customer.message('in time', ago(55))];
    await phone.peer.order('upsert', { messages, type: 'append' });
    await texts(customer, 1);
    expect(await inputs(admin, agent)).toEqual(['in time']);
  });

  test("is not taken for another customer's message with the same id", async () => {
    const { phone, customer } = await paired(world);
    const other = phone.customer();
    await customer.say('mine', { key: { id: 'SAME' } });
    await other.say('theirs', { key: { id: 'SAME' } });
    expect([await texts(customer, 1), await texts(other, 1)]).toEqual([['echo: mine'], ['echo: theirs']]);
  });
});

describe('media', () => {
  test('a voice note is answered as its words', async () => {
    const { customer } = await paired(world);
    const media = await world.whatsapp.upload('audio', Buffer.from('OggS spoken'));
    world.provider.transcribe(({ bytes }) => bytes.toString().replace('OggS spoken', 'menu'));
    await customer.say({ audioMessage: { ...media, ptt: true, mimetype: 'audio/ogg; codecs=opus' } });
    expect(await texts(customer, 1)).toEqual([expect.stringContaining('Pick one')]);
  });

  test('an album is one turn, with every caption and photo', async () => {
    const { phone, customer } = await paired(world);
    const jpeg = (name) => Buffer.concat([Buffer.from('ffd8ffe0', 'hex'), Buffer.from(name)]);
    const item = async (caption) =>
      customer.message({
        messageContextInfo: { messageAssociation: { parentMessageKey: { id: 'ALBUM' } } },
        imageMessage: { ...(await world.whatsapp.upload('image', jpeg(caption))), caption },
      });
    await phone.deliver(await item('front'), await item('back'));
    expect(await texts(customer, 1)).toEqual([expect.stringMatching(/front\s+back/)]);
    const request = JSON.stringify(world.provider.requests.at(-1).body);
    for (const name of ['front', 'back']) expect(request).toContain(jpeg(name).toString('base64'));
  });
});

describe('a phone id and a LID', () => {
  test('are one session under the phone number, answered where the person last wrote', async () => {
    const { admin, agent, customer } = await paired(world);
    const keys = [
      { remoteJid: customer.lid, remoteJidAlt: `${customer.number}:3@s.whatsapp.net` },
      { remoteJid: customer.jid },
      { remoteJid: customer.lid },
    ];
    for (const [index, key] of keys.entries()) {
      await customer.say('hi', { key });
      await texts(customer, index + 1);
    }
    expect(customer.received().map(({ jid }) => jid)).toEqual([customer.lid, customer.jid, customer.lid]);
    expect(await conversations(admin)).toMatchObject([{ externalRef: customer.number }]);
    const runs = await admin.runs(agent, 'session { id }');
    expect(new Set(runs.map(({ session }) => session.id)).size).toBe(1);
  });

  test("are joined by Baileys' own mapping", async () => {
    const { admin, phone, customer } = await paired(world);
    phone.mapping.set(customer.lid, `${customer.number}:0@s.whatsapp.net`);
    await customer.say('hi', { key: { remoteJid: customer.lid } });
    await texts(customer, 1);
    expect(await conversations(admin)).toMatchObject([{ externalRef: customer.number }]);
  });

  test('stay one conversation when the phone number is learned later', async () => {
    const { admin, agent, phone, customer } = await paired(world);
    const first = await customer.say('one', { key: { remoteJid: customer.lid } });
    await phone.deliver({
      ...first,
      key: { ...first.key, remoteJid: customer.jid, remoteJidAlt: customer.lid },
    });
    await customer.say('two');
    await texts(customer, 2);
    expect(await inputs(admin, agent)).toEqual(['one', 'two']);
    expect(await conversations(admin)).toMatchObject([{ externalRef: customer.lid }]);
  });
});

describe('a reply', () => {
  test("has WhatsApp's formatting, and makes the server fetch no link", async () => {
    const response = '**Hola** https://example.com/a';
    const { customer } = await paired(world, { rules: [{ type: 'exact', pattern: 'hola', response }] });
    await customer.say('hola');
    await texts(customer, 1);
    expect(customer.received()).toMatchObject([
      { text: '*Hola* https://example.com/a', fetchedPreview: false },
    ]);
  });

  test.for([
    [' 2. ', 'Precios'],
    ['1️⃣', 'Horarios'],
    ['3', '3'],
    ['0', '0'],
    ['2 personas', '2 personas'],
  ])('with buttons takes %j as %j, and a number after the next reply as a number', async ([typed, taken]) => {
    const { admin, agent, customer } = await paired(world);
    for (const [index, text] of ['menu', typed, '1'].entries()) {
      await customer.say(text);
      await texts(customer, index + 1);
    }
    expect(customer.received()[0].text).toBe('Pick one\n\n1. Horarios\n2. Precios');
    expect(await inputs(admin, agent)).toEqual(['menu', taken, '1']);
  });

  test('with a file is given again, whole, to a phone that could not decrypt it', async () => {
    const { admin, agent, phone, customer } = await paired(world);
    await customer.say('hi');
    await texts(customer, 1);
    const bytes = Buffer.from('%PDF-1.4');
    const { contacts } = await admin.graphql('{ contacts { nodes { id } } }');
    await admin.rest('POST', `/api/tenants/${admin.tenant}/messages`, {
      agent: agent.id,
      contact: contacts.nodes[0].id,
      text: 'Here',
      files: [await upload(admin, { name: 'a.pdf', bytes })],
    });
    await texts(customer, 2);
    const { id, part } = customer.received()[1];
    await eventually(async () =>
      expect(await phone.peer.order('getMessage', { id })).toMatchObject({
        documentMessage: { directPath: part.directPath, fileName: 'a.pdf', caption: 'Here' },
      }),
    );
  });

  test('that WhatsApp refuses afterwards is shown as failed', async () => {
    const { admin, phone, customer } = await paired(world);
    await customer.say('hi');
    await texts(customer, 1);
    const key = { remoteJid: customer.jid, fromMe: true, id: customer.received()[0].id };
    await phone.peer.emit('messages.update', [
      { key, update: { status: WAMessageStatus.ERROR, messageStubParameters: ['463'] } },
    ]);
    await eventually(async () =>
      expect(
        (await admin.graphql('{ failedDeliveries { nodes { reason } } }')).failedDeliveries.nodes,
      ).toEqual([{ reason: expect.stringContaining('(463)') }]),
    );
  });
});

test('the owner answering from the phone takes that conversation over, and no other', async () => {
  const { admin, phone, customer } = await paired(world);
  const other = phone.customer();
  // Both carry the owner's own LID as the other form, which must not make one person of the two.
  const key = { fromMe: true, remoteJidAlt: phone.lid };
  await customer.say('I will see to it', { key: { ...key, id: generateMessageIDV2() } });
  await other.say({ reactionMessage: { text: '👍' } }, { key });
  await customer.say('thanks');
  await other.say('hello');
  expect(await texts(other, 1)).toEqual(['echo: hello']);
  await other.say({ imageMessage: {} }, { key });

  await eventually(async () => {
    const { runs } = await admin.graphql('{ runs { nodes { inputMessage path } } }');
    expect(runs.nodes).toContainEqual({ inputMessage: 'thanks', path: 'HUMAN' });
    expect((await conversations(admin)).map(({ handoff }) => handoff !== null)).toEqual([true, true]);
  });
  expect(customer.received()).toEqual([]);
});

test('a customer keeps their history when the business moves to the Cloud API', async () => {
  const { admin, agent, id, customer } = await paired(world);
  await customer.say('my name is Ana', { key: { remoteJid: customer.lid, remoteJidAlt: customer.jid } });
  await texts(customer, 1);
  await admin.graphql(`mutation { disconnectChannel(channel: "${id}") { id } }`);
  const number = world.meta.addNumber();
  await connectCloud(admin, agent, number);

  const ana = number.person({ phone: customer.number });
  await number.post(number.text(ana, 'who am I?'));
  await eventually(() => expect(number.sent(ana)).toMatchObject([{ text: 'echo: who am I?' }]));
  const asked = world.provider.requests.map(({ body }) => JSON.stringify(body.messages));
  expect(asked.find((messages) => messages.includes('who am I?'))).toContain('my name is Ana');
  expect(await conversations(admin)).toMatchObject([{ externalRef: customer.number }]);
});

test('typing shows while a model works', async () => {
  const { phone, customer } = await paired(world);
  world.provider.answer(hang);
  await customer.say('a question');
  await eventually(() =>
    expect(phone.presences).toContainEqual({ presence: 'composing', jid: customer.jid }),
  );
});
