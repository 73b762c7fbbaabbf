import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { Tenant } from '../../core/access/entities.js';
import { ofAgent } from '../../core/agents/find-agent.js';
import type { Database } from '../../platform/database.js';
import { type Input, parseInput, says } from '../../platform/input.js';
import { costsOf, priced, type Spending } from './cost.js';
import { type Counts, count, type Scope } from './counts.js';
import { PriceList } from './prices.js';

const instant = z
  .union(
    [z.date(), z.iso.datetime({ offset: true }), z.iso.date()],
    says('bad_report_time', 'must be a day or a time, such as 2027-03-01 or 2027-03-01T00:00:00-06:00'),
  )
  .transform((given) => new Date(given));
const reportInput = z
  .object({ from: instant, to: instant, agent: z.string().nullish() })
  .refine(({ from, to }) => !(from > to), {
    path: ['from'],
    error: says('period_reversed', 'must not be after "to"'),
  });
export type ReportInput = Input<typeof reportInput>;

/** What happened from `from` up to, and not including, `to`. docs/reports.md defines each figure. */
export interface Report extends Counts, ReturnType<typeof costsOf> {
  /** Null for the total of several. */
  tenant: Pick<Tenant, 'slug' | 'name'> | null;
  from: Date;
  to: Date;
  withoutPersonShare: number | null;
  spending: Spending[];
}

export interface AgencyReport {
  tenants: Report[];
  total: Report;
}

/** The use cases that tell an owner what their agents did. */
export class Figures {
  constructor(private readonly database: Database) {}

  async report(caller: Caller, input: ReportInput): Promise<Report> {
    requireRole(caller, 'admin');
    const { agent, from, to } = parseInput(reportInput, input);
    const em = this.database.em();
    const { agentId = null } = await ofAgent(em, caller, agent);
    const tenant = await em.findOneOrFail(Tenant, caller.tenantId);
    return (await this.read({ tenantIds: [tenant.id], agentId, from, to }))(tenant);
  }

  /** Root gets every tenant, a person those in which they are an admin, and a key its own. */
  async acrossTenants(caller: Caller, input: Omit<ReportInput, 'agent'>): Promise<AgencyReport> {
    requireRole(caller, 'admin');
    const { from, to } = parseInput(reportInput, input);
    const tenants = await this.database.query<Pick<Tenant, 'id' | 'slug' | 'name'>>(
      `select id, slug, name from tenant_registry.tenants
       where $1 or id = $2 or id in (select tenant_id from members where user_id = $3 and role = 'admin')
       order by lower(name), slug`,
      [caller.role === 'root', caller.tenantId, caller.userId ?? null],
    );
    const reportOf = await this.read({ tenantIds: tenants.map(({ id }) => id), agentId: null, from, to });
    return { tenants: tenants.map(reportOf), total: reportOf(null) };
  }

  private async read(scope: Scope): Promise<(tenant: Pick<Tenant, 'id' | 'slug' | 'name'> | null) => Report> {
    const { of, calls } = await count(this.database, scope);
    const lists = await this.database.em().find(PriceList, { tenantId: { $in: scope.tenantIds } });
    const listOf = new Map(lists.map((list) => [list.tenantId, list]));
    const spent = new Map<string, Spending[]>();
    for (const { tenantId, ...row } of calls)
      spent.set(tenantId, [...(spent.get(tenantId) ?? []), priced(row, listOf.get(tenantId))]);

    return (tenant) => {
      const counts = of(tenant?.id ?? null);
      const spending = tenant ? (spent.get(tenant.id) ?? []) : [...spent.values()].flat();
      return {
        tenant: tenant && { slug: tenant.slug, name: tenant.name },
        from: scope.from,
        to: scope.to,
        ...counts,
        withoutPersonShare: counts.conversations > 0 ? counts.withoutPerson / counts.conversations : null,
        ...costsOf(spending),
        spending,
      };
    };
  }
}
