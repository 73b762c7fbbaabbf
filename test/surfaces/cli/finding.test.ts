import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findServer } from '../../../src/surfaces/cli/find-server.js';
import { ROOT_TOKEN, sharedWorld } from '../../support/gateway.js';
import { freePort, scratchFolder } from '../../support/storage.js';
import { cliOf, turno } from './turno.js';

function folderWith(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

// `findServer` only reads settings, so none of these addresses is ever called.
describe('the settings', () => {
  const KEPT = { 'turno-data/admin-token': 'kept\n' };
  const FAR = 'https://turno.example';

  test.for([
    [{}, KEPT, 'http://127.0.0.1:4000', 'kept'],
    [{ PORT: '1' }, { '.env': 'PORT=2\nHOST=::1', ...KEPT }, 'http://[::1]:1', 'kept'],
    [
      {},
      { '.env': '\ufeffPORT=2\r\nHOST=0.0.0.0\r\nTURNO_DATA_DIR="d"\r\n', 'd/admin-token': 'in-d' },
      'http://127.0.0.1:2',
      'in-d',
    ],
    [{ TURNO_TOKEN: '' }, { '.env': 'TURNO_ADMIN_TOKEN=admin', ...KEPT }, 'http://127.0.0.1:4000', 'admin'],
    [
      { TURNO_URL: 'http://localhost:9/', TURNO_TOKEN: 'key', TURNO_ADMIN_TOKEN: 'admin' },
      {},
      'http://localhost:9',
      'key',
    ],
    [{ TURNO_URL: `${FAR}/turno/`, TURNO_TOKEN: 'key' }, KEPT, `${FAR}/turno`, 'key'],
    [{}, { '.env': `TURNO_URL=${FAR}\nTURNO_TOKEN=key` }, FAR, 'key'],
    [
      { TURNO_URL: 'http://localhost:9' },
      { '.env': `TURNO_URL=${FAR}\nTURNO_TOKEN=key`, ...KEPT },
      'http://localhost:9',
      'kept',
    ],
  ])('%j with %j lead to %s', ([env, files, url, token]) => {
    expect(findServer(env, folderWith(files))).toMatchObject({ url, token });
  });

  test.for([
    [{ TURNO_URL: FAR }, KEPT],
    [{ TURNO_URL: FAR, TURNO_ADMIN_TOKEN: 'admin' }, {}],
    [{ TURNO_URL: FAR }, { '.env': 'TURNO_TOKEN=key' }],
    [{ TURNO_URL: FAR }, { '.env': 'TURNO_URL=https://other.example\nTURNO_TOKEN=key' }],
    [{ HOST: 'turno.example' }, KEPT],
    [{ TURNO_URL: 'http://127.0.0.1.turno.example' }, KEPT],
    [{ TURNO_URL: 'http://localhost@turno.example' }, KEPT],
  ])('%j with %j give no token to a server that is not local', ([env, files]) => {
    expect(() => findServer(env, folderWith(files))).toThrow('is not on this machine');
  });

  test.for([{ TURNO_URL: 'localhost:4000' }, { PORT: 'abc' }])('%j is refused', (env) => {
    expect(() => findServer(env, scratchFolder())).toThrow('must look like');
  });
});

describe('with a gateway', () => {
  const world = sharedWorld();

  test('it is found from .env and the data folder, and --tenant chooses a tenant', async () => {
    const admin = await world.root.newTenant();
    const cwd = folderWith({ '.env': `PORT=${world.env.PORT}`, 'turno-data/admin-token': `${ROOT_TOKEN}\n` });
    const run = async (...args) => (await turno(args, { env: {}, cwd })).stdout;

    await run('--tenant', admin.tenant, 'agents', 'create', '--name', 'Theirs');
    expect(await run('agents', 'list', '--tenant', admin.tenant)).toContain('theirs');
    expect(await run('agents', 'list')).toContain('There are no agents');
  });

  test('a missing or wrong token is traced to where it was looked for', async () => {
    const { PORT } = world.env;
    expect(await turno(['agents', 'list'], { env: { PORT } })).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(/is running at .* no token in .*admin-token/),
    });
    const wrong = await turno(['agents', 'list'], { env: { PORT, TURNO_TOKEN: 'mistaken' } });
    expect(wrong).toMatchObject({ code: 3, stderr: expect.stringContaining('came from TURNO_TOKEN') });
    expect(wrong.stderr).not.toContain('mistaken');
  });

  test.for([
    [['agents', 'get']],
    [['agents', 'rollback', 'a', 'last']],
    [['agnets']],
    [['backup']],
    [['agents', 'list', '--tenant', '']],
    [['agents', 'update', 'a']],
    [['agents', 'import', 'missing.json']],
  ])('%j is wrong usage', async ([args]) => {
    expect(await cliOf(world.root).attempt(args)).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(/\w/),
    });
  });
});

test('it says so when nothing is running', async () => {
  const PORT = String(await freePort());
  expect(await turno(['agents', 'list'], { env: { PORT } })).toEqual({
    code: 5,
    stdout: '',
    stderr: expect.stringContaining(
      `Nothing is running at http://127.0.0.1:${PORT}. Start Turno with "turno serve"`,
    ),
  });
});

test('it follows no redirect, and says that the server is not Turno', async () => {
  const paths = [];
  const other = createServer(({ url }, response) => {
    paths.push(url);
    response.writeHead(307, { location: '/elsewhere' }).end();
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void other.close());
  await once(other, 'listening');

  const result = await turno(['agents', 'list'], {
    env: { PORT: String(other.address().port), TURNO_TOKEN: 'key' },
  });
  expect([result.code, result.stderr, paths]).toEqual([
    5,
    expect.stringContaining('not as Turno does'),
    ['/graphql'],
  ]);
});
