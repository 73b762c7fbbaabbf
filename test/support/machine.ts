import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import pg from 'pg';

export const POSTGRES_URL = process.env.TEST_DATABASE_URL ?? 'postgres://postgres@127.0.0.1:5432/postgres';

/** Debian keeps PostgreSQL's server programs here, off the PATH. */
const POSTGRES = '/usr/lib/postgresql';

export function findProgram(...names) {
  const versions = existsSync(POSTGRES) ? readdirSync(POSTGRES).reverse() : [];
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    '/usr/sbin',
    ...versions.map((version) => join(POSTGRES, version, 'bin')),
  ];
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
}

export const CHROMIUM = findProgram('chromium', 'chromium-browser', 'google-chrome');

export async function onPostgres(text, url = POSTGRES_URL) {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 3000 });
  try {
    await client.connect();
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

/** A new database on the tests' server: an empty one, or a copy of `template`. */
export async function createDatabase(template = 'template0') {
  const name = `turno_test_${randomBytes(6).toString('hex')}`;
  await onPostgres(`create database ${name} encoding 'UTF8' template ${template}`);
  const url = new URL(POSTGRES_URL);
  url.pathname = name;
  return { url: url.href, name, drop: () => onPostgres(`drop database ${name} with (force)`) };
}

export async function missingPrograms() {
  const postgres = await onPostgres('select').catch(() => null);
  return [
    !postgres && 'PostgreSQL',
    !findProgram('redis-server') && 'Redis',
    !CHROMIUM && 'Chromium',
    ...['initdb', 'pgbouncer', 'tinyproxy', 'openssl'].filter((name) => !findProgram(name)),
  ].filter(Boolean);
}
