import { randomBytes } from 'node:crypto';
import {
  accessSync,
  constants,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { codeOf, messageOf, StartupError } from '../platform/errors.js';
import { httpUrl } from '../platform/input.js';
import { proxyNamed } from '../sdk/proxy.js';

const wholeNumber = (min: number, max: number): z.ZodType<number> => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int(error).min(min, error).max(max, error);
};

const jsonObject = z.string().transform((text, context): Record<string, unknown> => {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(text));
  } catch {
    context.addIssue('must be a JSON object, such as {"max_tokens":800}');
    return z.NEVER;
  }
});

const variables = z.object({
  PORT: wholeNumber(0, 65_535).default(4000),
  HOST: z.string().default('127.0.0.1'),
  TURNO_DATA_DIR: z.string().default('./turno-data'),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must look like postgres://user:password@host:5432/database')
    .optional(),
  REDIS_URL: z.url({ protocol: /^rediss?$/, error: 'must look like redis://host:6379' }).optional(),
  TURNO_ADMIN_TOKEN: z
    .string()
    .regex(/^[!-~]+$/, 'must be ASCII with no spaces, since it travels in a header')
    .optional(),
  TURNO_SECRET_KEY: z
    .string()
    .min(32, 'must have 32 or more characters; try: openssl rand -hex 32')
    .optional(),
  TURNO_PUBLIC_URL: httpUrl.optional(),
  SMTP_URL: z
    .url({ protocol: /^smtps?$/, hostname: /./, error: 'must look like smtps://user:password@host:465' })
    .refine((url) => !/%(?![0-9a-f]{2})/i.test(url), 'must have each % of its password written as %25')
    .optional(),
  SMTP_FROM: z.string().includes('@', 'must be an address, such as desk@example.com').optional(),
  OPENAI_API_KEY: z.string().optional(),
  OPENAI_BASE_URL: httpUrl.optional(),
  TURNO_MODEL: z.string().optional(),
  TURNO_EMBEDDING_MODEL: z.string().optional(),
  TURNO_TRANSCRIPTION_MODEL: z.string().optional(),
  TURNO_MODEL_EXTRA_BODY: jsonObject.default({}),
  TURNO_TELEGRAM_API_ROOT: httpUrl.optional(),
  TURNO_WHATSAPP_API_ROOT: httpUrl.optional(),
  TURNO_GOOGLE_API_ROOT: httpUrl.default('https://www.googleapis.com'),
  TURNO_INTEGRATIONS_DIR: z.string().refine(existsSync, 'must be a folder that exists').optional(),
  TURNO_TRUSTED_PROXIES: z
    .string()
    .transform((list) => list.split(',').map((item) => item.trim()))
    .pipe(
      z.array(
        z.union(
          [z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()],
          'must be addresses or ranges, such as 127.0.0.1,10.0.0.0/8',
        ),
      ),
    )
    .default([]),
  TURNO_ALLOW_PRIVATE_URLS: z.stringbool({ error: 'must be true or false' }).default(false),
  TURNO_MESSAGES_PER_MINUTE: wholeNumber(1, 1_000_000).default(60),
  TURNO_FILE_STORAGE_MIB: wholeNumber(1, 10_000_000).default(1024),
  TURNO_LOG_LEVEL: z
    .enum(['debug', 'info', 'warn', 'error', 'silent'], 'must be debug, info, warn, error or silent')
    .default('info'),
});

/** The settings, checked, by the names of their environment variables. */
export type Config = z.infer<typeof variables> & {
  TURNO_ADMIN_TOKEN: string;
  TURNO_SECRET_KEY: string;
  /** Where the root token is kept, if Turno generated it. */
  adminTokenFile: string | null;
};

/** Checks the settings. In embedded mode it also makes the data folder and the secrets that were not given. */
export function loadConfig(environment: NodeJS.ProcessEnv): Config {
  const given = Object.entries(environment).filter(([, value]) => value?.trim());
  const parsed = variables.safeParse(Object.fromEntries(given));
  if (!parsed.success) {
    throw new StartupError(
      `${parsed.error.issues.map(({ path, message }) => `${String(path[0])} ${message}`).join('. ')}.`,
    );
  }
  try {
    for (const protocol of ['http:', 'https:']) proxyNamed(protocol, environment);
  } catch (error) {
    throw new StartupError(`${messageOf(error)}.`);
  }
  const settings = parsed.data;
  const { DATABASE_URL, REDIS_URL, TURNO_ADMIN_TOKEN, TURNO_SECRET_KEY } = settings;

  if (DATABASE_URL) {
    if (TURNO_ADMIN_TOKEN && TURNO_SECRET_KEY) {
      return { ...settings, TURNO_ADMIN_TOKEN, TURNO_SECRET_KEY, adminTokenFile: null };
    }
    throw new StartupError(
      'With DATABASE_URL, set both TURNO_ADMIN_TOKEN and TURNO_SECRET_KEY, alike in every process. Make each with: openssl rand -hex 32',
    );
  }
  if (REDIS_URL) {
    throw new StartupError(
      'REDIS_URL needs DATABASE_URL, since the embedded database serves one process. Set both or neither.',
    );
  }

  const folder = resolve(settings.TURNO_DATA_DIR);
  const tokenFile = join(folder, 'admin-token');
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return {
      ...settings,
      TURNO_DATA_DIR: folder,
      TURNO_ADMIN_TOKEN: TURNO_ADMIN_TOKEN ?? keptSecret(tokenFile),
      TURNO_SECRET_KEY: TURNO_SECRET_KEY ?? keptSecret(join(folder, 'secret-key')),
      adminTokenFile: TURNO_ADMIN_TOKEN ? null : tokenFile,
    };
  } catch (error) {
    throw new StartupError(
      `Cannot use the data folder: ${messageOf(error)}. Mend it, or set TURNO_DATA_DIR to another folder.`,
    );
  }
}

function keptSecret(file: string): string {
  if (!existsSync(file)) {
    // Linking is atomic and never overwrites, so neither a kill nor a second start leaves a broken secret.
    const draft = `${file}.${process.pid}`;
    writeFileSync(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
    try {
      linkSync(draft, file);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    } finally {
      rmSync(draft);
    }
  }
  const secret = readFileSync(file, 'utf8').trim();
  if (secret.length < 32) throw new Error(`${file} holds fewer than 32 characters`);
  return secret;
}
