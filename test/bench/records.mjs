// Searches of 10,000 products and of 100,000: by a customer, through a whole turn, and in the staff's list.
import { parseArgs } from 'node:util';
import { createDatabase, query } from './postgres.mjs';
import { inScope } from './scope.mjs';
import { startTurno } from './turno.mjs';

const { values: flags } = parseArgs({
  options: {
    sizes: { type: 'string', default: '10000,100000' },
    rounds: { type: 'string', default: '25' },
    embedded: { type: 'boolean', default: false },
  },
});
const WARM_UP = 3;
const ROWS_IN_A_FILE = 10_000;

const KINDS = ['Remera', 'Buzo', 'Campera', 'Gorra', 'Mochila', 'Botella', 'Pantalón', 'Medias'];
const BRANDS = ['Adidas', 'Puma', 'Topper', 'Reebok', 'Umbro', 'Kappa'];
const COLOURS = ['negro', 'blanco', 'rojo', 'azul', 'verde'];
const USES = ['correr', 'entrenar', 'caminar', 'montaña', 'ciudad', 'playa', 'lluvia'];
const SYLLABLES = 'ba ce di fo gu la me ni po ru sa te vi zo tra cle'.split(' ');

/**
 * 60% are zapatillas, 35% are Nike, and no zapatilla is Kappa. The oldest tenth is "descontinuado". The smaller
 * catalogue is the start of the larger but for that word, so each search has the same share of matches in both.
 */
function catalogue(count) {
  let seed = 18;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  const pick = (list) => list[Math.floor(random() * list.length)];
  return Array.from({ length: count }, (_, index) => {
    if (index === 15) return 'Termómetro digital,SKU-15,Citizen,Mide la fiebre en un minuto,4711';
    const isShoe = random() < 0.6;
    const brand = random() < 0.35 ? 'Nike' : pick(isShoe ? BRANDS.slice(0, -1) : BRANDS);
    const model = pick(SYLLABLES) + pick(SYLLABLES) + pick(SYLLABLES) + pick(SYLLABLES);
    const name = `${isShoe ? 'Zapatillas' : pick(KINDS)} ${brand} ${model} ${pick(COLOURS)}`;
    const about = `Ideal para ${pick(USES)} y ${pick(USES)}${index < count / 10 ? '. Descontinuado' : ''}`;
    return `${name},SKU-${index},${brand},${about},${10 + Math.floor(random() * 200)}`;
  });
}

/** Each search, with what a customer's answer and the list's first row must hold. Null: nothing is found. */
const SEARCHES = [
  ['a rare word', 'termometro', /Termómetro/],
  ['a code', 'SKU15', /Termómetro/],
  ['a word of 60%', 'zapatillas', /Zapatillas/],
  ['two common words', 'zapatillas nike', /Zapatillas Nike/],
  ['four common words', 'zapatillas nike negro correr', /Zapatillas Nike \w+ negro/],
  ['two that never meet', 'zapatillas kappa', /Zapatillas|Kappa/, null],
  ['a word of the oldest 10%', 'descontinuado', /Nike|Adidas|Puma|Topper|Reebok|Umbro|Kappa/],
  ['a mistyped word', 'zapatilas', /Zapatillas/, null],
  ['no match', 'xilofono', null],
];

const list = (selection) => (shop, search) =>
  shop.turno.graphql(
    `query ($search: String) { records(entity: "products", search: $search, bestFirst: true) { ${selection} } }`,
    { search },
  );
let customers = 0;
const WAYS = {
  "A customer's turn": async (shop, message) =>
    JSON.stringify(
      await shop.post(
        `/api/tenants/default/agents/${shop.agent}/run`,
        JSON.stringify({ message, external_ref: `c${customers++}` }),
      ),
    ),
  'A page of the list': async (shop, search) =>
    (await list('nodes { name data }')(shop, search)).records.nodes[0]?.name,
  'The count of all matches': list('totalCount'),
};

async function shopWith(scope, count) {
  const url = flags.embedded ? undefined : await createDatabase(scope);
  const turno = await startTurno(scope, url ? { DATABASE_URL: url } : {});
  const post = async (path, body, type = 'application/json') => {
    const headers = { authorization: `Bearer ${turno.token}`, 'content-type': type };
    const response = await fetch(turno.url + path, { method: 'POST', headers, body });
    if (!response.ok) throw new Error(`turno refused ${path}: ${await response.text()}`);
    return response.json();
  };
  const { createAgent } = await turno.graphql(`mutation {
    defineEntity(input: { name: "products", access: SHARED, fields: [
      { key: "name", type: TEXT }, { key: "sku", type: TEXT, unique: true }, { key: "brand", type: TEXT },
      { key: "about", type: TEXT }, { key: "price", type: NUMBER }] }) { id }
    createAgent(input: { name: "Shop", toolsScope: { products: ["query"] },
      flow: { entry_node_id: "find", nodes: [{ id: "find", type: "answer" }] } }) { id } }`);
  const rows = catalogue(count);
  const start = performance.now();
  for (let at = 0; at < count; at += ROWS_IN_A_FILE) {
    const file = ['name,sku,brand,about,price', ...rows.slice(at, at + ROWS_IN_A_FILE)].join('\n');
    await post('/api/tenants/default/entities/products/import', file, 'text/csv');
  }
  console.log(`${count} products imported in ${((performance.now() - start) / 1000).toFixed(1)} s`);
  // Otherwise autovacuum would do it in the middle of the rounds.
  if (url) await query(url, 'vacuum analyze');
  return { turno, post, agent: createAgent.id };
}

function check(way, [, search, forCustomer, inList = forCustomer], answer) {
  const isTurn = way === "A customer's turn";
  const expected = isTurn ? forCustomer : inList;
  const isRight = expected ? expected.test(answer) : isTurn ? !/Pr(ice|ecio): /.test(answer) : !answer;
  if (!isRight) throw new Error(`${way} for "${search}" gave ${answer}`);
}

await inScope(async (scope) => {
  const shops = [];
  for (const count of flags.sizes.split(',')) shops.push(await shopWith(scope, Number(count)));
  const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

  for (const [way, ask] of Object.entries(WAYS)) {
    console.log(`\n${way}: the median of ${flags.rounds} in ms for each size, and their ratio`);
    for (const search of SEARCHES) {
      const times = shops.map(() => []);
      // In turns, so that both meet the same load on the machine.
      for (let round = -WARM_UP; round < Number(flags.rounds); round++) {
        for (const [index, shop] of shops.entries()) {
          const start = performance.now();
          const answer = await ask(shop, search[1]);
          if (round >= 0) times[index].push(performance.now() - start);
          if (typeof answer !== 'object') check(way, search, answer);
        }
      }
      const medians = times.map(median);
      const figures = [...medians.map((ms) => ms.toFixed(1)), (medians.at(-1) / medians[0]).toFixed(2)];
      console.log(search[0].padEnd(26) + figures.map((figure) => figure.padStart(9)).join(''));
    }
  }
});
