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

export const HTTP_METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;
export const PARAMETER_TYPES = ['string', 'number', 'integer', 'boolean'] as const;

export interface HttpParameter {
  name: string;
  type: (typeof PARAMETER_TYPES)[number];
  required: boolean;
  description: string;
}

/** One request to a tenant's own system, as a template. */
export const HttpTool = defineEntity({
  name: 'HttpTool',
  tableName: 'http_tools',
  properties: (p) => ({
    ...tenantRow,
    slug: p.text(),
    description: p.text(),
    method: p.text().$type<(typeof HTTP_METHODS)[number]>(),
    url: p.text(),
    body: p.text().nullable(),
    parameters: p.json<HttpParameter[]>(),
    pick: p.json<string[]>(),
    timeoutSeconds: p.integer(),
    headerNames: p.json<string[]>(),
    /** Those of `headerNames` that have no value yet, as after a set-up was copied. */
    missingHeaders: p.json<string[]>(),
    /** The values by name, as sealed JSON. Null when there is none. */
    sealedHeaders: p.text().nullable(),
    status: p.text().$type<'active' | 'deactivated'>(),
    /** These three are as an installation's. */
    statusReason: p.text().nullable(),
    failures: p.integer(),
    revision: p.integer(),
    configuredAt: p.datetime(),
  }),
});
export type HttpTool = InferEntity<typeof HttpTool>;

export const HTTP_PREFIX = 'http:';

/** Its name in `tool_ids`, rules, flows and business rules. */
export const httpToolName = ({ slug }: Pick<HttpTool, 'slug'>): string => HTTP_PREFIX + slug;

/** The label that a tool's headers are encrypted under, so that they open for no other row. */
export function headersOwner({ tenantId, id }: Pick<HttpTool, 'tenantId' | 'id'>): string {
  return `http-tool:${tenantId}:${id}`;
}

/** What has a log and a circuit breaker. */
export type Callee = Installation | HttpTool;
export const isHttpTool = (callee: Callee): callee is HttpTool => 'url' in callee;

export const IntegrationLog = defineEntity({
  name: 'IntegrationLog',
  tableName: 'integration_logs',
  properties: (p) => ({
    ...tenantRow,
    /** One of these two is set. */
    installationId: p.uuid().nullable(),
    httpToolId: p.uuid().nullable(),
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
