import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { type Country, isCountry } from '../../engine/phone.js';
import type { Database } from '../../platform/database.js';
import { isUniqueViolation } from '../../platform/database-errors.js';
import { refusal } from '../../platform/errors.js';
import { filledText, type Input, parseInput, says } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { slug } from '../../platform/slug.js';
import { issueKey } from './api-keys.js';
import { type Caller, requireRole } from './caller.js';
import { Tenant } from './entities.js';

export const DEFAULT_TENANT = 'default';

const country = z
  .string()
  .trim()
  .toUpperCase()
  .pipe(
    z.custom<Country>(
      (code) => isCountry(String(code)),
      says('bad_country', 'must be a country\'s two letters, such as "MX"'),
    ),
  );

const tenantInput = z.strictObject({ slug, name: filledText(200), country: country.nullish() });

export const tenantPatch = z
  .strictObject({
    name: filledText(200),
    monthly_token_budget: z.int().min(0).nullable(),
    contact_daily_token_budget: z.int().min(0).nullable(),
    country: country.nullable(),
    retention_days: z.int().min(1).max(36_500).nullable(),
  })
  .partial();

/**
 * Changes that must see each other, such as two new agents that want one slug, take this lock first.
 * It does not block the turn path, which only reads the row.
 */
export function lockTenant(em: EntityManager, tenantId: string): Promise<Tenant> {
  return em.findOneOrFail(Tenant, tenantId, { lockMode: LockMode.PESSIMISTIC_WRITE });
}

export class Tenants {
  constructor(private readonly database: Database) {}

  /** Called while this process alone is starting. Returns the root caller on that tenant. */
  async ensureDefault(): Promise<Caller> {
    const em = this.database.em();
    const tenant =
      (await em.findOne(Tenant, { slug: DEFAULT_TENANT })) ??
      em.create(Tenant, { slug: DEFAULT_TENANT, name: 'Default' });
    await em.flush();
    return { tenantId: tenant.id, role: 'root', name: 'root' };
  }

  async create(
    caller: Caller,
    input: Input<typeof tenantInput>,
  ): Promise<{ tenant: Tenant; apiKey: string }> {
    requireRole(caller, 'root');
    const checked = parseInput(tenantInput, input);
    try {
      return await this.database.transaction(async (em) => {
        const tenant = em.create(Tenant, checked);
        await em.flush();
        return { tenant, apiKey: issueKey(em, tenant.id, { name: 'First admin key', role: 'admin' }).secret };
      });
    } catch (error) {
      if (!isUniqueViolation(error)) throw error;
      throw refusal('conflict', 'tenant_taken', 'There already is a tenant "{slug}". Choose another slug.', {
        slug: checked.slug,
      });
    }
  }

  async list(caller: Caller, page: PageRequest): Promise<Page<Tenant>> {
    requireRole(caller, 'root');
    return findPage(this.database.em(), Tenant, {}, page);
  }

  async own(caller: Caller): Promise<Tenant> {
    requireRole(caller, 'operator');
    return this.database.em().findOneOrFail(Tenant, caller.tenantId);
  }

  async update(caller: Caller, input: Input<typeof tenantPatch>): Promise<Tenant> {
    requireRole(caller, 'admin');
    const patch = parseInput(tenantPatch, input);
    // The monthly budget also caps what a tenant spends of the server's own provider key.
    if (patch.monthly_token_budget !== undefined) requireRole(caller, 'root');
    return this.database.transaction(async (em) => {
      const tenant = await lockTenant(em, caller.tenantId);
      const changes = {
        name: patch.name,
        monthlyTokenBudget: patch.monthly_token_budget,
        contactDailyTokenBudget: patch.contact_daily_token_budget,
        retentionDays: patch.retention_days,
        country: patch.country,
        revision: tenant.revision + 1,
      };
      return em.assign(tenant, changes, { ignoreUndefined: true });
    });
  }
}
