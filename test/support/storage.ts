import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { inject } from 'vitest';
import { onPostgres, POSTGRES_URL } from './machine.js';

const missing = inject('missing');
export const hasServers = !missing.includes('PostgreSQL') && !missing.includes('Redis');
export const hasPrograms = (...names) => !names.some((name) => missing.includes(name));
export const hasChromium = !missing.includes('Chromium');

/** What a test that does not care runs on. CI runs the suite on both. */
export const USUAL_STORAGE = hasServers && process.env.TEST_STORAGE !== 'embedded' ? 'servers' : 'embedded';

export function scratchFolder() {
  return mkdtempSync(join(inject('scratch'), 'f-'));
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export async function createDatabase() {
  const name = `turno_test_${randomBytes(6).toString('hex')}`;
  await onPostgres(`create database ${name} encoding 'UTF8' template template0`);
  const url = new URL(POSTGRES_URL);
  url.pathname = name;
  return { url: url.href, name, drop: () => onPostgres(`drop database ${name} with (force)`) };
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
