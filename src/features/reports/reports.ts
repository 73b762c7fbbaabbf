import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { ofAgent } from '../../core/agents/find-agent.js';
import { tokensSpent } from '../../core/providers/token-usage.js';
import type { RunPath } from '../../engine/turn-types.js';
import type { Database } from '../../platform/database.js';
import { type Input, parseInput, says, timeZone } from '../../platform/input.js';
import { MAX_PAGE_SIZE } from '../../platform/page.js';
import { findUnanswered, type UnansweredMessage } from './unanswered.js';

const DAY_MS = 86_400_000;
const MAX_DAYS = 366;

const period = z
  .object({ agent: z.string().nullish(), from: z.date().nullish(), to: z.date().nullish() })
  .transform(({ agent, from, to }) => {
    const end = to ?? new Date(Math.max(Date.now(), from?.getTime() ?? 0) + 1000);
    return { agent, from: from ?? new Date(end.getTime() - 30 * DAY_MS), to: end };
  })
  .refine(({ from, to }) => from <= to, {
    path: ['from'],
    error: says('period_reversed', 'must not be after "to"'),
  })
  .refine(({ from, to }) => to.getTime() - from.getTime() <= MAX_DAYS * DAY_MS, {
    path: ['from'],
    error: says('period_too_long', 'a report covers at most {maximum} days', { maximum: MAX_DAYS }),
  });
const usageInput = z.object({ timezone: timeZone.nullish(), tests: z.boolean().nullish() });
const unansweredInput = z.object({
  first: z.int().min(0).max(MAX_PAGE_SIZE).nullish(),
  unknownOnly: z.boolean().nullish(),
});

export interface DayUsage {
  day: string;
  path: RunPath;
  runs: number;
  inputTokens: number;
  outputTokens: number;
}

const IN_PERIOD =
  'tenant_id = $1 and ($2::uuid is null or agent_id = $2) and created_at >= $3 and created_at < $4';

export class Reports {
  constructor(private readonly database: Database) {}

  async tokensThisMonth(caller: Caller, tenantIds: readonly string[]): Promise<Map<string, number>> {
    requireRole(caller, 'admin');
    const visible = tenantIds.filter((id) => caller.role === 'root' || id === caller.tenantId);
    return tokensSpent(this.database.em(), visible);
  }

  async usage(caller: Caller, input: Input<typeof period> & Input<typeof usageInput>): Promise<DayUsage[]> {
    const values = await this.periodValues(caller, input);
    const { timezone, tests } = parseInput(usageInput, input);
    // Grouped by the quarter of an hour, which every zone's days start on: the embedded database knows few zones.
    const quarters = await this.database.query<Omit<DayUsage, 'day'> & { quarter: number }>(
      `select floor(date_part('epoch', created_at) / 900) as quarter, path, count(*)::float8 as runs,
         sum(input_tokens)::float8 as "inputTokens", sum(output_tokens)::float8 as "outputTokens"
       from runs where ${IN_PERIOD} and ($5::boolean is null or (audience = 'trial') = $5) group by 1, 2`,
      [...values, tests ?? null],
    );
    const calendar = new Intl.DateTimeFormat('sv', { timeZone: timezone ?? 'UTC', dateStyle: 'short' });
    const days = new Map<string, DayUsage>();
    for (const { quarter, path, runs, inputTokens, outputTokens } of quarters) {
      const day = calendar.format(quarter * 900_000);
      const total = days.get(`${day} ${path}`) ?? { day, path, runs: 0, inputTokens: 0, outputTokens: 0 };
      total.runs += runs;
      total.inputTokens += inputTokens;
      total.outputTokens += outputTokens;
      days.set(`${day} ${path}`, total);
    }
    return [...days].sort(([a], [b]) => a.localeCompare(b)).map(([, usage]) => usage);
  }

  /** What customers most often wrote that ended in "I don't know", and then what a model answered. */
  async unanswered(
    caller: Caller,
    input: Input<typeof period> & Input<typeof unansweredInput>,
  ): Promise<UnansweredMessage[]> {
    const values = await this.periodValues(caller, input);
    const { first, unknownOnly } = parseInput(unansweredInput, input);
    return (await findUnanswered(this.database, IN_PERIOD, values, unknownOnly ?? false)).slice(
      0,
      first ?? 20,
    );
  }

  private async periodValues(caller: Caller, input: Input<typeof period>): Promise<unknown[]> {
    requireRole(caller, 'admin');
    const { agent, from, to } = parseInput(period, input);
    const { agentId = null } = await ofAgent(this.database.em(), caller, agent);
    return [caller.tenantId, agentId, from, to];
  }
}
