import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { inject } from 'vitest';

export { createDatabase } from './machine.js';

const missing = inject('missing');
/** `TEST_SKIP=servers,browser` leaves out the tests that need those, for a run that another one completes. */
const skipped = process.env.TEST_SKIP?.split(',') ?? [];
const serversExist = !missing.includes('PostgreSQL') && !missing.includes('Redis');
export const hasServers = serversExist && !skipped.includes('servers');
export const hasPrograms = (...names) => !names.some((name) => missing.includes(name));
export const hasChromium = !missing.includes('Chromium') && !skipped.includes('browser');

/** What a test that does not care runs on. CI runs the suite on both. */
export const USUAL_STORAGE = hasServers && process.env.TEST_STORAGE !== 'embedded' ? 'servers' : 'embedded';
export const OTHER_STORAGE = serversExist && USUAL_STORAGE === 'embedded' ? 'servers' : 'embedded';

export function scratchFolder() {
  return mkdtempSync(join(inject('scratch'), 'f-'));
}

/**
 * A port that stays free until it is used, and over a restart: it is below those that the system hands out, and no
 * other test of the run is given it.
 */
export async function freePort() {
  for (;;) {
    const port = randomInt(11_000, 32_768);
    try {
      writeFileSync(join(inject('scratch'), `port-${port}`), '', { flag: 'wx' });
      const server = createServer().listen(port, '127.0.0.1');
      await once(server, 'listening');
      await once(server.close(), 'close');
      return port;
    } catch (error) {
      if (!['EEXIST', 'EADDRINUSE'].includes(error.code)) throw error;
    }
  }
}

/** A Redis of the test's own. It keeps nothing, so it comes back empty after a kill. `flags` go to the server. */
export async function startRedis(...flags) {
  const port = await freePort();
  let child;
  const redis = {
    url: `redis://127.0.0.1:${port}`,
    port,
    async start() {
      child = spawn('redis-server', ['--port', String(port), '--bind', '127.0.0.1', '--save', '', ...flags], {
        cwd: scratchFolder(),
      });
      await new Promise((resolve, reject) => {
        child.stdout.on('data', (text) => String(text).includes('Ready to accept') && resolve());
        child.once('exit', () => reject(new Error('Redis did not start')));
      });
    },
    async kill() {
      if (child.kill('SIGKILL')) await once(child, 'exit');
    },
  };
  await redis.start();
  return redis;
}

/** A data folder. Its database is copied from an empty one, which takes seconds to create. */
export async function dataFolder() {
  const template = inject('emptyDatabase');
  if (!existsSync(template)) {
    const { PGlite } = await import('@electric-sql/pglite');
    const draft = mkdtempSync(`${template}-draft-`);
    await (await PGlite.create(draft)).close();
    try {
      renameSync(draft, template);
    } catch {
      // Another test file made it first.
      rmSync(draft, { recursive: true });
    }
  }
  const folder = scratchFolder();
  cpSync(template, join(folder, 'database'), { recursive: true });
  return folder;
}
