import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import { tenantRow } from '../../platform/columns.js';
import type { LogLevel } from '../../sdk/integration.js';

export type IntegrationStatus = 'registered' | 'installed' | 'active' | 'deactivated' | 'uninstalled';
export type LogEvent = 'lifecycle' | 'call' | 'test' | 'output' | 'breaker';

/** A tenant's copy of an integration. One that is only registered has no row, and an uninstall empties the row. */
export const Installation = defineEntity({
  name: 'Installation',
  schema: 'tenant_registry',
  tableName: 'integration_installations',
  properties: (p) => ({
    ...tenantRow,
    slug: p.text(),
    status: p.text().$type<Exclude<IntegrationStatus, 'registered'>>(),
    /** Why Turno deactivated it. */
    statusReason: p.text().nullable(),
    version: p.text(),
    /** The whole config as sealed JSON, since a manifest may fail to mark a secret. Null once uninstalled. */
    sealedConfig: p.text().nullable(),
    /** Kept here so that they stay secret whatever a later manifest says. */
    secretFields: p.json<string[]>(),
    /** The checksum of each migration that has run, by its file's name. */
    migrations: p.json<Record<string, string>>(),
    /** Calls in a row that failed. */
    failures: p.integer(),
    /** Raised by every change, so that a call which began before it is not counted after it. */
    revision: p.integer(),
    configuredAt: p.datetime(),
  }),
});
export type Installation = InferEntity<typeof Installation>;

/** The label that an installation's config is encrypted under, so that it opens for no other row. */
export function installationOwner({ tenantId, slug }: Pick<Installation, 'tenantId' | 'slug'>): string {
  return `integration:${tenantId}:${slug}`;
}

export const IntegrationLog = defineEntity({
  name: 'IntegrationLog',
  tableName: 'integration_logs',
  properties: (p) => ({
    ...tenantRow,
    installationId: p.uuid(),
    /** A handler may log what a customer said, so the line is erased with them. */
    contactId: p.uuid().nullable(),
    event: p.text().$type<LogEvent>(),
    level: p.text().$type<LogLevel>(),
    tool: p.text().nullable(),
    message: p.text(),
    durationMs: p.integer().nullable(),
  }),
});
export type IntegrationLog = InferEntity<typeof IntegrationLog>;
