import { FILL_IN } from '../../core/setup/hidden.js';
import type { Cipher } from '../../platform/cipher.js';
import { invalidInput, refusal, type TurnoError } from '../../platform/errors.js';
import { BlockedUrlError, type GuardedFetch } from '../../platform/outbound.js';
import { type Issue, issueAt } from '../../sdk/problem.js';
import { type Installation, installationOwner } from './entities.js';
import type { Definition } from './manifest.js';

const MAX_CONFIG_LENGTH = 32_000;
const MAX_CHECKED_HOSTS = 20;

/** A tenant's config of an integration, secrets included. */
export type Settings = Record<string, unknown>;

/** Decrypts an installation's config. Null once uninstalled, and when it was sealed under another key. */
export function openSettings(cipher: Cipher, installation: Installation): Settings | null {
  const json =
    installation.sealedConfig && cipher.open(installation.sealedConfig, installationOwner(installation));
  return json ? JSON.parse(json) : null;
}

/** Decrypts an installation's settings. Throws if they were sealed under another secret key. */
export function requireSettings(cipher: Cipher, installation: Installation): Settings {
  const settings = openSettings(cipher, installation);
  if (settings) return settings;
  throw refusal(
    'conflict',
    'config_unreadable',
    'The config of "{slug}" was saved under another TURNO_SECRET_KEY. Configure it again.',
    { slug: installation.slug },
  );
}

export function secretFieldsOf(installation: Installation, definition?: Definition): string[] {
  return [...new Set([...installation.secretFields, ...(definition?.secretFields ?? [])])];
}

export function secretsIn(settings: Settings, fields: string[]): string[] {
  return fields.map((field) => settings[field]).filter((value) => typeof value === 'string');
}

const inConfig = (issues: Issue[]): TurnoError =>
  invalidInput(issues.map((issue) => ({ ...issue, path: issue.path ? `config.${issue.path}` : 'config' })));

/** The secrets that the integration requires, and these settings do not have. */
export function lackingSecrets({ configSchema, secretFields }: Definition, settings: Settings): string[] {
  const required = [configSchema.required].flat();
  return secretFields.filter((key) => required.includes(key) && !(key in settings));
}

export interface SettingsOptions {
  /** Takes settings whose secrets are yet to be filled in, as a set-up's files have them. Activating refuses those. */
  lacksSecrets?: boolean;
}

/** Checks settings against the integration's schema, and gives them with their defaults. */
export function checkSettings(
  definition: Definition,
  settings: Settings,
  { lacksSecrets }: SettingsOptions = {},
): Settings {
  if (JSON.stringify(settings).length > MAX_CONFIG_LENGTH) {
    throw refusal('too_large', 'config_too_long', 'The config is over {maximum} characters.', {
      maximum: MAX_CONFIG_LENGTH,
    });
  }
  const filled = structuredClone(settings);
  const isPending = (key: string): boolean =>
    lackingSecrets(definition, settings).includes(key) || String(settings[key]).includes(FILL_IN);
  const issues = definition.checkConfig(filled).filter(({ path }) => !(lacksSecrets && isPending(path)));
  if (issues.length > 0) throw inConfig(issues);
  return filled;
}

/** Lays changes over the saved settings. Null removes a field. */
export function changeSettings(
  definition: Definition,
  saved: Settings,
  changes: Settings,
  options?: SettingsOptions,
): Settings {
  const { properties = {}, additionalProperties, patternProperties } = definition.configSchema;
  const given = Object.keys(changes).filter((key) => changes[key] !== null);
  // A secret under a misspelt name would be shown like any other field.
  const unknown = given.filter((key) => !Object.hasOwn(properties, key));
  if (unknown.length > 0 && !additionalProperties && !patternProperties) {
    throw inConfig(unknown.map((path) => issueAt(path, 'unknown_field', 'is not a known field')));
  }

  // Otherwise a key that cannot be read back could still be sent to a server of one's own.
  const known = originsIn(saved);
  const kept = definition.secretFields.filter((key) => key in saved && !(key in changes));
  if (kept.length > 0 && originsIn(changes).some((origin) => !known.includes(origin))) {
    throw inConfig(
      kept.map((path) =>
        issueAt(path, 'secret_needed_again', 'must be given again, since a URL has a new host'),
      ),
    );
  }
  const merged = Object.entries({ ...saved, ...changes }).filter(([, value]) => value !== null);
  return checkSettings(definition, Object.fromEntries(merged), options);
}

/** Throws for a setting that holds a private address, which a handler's `fetch` would refuse later. */
export async function refusePrivateUrls(outbound: GuardedFetch, settings: Settings): Promise<void> {
  const urls = Object.entries(settings).flatMap(([path, value]) =>
    originsIn(value).map((origin) => ({ path, origin })),
  );
  await Promise.all(
    urls.slice(0, MAX_CHECKED_HOSTS).map(({ path, origin }) =>
      outbound.check(origin).catch((error: unknown) => {
        throw error instanceof BlockedUrlError
          ? inConfig([issueAt(path, 'blocked_url', error.message)])
          : error;
      }),
    ),
  );
}

function originsIn(value: unknown): string[] {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(originsIn);
  const url = typeof value === 'string' && URL.canParse(value) ? new URL(value) : null;
  return url && /^https?:$/.test(url.protocol) ? [url.origin] : [];
}
