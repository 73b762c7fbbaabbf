import { expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';

const world = sharedWorld();
const DEFINE = `mutation { defineEntity(input: { name: "productos", access: SHARED, fields: [
  { key: "nombre", type: TEXT }, { key: "precio", type: NUMBER }, { key: "stock", type: NUMBER }, { key: "alta", type: DATE }] }) { id } }`;

test('a decimal comma settles the rest of the file, and a question finds what it mentions', async () => {
  const admin = await world.root.newTenant();
  await admin.graphql(DEFINE);
  const file =
    'nombre;precio;stock;alta\nCamiseta azul;12,50;1.500;03/04/2026\nPantalón con cinta;3,20;12.000;05/06/2026';
  await admin.rest('POST', `/api/tenants/${admin.tenant}/entities/productos/import`, file, {
    'content-type': 'text/csv',
  });
  const mentioned = async (value) => {
    const query =
      'query ($value: JSON) { records(entity: "productos", filters: [{ field: "nombre", op: MENTIONS, value: $value }]) { nodes { data } } }';
    return (await admin.graphql(query, { value })).records.nodes.map(({ data }) => data);
  };

  expect(await mentioned('¿Tienen camisetas con (.*) logo?')).toEqual([
    { nombre: 'Camiseta azul', precio: 12.5, stock: 1500, alta: '2026-04-03' },
  ]);
  expect(await mentioned('pantalones')).toMatchObject([{ stock: 12000, alta: '2026-06-05' }]);
  expect(await mentioned('y tú?')).toEqual([]);
  expect(
    await admin.graphql(
      '{ records(entity: "productos", filters: [{ field: "nombre", op: IN, value: [] }]) { totalCount } }',
    ),
  ).toEqual({ records: { totalCount: 0 } });
});
