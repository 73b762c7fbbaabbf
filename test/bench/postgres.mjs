import { randomBytes } from 'node:crypto';
import pg from 'pg';

const SERVER_URL = process.env.TEST_DATABASE_URL || 'postgres://postgres@127.0.0.1:5432/postgres';

/** Makes a database that is dropped when the scope closes, and returns its URL. */
export async function createDatabase(scope) {
  const name = `turno_bench_${randomBytes(6).toString('hex')}`;
  const url = new URL(SERVER_URL);
  url.pathname = `/${name}`;

  await query(SERVER_URL, `create database ${name}`);
  scope.defer(() => query(SERVER_URL, `drop database ${name} with (force)`));

  // Asked in the new database, because synchronous_commit can differ by database and by role.
  const [settings] = await query(
    url.href,
    `select current_setting('fsync') as fsync, current_setting('synchronous_commit') as synchronous_commit`,
  );
  for (const setting of ['fsync', 'synchronous_commit']) {
    if (settings[setting] === 'off') {
      throw new Error(
        `PostgreSQL has ${setting} off, which would flatter Turno; turn it on, or set TEST_DATABASE_URL to another server.`,
      );
    }
  }

  return url.href;
}

export async function query(connectionString, sql) {
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: 10_000 });
  try {
    await client.connect();
  } catch (error) {
    throw new Error(
      `Could not connect to PostgreSQL (${error.message || error.code}); start it, or set TEST_DATABASE_URL.`,
    );
  }

  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}
