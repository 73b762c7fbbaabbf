import { mkdirSync, writeFileSync } from 'node:fs';
import { getDefaultAutoSelectFamilyAttemptTimeout } from 'node:net';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { configureNetwork } from '../../../src/platform/network.js';
import { Client } from '../../support/client.js';
import { Gateway, ownWorld, sharedWorld } from '../../support/gateway.js';
import { scratchFolder } from '../../support/storage.js';
import { newChat } from '../../surfaces/web/visitor.js';
import { expectRefusal, PASSWORD } from './servers.js';

describe('a gateway with TZ in .env, behind two trusted proxies', () => {
  const cwd = scratchFolder();
  beforeAll(() => writeFileSync(join(cwd, '.env'), 'TZ=America/Lima\n'));
  const world = sharedWorld({
    cli: ['serve'],
    cwd,
    env: { TURNO_TRUSTED_PROXIES: '127.0.0.1,192.0.2.1,2001:db8:f::1' },
  });

  test('says which zone it took, and gives it to new agents', async () => {
    expect(world.gateway.output).toMatch(/Time zone +America\/Lima for new agents, from TZ/);
    expect(await world.root.createAgent()).toMatchObject({ config: { timezone: 'America/Lima' } });
  });

  // Addresses for documentation. They are only ever a header's text.
  test.for([
    ['203.0.113.7:5120', '203.0.113.7:5121', '203.0.113.8:5120'],
    ['[2001:db8:1::7]:5120', '2001:db8:1::7', '[2001:db8:2::7]'],
    ['203.0.113.7, 192.0.2.1:80', '203.0.113.7:1, [2001:db8:f::1]:443', '203.0.113.8, 192.0.2.1:80'],
    ['198.51.100.1, 203.0.113.7:1', '198.51.100.2, 203.0.113.7:2', '198.51.100.1, 203.0.113.8:1'],
  ])('counts "%s" and "%s" as one address, and "%s" as another', async (headers) => {
    const { path } = await newChat(world, {}, { addressVisitorsPerHour: 1 });
    const statuses = [];
    for (const hops of headers) {
      const answer = await new Client(world.gateway, null).request(
        'POST',
        `${path}/visitors`,
        {},
        { 'x-forwarded-for': hops },
      );
      statuses.push(answer.status < 300 ? 'let in' : answer.status);
    }
    expect(statuses).toEqual(['let in', 429, 'let in']);
  });
});

test.for([
  ['', /Time zone +\S+ for new agents, from the system; for another, set TZ/],
  ['America/Limma', /Time zone +UTC for new agents, since the zone is not a known one; set TZ/],
])('with TZ="%s" the start says how to set the zone', async ([TZ, line]) => {
  const { gateway } = await ownWorld({ cli: ['serve'], env: { TZ } });
  expect(gateway.output).toMatch(line);
  expect(gateway.output).not.toContain('Unknown');
});

test('an error that nobody foresaw stops the start in one line', async () => {
  const world = await ownWorld();
  await world.gateway.sql('alter table tenant_registry.tenants rename column slug to renamed');
  await world.gateway.stop();
  await expectRefusal(
    world.env,
    ['serve'],
    /^turno: The start failed: column \S+ (of .*)?does not exist; mend that/,
  );
});

test('so does one that nothing catches', async () => {
  const file = join(scratchFolder(), 'fault.cjs');
  const fault = `throw new Error('no way to redis://:${PASSWORD}@cache\\nsecond line')`;
  writeFileSync(
    file,
    `process.on('newListener', (name) => name === 'unhandledRejection' && setImmediate(() => { ${fault} }));`,
  );
  const { env } = await ownWorld({ start: false });
  await expectRefusal(
    { ...env, NODE_OPTIONS: `--require ${file}` },
    ['serve'],
    /The start failed: no way to redis:\/\/cache; mend/,
  );
});

test('and a .env that cannot be read', async () => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, '.env'));
  const gateway = new Gateway({}, { cli: ['serve'], cwd }).launch();
  expect(await gateway.exited).toBe(1);
  expect(gateway.output).toMatch(/^turno: Cannot read \.env.*\n$/);
});

test("a distant host's first address is given seconds, and not Node's 250 ms", () => {
  configureNetwork();
  expect(getDefaultAutoSelectFamilyAttemptTimeout()).toBe(2500);
});
