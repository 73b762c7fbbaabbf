import { describe, expect, onTestFinished, test } from 'vitest';
import { hang, startProvider } from '../../fakes/openai.js';
import { tokensOf } from '../../fakes/openai-embeddings.js';
import { eventually, sharedWorld } from '../../support/gateway.js';
import { add, replace, status, titlesFor } from './calls.js';

const world = sharedWorld({
  env: { TURNO_ALLOW_PRIVATE_URLS: 'true', TURNO_EMBEDDING_MODEL: 'server-vectors' },
});

/** A model that knows three subjects. */
const SUBJECTS = [/coche|estacionamiento/i, /dinero|tarjeta/i, /madrugar|abrimos/i];
const bySubject = (texts) =>
  texts.map((text) => [...SUBJECTS.map((subject) => Number(subject.test(text))), 0.1]);
const sections = (count) => Array.from({ length: count }, (_, n) => `# S${n}\ntexto ${n}`).join('\n');
const inputsOf = (provider) => provider.embeddingRequests.flatMap(({ body }) => body.input);

const embedded = (admin, count) =>
  eventually(async () => expect((await status(admin)).embeddedPassages).toBe(count));

/** A tenant with a provider of its own. */
async function tenantWith(embeddingModel, embedder = bySubject) {
  const admin = await world.root.newTenant();
  const provider = await startProvider({ dialect: 'gemini' });
  onTestFinished(() => provider.close());
  provider.embed(embedder);
  await admin.graphql('mutation ($input: ProviderInput!) { createProvider(input: $input) { id } }', {
    input: { name: 'Own', baseUrl: provider.url, apiKey: provider.apiKey, chatModel: 'chat', embeddingModel },
  });
  return { admin, provider };
}

const useModel = (admin, model) =>
  admin.graphql(`mutation { updateProvider(provider: "own", input: { embeddingModel: "${model}" }) { id } }`);

async function addThree(admin) {
  await add(admin, { title: 'Llegar', content: 'Hay estacionamiento.' });
  await add(admin, { title: 'Pagar', content: 'Aceptamos tarjeta.' });
  await add(admin, { title: 'Horario', content: 'Abrimos a las siete.' });
}

describe('with an embedding model', () => {
  test("the server's model finds by meaning and by word, and its tokens are counted", async () => {
    world.provider.embed(bySubject);
    const admin = await world.root.newTenant();
    await addThree(admin);
    await embedded(admin, 3);

    expect((await titlesFor(admin, '¿Dónde dejo el coche?'))[0]).toBe('Llegar');
    expect((await titlesFor(admin, 'dinero siete')).slice(0, 2)).toEqual(['Horario', 'Pagar']);
    expect(inputsOf(world.provider)).toHaveLength(5);
    expect(world.provider.embeddingRequests[0].body).toMatchObject({
      model: 'server-vectors',
      encoding_format: 'float',
    });
    expect((await admin.graphql('{ tenant { tokensThisMonth } }')).tenant.tokensThisMonth).toBe(
      tokensOf(inputsOf(world.provider)),
    );
  });

  test('older documents are embedded once a model is set, and again under another', async () => {
    const { admin, provider } = await tenantWith(null);
    await addThree(admin);
    expect(await titlesFor(admin, 'coche')).toEqual([]);

    for (const [model, embedder] of [
      ['first', bySubject],
      ['second', (texts) => bySubject(texts).map((v) => v.reverse())],
    ]) {
      provider.embed(embedder);
      await useModel(admin, model);
      await eventually(async () => expect((await titlesFor(admin, 'coche'))[0]).toBe('Llegar'));
      expect(await status(admin)).toMatchObject({ embeddedPassages: 3, embeddingModel: model });
    }
  });

  test('a new model is taken up with no search, when the job next looks', async () => {
    const { admin } = await tenantWith('first');
    await addThree(admin);
    await embedded(admin, 3);
    await useModel(admin, 'second');
    await eventually(async () => {
      await world.gateway.sql(
        "update jobs set run_at = now() where kind = 'embed-passages' and claim is null",
      );
      expect(await status(admin)).toMatchObject({ embeddedPassages: 3, embeddingModel: 'second' });
    });
  });

  test('vectors are made again when their length changes under one name', async () => {
    const { admin, provider } = await tenantWith('local');
    await addThree(admin);
    await embedded(admin, 3);
    provider.embed((texts) => bySubject(texts).map((vector) => [0, 0, ...vector]));
    expect(await titlesFor(admin, 'tarjeta')).toEqual(['Pagar']);
    await eventually(async () => expect((await titlesFor(admin, 'coche'))[0]).toBe('Llegar'));
  });

  test('each passage is paid for once, through a burst of documents and a replacement', async () => {
    const { admin, provider } = await tenantWith('m');
    const big = await add(admin, { title: 'Big', content: sections(100) });
    await Promise.all(Array.from({ length: 10 }, (_, n) => add(admin, { title: `D${n}`, content: 'hola' })));
    await embedded(admin, 110);
    await replace(admin, big, { content: `${sections(50)}\n# Nueva\ncosa` });
    await embedded(admin, 61);
    expect(inputsOf(provider)).toHaveLength(111);
  });

  test('a passage that still waits for its vector is not put behind the others', async () => {
    const { admin, provider } = await tenantWith('m');
    await add(admin, {
      title: 'Vieja',
      content: `${sections(9)}\n# Más\nZX81 y otras muchas palabras sueltas`,
    });
    await embedded(admin, 10);
    provider.embed((texts) => (texts[0].startsWith('Nueva') ? hang() : bySubject(texts)));
    await add(admin, { title: 'Nueva', content: 'texto ZX81' });
    expect((await titlesFor(admin, 'texto ZX81'))[0]).toBe('Nueva');
  });

  test('a provider that takes only a few short texts gets all passages in the end', async () => {
    const { admin } = await tenantWith('m', (texts) =>
      texts.length > 3 || texts.some(({ length }) => length > 400)
        ? { status: 413, error: 'Too much' }
        : bySubject(texts),
    );
    await add(admin, { title: 'T', content: `${sections(9)}\n# Larga\n${'palabra '.repeat(150)}` });
    await embedded(admin, 10);
  });

  test('past the budget, words alone are searched and nothing is sent', async () => {
    const { admin, provider } = await tenantWith('m');
    await world.root
      .actingOn(admin)
      .graphql('mutation { updateTenant(input: { monthlyTokenBudget: 0 }) { id } }');
    await addThree(admin);
    expect(await titlesFor(admin, 'tarjeta')).toEqual(['Pagar']);
    expect(provider.embeddingRequests).toEqual([]);
  });
});

describe('a provider that fails', () => {
  test.for([
    ['an error', (key) => ({ status: 500, error: `Down, ${key}` }), 'answered 500: Down, [key]'],
    ['a refusal of all texts', () => ({ status: 400, error: 'No such model' }), 'No such model'],
    ['too few vectors', () => [], 'one vector for each text'],
    ['a web page', () => ({ raw: '<html>' }), 'one vector for each text'],
  ])('with %s loses nothing, and the admin sees why', async ([, failure, cause]) => {
    const { admin, provider } = await tenantWith('m');
    provider.embed(() => failure(provider.apiKey));
    await addThree(admin);
    await eventually(async () => expect((await status(admin)).embeddingError).toContain(cause));
    expect(await titlesFor(admin, 'tarjeta')).toEqual(['Pagar']);

    provider.embed(bySubject);
    await eventually(async () =>
      expect(await status(admin)).toMatchObject({ embeddedPassages: 3, embeddingError: null }),
    );
    expect(world.gateway.output).not.toContain(provider.apiKey);
  });

  test.for([
    ['hangs', hang],
    ['cuts the connection', () => ({ fault: 'reset' })],
  ])('and %s leaves searches to words, and is not asked again at once', async ([, failure]) => {
    const { admin, provider } = await tenantWith('m');
    await addThree(admin);
    await embedded(admin, 3);
    provider.embed(failure);
    expect(await titlesFor(admin, 'tarjeta')).toEqual(['Pagar']);
    expect(await titlesFor(admin, 'siete')).toEqual(['Horario']);
    expect(inputsOf(provider).slice(3)).toEqual(['tarjeta']);
  });
});
