import { expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { jpeg, upload } from '../files/setup.js';
import { addResource, addService } from '../scheduling/setup.js';
import {
  CLINIC_CASES,
  CLINIC_DOCUMENT,
  PERSON,
  PRODUCTS,
  SHOP_CASES,
  SHOP_DOCUMENT,
  TREATMENTS,
  UNKNOWN,
} from './questions.js';
import { addRecord, customer, PRESETS, recordsOf, TEMPLATES, tenantWith } from './setup.js';

const world = sharedWorld({ model: false });

const addDocument = (admin, content, language = 'es') =>
  admin.graphql('mutation ($input: DocumentInput!) { addDocument(input: $input) { id } }', {
    input: { title: 'Info', content, language },
  });

async function shop(language = 'es') {
  const made = await tenantWith(world, 'tienda', language);
  for (const product of PRODUCTS) await addRecord(made.admin, 'products', product);
  await addDocument(made.admin, SHOP_DOCUMENT);
  return made;
}

async function clinic() {
  const made = await tenantWith(world, 'clinica');
  await addResource(made.admin);
  for (const treatment of TREATMENTS) await addRecord(made.admin, 'treatments', treatment);
  await addDocument(made.admin, CLINIC_DOCUMENT);
  return made;
}

let customers = 0;

/** The cases that go wrong, each tried by a new customer. */
async function misses({ admin, agent }, cases) {
  const wrong: string[] = [];
  for (const [messages, has, lacks] of cases) {
    const { response, run_id } = await customer(admin, agent, `c${++customers}`)(...[messages].flat());
    const { run } = await admin.graphql(`{ run(run: "${run_id}") { reasonCode } }`);
    const unknown = run.reasonCode?.toLowerCase() === UNKNOWN;
    const right =
      has === UNKNOWN
        ? unknown
        : !unknown &&
          (has === PERSON ? /una persona|a person/ : has).test(response) &&
          !lacks?.test(response);
    if (!right) wrong.push(`${messages} → ${response}`);
  }
  return wrong;
}

test("the shop answers its customers' messages", async () => {
  expect(await misses(await shop(), SHOP_CASES)).toEqual([]);
}, 120_000);

test("the clinic answers its patients' questions", async () => {
  expect(await misses(await clinic(), CLINIC_CASES)).toEqual([]);
}, 120_000);

test('a question gets its line or its record, and no page', async () => {
  const asked = [
    ['a que hora abren', /9 a 19/, /cancelación|Durango/],
    ['donde quedan?', /Durango/, /9 a 19|rampa/],
    ['where r u located', /Durango/, /9 a 19|rampa/],
    ['¿tienen wifi?', UNKNOWN],
  ];
  for (const id of [...TEMPLATES, ...PRESETS]) {
    const made = await tenantWith(world, id);
    await addDocument(made.admin, CLINIC_DOCUMENT);
    expect(await misses(made, asked), id).toEqual([]);
  }
  const made = await clinic();
  const priced = [
    ['cuanto cuesta un implante?', /^Implante dental.*\$900/],
    ['precio del implante y de la ortodoncia', /900.*1500/s],
    ['que tratamientos hacen?', /Ortodoncia/],
    ['venden cepillos?', UNKNOWN],
  ];
  expect(await misses(made, priced)).toEqual([]);
  expect(await made.admin.graphql('{ unansweredMessages { text } }')).toEqual({
    unansweredMessages: [{ text: 'venden cepillos?' }],
  });
}, 120_000);

test('a question that comes with one about a price is answered too', async () => {
  const made = await clinic();
  await addService(made.admin, { price: 40 });
  const cases = [
    ['how much r cleanings and are u open saturdays', /Limpieza.*40.*sábados cerramos/s],
    ['cuanto sale la limpieza? puedo pagar con tarjeta?', /Limpieza.*40.*tarjeta/s],
  ];
  expect(await misses(made, cases)).toEqual([]);
});

test.each([...TEMPLATES, ...PRESETS])(
  '%s gives an emergency the advice and a person, in either language',
  async (id) => {
    const cases = [
      ['me duele mucho la muela, es urgente', /número de emergencias.*(equipo|persona)/s],
      ["help, my son can't breathe", /emergency number.*(team|person)/s],
      ['me pasas con la secretaria?', PERSON],
    ];
    const made = await tenantWith(world, id);
    expect(await misses(made, cases)).toEqual([]);
    const { conversations } = await made.admin.graphql('{ conversations { nodes { handoff { reason } } } }');
    expect(conversations.nodes.filter(({ handoff }) => handoff)).toHaveLength(3);
  },
);

test('the shop ranks by the words matched, finds a code, and shows the currency and the photo', async () => {
  const made = await shop('en');
  const { admin, say } = made;
  const found = [
    ['zapatillas nike', /Nike Air/, /Buzo|Adidas/],
    ['SKU15', /Nike Air/, /Buzo/],
    ['zapatillas puma', /closest|parecido/],
  ];
  expect(await misses(made, found)).toEqual([]);

  const photo = await upload(admin, 'mug.jpg', jpeg());
  await addRecord(admin, 'products', { name: 'Mug', price: 12.5, photo: photo.id });
  await addRecord(admin, 'products', { name: 'Travel mug', price: 20, stock: 0 });
  await addRecord(admin, 'products', { name: 'Travel bag' });
  await admin.graphql('mutation { updateDiarySettings(input: { currency: "GBP" }) { currency } }');
  expect(await say('Find a product', 'mug')).toMatchObject({
    response: 'Mug. Price: £12.50',
    replies: [{ files: [{ id: photo.id }] }],
  });
  expect((await say('travel')).buttons).toEqual(['Travel bag', 'Travel mug']);
  expect((await say('Travel mug')).response).toContain('out of stock');
  expect((await say('bag')).response).toContain("don't have its price");
});

test('an order is said back, corrected, saved once on a yes, and changed only by a person', async () => {
  const { admin, say } = await shop();
  const said = await say('quiero 2 remeras talle M y 1 gorra', 'la negra', 'Av. Siempre Viva 742', 'Ana Gil');
  expect(said.response).toMatch(/Registro.*2 × Remera negra.*1 × Gorra.*41\.000.*Siempre Viva 742.*Ana Gil/s);
  for (const text of [
    'gracias',
    'si, pero cuanto tarda en llegar?',
    'si, pero que sean 3 gorras',
    'ok lo consulto',
  ])
    expect((await say(text)).response, text).toContain('¿Registro este pedido?');
  expect(await recordsOf(admin, 'orders')).toEqual([]);
  await say('si, confirmo el pedido', 'si', 'Confirmar');
  await say('1 yoga mat', 'lo retiro por el local', 'dale');

  const [ana, ...others] = await recordsOf(admin, 'customers');
  expect([ana.name, others]).toEqual(['Ana Gil', []]);
  expect(await recordsOf(admin, 'orders')).toMatchObject([
    { customer: ana.id, items: '1 × Yoga mat (YM-3)', delivery: 'Recoge en la tienda', status: 'pendiente' },
    { items: '2 × Remera negra (REM-02, talle m)\n3 × Gorra (GOR-1)', delivery: 'Av. Siempre Viva 742' },
  ]);
  expect((await say('donde esta mi pedido?')).response).toMatch(/Yoga mat.*pendiente/s);
  expect((await say('hola, necesito cambiar mi pedido')).response).toContain('una persona');
});

test('a yes after a person has had the conversation saves no order', async () => {
  const { admin, say } = await shop();
  await say('quiero 1 gorra', 'Salta 90', 'Ana Gil', 'me pasas con la encargada?');
  const [{ id }] = (await admin.graphql('{ conversations { nodes { id } } }')).conversations.nodes;
  await admin.graphql(`mutation { handBack(conversation: "${id}") { id } }`);
  expect((await say('si')).path).toBe('flow');
  expect(await recordsOf(admin, 'orders')).toEqual([]);
});

test('an agent takes a preset as a draft, and keeps its rules and prompt', async () => {
  const { admin } = await shop();
  const own = {
    language: 'es',
    system_prompt: 'Habla de vos.',
    rules: [{ type: 'exact', pattern: 'wifi', response: 'No hay.' }],
    fallback_mode: 'message',
  };
  const agent = await admin.createAgent(own);
  const adopt = (preset) => `mutation { adoptPreset(agent: "${agent.id}", preset: "${preset}") { id } }`;
  expect((await admin.graphqlError(adopt('taller'))).message).toContain('vehicles');
  await admin.graphql(adopt('tienda'));
  expect((await admin.run(agent, 'SKU15')).path).toBe('fallback');

  const { config } = await admin.rest('PATCH', `/v1/agents/${agent.id}`, { publish: true });
  expect(config).toMatchObject({ ...own, confirm_writes: true });
  expect((await admin.run(agent, 'SKU15')).response).toContain('Nike Air');
  expect((await admin.run(agent, 'wifi')).response).toBe('No hay.');
});
