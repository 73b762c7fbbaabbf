import { beforeAll, describe, expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { USUAL_STORAGE } from '../../support/storage.js';
import { ADD, add, REPLACE, remove, replace, SEARCH, search, status, titlesFor } from './calls.js';

const world = sharedWorld();
const CORPUS = {
  Horario: 'Abrimos de lunes a viernes, de nueve a seis. Los sábados atendemos solo urgencias.',
  Citas: 'La cancelación de una cita es gratuita con un día de aviso. Después se cobra la mitad.',
  Pagos: 'Aceptamos tarjetas y efectivo. Los tratamientos largos se pueden pagar en doce cuotas.',
  Implantes: 'Cada implante tiene garantía de diez años, si acude a las revisiones.',
  Blanqueamiento: 'Durante dos días no tome café, té ni vino tinto.',
  Parking: 'There are free spaces behind the building. Bicycles can be locked at the entrance.',
  Llegada: 'Estamos junto a la estación.\n\n# Estacionamiento\n\nHay diez plazas en el sótano.',
  地址: '我们的诊所在火车站旁边。',
};
const sections = (count, word = 'Repuesto') =>
  Array.from({ length: count }, (_, n) => `# Pieza ${n}\n${word} ref${n}`).join('\n');

describe('a search with no embedding model', () => {
  let clinic;
  beforeAll(async () => {
    clinic = await world.root.newTenant();
    for (const [title, content] of Object.entries(CORPUS)) await add(clinic, { title, content });
  });

  test.for([
    ['Hola, ¿me van a cobrar algo si tengo que cancelar?', 'Citas'],
    ['cancelaciones', 'Citas'],
    ['abren el sabado por la tarde?', 'Horario'],
    ['¿PUEDO PAGAR CON TARJETA?', 'Pagos'],
    ['cuantos anos de garantias dan', 'Implantes'],
    ['té', 'Blanqueamiento'],
    ['blanqueamientos', 'Blanqueamiento'],
    ['¿dónde hay estacionamiento?', 'Llegada'],
    ['Where do I leave my bicycle, and is locking it allowed?', 'Parking'],
    ['火车站在哪里', '地址'],
  ])('answers %s from %s', async ([query, title]) => {
    expect((await titlesFor(clinic, query))[0]).toBe(title);
    expect(world.provider.embeddingRequests).toEqual([]);
  });

  test.for(['helicóptero', '¿y qué es de la?', '👍', "'); & | !:* \\ %", '\0x'])(
    'finds nothing for %j',
    async (query) => {
      expect(await search(clinic, query)).toEqual([]);
    },
  );

  test('refuses a blank or huge query, and a limit out of range', async () => {
    for (const variables of [
      { query: ' ' },
      { query: 'a'.repeat(2001) },
      { query: 'a', limit: 0 },
      { query: 'a', limit: 51 },
    ]) {
      expect(await clinic.graphqlError(SEARCH, variables)).toMatchObject({ code: 'invalid_input' });
    }
  });

  test("does not see another tenant's documents, even in its scores", async () => {
    const before = await search(clinic, 'garantía');
    const shop = await world.root.newTenant();
    expect(await search(shop, 'garantía')).toEqual([]);
    await add(shop, { title: 'Tienda', content: 'Garantía de un mes.' });
    expect(await titlesFor(shop, 'garantía')).toEqual(['Tienda']);
    expect(await search(clinic, 'garantía')).toEqual(before);
  });

  test('stems in the language that is given', async () => {
    const admin = await world.root.newTenant();
    await add(admin, { title: 'EN', content: 'Whitening', language: 'en-GB' });
    await add(admin, { title: 'ES', content: 'Whitening', language: 'es' });
    expect(await titlesFor(admin, 'whitened')).toEqual(['EN']);
  });
});

describe('a document', () => {
  test('is listed, replaced and deleted, and each search sees the last change', async () => {
    const admin = await world.root.newTenant();
    const document = await add(admin, { title: 'Precios', content: 'Limpieza: 40 €', language: 'es' });
    expect(await search(admin, 'limpieza')).toMatchObject([{ content: 'Limpieza: 40 €', heading: null }]);

    expect(await replace(admin, document, { content: 'Empaste: 60 €' })).toEqual({
      ...document,
      content: 'Empaste: 60 €',
    });
    expect(await search(admin, 'limpieza')).toEqual([]);
    expect(await titlesFor(admin, 'empaste')).toEqual(['Precios']);
    expect((await admin.graphql('{ documents { totalCount nodes { content } } }')).documents).toEqual({
      totalCount: 1,
      nodes: [{ content: 'Empaste: 60 €' }],
    });

    await remove(admin, document);
    expect(await search(admin, 'empaste')).toEqual([]);
    expect(await status(admin)).toMatchObject({ passages: 0 });
    expect(await admin.graphqlError(REPLACE, { id: document.id, input: { content: 'x' } })).toMatchObject({
      code: 'not_found',
    });
  });

  test.for([
    [{ title: 'T' }, 'either content or a url'],
    [{ title: 'T', content: 'x', url: 'https://example.test' }, 'either content or a url'],
    [{ title: 'T', content: ' \n' }, 'must not be blank'],
    [{ content: 'No heading' }, 'title: is required'],
    [{ title: 'T', content: 'x', format: 'PDF' }, 'must be uploaded'],
    [{ title: 'T', content: 'x', language: 'Spanish' }, 'language tag'],
    [{ title: 'T', content: '<script>x()</script>', format: 'HTML' }, 'has no text'],
  ])('is refused, and nothing saved, for %j', async ([input, cause]) => {
    const admin = await world.root.newTenant();
    expect(await admin.graphqlError(ADD, { input })).toMatchObject({
      code: 'invalid_input',
      message: expect.stringContaining(cause),
    });
    expect((await admin.graphql('{ documents { totalCount } }')).documents.totalCount).toBe(0);
  });

  test("stays as it was when its replacement would pass the tenant's limit", async () => {
    const admin = await world.root.newTenant();
    const document = await add(admin, { title: 'Catálogo', content: 'Bujías' });
    const { tenant } = await admin.graphql('{ tenant { id } }');
    await world.gateway.sql('update knowledge_bases set passage_count = 50000 where tenant_id = $1', [
      tenant.id,
    ]);
    const input = { title: 'Otro', content: sections(2) };
    expect(await admin.graphqlError(REPLACE, { id: document.id, input })).toMatchObject({
      code: 'too_large',
    });
    expect(await titlesFor(admin, 'bujia')).toEqual(['Catálogo']);
  });

  test('of many passages can be found by each, and never vanishes while it is replaced', async () => {
    const admin = await world.root.newTenant();
    const big = await add(admin, { title: 'Catálogo', content: sections(1100) });
    expect(big.passageCount).toBe(1100);
    for (const n of [0, 499, 500, 1099])
      expect(await search(admin, `ref${n}`)).toMatchObject([{ heading: `Pieza ${n}` }]);

    for (const word of ['Uno', 'Dos', 'Tres']) {
      let done = false;
      const replacing = replace(admin, big, { content: sections(600, word) }).finally(() => {
        done = true;
      });
      while (!done) expect(await search(admin, 'ref599')).toHaveLength(1);
      await replacing;
    }
  });

  test.skipIf(USUAL_STORAGE !== 'servers')(
    'is found by another process as soon as a change returns',
    async () => {
      const here = await world.root.newTenant();
      const other = await world.process().start();
      const there = here.on(other);
      const documents = await Promise.all(
        Array.from({ length: 12 }, async (_, n) => {
          const [writer, reader] = n % 2 ? [here, there] : [there, here];
          const document = await add(writer, { title: `D${n}`, content: `clave${n}` });
          expect(await titlesFor(reader, `clave${n}`)).toEqual([`D${n}`]);
          return document;
        }),
      );
      await replace(here, documents[0], { content: 'nueva' });
      await remove(here, documents[1]);
      expect(await titlesFor(there, 'clave0 clave1 nueva')).toEqual(['D0']);
      await other.stop();
    },
  );
});

test('an agent with knowledge_enabled, and no other, gets the five best passages with their source', async () => {
  const admin = await world.root.newTenant();
  await add(admin, { title: 'Catálogo', content: sections(9) });
  world.provider.answer(({ tools = [], messages }) => {
    if (messages.at(-1).role === 'tool') return 'Sí';
    if (!tools.some((tool) => tool.function.name === 'search_knowledge')) return 'No sé';
    return { calls: [{ name: 'search_knowledge', arguments: { query: '¿Tienen el repuesto ref7?' } }] };
  });

  expect(await admin.run(await admin.createAgent(), 'ref7')).toMatchObject({ response: 'No sé' });
  expect(await admin.run(await admin.createAgent({ knowledge_enabled: true }), 'ref7')).toMatchObject({
    response: 'Sí',
  });
  const { passages } = JSON.parse(world.provider.requests.at(-1).body.messages.at(-1).content);
  expect(passages).toHaveLength(5);
  expect(passages[0]).toEqual({ content: 'Pieza 7\nRepuesto ref7', title: 'Catálogo' });
});
