import { buildClientSchema, getIntrospectionQuery, getNamedType, isObjectType } from 'graphql';
import { describe, expect, test } from 'vitest';
import { settled, storedRows } from '../../support/audit.js';
import { Client } from '../../support/client.js';
import { eventually, sharedWorld } from '../../support/gateway.js';
import { type Cases, ROLES } from './table.js';

// Providers in the fixtures are on loopback.
const world = sharedWorld({ env: { TURNO_ALLOW_PRIVATE_URLS: 'true' } });

const files = Object.values<Cases<unknown>>(
  import.meta.glob('./cases/*.ts', { eager: true, import: 'default' }),
);
const rows = files.flatMap(({ fixtures, rows }) =>
  Object.entries(rows).map(([name, row]) => ({ name, fixtures, ...row })),
);
const roleOf = new Map(rows.map(({ name, role }) => [name, role]));
const IDS = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;

const servedSchema = async () => buildClientSchema(await world.root.graphql(getIntrospectionQuery()));
const fieldsOf = (type) => Object.keys(type.getFields()).map((field) => `${type.name}.${field}`);

async function servedRoutes() {
  const { paths } = await new Client(world.gateway, null).rest('GET', '/openapi.json');
  const documented = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  return [...new Set([...documented, 'GET /metrics'])];
}

async function firstResult(client, query) {
  const { results, close } = await client.subscribe(query);
  await eventually(() => expect(results).not.toEqual([]));
  close();
  return results[0];
}

/** Gives the error's code, or `ok`, and the whole answer as text. */
async function attempt(client, name, call) {
  if (typeof call === 'string') {
    expect(call, 'the operation selects the field of its row').toContain(name.split('.')[1]);
    const body = call.startsWith('subscription')
      ? await firstResult(client, call)
      : (await client.request('POST', '/graphql', { query: call })).body;
    return { code: body.errors?.[0].extensions.code ?? 'ok', text: JSON.stringify(body) };
  }
  const [method, template] = name.split(' ');
  const params = { slug: client.tenant, ...call.params };
  const path = template.replace(/\{(\w+)\}/g, (_, key) => params[key]);
  const url = `${path}?${new URLSearchParams(call.query)}`;
  const { status, body } = await client.request(method, url, call.body, call.headers);
  return { code: status < 300 ? 'ok' : body.error.code, text: JSON.stringify(body) };
}

describe('the table', () => {
  test('has one row for every root field and route, and none for anything else', async () => {
    const schema = await servedSchema();
    const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
    const needed = [...roots.filter(Boolean).flatMap(fieldsOf), ...(await servedRoutes())];
    const served = [...needed, ...Object.values(schema.getTypeMap()).filter(isObjectType).flatMap(fieldsOf)];

    expect(needed.filter((name) => !roleOf.has(name))).toEqual([]);
    expect([...roleOf.keys()].filter((name) => !served.includes(name))).toEqual([]);
    expect(rows.map(({ name }) => name)).toEqual([...roleOf.keys()]);
  });

  test.for(['run', 'operator'])('accounts for every nested field that a %s key can reach', async (role) => {
    const schema = await servedSchema();
    const held = ROLES.slice(0, ROLES.indexOf(role) + 1);
    const open = files
      .flatMap((file) => held.flatMap((each) => Object.entries(file.open?.[each] ?? {})))
      .flatMap(([type, fields]) => fields.match(/\w+/g).map((field) => `${type}.${field}`));

    const unaccounted = [];
    const reached = new Set([schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()]);
    for (const type of reached) {
      const isPaging = /(Connection|Edge|^PageInfo)$/.test(type.name);
      for (const field of Object.values(type.getFields())) {
        const name = `${type.name}.${field.name}`;
        if (roleOf.has(name) && !held.includes(roleOf.get(name))) continue;
        if (!roleOf.has(name) && !isPaging && !open.includes(name)) {
          unaccounted.push(name);
          continue;
        }
        const target = getNamedType(field.type);
        if (isObjectType(target)) reached.add(target);
        else for (const member of schema.getPossibleTypes(target) ?? []) reached.add(member);
      }
    }
    expect(unaccounted, 'list these under `open`, or give each a row').toEqual([]);
  });
});

test('every route in /openapi.json is served', async () => {
  const nobody = new Client(world.gateway, null);
  for (const route of await servedRoutes()) {
    const [method, path] = route.replace(/\{\w+\}/g, '1').split(' ');
    expect((await nobody.request(method, path)).status, route).toBe(401);
  }
  expect((await nobody.request('GET', '/v1/nothing')).status).toBe(404);
});

for (const { name, role, fixtures, call: callOn, namesNothing } of rows) {
  test(`${name} needs the ${role} role, in its own tenant`, async () => {
    const [admin, stranger] = await Promise.all([world.root.newTenant(), world.root.newTenant()]);
    const keys = {
      run: await admin.newKey('RUN'),
      operator: await admin.newKey('OPERATOR'),
      admin,
      root: world.root.actingOn(admin),
    };
    const { tenant } = await admin.graphql('{ tenant { id } }');
    const call = callOn(await fixtures(admin, world));
    await settled(world.gateway);
    const before = await storedRows(world.gateway, tenant.id);
    const ownIds = before.filter((row) => row.includes(tenant.id)).flatMap((row) => row.match(IDS));
    const secretIds = ownIds.filter((id) => !JSON.stringify(call).includes(id));

    const expectCode = async (who, client, expected) => {
      const { code, text } = await attempt(client, name, call);
      expect(code, `${who} got ${text}`).toBe(expected);
      return text;
    };
    await expectCode('no key', new Client(world.gateway, null, admin.tenant), 'unauthorized');
    await expectCode(
      'a wrong key',
      new Client(world.gateway, `${admin.token}x`, admin.tenant),
      'unauthorized',
    );
    for (const weaker of ROLES.slice(0, ROLES.indexOf(role))) {
      await expectCode(`the ${weaker} key`, keys[weaker], 'forbidden');
    }
    const usual = namesNothing ? 'ok' : 'not_found';
    const seenByStranger = [
      await expectCode('a stranger', stranger, role === 'root' ? 'forbidden' : usual),
      await expectCode('a stranger who names the tenant', stranger.actingOn(admin), 'not_found'),
    ];
    expect(secretIds.filter((id) => seenByStranger.join().includes(id))).toEqual([]);
    await settled(world.gateway);
    const after = await storedRows(world.gateway, tenant.id);
    // A stranger's own creation may add to a table that names no tenant.
    expect(
      namesNothing ? after.filter((row) => before.includes(row) || row.includes(tenant.id)) : after,
    ).toEqual(before);

    expect(seenByStranger).not.toContain(await expectCode(`the ${role} key`, keys[role], 'ok'));
  });
}
