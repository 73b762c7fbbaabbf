import { addRecord, customer, tenantWith } from '../../features/presets/setup.js';

const PRODUCTS: [es: string, en: string, price: number, stock?: number][] = [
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

const DOCUMENT = {
  es: 'El envío cuesta $7 y tarda de 2 a 4 días.\n\nAceptamos tarjeta y efectivo.',
  en: 'Shipping costs $7 and takes 2 to 4 days.\n\nWe accept card and cash.',
};

/** A customer's messages, then what the last reply has, and what it must not have. */
export type Case = [messages: string[], has: RegExp, lacks?: RegExp];

/** Opens a shop in each language. The result plays each case as a new customer, and gives those that go wrong. */
export function shops(world) {
  const opened = {};
  let customers = 0;
  const open = async (language) => {
    const made = await tenantWith(world, 'tienda', language);
    for (const [es, en, price, stock = 50] of PRODUCTS)
      await addRecord(made.admin, 'products', { name: { es, en }[language], price, stock });
    await made.admin.graphql('mutation ($input: DocumentInput!) { addDocument(input: $input) { id } }', {
      input: { title: 'Info', content: DOCUMENT[language], language },
    });
    return made;
  };
  return async (cases: { es: Case[]; en: Case[] }) => {
    const wrong: string[] = [];
    for (const [language, list] of Object.entries(cases)) {
      opened[language] ??= await open(language);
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
