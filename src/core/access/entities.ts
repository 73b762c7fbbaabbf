import { BigIntType, defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import type { Country } from '../../engine/phone.js';
import { listedRow, tenantRow } from '../../platform/columns.js';

export const KEY_ROLES = ['admin', 'operator', 'run'] as const;
export type KeyRole = (typeof KEY_ROLES)[number];

export const Tenant = defineEntity({
  name: 'Tenant',
  schema: 'tenant_registry',
  tableName: 'tenants',
  properties: (p) => ({
    ...listedRow,
    slug: p.text(),
    name: p.text(),
    monthlyTokenBudget: p.type(new BigIntType('number')).$type<number>().nullable(),
    contactDailyTokenBudget: p.type(new BigIntType('number')).$type<number>().nullable(),
    retentionDays: p.integer().nullable(),
    /** Where a phone number with no country code is from. */
    country: p.text().$type<Country>().nullable(),
    /** So that a deleted demo agent stays deleted. */
    demoInstalled: p.boolean().default(false),
    /** Raised by every change to what processes keep of a tenant: its budgets, providers and tools. */
    revision: p.integer().default(0),
  }),
});
export type Tenant = InferEntity<typeof Tenant>;

export const ApiKey = defineEntity({
  name: 'ApiKey',
  schema: 'tenant_registry',
  tableName: 'api_keys',
  properties: (p) => ({
    ...tenantRow,
    name: p.text(),
    role: p.text().$type<KeyRole>(),
    hash: p.text(),
    hint: p.text(),
    revokedAt: p.datetime().nullable(),
  }),
});
export type ApiKey = InferEntity<typeof ApiKey>;

export const MEMBER_ROLES = ['admin', 'operator'] as const;
export type MemberRole = (typeof MEMBER_ROLES)[number];

/** A person's account. It belongs to no tenant, and is a member of any number of them. */
export const User = defineEntity({
  name: 'User',
  tableName: 'users',
  properties: (p) => ({
    ...listedRow,
    /** In lower case. */
    email: p.text(),
    name: p.text(),
    passwordHash: p.text(),
    /** May do all that the root token may. */
    ownsServer: p.boolean().default(false),
  }),
});
export type User = InferEntity<typeof User>;

export const Membership = defineEntity({
  name: 'Membership',
  tableName: 'members',
  properties: (p) => ({ ...tenantRow, userId: p.uuid(), role: p.text().$type<MemberRole>() }),
});
export type Membership = InferEntity<typeof Membership>;

/** An invitation, or a link that sets a new password. It works once, and only its hash is stored. */
export const AccountLink = defineEntity({
  name: 'AccountLink',
  tableName: 'account_links',
  properties: (p) => ({
    ...listedRow,
    hash: p.text(),
    kind: p.text().$type<'invitation' | 'reset'>(),
    email: p.text(),
    /** The tenant whose admin made it. A reset by mail or by root has none. */
    tenantId: p.uuid().nullable(),
    role: p.text().$type<MemberRole>().nullable(),
    /** The account or the key that made it. It goes when they lose their access. */
    makerId: p.uuid().nullable(),
    expiresAt: p.datetime(),
  }),
});
export type AccountLink = InferEntity<typeof AccountLink>;

export const AuditEntry = defineEntity({
  name: 'AuditEntry',
  tableName: 'audit_entries',
  properties: (p) => ({
    ...tenantRow,
    author: p.text(),
    userId: p.uuid().nullable(),
    keyId: p.uuid().nullable(),
    action: p.text(),
    targetId: p.uuid().nullable(),
    subject: p.text().nullable(),
    fields: p.json<string[]>(),
  }),
});
export type AuditEntry = InferEntity<typeof AuditEntry>;

export const ACCESS_TABLES = [AccountLink, AuditEntry, ApiKey, Membership, Tenant, User];
