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

export const ACCESS_TABLES = [ApiKey, Membership, Tenant, User];
