import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { clockFinding, DATABASE_TIME, type Finding, zoneFinding } from '../../../ops/doctor/findings.js';
import { testServerProvider } from '../../../ops/doctor/server-provider.js';
import { checkSecretKey } from '../../../ops/key-check.js';
import { Cipher } from '../../../platform/cipher.js';
import { Database } from '../../../platform/database.js';
import { missingMigrations } from '../../../platform/migrate.js';
import { checkPostgres } from '../../../platform/postgres-server.js';
import { checkRedis } from '../../../platform/redis-link.js';
import type { Config } from '../../config.js';
import { SECRETS, TABLES } from '../../tables.js';
import { serverProvider } from '../../wiring.js';
import { explain, readSettings } from '../settings.js';

/** Checks what a start needs, from this folder's settings. It stores nothing, and takes none of a start's locks. */
export async function checkWithoutGateway(): Promise<Finding[]> {
  let config: Config;
  try {
    config = readSettings(creatingNothing);
  } catch (error) {
    return [
      failed('settings', error),
      {
        check: 'database',
        status: 'skipped',
        message: "It, Redis and the server's provider are checked once the settings are valid.",
      },
    ];
  }
  const [database, redis, provider] = await Promise.all([
    databaseFindings(config).catch((error: unknown) => [failed('database', error)]),
    redisFinding(config).catch((error: unknown) => failed('redis', error)),
    testServerProvider(serverProvider(config)),
  ]);
  return [
    { check: 'settings', status: 'ok', message: 'Valid' },
    redis,
    ...database,
    zoneFinding(),
    provider.finding,
  ];
}

function failed(check: string, error: unknown): Finding {
  return { check, status: 'failed', message: explain('The check', error) };
}

/** The environment, changed so that reading the settings creates no data folder or secret, and only checks that it could. */
function creatingNothing(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (environment.DATABASE_URL?.trim()) return environment;
  const wanted = resolve(environment.TURNO_DATA_DIR?.trim() || 'turno-data');
  let folder = wanted;
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  const secret = (name: string, file: string): string | undefined =>
    environment[name]?.trim() || existsSync(join(wanted, file)) ? environment[name] : 'x'.repeat(32);
  return {
    ...environment,
    TURNO_DATA_DIR: folder,
    TURNO_ADMIN_TOKEN: secret('TURNO_ADMIN_TOKEN', 'admin-token'),
    TURNO_SECRET_KEY: secret('TURNO_SECRET_KEY', 'secret-key'),
  };
}

async function redisFinding({ REDIS_URL }: Config): Promise<Finding> {
  if (REDIS_URL) await checkRedis(REDIS_URL);
  return {
    check: 'redis',
    status: 'ok',
    message: REDIS_URL ? 'It takes locks' : 'None, which one process does not need',
  };
}

async function databaseFindings({ DATABASE_URL, TURNO_SECRET_KEY }: Config): Promise<Finding[]> {
  if (!DATABASE_URL) {
    return [
      {
        check: 'database',
        status: 'ok',
        message: "The embedded database's folder can be written. Only a start opens it",
      },
    ];
  }
  const database = await Database.open({ ...(await checkPostgres(DATABASE_URL)), poolSize: 1 }, TABLES);
  try {
    await missingMigrations(database, TABLES.migrations);
    const clock = await clockFinding(
      async () => (await database.query<{ ms: number }>(DATABASE_TIME, []))[0]?.ms ?? 0,
    );
    const key = await checkSecretKey(database, new Cipher(TURNO_SECRET_KEY), SECRETS).then(
      () => [],
      (error: unknown) => [failed('secret_key', error)],
    );
    return [{ check: 'database', status: 'ok', message: 'PostgreSQL' }, ...key, clock];
  } finally {
    await database.close();
  }
}
