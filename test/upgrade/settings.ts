import { readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { losses } from './answers.js';

export type LoadConfig = (environment: Record<string, string>) => Record<string, unknown>;

/** With these, loading the settings makes no data folder. Nothing connects to any address in this file. */
const NEEDED = {
  DATABASE_URL: 'postgres://127.0.0.1/turno',
  TURNO_ADMIN_TOKEN: 'token',
  TURNO_SECRET_KEY: 'k'.repeat(32),
};

/** Each is tried for every setting. The empty one shows the default. */
const VALUES = [
  ...[
    '',
    '0',
    '1',
    '60',
    '65535',
    '1000000',
    'true',
    'false',
    'yes',
    'off',
    'a-name',
    'k'.repeat(32),
    tmpdir(),
  ],
  ...[
    'debug',
    'info',
    'warn',
    'error',
    'silent',
    '{"max_tokens":800}',
    '0.0.0.0',
    '::1',
    '127.0.0.1, 10.0.0.0/8',
  ],
  ...[
    'http://127.0.0.1:8080',
    'https://example.com/turno/',
    'redis://localhost:6379',
    'rediss://u:p@localhost/1',
  ],
  ...['postgres://u:p@localhost:5432/turno', 'postgresql:///turno?host=/run/postgresql'],
];

/** The names of environment variables that a build's source spells out: the server's settings, and the CLI's. */
export function variablesIn(build: string): string[] {
  const folder = join(build, 'src');
  const source = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => readFileSync(join(folder, file), 'utf8'));
  const names =
    /\b(TURNO_[A-Z_]+|(OPENAI|TELEGRAM|WHATSAPP)_\w*(KEY|URL|TOKEN|SECRET)|(DATABASE|REDIS)_URL|PORT|HOST)\b/g;
  return [...new Set(source.join('\n').match(names))];
}

/** Every value that a released setting took must still be taken, and mean the same. */
export function settingBreaks(names: string[], released: LoadConfig, today: LoadConfig): string[] {
  const read = (load: LoadConfig, name: string, value: string) => {
    try {
      return { setting: load({ ...NEEDED, [name]: value })[name] };
    } catch (error) {
      return { refusal: String(error) };
    }
  };
  return names.flatMap((name) =>
    // With no database URL, a data folder would be made.
    VALUES.filter((value) => value || name !== 'DATABASE_URL').flatMap((value) => {
      const [was, is] = [read(released, name, value), read(today, name, value)];
      if (was.refusal) return [];
      if (is.refusal) return [`${name}=${value}: is refused. ${is.refusal}`];
      return was.setting === undefined ? [] : losses(was.setting, is.setting, `${name}=${value}`);
    }),
  );
}
