import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { upload } from './calls.js';
import { SAMPLES, score } from './samples/values.js';

const world = sharedWorld({ model: false });
const bytesOf = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url));

async function business(country) {
  const admin = await world.root.newTenant();
  if (country)
    await world.gateway.sql('update tenant_registry.tenants set country = $1 where slug = $2', [
      country,
      admin.tenant,
    ]);
  return admin;
}

/** Uploads it as many servers and scripts do, with no word of what it is. */
async function add(admin, name, query = {}) {
  const type = name.endsWith('.html') ? 'text/html' : 'application/octet-stream';
  const { status, body } = await upload(admin, bytesOf(name), type, { title: 'Lista', ...query });
  if (status !== 201) return body;
  return (await admin.graphql(`{ document(document: "${body.id}") { format content warnings { code } } }`))
    .document;
}

test.for(
  Object.entries(SAMPLES).flatMap(([name, sample]) =>
    sample.formats.map((format) => [`${name}.${format}`, sample]),
  ),
)('%s is read as it looks', async ([name, { tables, says, never, country }]) => {
  const { content, warnings } = await add(await business(country), name, { sheet: 'all' });
  const { wrong, missing } = score(content, tables);
  // With no borders, a value that is centred across columns is put in one of them, with a warning.
  const unsure = name === 'bikes.pdf' ? ['Helmet, Day: ', 'Helmet, Week: '] : [];
  expect({ wrong, missing }).toEqual({ wrong: [], missing: unsure });
  if (unsure.length > 0) expect(warnings).toEqual([{ code: 'rows_guessed' }]);
  for (const words of says) expect(content).toContain(words);
  expect(content).not.toMatch(never);
});

test('a workbook with several sheets asks which, and reads only that', async () => {
  const admin = await business();
  expect((await add(admin, 'ferreteria.xlsx')).error).toMatchObject({
    message: expect.stringContaining('"all"'),
    problem: { code: 'which_sheet', params: { sheets: ['Tienda', 'Alquiler'] } },
  });
  expect(await add(admin, 'ferreteria.xlsx', { sheet: 'alquiler' })).toMatchObject({
    format: 'XLSX',
    content:
      '## Alquiler\n\nMáquina: Hormigonera | Un día: 28.00 € | Una semana: 110.00 €\nMáquina: Andamio | Una semana: 64.00 €',
  });
});

describe('a customer who asks an agent with no model', () => {
  let ask;
  beforeAll(async () => {
    const admin = await business('ES');
    for (const name of ['clinica.pdf', 'carta.docx', 'taller.pdf', 'ferreteria.xlsx', 'gym.docx'])
      await add(admin, name, { sheet: 'all' });
    const sizes = Array.from(
      { length: 3000 },
      (_, n) => `<tr><td>Tubo ${(n % 60) + 10} x ${Math.floor(n / 60) + 100}<td>${n},50 €`,
    );
    await upload(admin, `<table><tr><th>Artículo<th>Precio${sizes.join('')}</table>`, 'text/html', {
      title: 'Tubos',
    });
    const agent = await admin.createAgent({
      knowledge_enabled: true,
      flow: { entry_node_id: 'a', nodes: [{ id: 'a', type: 'answer' }] },
    });
    ask = async (question) => (await admin.run(agent, question)).response;
  });

  test.for([
    [
      '¿cuánto cuesta un implante?',
      'Cirugía | Tratamiento: Implante | Detalle: Titanio, sin corona | Precio / Particular: 1.150 € | Precio / Con mutua: 990 €',
    ],
    [
      'precio del retenedor con mutua',
      'Ortodoncia | Tratamiento: Retenedor | Detalle: Fijo | Precio / Particular: 90 € | Precio / Con mutua: 70 €',
    ],
    [
      'cuanto sale cambiar las bujias de la moto',
      'Ref.: A-12 | Servicio: Bujías | Turismo: $ 480 | Moto: $ 210',
    ],
    ['cuánto vale el pulpo', 'Pulpo a la brasa | 18 €'],
    [
      'precio tornillo 4 x 50',
      expect.stringMatching(/Tornillo 4 x 50 \| Precio \/ Unidad: 0,15 € \| Precio \/ Caja: 12,00 €$/),
    ],
    ['precio del tubo 37 x 131', 'Artículo: Tubo 37 x 131 | Precio: 1887,50 €'],
    ['how much is a guest pass?', 'Guest pass | $12'],
  ])('"%s" gets that row and no other', async ([question, row]) => {
    expect((await ask(question)).split('\n').filter((line) => line.includes('|'))).toEqual([row]);
  });

  test('gets each row that fits as well, and no price for what is not listed', async () => {
    expect((await ask('precio del blanqueamiento')).match(/Particular: \d+/g)).toEqual([
      'Particular: 240',
      'Particular: 180',
    ]);
    expect(await ask('cuánto cuesta la endodoncia con mutua')).not.toMatch(/\d/);
    expect(await ask('¿cuánto cuesta una endodoncia?')).not.toMatch(/\d/);
  });
});
