import type { EntityManager } from '@mikro-orm/postgresql';
import type { EventLog } from '../../core/events/event-log.js';
import type { Cipher } from '../../platform/cipher.js';
import type { Database } from '../../platform/database.js';
import { TurnoError } from '../../platform/errors.js';
import type { Log } from '../../platform/log.js';
import type { GuardedFetch } from '../../platform/outbound.js';
import type { Catalog } from './catalog.js';
import { Installation } from './entities.js';
import { lifecycleEntry } from './logs.js';
import type { Definition } from './manifest.js';
import { checkSettings, requireSettings, secretFieldsOf } from './settings.js';
import { applyMigrations, tablePrefix } from './storage/tables.js';
import { type Change, changeCallee, switchOff } from './supervision.js';

/** What the gateway gives to the code that installs and calls integrations. */
export interface Host {
  database: Database;
  cipher: Cipher;
  outbound: GuardedFetch;
  catalog: Catalog;
  eventLog: EventLog;
  log: Log;
}

/** Changes an installation in a transaction of its own. */
export function changeInstallation<Made extends Change<Installation> | null>(
  database: Database,
  key: Pick<Installation, 'tenantId' | 'slug'>,
  work: (em: EntityManager, found: Installation | null) => Promise<Made>,
): Promise<Made> {
  return database.transaction((em) =>
    changeCallee<Installation, Made>(database, em, [Installation, key], (found) => work(em, found)),
  );
}

/** During a rolling upgrade a process may hold an older folder than the one installed. It changes nothing. */
async function isBehind({ version, migrations }: Installation, definition: Definition): Promise<boolean> {
  if (version === definition.version) {
    return definition.migrations.some(({ name, checksum }) => migrations[name] !== checksum);
  }
  const { default: atLeast } = await import('semver/functions/gte.js');
  return atLeast(definition.version, version);
}

/** Brings an installation to its folder's version, in the caller's transaction. */
export async function upgradeInstallation(
  { database, cipher }: Host,
  em: EntityManager,
  installation: Installation,
  definition: Definition,
): Promise<void> {
  checkSettings(definition, requireSettings(cipher, installation));
  if (!(await isBehind(installation, definition))) return;
  const prefix = tablePrefix(installation);
  installation.migrations = await applyMigrations(
    database,
    prefix,
    definition.migrations,
    installation.migrations,
    em,
  );
  installation.version = definition.version;
  installation.secretFields = secretFieldsOf(installation, definition);
}

/** Upgrades every installation at the start. One that fails keeps its tables as they were, and stops no other. */
export async function upgradeInstallations(host: Host): Promise<void> {
  const { database, catalog } = host;
  for (const seen of await database.em().find(Installation, { status: { $ne: 'uninstalled' } })) {
    const definition = await catalog.find(seen.slug);
    if (!definition || !(await isBehind(seen, definition))) continue;
    try {
      await changeInstallation(database, seen, async (em, installation) => {
        if (!installation?.sealedConfig) return null;
        await upgradeInstallation(host, em, installation, definition);
        return {
          row: installation,
          entry: lifecycleEntry(`Upgraded from ${seen.version} to ${definition.version}.`),
        };
      });
    } catch (error) {
      if (!(error instanceof TurnoError)) throw error;
      await switchOff(host, seen, 'lifecycle', `Cannot upgrade to ${definition.version}: ${error.message}`);
    }
  }
}
