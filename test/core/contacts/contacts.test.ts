import { describe, expect, test } from 'vitest';
import { field } from '../../features/records/setup.js';
import { sharedWorld } from '../../support/gateway.js';
import { shop } from './setup.js';

const world = sharedWorld();

describe('a contact', () => {
  test("has a local phone read by the tenant's country, and no other can have it in any spelling", async () => {
    const { admin, add, get, edit, path } = await shop(world);
    const ana = await add({ name: ' Ana ', phone: '55 1234 5678', tags: ['VIP', 'vip', 'Niños'] });
    expect(ana).toMatchObject({
      name: 'Ana',
      phone: '+525512345678',
      tags: ['VIP', 'Niños'],
      identities: [],
    });
    const twin = await admin.request('POST', path, { phone: '521 55 1234 5678' });
    expect(twin.body.error.problem).toMatchObject({ code: 'phone_taken', params: { holder: ana.id } });
    for (const reference of [ana.id.toUpperCase(), '+5215512345678', 'ANA'])
      expect((await get(reference)).id).toBe(ana.id);

    expect(await edit(ana.id, { phone: '55 8765 4321', name: null, notes: 'Late' })).toMatchObject({
      name: null,
      other_phones: [],
      tags: ['VIP', 'Niños'],
      notes: 'Late',
    });
    expect((await add({ phone: '55 1234 5678' })).id).not.toBe(ana.id);
  });

  test('is refused with the cause of each fault, and a shared name names nobody', async () => {
    const admin = await world.root.newTenant();
    const path = `/api/tenants/${admin.tenant}/contacts`;
    const codes = async (fields) =>
      (await admin.request('POST', path, fields)).body.error.issues.map(({ code }) => code);
    expect(await codes({ phone: '55 1234 5678' })).toEqual(['phone_needs_country']);
    expect(await codes({ phone: '+52 55' })).toEqual(['bad_phone']);
    expect(await codes({ name: 'Ana', email: 'ana@', tags: ['a,b'] })).toEqual(['bad_email', 'bad_tag']);
    expect(await codes({ notes: 'Nobody' })).toEqual(['empty_contact']);
    const country = await admin.graphqlError(
      'mutation { updateTenant(input: { country: "Mexico" }) { id } }',
    );
    expect(country.message).toContain('two letters');

    for (const name of ['Ana', 'ana']) await admin.rest('POST', path, { name });
    expect((await admin.request('GET', `${path}/Ana`)).body.error.problem.code).toBe('ambiguous_contact');
  });

  test('is found by name without accents, phone in any spelling, email and tag', async () => {
    const { admin, add, names } = await shop(world);
    await add({
      name: "🌸José Núñez O'Brien",
      phone: '55 1234 5678',
      email: 'Pepe.N@example.com',
      tags: ['Niños'],
    });
    await add({ name: 'Josefa Ruiz', phone: '+54 11 5555 1234', tags: ['niños grandes'] });
    await (await shop(world)).add({ name: 'José of another tenant', phone: '55 1234 5678', tags: ['Niños'] });
    const [jose, josefa] = ["🌸José Núñez O'Brien", 'Josefa Ruiz'];

    for (const search of [
      'nunez jose',
      'NÚÑ',
      'obrien',
      '521 55 1234 5678',
      '(55) 1234-5678',
      '5678',
      '55 1234 5',
      'pepe.n@ex',
      'pepe',
    ])
      expect(await names({ search }), search).toEqual([jose]);
    for (const search of ['+54 9 11 5555-1234', 'ruiz', 'grandes'])
      expect(await names({ search }), search).toEqual([josefa]);
    expect(await names({ search: 'jose' })).toEqual([jose, josefa]);
    expect(await names({ tag: 'NINOS' })).toEqual([jose]);
    expect(await names({ search: 'ruiz', tag: 'niños' })).toEqual([]);
    for (const search of ["'&|!:*\\", "x@\\'", '%', '?']) expect(await names({ search }), search).toEqual([]);
    const { contacts } = await admin.graphql(
      '{ contacts(search: "jos", first: 1) { totalCount nodes { name } } }',
    );
    expect(contacts).toEqual({ totalCount: 2, nodes: [{ name: josefa }] });
  });
});

describe('a CSV file of contacts', () => {
  const LIST = [
    'Pacientes 2027',
    'Nombre;Apellidos;Celular;Correo electrónico;Etiquetas;Observaciones',
    'Ana;López;\u202a+52 1 55 1234\u20115678\u202c;casa@example.com;"vip, nuevo";=1+1',
    'Luis;López;;casa@example.com;;',
    'Eva;;5587654321.0;;;',
    'ana;lopez;55 1234 5678;;madre;',
  ].join('\r\n');

  test('is read as people save it, and importing it again changes nothing', async () => {
    const { upload, everyone } = await shop(world);
    expect((await upload(LIST, 'tag=paciente')).body).toEqual({ created: 3, updated: 0, unchanged: 0 });
    expect(await everyone()).toMatchObject([
      {
        name: 'Ana López',
        phone: '+525512345678',
        tags: ['vip', 'nuevo', 'madre', 'paciente'],
        notes: '=1+1',
      },
      { name: 'Luis López', phone: null, email: 'casa@example.com' },
      { name: 'Eva', phone: '+525587654321' },
    ]);
    expect((await upload(LIST)).body).toEqual({ created: 0, updated: 0, unchanged: 3 });
  });

  test('is exported with no live formula, and its edits come back', async () => {
    const { admin, path, upload, everyone, get } = await shop(world);
    await upload(LIST);
    const file = await admin.rest('GET', `${path}/export`);
    expect(file).toContain("'=1+1");
    expect((await upload(file)).body).toEqual({ created: 0, updated: 0, unchanged: 3 });
    expect((await upload(file.replace("'+525587654321", ''))).body).toMatchObject({ updated: 1 });
    expect(await get('Eva')).toMatchObject({ phone: null, other_phones: [] });

    const other = await shop(world);
    expect((await other.upload(file)).body).toMatchObject({ created: 3 });
    expect((await other.get('Ana López')).tags).toEqual((await everyone())[0].tags);
  });

  test('with faults names each row, and saves nothing', async () => {
    const { upload, everyone } = await shop(world);
    const faults = async (file) =>
      (await upload(file)).body.error.issues.map(({ path, code }) => `${path} ${code}`);
    expect(
      await faults('name,phone\nAna,5512345678\nLuis,+5215512345678\nEva,5.21551E+12\nSol,55 1\n'),
    ).toEqual([
      'row 3, column "phone" repeated_contact',
      'row 4, column "phone" phone_rounded',
      'row 5, column "phone" bad_phone',
    ]);
    expect(await faults('name,age\nAna,3\n')).toEqual(['row 1, column "age" unknown_column']);
    expect(await everyone()).toEqual([]);
  });
});

test("a record's phone is one number in every spelling, for a filter, a search and a unique field", async () => {
  const { records } = await shop(world);
  await records.define('leads', [field('phone', 'PHONE', { unique: true })]);
  const file = 'phone\n\u202a+52 55 1234\u20115678\u202c\n5491155551234.0\n';
  expect((await records.upload('leads', file)).body).toMatchObject({ created: 2 });
  const found = async (query) => (await records.list('leads', query)).nodes.map(({ data }) => data.phone);
  expect(await found({ search: '521 55 1234 5678' })).toEqual(['+52 55 1234-5678']);
  expect(await found({ filters: [{ field: 'phone', op: 'EQ', value: '+54 11 5555-1234' }] })).toEqual([
    '5491155551234',
  ]);
  await expect(records.create('leads', { phone: '5215512345678' })).rejects.toThrow('must be unique');
});
