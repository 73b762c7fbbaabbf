import { beforeAll, describe, expect, test } from 'vitest';
import { ROLES } from '../../schema/access/table.js';
import { settled, storedRows } from '../../support/audit.js';
import { Client } from '../../support/client.js';
import { sharedWorld } from '../../support/gateway.js';
import { GROUPS } from './access-rows.js';
import { connect } from './connect.js';
import { notesFolder } from './notes.js';

const world = sharedWorld({
  env: { TURNO_INTEGRATIONS_DIR: notesFolder(), TURNO_ALLOW_PRIVATE_URLS: 'true' },
});
const IDS = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;

/** A bare POST, since the SDK's client would stop at `initialize` without a key, and never try the tool. */
async function post(client, name, args) {
  const message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } };
  const { body } = await client.request('POST', '/mcp', message);
  return body.result?.structuredContent ?? body;
}

test('the table has one row for every tool and action, and none for anything else', async () => {
  const { tools } = await (await connect(world.root)).sdk.listTools();
  const served = tools.flatMap(
    ({ name, inputSchema }) =>
      inputSchema.properties.action?.enum.map((action) => `${name} ${action}`) ?? name,
  );
  const rows = Object.values(GROUPS).flatMap(({ rows }) => Object.keys(rows));
  expect(rows.sort()).toEqual(served.sort());
});

test('a client with no key cannot connect', async () => {
  await expect(connect(new Client(world.gateway, null))).rejects.toMatchObject({ code: 401 });
});

describe.for(Object.keys(GROUPS))('%s', (group) => {
  const { fill, rows } = GROUPS[group];
  let keys;
  let tenantId;
  let made;

  beforeAll(async () => {
    const admin = await world.root.newTenant();
    keys = { run: await admin.newKey('RUN'), operator: await admin.newKey('OPERATOR'), admin };
    tenantId = (await admin.graphql('{ tenant { id } }')).tenant.id;
    made = await fill({ admin, world, call: (name, args) => post(admin, name, args) });
  });

  for (const [name, [role, given]] of Object.entries(rows)) {
    test(`${name} needs the ${role} role, in its own tenant`, async () => {
      const [tool, action] = name.split(' ');
      const namesSomething = typeof given === 'function';
      const args = { action, ...(namesSomething ? given(made) : given) };
      const ownRows = async () => {
        await settled(world.gateway);
        return (await storedRows(world.gateway, tenantId)).filter((row) => row.includes(tenantId));
      };
      const stranger = await world.root.newTenant();
      const before = await ownRows();

      const codeFor = async (client) => (await post(client, tool, args)).error?.code;
      expect(await codeFor(new Client(world.gateway, null))).toBe('unauthorized');
      expect(await codeFor(new Client(world.gateway, `${keys.admin.token}x`))).toBe('unauthorized');
      expect(await codeFor(stranger.actingOn(keys.admin))).toBe('not_found');
      for (const weaker of ROLES.slice(0, ROLES.indexOf(role))) {
        expect(await (await connect(keys[weaker])).refusal(tool, args), weaker).toMatchObject({
          code: 'forbidden',
        });
      }

      const seen = await (await connect(stranger)).attempt(tool, args);
      expect(seen.error?.code).toBe(namesSomething ? 'not_found' : undefined);
      const secretIds = before
        .flatMap((row) => row.match(IDS))
        .filter((id) => !JSON.stringify(args).includes(id));
      expect(secretIds.filter((id) => JSON.stringify(seen).includes(id))).toEqual([]);
      expect(await ownRows()).toEqual(before);

      await (await connect(keys[role])).call(tool, args);
    });
  }
});
