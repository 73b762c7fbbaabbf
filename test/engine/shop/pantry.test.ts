// Model-written and model-labelled conversations, by the author of the code that answers them.
import { expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { shops } from './setup.js';

const misses = shops(sharedWorld({ model: false }), [
  ['Huevos (docena)', 'Eggs (dozen)', 4],
  ['Facturas, media docena', 'Half dozen donuts', 3],
  ['Té verde', 'Green tea', 3],
  ['Café verde', 'Millet', 5],
  ['Panela', 'Butter', 2],
]);

test('a count of what is sold by the dozen counts pieces, unless it counts packages', async () => {
  const wrong = await misses({
    es: [
      [['12 huevos'], /^- 1 × Huevos/],
      [['24 huevos y 12 panelas'], /^- 2 × Huevos.*12 × Panela/],
      [['12 facturas'], /^- 2 × Facturas/],
      [['30 huevos'], /Cuántas unidades de Huevos \(docena\)/],
      [['30 huevos', '6'], /^- 6 × Huevos/],
      [['2 huevos'], /^- 2 × Huevos/],
      [['12 cajas de huevos'], /^- 12 × Huevos/],
      [['12 docenas de huevos'], /^- 12 × Huevos/],
    ],
    en: [
      [['24 eggs please'], /^- 2 × Eggs/],
      [['12 donuts'], /^- 2 × Half dozen/],
      [['12 x eggs'], /^- 12 × Eggs/],
    ],
  });
  expect(wrong).toEqual([]);
});

test('"te" is tea where it cannot be the pronoun', async () => {
  const wrong = await misses({
    es: [
      [['tienen té?'], /^Té verde/],
      [['tienen te'], /^Té verde/],
      [['cuanto sale el te verde'], /^Té verde/, /Café/],
      [['2 tes'], /^- 2 × Té verde/],
      [['te pido 2 panelas'], /^- 2 × Panela/, /Té/],
      [['2 panelas, te las pago mañana'], /^- 2 × Panela/, /Té/],
    ],
    en: [],
  });
  expect(wrong).toEqual([]);
});

test('a name is spelled anew, but not by a street or a product that is like it', async () => {
  const es = (name) => `2 panelas, envío a Salta 90, a nombre de ${name}`;
  const en = (name) => `2 butter, send them to 9 Elm Rd, my name is ${name}`;
  const wrong = await misses({
    es: [
      [[es('Jorje Gil'), 'es Jorge con g'], /^¿Registro.*Salta 90.*Jorge Gil$/],
      [[es('Ana Gimenez'), 'perdon, Jiménez con j'], /^¿Registro.*Ana Jiménez$/],
      [[es('Ana Gimenez'), 'perdon, es en calle Jiménez'], /Ana Gimenez$/],
    ],
    en: [
      [[en('Dan Millar'), "it's spelled Miller"], /^Shall I.*9 Elm Rd.*Dan Miller$/],
      [[en('Dan Miller'), 'sorry, millet too'], /Millet/, /Dan Millet/],
    ],
  });
  expect(wrong).toEqual([]);
});
