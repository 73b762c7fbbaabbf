import { addRecord, customer, tenantWith } from '../../features/presets/setup.js';

type Product = [es: string, en: string, price: number, stock?: number];

const CLOTHES: Product[] = [
  ['Camiseta negra', 'Black T-shirt', 15],
  ['Camiseta blanca', 'White T-shirt', 15],
  ['Sudadera gris', 'Grey hoodie', 40],
  ['Sudadera marino', 'Navy hoodie', 40],
  ['Gorra roja', 'Red cap', 12],
  ['Calcetines', 'Socks', 5],
  ['Zapatillas running', 'Running shoes', 80],
  ['Mochila azul', 'Blue backpack', 30, 0],
  ['Mochila verde', 'Green backpack', 35],
  ['Air Max 90 Retro', 'Air Max 90 Retro', 99],
  ['Libro Érase una vez', 'Once Upon a Time book', 9],
  ['Champú 2 en 1', 'Shampoo 2 in 1', 6],
];

/** A grocer in Spanish, and a pet shop in English. */
export const GROCERIES: Product[] = [
  ['Aceite de oliva 1 L', 'Dry dog food 5 kg', 24],
  ['Huevos (docena)', 'Dry dog food 12 kg', 49],
  ['Arroz 1 kg', 'Wet cat food can', 2],
  ['Frijol negro 1 kg', 'Cat litter', 11],
  ['Café molido 250 g', 'Poop bags', 4],
  ['Panela', 'Catnip mouse', 3],
  ['Leche entera 1 L', 'Fish flakes', 5],
  ['Leche sin lactosa 1 L', 'Timothy hay', 10],
  ['Dulce de leche', 'Tennis balls 3-pack', 6],
  ['Medialuna', 'Dog leash', 1],
  ['Miel de flores', 'Scratching post', 30, 0],
];

const DOCUMENT = {
  es: 'El envío cuesta $7 y tarda de 2 a 4 días.\n\nAceptamos tarjeta y efectivo.',
  en: 'Shipping costs $7 and takes 2 to 4 days.\n\nWe accept card and cash.',
};

/** A customer's messages, then what the last reply has, and what it must not have. */
export type Case = [messages: string[], has: RegExp, lacks?: RegExp];

export async function openShop(world, language, products: Product[]) {
  const made = await tenantWith(world, 'tienda', language);
  for (const [es, en, price, stock = 50] of products)
    await addRecord(made.admin, 'products', { name: { es, en }[language], price, stock });
  await made.admin.graphql('mutation ($input: DocumentInput!) { addDocument(input: $input) { id } }', {
    input: { title: 'Info', content: DOCUMENT[language], language },
  });
  return made;
}

/** Opens a shop in each language. The result plays each case as a new customer, and gives those that go wrong. */
export function shops(world, products = CLOTHES) {
  const opened = {};
  let customers = 0;
  return async (cases: { es: Case[]; en: Case[] }) => {
    const wrong: string[] = [];
    for (const [language, list] of Object.entries(cases)) {
      opened[language] ??= await openShop(world, language, products);
      const { admin, agent } = opened[language];
      for (const [messages, has, lacks] of list) {
        const { response } = await customer(admin, agent, `c${++customers}`)(...messages);
        const line = response.replace(/\n+/g, ' | ');
        if (!has.test(line) || lacks?.test(line)) wrong.push(`${messages.join(' / ')} → ${line}`);
      }
    }
    return wrong;
  };
}
