// Model-written and model-labelled conversations, by the author of the code that answers them.
import { expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { GROCERIES, shops } from './setup.js';

const misses = shops(sharedWorld({ model: false }), GROCERIES);

/** An order that waits for its yes. */
const es = (products) => `${products}, envío a Salta 90, a nombre de Ana Gil`;
const en = (products) => `${products}, send them to 9 Elm Rd, my name is Dan Wu`;
const NOT_FOUND = /No encontré|didn't find/;

test('a change typed at the address question changes the order, and is no address', async () => {
  const wrong = await misses({
    es: [
      [['6 leche entera', 'uy no, mejor 4 que no me caben'], /^- 4 × Leche entera.*qué dirección/],
      [['6 leche entera', 'son demasiadas, ponme 4'], /^- 4 × Leche entera.*qué dirección/],
      [['6 leche entera', 'mejor 4 botellas porque pesan'], /^- 4 × Leche entera.*qué dirección/],
      [['6 leche entera y 2 panelas', 'de leche mejor 4'], /^- 4 × Leche entera.*2 × Panela/],
      [['2 arroz', 'mejor 4 kilos'], /^- 4 × Arroz.*qué dirección/],
      [['2 panelas', 'mejor 3 kilos'], /Cuántas unidades de Panela/],
      [['2 arroz', 'cambialo a 4'], /^- 4 × Arroz.*qué dirección/],
      [['2 arroz', 'quiero 2 bicicletas'], /«bicicletas».*qué dirección/],
      [['2 arroz', 'despues de las 5'], /2 × Arroz.*qué dirección/],
    ],
    en: [
      [['1 dry dog food 5 kg', 'wait give me the 12kg instead'], /^- 1 × Dry dog food 12[^×]*What address/],
      [['2 dry dog food 5 kg', '12kg instead'], /^- 2 × Dry dog food 12[^×]*What address/],
      [['1 dry dog food 5 kg', 'the 5kg one'], /1 × Dry dog food 5.*What address/],
      [['12 wet cat food', 'hmm actually thats too many make it 8'], /^- 8 × Wet.*What address/],
      [['12 wet cat food', 'thats way too expensive make it 8'], /^- 8 × Wet.*What address/],
      [['2 timothy hay', 'make it 3 bags'], /^- 3 × Timothy[^×]*What address/],
      [['2 timothy hay', '2 hamster wheels'], /“hamster wheels”.*What address/],
    ],
  });
  expect(wrong).toEqual([]);
});

test('an address needs no street word, and loses the remarks before it', async () => {
  const kept = (first, typed, address = typed) => [[first, typed, 'Ana Gil'], RegExp(`: ${address} \\|`)];
  const wrong = await misses({
    es: [
      kept('2 arroz', 'Salta 90'),
      kept('2 arroz', 'Mz 4 Lt 12 Los Olivos'),
      kept('2 arroz', 'gorriti 4500 timbre 2'),
      kept('2 arroz', '9 de julio 1200'),
      kept('2 arroz', 'salta 90 2G'),
      kept('2 arroz', 'Gral. Paz 100'),
      kept('2 arroz', 'S. Martin 5'),
      kept('2 arroz', 'cra 15 # 93-47', 'cra 15 .*93-47'),
      kept('2 arroz', 'joya. av corrientes 1234 piso 5 dpto A', 'av corrientes 1234 piso 5 dpto A'),
      kept(
        '2 arroz',
        'ah ok no importa. a Insurgentes Sur 300 col Roma, despues de las 5 porfa',
        'Insurgentes Sur 300 col Roma, despues de las 5',
      ),
    ],
    en: [
      kept('2 cat litter', 'Rose Cottage, Upper Slaughter'),
      kept('2 cat litter', '8 Birch Ct, leave it on the porch'),
      kept('2 cat litter', '12 new way'),
      kept('2 cat litter', 'PO Box 12'),
      kept('2 cat litter', 'cool. 220 oak ave', '220 oak ave'),
      [['2 cat litter', 'Sarah Connor'], /What address/],
    ],
  });
  expect(wrong).toEqual([]);
});

test('"hay" is a product unless it is the Spanish verb', async () => {
  const wrong = await misses({
    es: [
      [['hay arroz?'], /^Arroz 1 kg/],
      [['arroz hay?'], /^Arroz 1 kg/],
      [['2 panelas', 'hay 2 arroz?'], /Precio/, /× Arroz/],
    ],
    en: [
      [[en('1 fish flakes'), 'yes and add a bag of hay'], /Shall I.*1 × Fish flakes.*1 × Timothy hay/],
      [[en('2 fish flakes'), 'no, 1 fish flakes and 1 timothy hay'], /^Shall I.*1 × Fish.*1 × Timothy/],
      [['2 hay'], /2 × Timothy hay.*What address/],
      [['do you have hay?'], /^Timothy hay/],
      [['2 bags of hay and a hamster wheel please'], /“hamster wheel”.*2 × Timothy hay/],
    ],
  });
  expect(wrong).toEqual([]);
});

test('a weight, a dozen or a package is counted in the units that the product is sold in', async () => {
  const wrong = await misses({
    es: [
      [['quiero huevos', 'si', 'una docena'], /^- 1 × Huevos/],
      [['quiero 2 docenas de huevos'], /^- 2 × Huevos/],
      [['quiero media docena de huevos'], /^¿Cuántas unidades de Huevos/],
      [['holaa me mandas media docena de medialunas?'], /^- 6 × Medialuna/],
      [['quiero docena y media de medialunas'], /^- 18 × Medialuna/],
      [['quiero 3 kilos de arroz'], /^- 3 × Arroz/],
      [['hola me da 3 kilos de arroz y un kilo de frijol xfa'], /^- 3 × Arroz.*1 × Frijol/],
      [['quiero medio kilo de cafe'], /^- 2 × Café/],
      [['quiero 2 kilos de panela'], /Cuántas unidades de Panela/],
      [['quiero 3 litros de leche', 'la entera'], /^- 3 × Leche entera/],
      [['arroz', 'Pedirlo', '1 kilo'], /^- 1 × Arroz/],
      [['aceite', 'Pedirlo', '2 botellas'], /^- 2 × Aceite/],
      [['tienen huevos?', 'si, una docena'], /^- 1 × Huevos/],
      [['quiero 6 bricks de leche entera'], /^- 6 × Leche entera/],
      [['huevos', 'si, y el aceite tambien, 2 botellas', '1'], /1 × Huevos.*2 × Aceite/, NOT_FOUND],
      [['quiero 2 panelas y una botella'], /«botella».*2 × Panela/],
    ],
    en: [
      [['can i get 2 bags of the 5kg dog food and a pack of tennis balls'], /^- 2 × Dry dog food 5.*1 × Ten/],
      [['i want 10 kg of dog food'], /^- 2 × Dry dog food 5/],
      [['i want half a dozen catnip mice'], /^- 6 × Catnip/],
      [['2 dog food', 'the 5kg one'], /^- 2 × Dry dog food 5/],
      [['2 dog food', '12 kg'], /^- 2 × Dry dog food 12/],
      [['can i order a dozen cans of wet cat food'], /^- 12 × Wet/],
      [['id like a leash and 2 rolls of poop bags'], /^- 1 × Dog leash.*2 × Poop bags/],
    ],
  });
  expect(wrong).toEqual([]);
});

test('every product of a first message is taken with its quantity, or said to be lacking', async () => {
  const three = /^- 2 × Arroz.*1 × Aceite.*3 × Frijol.*qué dirección/;
  const wrong = await misses({
    es: [
      [['buenas! me poneis 2 botellas de aceite y una docena de huevos?'], /^- 2 × Aceite.*1 × Huevos/],
      [['quiero pedir 2 arroz 1 aceite y 3 frijol'], three],
      [['buenas para un domicilio\n2 arroz\n1 aceite\n3 frijol'], three],
      [['buenas veci me regala 2 cafes y 3 panelas'], /^- 2 × Café.*3 × Panela/],
      [['cafe y panela', 'si señor, 2 del cafe y 3 de la panela'], /^- 2 × Café[^×]*3 × Panela[^×]*$/],
      [['me da el precio de 2 panelas'], /Precio/, /×/],
      [['quiero 2 panelas y azucar'], /«azucar».*2 × Panela/],
    ],
    en: [
      [['timothy hay x2 and a hamster wheel'], /“hamster wheel”.*2 × Timothy hay/],
      [['looking for a scratching post and a couple catnip mice'], /out of stock.*2 × Catnip mouse/],
    ],
  });
  expect(wrong).toEqual([]);
});

test('a correction at the summary is taken whole', async () => {
  const wrong = await misses({
    es: [
      [[es('2 panelas'), 'no no, que mi nombre es Jorge Sanz'], /2 × Panela.*de: Jorge Sanz/],
      [[es('2 panelas'), 'y una leche', 'no no, que mi nombre es Jorge Sanz'], /de: Jorge Sanz/],
      [[es('2 panelas'), 'uy perdon es Jorge con g'], /Registro este/, /Café/],
      [[es('6 leche entera'), 'noo, son 4 leches, y voy yo a por ellas'], /4 × Leche.*Recoge/, NOT_FOUND],
      [[es('2 panelas'), 'me paso yo a por ella'], /^¿Registro.*Recoge en/],
    ],
    en: [
      [
        [en('1 dry dog food 5 kg'), 'no i want the 12 kg bag instead of the 5 kg'],
        /1 × Dry dog food 12[^×]*: 9 Elm Rd/,
      ],
      [
        [en('12 wet cat food'), 'no i want 8 cans not 12. and thats not my address lol im picking up'],
        /^Shall I.*8 × Wet.*Pickup at/,
      ],
      [[en('12 wet cat food'), 'make it 8, and thats not my address'], /8 × Wet.*What address/],
      [[en('12 wet cat food'), 'thats too many make it 8'], /^Shall I.*8 × Wet.*9 Elm Rd/],
      [[en('2 cat litter and 3 catnip mice'), 'scratch the mice'], /^Shall I.*2 × Cat litter/, /Catnip/],
      [['need a bag of cat litter, ill swing by and grab it'], /^What name/],
      [['2 cat litter', 'no delivery, im coming to get it'], /^What name/],
      [['2 cat litter', 'i cant come by'], /What address/],
      [[en('2 cat litter'), 'the driver can stop by.'], /: 9 Elm Rd/],
    ],
  });
  expect(wrong).toEqual([]);
});
