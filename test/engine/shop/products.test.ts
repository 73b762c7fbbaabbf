// Model-written and model-labelled conversations, by the author of the code that answers them.
import { expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { shops } from './setup.js';

const misses = shops(sharedWorld({ model: false }));

/** A sign that an order is open. */
const ORDERING = /×|Cuántas|How many|Cuál de|Which/;

test('a list without commas loses no product, and a name with a number stays whole', async () => {
  const wrong = await misses({
    es: [
      [
        ['quiero 3 remeras blancas una gorra y dos pares de medias'],
        /3 × Camiseta blanca.*1 × Gorra.*2 × Calcetines/,
      ],
      [['dame 2 gorras 3 calcetines 1 mochila verde'], /2 × Gorra.*3 × Calcetines.*1 × Mochila verde/],
      [['quiero 2 camisetas negras una blanca'], /2 × Camiseta negra.*1 × Camiseta blanca/],
      [['quiero 2 gorras rojas una bicicleta'], /«bicicleta».*2 × Gorra/],
      [['quiero 2 gorras y unas bicicletas'], /«bicicletas».*2 × Gorra/],
      [['quiero 2 gorras', 'faltan los calcetines'], /Cuántas unidades de Calcetines/],
      [['quiero un libro erase una vez'], /^- 1 × Libro[^×]*$/],
      [['quiero 3 champu 2 en 1'], /^- 3 × Champú[^×]*$/],
      [['quiero 2 air max 90 retro una gorra'], /^- 2 × Air Max.*1 × Gorra/],
      [['quiero 1 zapatillas running 42 negras'], /Zapatillas/, /Camiseta/],
    ],
    en: [
      [['i want 2 caps a grey hoodie three socks'], /2 × Red cap.*1 × Grey hoodie.*3 × Socks/],
      [['i want 2 black tshirts socks'], /How many of Socks/],
      [['a cap, 3 socks and a bike'], /“bike”.*1 × Red cap.*3 × Socks/],
      [['2 caps & 3 socks'], /2 × Red cap.*3 × Socks/],
      [['i want a once upon a time book'], /^- 1 × Once[^×]*$/],
      [['i want a red cap for a friend'], /^- 1 × Red cap[^×]*$/],
    ],
  });
  expect(wrong).toEqual([]);
});

test('a change to some units of a product keeps the others', async () => {
  const wrong = await misses({
    es: [
      [['3 camisetas negras', 'que una sea blanca'], /2 × Camiseta negra.*1 × Camiseta blanca/],
      [['3 camisetas negras', 'cambia dos por blancas'], /1 × Camiseta negra.*2 × Camiseta blanca/],
      [['2 camisetas negras y 2 gorras', 'mejor una de las camisetas blanca'], /1 × .*negra.*1 × .*blanca/],
      [['2 camisetas negras', 'una que sea blanca y otra negra'], /1 × .*negra.*1 × .*blanca/],
      [['3 camisetas negras', 'una de ellas talle L'], /2 × Camiseta negra.*1 × Camiseta negra.*talle l/],
      [['2 mochilas verdes', 'que una sea azul'], /sin existencias.*2 × Mochila verde/],
      [['3 gorras', 'quita una gorra'], /2 × Gorra/],
      [['2 camisetas negras', 'mejor que sean blancas'], /2 × Camiseta blanca/, /negra/],
    ],
    en: [
      [['can i get 2 black tshirts', 'actually make one of them white'], /1 × Black.*1 × White/],
      [['3 grey hoodies', 'swap one for a navy one'], /2 × Grey.*1 × Navy/],
      [['2 black tshirts and 2 caps', 'make one white'], /1 × Black.*1 × White.*2 × Red cap/],
      [['2 caps', 'make one of them white'], /exactly that/],
      [['2 caps', 'make one of them white', 'no'], /2 × Red cap/],
      [['2 caps', 'make one of them purple'], /purple.*2 × Red cap/],
      [['3 caps', 'remove one of them'], /2 × Red cap/],
      [['2 black tshirts', 'make both white'], /2 × White/, /Black/],
    ],
  });
  expect(wrong).toEqual([]);
});

test('a yes to the products just shown starts their order', async () => {
  const wrong = await misses({
    es: [
      [['y los tenis?', 'va me los llevo, paso x ellos', '1', 'Ana Gil'], /1 × Zapatillas.*Recoge en la/],
      [['y los tenis?', 'quiero los tenis'], /Cuántas unidades de Zapatillas/],
      [['que mochilas tienen', 'la verde entonces', 'si esa, una'], /1 × Mochila verde/],
      [['tienen camisetas?', 'quiero la negra'], /Cuántas unidades de Camiseta negra/],
      [['tienen gorras?', 'si'], /Cuántas unidades de Gorra/],
      [['tienen gorras?', 'vale, mandamela'], /Cuántas unidades de Gorra/],
      [['tienen camisetas?', 'las dos', '1', '2'], /1 × Camiseta blanca.*2 × Camiseta negra/],
      [['quiero comprar camisetas', 'una de cada'], /1 × Camiseta blanca.*1 × Camiseta negra/],
    ],
    en: [
      [['running shoes, 3 socks and a cap please', '1'], /1 × Running.*3 × Socks.*1 × Red cap/],
      [['running shoes', 'yes and the socks and cap too', '1', '3', '1'], /1 × Run.*3 × Socks.*1 × Red/],
      [['socks and cap', 'i want both', '1', '3'], /× Red cap.*× Socks|× Socks.*× Red cap/],
      [['socks and cap', 'i want all three'], /Which of these/],
      [['id like a hoodie', 'both'], /1 × Grey.*1 × Navy/],
      [['do you have caps?', 'yeah 2 please'], /2 × Red cap/],
      [['do you have caps?', 'ill take two, send them to 9 Elm Rd', 'Amy Ford'], /2 × Red.*: 9 Elm Rd/],
    ],
  });
  expect(wrong).toEqual([]);
});

test('a question, a thanks or a late yes starts no order', async () => {
  const wrong = await misses({
    es: [
      [['tienen gorras?', 'ok gracias'], /./, ORDERING],
      [['tienen gorras?', 'si, lo voy a pensar'], /./, ORDERING],
      [['tienen gorras?', 'si, y tienen calcetines?'], /Calcetines/, ORDERING],
      [['tienen gorras?', 'aceptan tarjeta?', 'si'], /./, ORDERING],
      [['tienen gorras?', 'quiero saber el precio de la gorra'], /Precio/, ORDERING],
      [['precio de 2 gorras y 3 calcetines'], /Precio/, ORDERING],
      [['tienen camisetas?', 'cuanto cuestan las dos?'], /./, ORDERING],
      [['q precio tienen los tenis y cuanto el envio'], /Zapatillas.*80.*\$7/, ORDERING],
    ],
    en: [
      [['do you have caps?', 'ok'], /./, ORDERING],
      [['do you have caps?', 'yes but too expensive'], /./, ORDERING],
      [['how much for a cap and 3 socks please'], /Price/, ORDERING],
      [['my son lost a cap and 2 socks'], /./, ORDERING],
      [['how much are the socks and do you take card?'], /Socks.*5.*cash/, ORDERING],
    ],
  });
  expect(wrong).toEqual([]);
});

test('a number beside a quantity is a size, and one beside a way out is no answer', async () => {
  const wrong = await misses({
    es: [
      [['tenis', 'Pedirlo', '1 par del 27'], /^- 1 × Zapatillas running.*27/],
      [['quiero 2 pares de tenis del 27'], /^- 2 × Zapatillas running.*27/],
      [['tenis', 'Pedirlo', 'uf 1200, mejor lo dejo, ya me lo pienso'], /no registré nada/],
      [['2 gorras', '24 pesos? lo voy a pensar, gracias'], /no registré nada/],
      [['2 gorras y 1 calcetines', 'las gorras mejor las dejo'], /1 × Calcetines/, /Gorra/],
      [['3 gorras', 'dejalo en 2'], /2 × Gorra/],
    ],
    en: [
      [['shoes', 'Order it', 'one pair in a 9'], /^- 1 × Running shoes.*size 9/],
      [['shoes', 'Order it', 'wow 80 bucks, ill think about it'], /saved nothing/],
      [['2 caps', 'never mind, make it 3'], /3 × Red cap/],
    ],
  });
  expect(wrong).toEqual([]);
});
