import type { EntityManager } from '@mikro-orm/postgresql';
import { lockTenant } from '../../core/access/tenants.js';
import type { EventLog } from '../../core/events/event-log.js';
import type { Cipher } from '../../platform/cipher.js';
import type { Database } from '../../platform/database.js';
import { TurnoError } from '../../platform/errors.js';
import type { Log } from '../../platform/log.js';
import type { GuardedFetch } from '../../platform/outbound.js';
import type { Catalog } from './catalog.js';
import { Installation } from './entities.js';
import { type LogEntry, writeLog } from './logs.js';
import type { Definition } from './manifest.js';
import { checkSettings, requireSettings, secretFieldsOf } from './settings.js';
import { applyMigrations, tablePrefix } from './storage/tables.js';

/** What the gateway gives to the code that installs and calls integrations. */
export interface Host {
  database: Database;
  cipher: Cipher;
  outbound: GuardedFetch;
  catalog: Catalog;
  eventLog: EventLog;
  log: Log;
}

/** A changed installation, with the line to log about it. */
export interface Change {
  installation: Installation;
  entry: LogEntry;
}

export const lifecycleEntry = (message: string): LogEntry => ({ event: 'lifecycle', level: 'info', message });

/**
 * Every change of an installation goes through here. Raising the tenant's revision is what refreshes agents'
 * tools in every process. `work` gives null when it finds nothing to change.
 */
export function changeInstallation<Made extends Change | null>(
  database: Database,
  { tenantId, slug }: Pick<Installation, 'tenantId' | 'slug'>,
  work: (em: EntityManager, found: Installation | null) => Promise<Made>,
): Promise<Made> {
  return database.transaction(async (em) => {
    const tenant = await lockTenant(em, tenantId);
    // The row is locked too, so that no call is counted or logged between this read and the change.
    await database.query(
      'select from tenant_registry.integration_installations where tenant_id = $1 and slug = $2 for update',
      [tenantId, slug],
      em,
    );
    const change = await work(em, await em.findOne(Installation, { tenantId, slug }));
    if (change) {
      tenant.revision += 1;
      change.installation.revision += 1;
      await em.flush();
      await writeLog(database, em, change.installation, [change.entry]);
    }
    return change;
  });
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

/** Deactivates an installation, with the reason. It does nothing if that has changed since `seen`, so one cause acts once. */
export async function switchOff(
  { database, eventLog, log }: Host,
  seen: Installation,
  event: LogEntry['event'],
  reason: string,
): Promise<void> {
  const change = await changeInstallation(
    database,
    seen,
    async (em, installation): Promise<Change | null> => {
      if (installation?.revision !== seen.revision) return null;
      if (installation.status === 'active') {
        installation.status = 'deactivated';
        const data = { integration: seen.slug, reason };
        await eventLog.raise(em, { tenantId: seen.tenantId, type: 'integration.deactivated', data });
      }
      installation.statusReason = reason;
      return { installation, entry: { event, level: 'error', message: reason } };
    },
  );
  // The reason may quote a customer, so it stays in the tenant's own log.
  if (change)
    log.warn({ tenantId: seen.tenantId, integration: seen.slug, event }, 'An integration was switched off');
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
          installation,
          entry: lifecycleEntry(`Upgraded from ${seen.version} to ${definition.version}.`),
        };
      });
    } catch (error) {
      if (!(error instanceof TurnoError)) throw error;
      await switchOff(host, seen, 'lifecycle', `Cannot upgrade to ${definition.version}: ${error.message}`);
    }
  }
}
