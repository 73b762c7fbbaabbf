import { BigIntType, defineEntity, type EntityManager } from '@mikro-orm/postgresql';
import { v5 as nameUuid } from 'uuid';
import type { Database } from '../../platform/database.js';
import { isTransient } from '../../platform/database-errors.js';
import type { Tenant } from '../access/entities.js';
import { EventLog } from '../events/event-log.js';

/** Tokens spent against a budget. The statement that commits a turn raises it, so every process sees one count. */
export const TokenUsage = defineEntity({
  name: 'TokenUsage',
  tableName: 'token_usage',
  properties: (p) => ({
    /** A tenant, counted by month, or a contact, counted by day. */
    spenderId: p.uuid().primary(),
    period: p.date().$type<string>().primary(),
    tenantId: p.uuid(),
    tokens: p.type(new BigIntType('number')).$type<number>(),
  }),
});

/** Budgets go by UTC, since a tenant's agents may be in different zones. */
function periodsAt(time: Date): { day: string; month: string } {
  const day = time.toISOString().slice(0, 10);
  return { day, month: `${day.slice(0, 7)}-01` };
}

/** By spender: for the tenants this month, and for the contact today. */
export async function tokensSpent(
  em: EntityManager,
  tenantIds: string[],
  contactId: string | null = null,
): Promise<Map<string, number>> {
  const { day, month } = periodsAt(new Date());
  const rows = await em.find(TokenUsage, {
    tenantId: { $in: tenantIds },
    $or: [
      { spenderId: { $in: tenantIds }, period: month },
      { spenderId: { $in: contactId ? [contactId] : [] }, period: day },
    ],
  });
  return new Map(rows.map(({ spenderId, tokens }) => [spenderId, tokens]));
}

/** Says which budget is used up, or gives null. The first such answer of a period raises an event. */
export async function exceededBudget(
  database: Database,
  tenant: Tenant,
  contactId: string | null,
): Promise<string | null> {
  const { id: tenantId, monthlyTokenBudget, contactDailyTokenBudget } = tenant;
  if ((monthlyTokenBudget ?? contactDailyTokenBudget ?? null) === null) return null;
  const spent = await tokensSpent(database.em(), [tenantId], contactId);
  const { day, month } = periodsAt(new Date());
  for (const [scope, spenderId, budget, period, when] of [
    ['tenant', tenantId, monthlyTokenBudget, month, 'this month'],
    ['contact', contactId, contactDailyTokenBudget, day, 'today'],
  ] as const) {
    const tokens = spent.get(spenderId ?? '') ?? 0;
    if (tokens < (budget ?? Number.POSITIVE_INFINITY)) continue;
    await new EventLog(database).raise(database.em(), {
      id: nameUuid(`${spenderId} ${period} ${budget}`, tenantId),
      tenantId,
      type: 'budget.reached',
      contactId: scope === 'contact' ? contactId : null,
      data: { scope, period, budget, tokens },
    });
    return `The ${scope} has used ${tokens} tokens ${when}, and its budget is ${budget}.`;
  }
  return null;
}

// Rows are written in the order in which the statement that commits turns locks them. An erased contact gets none.
const SPEND = `
  insert into token_usage as old (spender_id, period, tenant_id, tokens)
  select *, $1, $2 from (
    select $1::uuid, $3::date union all select id, $5::date from contacts where tenant_id = $1 and id = $4
  ) as spender(id, period) order by id
  on conflict (spender_id, period) do update set tokens = old.tokens + excluded.tokens`;

/**
 * Counts tokens that no run has against the tenant's month, and against the contact's day if one caused them.
 * It does not fail in an outage, which would lose the answer that they paid for: they are counted when it ends.
 */
export async function spendTokens(
  database: Database,
  tenantId: string,
  tokens: number,
  contactId: string | null = null,
): Promise<void> {
  if (tokens === 0) return;
  const { day, month } = periodsAt(new Date());
  const spend = (): Promise<unknown> => database.query(SPEND, [tenantId, tokens, month, contactId, day]);
  await spend().catch((error: unknown) => {
    if (!isTransient(error)) throw error;
    // It rejects only when the process stops before the outage does.
    database.retry(spend).catch(() => {});
  });
}
