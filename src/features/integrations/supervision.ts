import { type EntityManager, type EntityName, type FilterQuery, LockMode } from '@mikro-orm/postgresql';
import { lockTenant } from '../../core/access/tenants.js';
import type { FeatureNeeds } from '../../core/feature.js';
import type { Database } from '../../platform/database.js';
import { refusal } from '../../platform/errors.js';
import { Stopwatch } from '../../platform/stopwatch.js';
import { pause } from '../../platform/waiting.js';
import { type Callee, HttpTool, httpToolName, Installation, isHttpTool } from './entities.js';
import type { Attempt } from './handlers/invoke.js';
import type { CallFacts, Failure } from './handlers/protocol.js';
import { type LogEntry, writeLog } from './logs.js';

// What integrations and HTTP tools have in common: the retries, the log and the circuit breaker.

const MAX_ATTEMPTS = 3;
const FIRST_WAIT_MS = 250;
/** A customer is waiting, so a service that asks for a longer pause is not tried again. */
const MAX_WAIT_MS = 10_000;
const BREAKER_LIMIT = 10;

type Needs = Pick<FeatureNeeds, 'database' | 'eventLog' | 'log'>;
type Key = Pick<Callee, 'tenantId' | 'slug'>;

/** Who calls an outside tool. */
export interface CallOrigin extends Omit<CallFacts, 'config' | 'contact'> {
  signal: AbortSignal;
}

/** A changed row, with the line to log about it. */
export interface Change<Row extends Callee> {
  row: Row;
  entry: LogEntry;
}

/** Makes a call with its retries, logs it and counts it for the breaker. A `TurnoError` holds what a model may read. */
export async function supervise(
  needs: Needs,
  callee: Callee,
  { name, tenantId, contactId, signal }: CallOrigin & { name: string },
  tryOnce: () => Promise<Attempt>,
): Promise<unknown> {
  const watch = new Stopwatch();
  const entries: LogEntry[] = [];
  let attempt: Attempt;
  for (let count = 1; ; count++) {
    attempt = await tryOnce();
    entries.push(...outputOf(attempt));
    const { failure } = attempt;
    const waitMs = failure?.retryAfterMs ?? FIRST_WAIT_MS * 4 ** (count - 1);
    if (!failure?.retryable || count === MAX_ATTEMPTS || !(waitMs <= MAX_WAIT_MS)) break;
    entries.push({ event: 'call', level: 'warn', message: `Trying again after: ${describe(failure)}` });
    await pause(Math.max(0, waitMs), signal);
    if (signal.aborted) break;
  }

  const { failure, result } = attempt;
  entries.push({
    event: 'call',
    level: failure ? 'error' : 'info',
    message: failure ? describe(failure) : 'Succeeded.',
    durationMs: watch.elapsedMs,
  });
  const blameless = failure && (failure.invalidInput || signal.aborted);
  const lines = entries.map((entry) => ({ ...entry, tool: name, contactId }));
  // What the call did stands, so a failure to note it must not make the caller do it again.
  await record(needs, callee, lines, blameless ? null : attempt).catch((error: unknown) =>
    needs.log.warn({ err: error, tenantId, tool: name }, "Cannot record an integration's call"),
  );
  if (!failure) return result;
  if (!failure.foreseen) throw new Error(failure.message);
  throw refusal(failure.invalidInput ? 'invalid_input' : 'unavailable', 'handler_failed', describe(failure));
}

/** Writes to the log, and counts the attempt if one is given. The count is in the row, so all processes add to one. */
export async function record(
  needs: Needs,
  callee: Callee,
  entries: LogEntry[],
  counted: Attempt | null,
): Promise<void> {
  const { database } = needs;
  const failure = counted?.failure;
  const failures = await database.transaction(async (em) => {
    const [row] = await database.query<{ failures: number }>(
      `update ${isHttpTool(callee) ? 'http_tools' : 'tenant_registry.integration_installations'}
       set failures = case when revision <> $3 or not $4 then failures when $5 then failures + 1 else 0 end
       where tenant_id = $1 and id = $2 and status <> 'uninstalled' returning failures`,
      [callee.tenantId, callee.id, callee.revision, counted !== null, Boolean(failure)],
      em,
    );
    if (row) await writeLog(database, em, callee, entries);
    return row?.failures ?? 0;
  });
  if (failure?.deactivate) {
    await switchOff(needs, callee, 'breaker', `Deactivated by its handler: ${describe(failure)}`);
  } else if (failure && failures >= BREAKER_LIMIT) {
    const reason = `Deactivated after ${BREAKER_LIMIT} failures in a row. The last: ${describe(failure)}`;
    await switchOff(needs, callee, 'breaker', reason);
  }
}

/**
 * Every change of an installation or an HTTP tool goes through here, in a transaction. Raising the tenant's revision is
 * what refreshes agents' tools in every process. `work` gives null when it finds nothing to change.
 */
export async function changeCallee<Row extends Callee, Made extends Change<Row> | null>(
  database: Database,
  em: EntityManager,
  [entity, { tenantId, slug }]: [EntityName<Row>, Key],
  work: (found: Row | null) => Promise<Made>,
): Promise<Made> {
  const tenant = await lockTenant(em, tenantId);
  // The ORM cannot see that every `Row` has these two columns.
  const key = { tenantId, slug } as FilterQuery<Row>;
  // The row is locked too, so that no call is counted or logged between this read and the change.
  const change = await work(await em.findOne(entity, key, { lockMode: LockMode.PESSIMISTIC_WRITE }));
  if (change) {
    tenant.revision += 1;
    change.row.revision += 1;
    await em.flush();
    await writeLog(database, em, change.row, [change.entry]);
  }
  return change;
}

/** Deactivates it, with the reason. It does nothing if the row has changed since `seen`, so one cause acts once. */
export async function switchOff(
  { database, eventLog, log }: Needs,
  seen: Callee,
  event: LogEntry['event'],
  reason: string,
): Promise<void> {
  const { tenantId } = seen;
  const integration = isHttpTool(seen) ? httpToolName(seen) : seen.slug;
  const change = await database.transaction((em) => {
    const work = async <Row extends Callee>(row: Row | null): Promise<Change<Row> | null> => {
      if (row?.id !== seen.id || row.revision !== seen.revision) return null;
      if (row.status === 'active') {
        row.status = 'deactivated';
        await eventLog.raise(em, {
          tenantId,
          type: 'integration.deactivated',
          data: { integration, reason },
        });
      }
      row.statusReason = reason;
      return { row, entry: { event, level: 'error', message: reason } };
    };
    return isHttpTool(seen)
      ? changeCallee(database, em, [HttpTool, seen], work<HttpTool>).then(Boolean)
      : changeCallee(database, em, [Installation, seen], work<Installation>).then(Boolean);
  });
  // The reason may quote a customer, so it stays in the tenant's own log.
  if (change) log.warn({ tenantId, integration, event }, 'An integration was switched off');
}

export function describe({ message, statusCode }: Failure): string {
  return Number.isInteger(statusCode) ? `${message} (status ${statusCode})` : message;
}

export function outputOf({ lines }: Attempt): LogEntry[] {
  return lines.map(({ level, text }) => ({ event: 'output', level, message: text }));
}
