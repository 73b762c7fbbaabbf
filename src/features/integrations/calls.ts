import { randomUUID } from 'node:crypto';
import { findContact } from '../../core/contacts/find-contact.js';
import { invalidInput, refusal } from '../../platform/errors.js';
import { Stopwatch } from '../../platform/stopwatch.js';
import { pause } from '../../platform/waiting.js';
import { Installation } from './entities.js';
import { type Attempt, type HandlerAccess, invoke } from './handlers/invoke.js';
import { HandlerPool } from './handlers/pool.js';
import type { CallFacts, Failure } from './handlers/protocol.js';
import { type Host, switchOff } from './lifecycle.js';
import { type LogEntry, writeLog } from './logs.js';
import type { Definition } from './manifest.js';
import { Scrubber } from './scrubber.js';
import { checkSettings, requireSettings, type Settings, secretFieldsOf, secretsIn } from './settings.js';
import { runTableRequest } from './storage/table-access.js';
import { tablePrefix } from './storage/tables.js';

const MAX_ATTEMPTS = 3;
const FIRST_WAIT_MS = 250;
/** A customer is waiting, so a service that asks for a longer pause is not tried again. */
const MAX_WAIT_MS = 10_000;
const BREAKER_LIMIT = 10;

/** Who calls an integration's tool. */
export interface CallOrigin extends Omit<CallFacts, 'config' | 'contact'> {
  signal: AbortSignal;
}

export interface TestResult {
  ok: boolean;
  message: string;
  durationMs: number;
}

/** Runs tools for agents and business rules, with retries, a log and the circuit breaker. */
export class IntegrationCalls {
  private readonly pool = new HandlerPool();

  constructor(private readonly host: Host) {}

  /** `name` is `integration:<slug>:<tool>`. A `TurnoError` holds what a model may read. No error holds a secret. */
  async call(name: string, given: unknown, origin: CallOrigin): Promise<unknown> {
    const { tenantId, contactId, staff, idempotencyKey, signal } = origin;
    const [, slug = ''] = name.split(':');
    // Read for each call, since the breaker may have opened since the turn listed its tools.
    const installation = await this.host.database
      .em()
      .findOne(Installation, { tenantId, slug, status: 'active' });
    const definition = installation && (await this.host.catalog.find(slug));
    const tool = definition?.tools.find(({ id }) => id === name);
    if (!installation || !definition || !tool) {
      throw refusal(
        'conflict',
        'integration_inactive',
        'The tool {name} is not available, since its integration is not active.',
        { name },
      );
    }
    const input = structuredClone(given);
    const issues = tool.checkInput(input);
    if (issues.length > 0) throw invalidInput(issues);

    const { config, access } = this.prepare(installation, definition, signal);
    const found = contactId && (await findContact(this.host.database.em(), tenantId, contactId));
    const contact = found
      ? { name: found.name ?? null, phone: found.phone ?? null, email: found.email ?? null, tags: found.tags }
      : null;
    const task = { ...tool, call: { config, input, tenantId, contactId, contact, staff, idempotencyKey } };
    const watch = new Stopwatch();
    const entries: LogEntry[] = [];
    let attempt: Attempt;
    for (let count = 1; ; count++) {
      attempt = await invoke(this.pool, task, access);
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
    // What the handler did stands, so a failure to note it must not make the caller do it again.
    await this.record(installation, lines, blameless ? null : attempt).catch((error: unknown) =>
      this.host.log.warn({ err: error, tenantId, tool: name }, "Cannot record an integration's call"),
    );
    if (!failure) return result;
    if (!failure.foreseen) throw new Error(failure.message);
    throw refusal(
      failure.invalidInput ? 'invalid_input' : 'unavailable',
      'handler_failed',
      describe(failure),
    );
  }

  /** Loads every handler and runs the health check, if there is one. The breaker does not count it. */
  async test(installation: Installation, definition: Definition): Promise<TestResult> {
    const { config, access } = this.prepare(installation, definition, new AbortController().signal);
    const { tools, healthCheck } = definition;
    const { tenantId } = installation;
    const call = { config, input: {}, tenantId, contactId: null, staff: true, idempotencyKey: randomUUID() };
    const watch = new Stopwatch();
    const entries: LogEntry[] = [];
    let failure: Failure | undefined;
    for (const task of healthCheck ? [...tools, { ...healthCheck, call }] : tools) {
      const attempt = await invoke(this.pool, task, access);
      entries.push(...outputOf(attempt));
      failure = attempt.failure;
      if (failure) break;
    }
    const passed = healthCheck ? 'The health check passed.' : 'The handlers load. There is no health check.';
    const outcome = { message: failure ? describe(failure) : passed, durationMs: watch.elapsedMs };
    entries.push({ ...outcome, event: 'test', level: failure ? 'error' : 'info' });
    await this.record(installation, entries, null);
    return { ...outcome, ok: !failure };
  }

  close(): void {
    this.pool.close();
  }

  private prepare(
    installation: Installation,
    definition: Definition,
    signal: AbortSignal,
  ): { config: Settings; access: HandlerAccess } {
    const { database, cipher, outbound } = this.host;
    const config = checkSettings(definition, requireSettings(cipher, installation));
    const access: HandlerAccess = {
      key: `${installation.id}:${installation.revision}`,
      fetch: outbound.fetch,
      table: (request) => runTableRequest(database, tablePrefix(installation), request),
      scrubber: new Scrubber(secretsIn(config, secretFieldsOf(installation, definition))),
      signal,
    };
    return { config, access };
  }

  /** The count is kept in the installation's row, so all processes add to the same one. */
  private async record(
    installation: Installation,
    entries: LogEntry[],
    counted: Attempt | null,
  ): Promise<void> {
    const { database } = this.host;
    const failure = counted?.failure;
    const failures = await database.transaction(async (em) => {
      const [row] = await database.query<{ failures: number }>(
        `update tenant_registry.integration_installations
         set failures = case when revision <> $3 or not $4 then failures when $5 then failures + 1 else 0 end
         where tenant_id = $1 and id = $2 and status <> 'uninstalled' returning failures`,
        [installation.tenantId, installation.id, installation.revision, counted !== null, Boolean(failure)],
        em,
      );
      if (row) await writeLog(database, em, installation, entries);
      return row?.failures ?? 0;
    });
    if (failure?.deactivate) {
      await switchOff(this.host, installation, 'breaker', `Deactivated by its handler: ${describe(failure)}`);
    } else if (failure && failures >= BREAKER_LIMIT) {
      const reason = `Deactivated after ${BREAKER_LIMIT} failures in a row. The last: ${describe(failure)}`;
      await switchOff(this.host, installation, 'breaker', reason);
    }
  }
}

function describe({ message, statusCode }: Failure): string {
  return Number.isInteger(statusCode) ? `${message} (status ${statusCode})` : message;
}

function outputOf({ lines }: Attempt): LogEntry[] {
  return lines.map(({ level, text }) => ({ event: 'output', level, message: text }));
}
