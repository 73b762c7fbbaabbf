import { BigIntType, defineEntity, type EntityManager } from '@mikro-orm/postgresql';
import { v5 as nameUuid } from 'uuid';
import type { ProviderModel, Tokens } from '../../engine/model.js';
import type { Step } from '../../engine/steps.js';
import type { Database } from '../../platform/database.js';
import { isTransient } from '../../platform/database-errors.js';
import type { Tenant } from '../access/entities.js';
import type { EventLog } from '../events/event-log.js';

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
  eventLog: EventLog,
  tenant: Tenant,
  contactId: string | null,
): Promise<string | null> {
  const { id: tenantId, monthlyTokenBudget, contactDailyTokenBudget } = tenant;
  if ((monthlyTokenBudget ?? contactDailyTokenBudget ?? null) === null) return null;
  const em = database.em();
  const spent = await tokensSpent(em, [tenantId], contactId);
  const { day, month } = periodsAt(new Date());
  for (const [scope, spenderId, budget, period, when] of [
    ['tenant', tenantId, monthlyTokenBudget, month, 'this month'],
    ['contact', contactId, contactDailyTokenBudget, day, 'today'],
  ] as const) {
    const tokens = spent.get(spenderId ?? '') ?? 0;
    if (tokens < (budget ?? Number.POSITIVE_INFINITY)) continue;
    await eventLog.raise(em, {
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

/** What a model is called for. Reports keep the last two apart. */
export type Purpose = 'chat' | 'background' | 'test' | 'check';

/** One call of a model. A failed one may not say who was asked. */
export interface ModelCall {
  asked?: ProviderModel;
  tokens: Tokens;
}

/** The calls among a turn's steps that a provider may charge for. */
export function callsIn(steps: Step[]): ModelCall[] {
  return steps.filter((step) => step.type === 'model').filter(isCharged);
}

function isCharged({ asked, tokens }: ModelCall): boolean {
  return asked !== undefined || tokens.input + tokens.output > 0;
}

/** SQL that logs calls for reports. `source` gives `tenant_id`, `agent_id`, `purpose`, and a `ModelCall` as `call`. */
export function logCallsSql(source: string): string {
  return `insert into model_calls (tenant_id, agent_id, purpose, provider, model, input_tokens, output_tokens)
    select tenant_id, agent_id, purpose, coalesce(call #>> '{asked,provider}', ''), coalesce(call #>> '{asked,model}', ''), input, output
    from (${source}) calls,
      lateral (select (call #>> '{tokens,input}')::numeric as input, (call #>> '{tokens,output}')::numeric as output) used
    where call -> 'asked' is not null or input + output > 0`;
}

// Rows are written in the order in which the statement that commits turns locks them. An erased contact gets none.
const SPEND = `
  with logged as (${logCallsSql('select $1::uuid as tenant_id, $6::uuid as agent_id, $7::text as purpose, jsonb_array_elements($8::jsonb) as call')})
  insert into token_usage as old (spender_id, period, tenant_id, tokens)
  select *, $1, $2 from (
    select $1::uuid, $3::date union all select id, $5::date from contacts where tenant_id = $1 and id = $4
  ) as spender(id, period) where $2::bigint > 0 order by id
  on conflict (spender_id, period) do update set tokens = old.tokens + excluded.tokens`;

/** Whom calls are counted against. */
export interface Spender {
  tenantId: string;
  purpose: Purpose;
  agentId?: string;
  contactId?: string | null;
}

/**
 * Counts calls that no run has: for reports, against the tenant's month, and against the contact's day if one caused
 * them. It does not fail in an outage, which would lose the answer that they paid for: they are counted when it ends.
 */
export async function spendTokens(
  database: Database,
  { tenantId, purpose, agentId, contactId }: Spender,
  calls: ModelCall[],
): Promise<void> {
  const charged = calls.filter(isCharged).map(({ asked, tokens }) => ({ asked, tokens }));
  if (charged.length === 0) return;
  const total = charged.reduce((sum, { tokens }) => sum + tokens.input + tokens.output, 0);
  const { day, month } = periodsAt(new Date());
  const values = [
    tenantId,
    total,
    month,
    contactId ?? null,
    day,
    agentId ?? null,
    purpose,
    JSON.stringify(charged),
  ];
  const spend = (): Promise<unknown> => database.query(SPEND, values);
  await spend().catch((error: unknown) => {
    if (!isTransient(error)) throw error;
    // It rejects only when the process stops before the outage does.
    database.retry(spend).catch(() => {});
  });
}

/** A call whose provider gives one count, such as an embedding. With no answer and no count, it cost nothing. */
export function callOfOneCount(
  { provider, model }: ProviderModel,
  input: number,
  answered = true,
): ModelCall[] {
  return answered || input > 0 ? [{ asked: { provider, model }, tokens: { input, output: 0 } }] : [];
}
