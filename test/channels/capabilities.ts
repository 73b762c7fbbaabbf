import { expect, onTestFinished, test } from 'vitest';
import { lastUserText } from '../fakes/openai.js';
import { eventually } from '../support/gateway.js';
import { bytesAt, upload } from './files.js';

// The part of the contract that differs between channels. What a network claims in `can` is tried, and fails if its
// driver cannot play it. A customer has these too, as far as the service has them. `reply` is a place in `received()`.
//
//   attached()                  with `files`: the bytes of each file and each location that was received
//   sendFile(file, caption)     with `files`: sends { name, mimeType, bytes }
//   report(reply, status)       with `receipts`: the service says that it was delivered or read, or that it failed
//   drafts()                    with `stream`: what was shown of an answer while it was being written
//   press(label, reply)         presses a button of an earlier reply
//   quote?(reply, text), edit?(said, text), clickAd?(title), ownerSends?(), serviceIds?()
//   provePhone?(), phone        sends what proves their number, which has these digits
//
// With `writeFirst`, `customer({ id, dialled })` is a person whose number is dialled otherwise than the service has it.
// With `templates`, the account has `ready` in `en`: "Order {{1}} is ready.", with the quick reply "Precios".

const ENTRY = `id from author text buttons serviceId delivery { status reason } quoted { text } edits { text } referral { title }`;
const SEND = 'mutation ($input: SendMessageInput!) { sendMessage(input: $input) { id text } }';
const MEXICAN = { id: '5215512345678', dialled: '525512345678' };

const PHOTO = { name: 'fachada.jpg', bytes: Buffer.from('ffd8ffe0000d0a2d2d00ff', 'hex') };
const PDF = { name: 'recibo de año 2.pdf', mimeType: 'application/pdf', bytes: Buffer.from('%PDF-1.4\r\nñ') };
const PLACE = { latitude: 40.4168, longitude: -3.7038, name: 'Sol', address: 'Mayor 1' };

async function transcript(admin, fields = ENTRY) {
  const { nodes } = (await admin.graphql('{ conversations { nodes { id } } }')).conversations;
  expect(nodes).toHaveLength(1);
  return (await admin.graphql(`{ transcript(conversation: "${nodes[0].id}") { ${fields} } }`)).transcript;
}

const lastEntry = (admin, expected) =>
  eventually(async () => expect((await transcript(admin)).at(-1)).toMatchObject(expected));

async function newContact(admin, phone) {
  const create = 'mutation ($phone: String) { createContact(input: { phone: $phone }) { id } }';
  return (await admin.graphql(create, { phone: `+${phone}` })).createContact.id;
}

export function provesItsCapabilities(driver, { world, setUp, replies }) {
  const can = { writeFirst: true, ...driver.can };
  const asked = (text) =>
    JSON.stringify(
      world.provider.requests.findLast(({ body }) => lastUserText(body)?.includes(text)).body.messages.at(-1),
    );

  test("keeps the service's id of a reply, and follows it as far as the service tells", async () => {
    const { admin, customer } = await setUp(driver);
    await customer.say('one');
    await replies(customer, 1);
    await lastEntry(admin, { delivery: { status: 'SENT' }, serviceId: customer.serviceIds?.()[0] ?? null });
    if (!can.receipts) return;

    for (const status of ['delivered', 'read']) {
      await customer.report(0, status);
      await lastEntry(admin, { delivery: { status: status.toUpperCase() } });
    }
    await customer.report(0, 'delivered');
    await customer.say('two');
    await replies(customer, 2);
    await customer.report(1, 'failed');
    await lastEntry(admin, { delivery: { status: 'FAILED', reason: expect.any(String) } });
    expect((await transcript(admin))[1].delivery.status).toBe('READ');
  });

  test.runIf(can.files)('sends files and a location, and then the text with its buttons', async () => {
    const admin = await world.root.newTenant();
    const files = [await upload(admin, PHOTO), await upload(admin, PDF)];
    const rule = (pattern, fields) => ({
      type: 'exact',
      pattern,
      response: pattern,
      buttons: ['Ok'],
      ...fields,
    });
    const rules = [rule('photo', { files: [files[0]] }), rule('all', { files, location: PLACE })];
    const { customer } = await setUp(driver, { rules }, admin);

    await customer.say('photo');
    expect(await replies(customer, 1)).toEqual([{ text: 'photo', buttons: ['Ok'] }]);
    await customer.say('all');
    await eventually(async () =>
      expect((await customer.received()).at(-1)).toEqual({ text: 'all', buttons: ['Ok'] }),
    );
    expect(await customer.attached()).toEqual([PHOTO.bytes, PHOTO.bytes, PDF.bytes, PLACE]);
  });

  test.runIf(can.files)("keeps a customer's document, with its caption and its name", async () => {
    const { admin, customer } = await setUp(driver);
    await customer.sendFile(PDF, 'my receipt');
    await replies(customer, 1);
    expect(asked('my receipt')).toContain(PDF.name);
    await eventually(async () => {
      const [{ text, files }] = await transcript(admin, 'text files { name mimeType url }');
      expect([text, files]).toMatchObject(['my receipt', [{ name: PDF.name, mimeType: PDF.mimeType }]]);
      expect(await bytesAt(world, files[0].url)).toEqual(PDF.bytes);
    });
  });

  test.runIf(can.stream)('shows an answer while it is being written', async () => {
    const { customer } = await setUp(driver);
    const until = eventually(() => expect(customer.drafts()).toContain('Half'));
    world.provider.answer(() => ({
      text: '<think></think>Half and the rest',
      hold: { after: 'Half', until },
    }));
    onTestFinished(() => world.provider.answer((body) => `echo: ${lastUserText(body)}`));
    await customer.say('hola');
    await until;
    expect(await replies(customer, 1)).toMatchObject([{ text: 'Half and the rest' }]);
  });

  test('shows the model and the staff what a message quotes, and what an edit corrects', async ({ skip }) => {
    const { admin, customer } = await setUp(driver);
    skip(!customer.quote, 'this channel has no quotes or edits');
    await customer.say('precios');
    const said = await customer.say('number 12');
    await replies(customer, 2);
    await customer.quote(0, 'this one please');
    await replies(customer, 3);
    expect(asked('this one please')).toContain('Prices are on request');
    await customer.edit(said, 'number 21');
    await replies(customer, 4);

    expect((await transcript(admin)).filter(({ from }) => from === 'CUSTOMER').slice(2)).toMatchObject([
      { text: 'this one please', quoted: { text: 'Prices are on request' } },
      { text: 'number 21', edits: { text: 'number 12' } },
    ]);
  });

  test("takes a press on an older menu as that menu's button", async ({ skip }) => {
    const menu = (pattern, ...buttons) => ({ type: 'exact', pattern, response: pattern, buttons });
    const rules = [menu('fruit', 'Apple', 'Pear'), menu('drink', 'Tea', 'Milk'), menu('Apple'), menu('Tea')];
    const { customer } = await setUp(driver, { rules });
    skip(!driver.pushes, 'the API takes a press as its label alone');
    await customer.say('fruit');
    await customer.say('drink');
    await replies(customer, 2);
    await customer.press('Apple', 0);
    expect((await replies(customer, 3))[2].text).toBe('Apple');
  });

  test('answers the click of an ad, and shows which ad it was', async ({ skip }) => {
    const { admin, customer } = await setUp(driver);
    skip(!customer.clickAd, 'this service has no ads');
    await customer.clickAd('Half price');
    await replies(customer, 1);
    expect(asked('Half price')).toContain('Half price');
    expect((await transcript(admin))[0].referral).toEqual({ title: 'Half price' });
  });

  test('joins a sender to the contact who has the number that the service proves', async ({ skip }) => {
    const { admin, customer } = await setUp(driver);
    skip(!customer.provePhone, 'this service proves no number');
    const contact = await newContact(admin, customer.phone);
    await customer.provePhone();
    await replies(customer, 1);
    expect(
      (await admin.graphql('{ contacts { nodes { id identities { externalType } } } }')).contacts.nodes,
    ).toEqual([{ id: contact, identities: [{ externalType: driver.externalType }] }]);
  });

  test('goes silent once the owner has sent a payment card from their own phone', async ({ skip }) => {
    const { admin, agent, customer } = await setUp(driver);
    skip(!customer.ownerSends, 'this account has no phone');
    await customer.ownerSends();
    await customer.say('paid');
    await eventually(async () => expect(await admin.runs(agent)).toMatchObject([{ path: 'HUMAN' }]));
    expect(await transcript(admin)).toMatchObject([{ author: 'owner' }, { text: 'paid' }]);
    expect(await customer.received()).toEqual([]);
  });

  test('writes first to a phone number and gets the answer, or says what would work', async () => {
    const { admin, agent, line } = await setUp(driver);
    const template = can.templates ? { name: 'ready', language: 'en', parameters: ['7'] } : undefined;
    const input = { agent: agent.id, contact: await newContact(admin, MEXICAN.dialled), template };
    const send = () =>
      admin.graphql(SEND, { input: { ...input, text: 'Order 7 is ready.', buttons: ['Precios'] } });
    if (!can.writeFirst) return void (await expect(send()).rejects.toThrow(/whatsapp/i));

    const customer = await line.customer(MEXICAN);
    await send();
    expect(await replies(customer, 1)).toEqual([{ text: 'Order 7 is ready.', buttons: ['Precios'] }]);
    await lastEntry(admin, { delivery: { status: 'SENT' } });
    await customer.press('Precios');
    expect((await replies(customer, 2))[1].text).toBe('Prices are on request');
    expect((await transcript(admin)).map(({ text }) => text)).toEqual([
      'Order 7 is ready.',
      'Precios',
      'Prices are on request',
    ]);
    expect((await admin.graphql('{ contacts { nodes { id } } }')).contacts.nodes).toEqual([
      { id: input.contact },
    ]);
  });

  test.runIf(can.writeFirst)(
    'shows a message to a number that the service does not know as failed',
    async () => {
      const { admin, agent } = await setUp(driver);
      const template = can.templates ? { name: 'ready', language: 'en', parameters: ['7'] } : undefined;
      await admin.graphql(SEND, {
        input: { agent: agent.id, contact: await newContact(admin, '34612000000'), text: 'Hi', template },
      });
      await lastEntry(admin, {
        delivery: { status: 'FAILED', reason: expect.stringContaining('cannot be reached') },
      });
    },
  );

  test('lists templates and sends one by itself, or refuses one', async () => {
    const { admin, agent, customer } = await setUp(driver);
    await customer.say('hola');
    await replies(customer, 1);
    const { messageTemplates, contacts } = await admin.graphql(
      `{ messageTemplates(agent: "${agent.id}") { name parameters buttons } contacts { nodes { id } } }`,
    );
    const send = (...parameters) =>
      admin.graphql(SEND, {
        input: {
          agent: agent.id,
          contact: contacts.nodes[0].id,
          template: { name: 'ready', language: 'en', parameters },
        },
      });
    expect(messageTemplates).toEqual(
      can.templates ? [{ name: 'ready', parameters: ['1'], buttons: ['Precios'] }] : [],
    );
    if (!can.templates) return void (await expect(send('7')).rejects.toThrow(/whatsapp/i));

    await expect(send('7', '8')).rejects.toThrow('takes 1 parameters');
    await send('7');
    const shown = { text: 'Order 7 is ready.', buttons: ['Precios'] };
    expect((await replies(customer, 2))[1]).toEqual(shown);
    await lastEntry(admin, { ...shown, delivery: { status: 'SENT' } });
  });
}
