import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { freePort, startChild } from './child.mjs';

const MAIN = process.env.TURNO_MAIN ?? fileURLToPath(new URL('../../dist/src/main.js', import.meta.url));
const { BENCH_PROFILE } = process.env;

/** Starts the built Turno with default settings, but for `settings`. */
export async function startTurno(scope, settings) {
  if (!existsSync(MAIN)) throw new Error('Turno is not built; run `npm run build`.');

  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const profiling = BENCH_PROFILE ? ['--cpu-prof', `--cpu-prof-dir=${resolve(BENCH_PROFILE)}`] : [];
  const launch = {
    name: 'turno',
    command: process.execPath,
    args: [...profiling, MAIN, 'serve'],
    folder: scope.folder(),
    env: {
      TURNO_ADMIN_TOKEN: randomBytes(32).toString('hex'),
      TURNO_SECRET_KEY: randomBytes(32).toString('hex'),
      TURNO_PUBLIC_URL: url,
      ...settings,
      PORT: String(port),
    },
  };
  const start = async () => {
    const child = startChild(scope, launch);
    await scope.waitFor('turno to be ready', () => isReady(url));
    return child;
  };

  const turno = {
    url,
    token: launch.env.TURNO_ADMIN_TOKEN,
    /** Another process on the same storage. */
    another: () => startTurno(scope, launch.env),
    child: await start(),
    async restart() {
      await turno.child.stop();
      turno.child = await start();
    },
    async graphql(query, variables, tenant = 'default') {
      const response = await fetch(`${url}/graphql`, {
        method: 'POST',
        headers: {
          authorization: `Bearer ${turno.token}`,
          'x-tenant': tenant,
          'content-type': 'application/json',
        },
        body: JSON.stringify({ query, variables }),
      });
      const { data, errors } = await response.json();
      if (errors) throw new Error(`turno refused: ${errors[0].message}\n${query}`);
      return data;
    },
  };
  return turno;
}

async function isReady(url) {
  try {
    const response = await fetch(`${url}/readyz`, { signal: AbortSignal.timeout(2000) });
    await response.arrayBuffer();
    return response.status === 200;
  } catch {
    return false;
  }
}
