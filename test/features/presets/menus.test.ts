import { expect, test } from 'vitest';
import { BOOKING_TEXTS } from '../../../src/engine/booking/texts.js';
import { sharedWorld } from '../../support/gateway.js';
import { addResource } from '../scheduling/setup.js';
import { CLINIC_REQUESTS } from './messages.js';
import { addRecord, customer, PRESETS, recordsOf, TEMPLATES, tenantWith } from './setup.js';

const world = sharedWorld({ model: false });

const handoffsOf = async (admin) =>
  (await admin.graphql('{ conversations { nodes { handoff { reason } } } }')).conversations.nodes.flatMap(
    ({ handoff }) => handoff?.reason ?? [],
  );

test.each(
  [...TEMPLATES, ...PRESETS].flatMap((id) => [
    [id, 'es'],
    [id, 'en'],
  ]),
)('each button of the greeting of %s in %s leads somewhere of its own', async (id, language) => {
  const { admin, agent, say } = await tenantWith(world, id, language);
  const lost = (await say('zzz')).response;
  for (const button of (await say('/start')).buttons) {
    const { response, path } = await customer(admin, agent, button)(button);
    expect(['rule', 'flow']).toContain(path);
    expect(response, button).not.toBe(lost);
  }
  expect(await handoffsOf(admin)).toHaveLength(1);
});

test.each(['es', 'en'])('the clinic gets on with a request in %s', async (language) => {
  const { admin, agent } = await tenantWith(world, 'clinica', language);
  await addResource(admin);
  for (const [name, texts] of Object.entries(CLINIC_REQUESTS[language]))
    for (const text of texts)
      expect((await admin.run(agent, text)).response, text).toBe(BOOKING_TEXTS[name][language]);
});

test('soporte answers from the documents, and owns up to what they lack', async () => {
  const { admin, say } = await tenantWith(world, 'soporte');
  await admin.graphql(
    'mutation { addDocument(input: { title: "Devoluciones", content: "Aceptamos devoluciones durante 30 días.", language: "es" }) { id } }',
  );
  expect((await say('hola, ¿aceptan devoluciones?')).response).toContain('durante 30 días');
  expect((await say('¿tienen estacionamiento?')).response).toContain('No tengo una respuesta');
  expect((await say('ok, gracias')).response).toContain('Con gusto');
});

test('ventas passes a lead to a person, and starts afresh when handed back', async () => {
  const { admin, say } = await tenantWith(world, 'ventas');
  expect((await say('quiero comprar', 'x'.repeat(1200))).response).toContain('una o dos frases');
  expect((await say('20 sillas', 'Me llamo Ana, ana@example.com')).response).toContain(
    'Ya avisé a una persona',
  );
  expect(await handoffsOf(admin)).toEqual(['Posible cliente: Ana, ana@example.com. Le interesa: 20 sillas']);
  const [{ id }] = (await admin.graphql('{ conversations { nodes { id } } }')).conversations.nodes;
  await admin.graphql(`mutation { handBack(conversation: "${id}") { id } }`);
  expect((await say('Buscar un producto')).response).toBe('Escribe el producto que buscas.');
});

test('taller takes repair requests for one vehicle, and reports on the latest to its owner alone', async () => {
  const { admin, agent, say } = await tenantWith(world, 'taller');
  expect((await say('mi auto no arranca', 'Corsa, no arranca', 'no sé')).response).toContain(
    'letras y los números',
  );
  expect((await say('AB 123 CD')).response).toContain('Registré tu solicitud');
  await say('Pedir una reparación', 'Cambio de aceite', 'ab 123 cd');

  const [vehicle, ...others] = await recordsOf(admin, 'vehicles');
  expect(others).toEqual([]);
  expect(await recordsOf(admin, 'repairs')).toMatchObject(
    Array(2).fill({ vehicle: vehicle.id, status: 'solicitada' }),
  );
  expect((await say('¿ya está listo mi auto?')).response).toMatch(/Cambio de aceite.*solicitada/s);
  expect((await customer(admin, agent, 'other')('Ver mi reparación')).response).toContain('No encuentro');
});

test.each([
  ['hola, el auto hace ruido al frenar', 'qué vehículo es'],
  ['my truck will not start', 'qué vehículo es'],
  ['puedo pasar a buscar el auto?', 'No encuentro reparaciones'],
  ['sale humo y huele a gasolina', 'número de emergencias'],
  ['my car is on fire', 'emergency number'],
])('taller understands "%s"', async (text, answer) => {
  const { admin, say } = await tenantWith(world, 'taller');
  expect((await say(text)).response).toContain(answer);
  expect(await handoffsOf(admin)).toHaveLength(answer.includes('emergenc') ? 1 : 0);
});

test.each([
  ['tienda', 'es', 'products', ['Camiseta azul', 'Pantalón'], ['camisetas', 'tienes camiseta azul?']],
  ['tienda', 'en', 'products', ['Blue shirt', 'Mug'], ['shirts', 'do you have a blue shirt?']],
  ['taller', 'es', 'parts', ['Bujía', 'Filtro'], ['bujias', '¿tienen bujías?']],
  ['taller', 'en', 'parts', ['Spark plug', 'Filter'], ['plugs', 'any spark plugs?']],
])(
  '%s in %s finds a name by one word, or says that it cannot',
  async (id, language, entity, names, texts) => {
    const { admin, say } = await tenantWith(world, id, language);
    for (const name of names) await addRecord(admin, entity, { name, price: 5 });
    for (const text of texts) expect((await say(text)).response, text).toContain(`${names[0]}. Pr`);
    expect((await say('zzz')).response).toMatch(/No tengo una respuesta|don't have an answer/);
  },
);
