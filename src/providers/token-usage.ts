import { BigIntType, defineEntity, type EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../platform/database.js';

/** Raised by the statement that commits a turn, so the count is the same in every process. */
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
export function periodsAt(time: Date): { day: string; month: string } {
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

/** Counts tokens that were used outside a turn against the tenant's month. */
export async function spendTokens(database: Database, tenantId: string, tokens: number): Promise<void> {
  await database.query(
    `insert into token_usage as old (spender_id, period, tenant_id, tokens) values ($1, $2, $1, $3)
     on conflict (spender_id, period) do update set tokens = old.tokens + excluded.tokens`,
    [tenantId, periodsAt(new Date()).month, tokens],
  );
}
