import { expect, test } from 'vitest';
import { itemOf } from '../../../src/features/catalogue/item.js';

/** The item of a record whose fields are its keys, typed by their values. */
function shown(data) {
  const fields = Object.entries(data).map(([key, value]) => ({
    key,
    type: typeof value === 'number' ? 'number' : 'text',
  }));
  return itemOf({ fields }, 'id', data);
}

test('a table that was made from a Spanish file gives its names, prices and stock', () => {
  expect(
    shown({ codigo: 'A1', articulo: 'Martillo', precio_coste: 7, pvp: 12.5, existencias: 0 }),
  ).toMatchObject({
    code: 'A1',
    name: 'Martillo',
    price: 12.5,
    stock: 0,
  });
  expect(shown({ familia: 'Higiene', nombre: 'Limpieza', precio: 45 })).toMatchObject({
    name: 'Limpieza',
    price: 45,
  });
});

test('a cost is no price', () => {
  expect(shown({ nombre: 'Sierra', precio_coste: 7 }).price).toBeUndefined();
});
