import { expect, test } from 'vitest';
import { openNumber } from './wire.js';

const approved = (name, components, fields = {}) => ({ name, language: 'es', components, ...fields });
const body = (text) => ({ type: 'BODY', text });

const VISIT = approved('visit', [
  { type: 'HEADER', format: 'TEXT', text: 'Cita de {{1}}' },
  body('El {{2}} con {{1}}.'),
  { type: 'FOOTER', text: 'Gracias' },
  {
    type: 'BUTTONS',
    buttons: [
      { type: 'URL', text: 'Ver', url: 'https://clinic.test/{{1}}' },
      { type: 'QUICK_REPLY', text: 'Confirmar' },
      { type: 'QUICK_REPLY', text: 'Cancelar' },
    ],
  },
]);
const templates = [
  VISIT,
  approved('named', [body('Hola {{name}}, {{name}}: tu pedido {{order}} salió.')]),
  approved('plain', [body('Ya abrimos.')]),
  approved('offer', [{ type: 'HEADER', format: 'IMAGE' }, body('Oferta')], { category: 'MARKETING' }),
  approved('waiting', [body('No')], { status: 'PENDING' }),
];
const use = (name, ...parameters) => ({ name, language: 'es', parameters });

test('lists the approved templates of every page', async () => {
  const many = Array.from({ length: 60 }, (_, index) => approved(`t${index}`, [body('a')]));
  const list = await openNumber({ templates: [...templates, ...many] }).channel.templates();
  expect(list.map(({ name }) => name)).toEqual([
    'visit',
    'named',
    'plain',
    'offer',
    ...many.map(({ name }) => name),
  ]);
  expect(list[0]).toEqual({
    name: 'visit',
    language: 'es',
    category: 'utility',
    text: 'Cita de {{header_1}}\nEl {{2}} con {{1}}.\nGracias\nhttps://clinic.test/{{link_1}}',
    parameters: ['header_1', '1', '2', 'link_1'],
    buttons: ['Confirmar', 'Cancelar'],
  });
  expect([list[1].parameters, list[3].needs]).toEqual([['name', 'order'], 'image']);
});

test('says why it cannot list them', async () => {
  await expect(openNumber({}, { businessAccountId: undefined }).channel.templates()).rejects.toThrow(
    'businessAccountId',
  );
  await expect(openNumber({ mayManage: false }).channel.templates()).rejects.toThrow(
    'whatsapp_business_management',
  );
});

test('a template goes to someone who never wrote, says what it showed, and its press names the reply', async () => {
  const { number, ana, send, post } = openNumber({ templates });
  const result = await send({
    text: 'In the window',
    template: use('visit', 'Ana', 'Dra.\n\tRuiz', '{{1}}', '7'),
  });
  const [sent] = number.sent(ana);
  expect(sent.shown).toBe('Cita de Ana\nEl {{1}} con Dra. Ruiz.\nhttps://clinic.test/7');
  expect(result).toEqual({
    outcome: 'sent',
    serviceId: sent.id,
    asTemplate: {
      text: 'Cita de Ana\nEl {{1}} con Dra. Ruiz.\nGracias\nhttps://clinic.test/7',
      buttons: ['Confirmar', 'Cancelar'],
    },
  });
  expect(await post(number.press(ana, 1))).toMatchObject([
    { text: 'Cancelar', pressedButton: true, button: { deliveryId: 'd:0', index: 1 } },
  ]);
});

test('within the window the reply itself goes, unless it is only a template', async () => {
  const { number, ana, send, post } = openNumber({ templates });
  await post(number.text(ana, 'hola'));
  await send({ text: 'Salió', template: use('named', 'Ana', '7') });
  await send({ template: { ...use('named', 'Ana', '7'), always: true } });
  await send({ template: { ...use('plain'), always: true } });
  expect(number.sent(ana).map(({ text, shown }) => shown ?? text)).toEqual([
    'Salió',
    'Hola Ana, Ana: tu pedido 7 salió.',
    'Ya abrimos.',
  ]);
});

test.each([
  [{ template: use('waiting') }, /No template waiting is approved in es\. Approved: visit \(es\)/],
  [{ template: { ...use('plain'), language: 'en' } }, /Approved: plain \(es\)\.$/],
  [{ template: use('named', 'Ana') }, /takes 2 parameters/],
  [{ template: use('named', 'Ana', '\n') }, /none blank/],
  [{ template: use('offer') }, /header of type image/],
  [{ text: 'Hola' }, /name a template in the message/],
  [{ files: ['id'] }, /Send a template whose header holds the file/],
])('%j fails with its cause, and nothing is sent', async (reply, reason) => {
  const { number, channel, host, ana, send } = openNumber({ templates });
  host.file.mockResolvedValue({ name: 'a.png', mimeType: 'image/png', bytes: Buffer.of(1) });
  await expect(channel.vet(ana.phone, { text: 'a', buttons: [], ...reply })).rejects.toThrow(reason);
  expect(await send(reply)).toMatchObject({ outcome: 'failed', reason: expect.stringMatching(reason) });
  expect(number.attempts).toEqual([]);
});

test("a template's header takes the reply's file, and marketing stops for whoever opted out", async () => {
  const { number, host, ana, send, post } = openNumber({ templates });
  const bytes = Buffer.from('picture');
  host.file.mockResolvedValue({ name: 'a.png', mimeType: 'image/png', bytes });
  const offer = { files: ['id'], template: { ...use('offer'), always: true } };
  await send(offer);
  expect(number.sent(ana)).toMatchObject([{ kind: 'template', file: { kind: 'image', bytes } }]);

  await post(number.text(ana, 'stop'), number.preference(ana, 'stop'));
  expect(await send(offer)).toMatchObject({
    outcome: 'failed',
    reason: expect.stringContaining('stopped marketing'),
  });
  expect(await send({ template: { ...use('plain'), always: true } })).toMatchObject({ outcome: 'sent' });
});

test('the list is asked for once, and again for a template that was approved since', async () => {
  const { meta, number, send } = openNumber({ templates: [...templates] });
  const asked = () =>
    meta.requests.filter((url) => url.includes(`${number.accountId}/message_templates`)).length;
  await send({ template: use('plain') });
  await send({ template: use('plain') });
  expect(asked()).toBe(1);
  number.templates.push(approved('new', [body('Nuevo')]));
  expect(await send({ template: use('new') })).toMatchObject({ outcome: 'sent' });
});

test('a token that cannot list templates still sends one with numbered parameters', async () => {
  const { number, ana, send } = openNumber({
    mayManage: false,
    templates: [approved('late', [body('A las {{1}}.')])],
  });
  expect(await send({ template: use('late', '10') })).toMatchObject({ asTemplate: { text: '[late] 10' } });
  expect(number.sent(ana)).toMatchObject([{ shown: 'A las 10.' }]);
});

test("the answer to a number as it is dialled comes to the same chat, though WhatsApp's id is another", async () => {
  const { number, send, post } = openNumber({ templates });
  const luis = number.person({ phone: '5215512345678', listedAs: '525512345678' });
  await send({ template: use('plain') }, '525512345678');
  expect(await post(number.text(luis, 'gracias'))).toMatchObject([
    { chat: '525512345678', sender: { phone: '+5215512345678' } },
  ]);
});
