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

/** Counts tokens that no run has against the tenant's month, and against the contact's day if one caused them. */
export async function spendTokens(
  database: Database,
  tenantId: string,
  tokens: number,
  contactId: string | null = null,
): Promise<void> {
  const { day, month } = periodsAt(new Date());
  // In the order in which the statement that commits turns locks these rows.
  await database.query(
    `insert into token_usage as old (spender_id, period, tenant_id, tokens)
     select *, $1, $2 from (values ($1::uuid, $3::date), ($4::uuid, $5::date)) as spender(id, period) where id is not null order by id
     on conflict (spender_id, period) do update set tokens = old.tokens + excluded.tokens`,
    [tenantId, tokens, month, contactId, day],
  );
}
