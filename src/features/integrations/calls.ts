import { randomUUID } from 'node:crypto';
import { findContact } from '../../core/contacts/find-contact.js';
import { invalidInput, refusal } from '../../platform/errors.js';
import { Stopwatch } from '../../platform/stopwatch.js';
import { Installation } from './entities.js';
import { type HandlerAccess, invoke } from './handlers/invoke.js';
import { HandlerPool } from './handlers/pool.js';
import type { Failure } from './handlers/protocol.js';
import type { Host } from './lifecycle.js';
import type { LogEntry } from './logs.js';
import type { Definition } from './manifest.js';
import { Scrubber } from './scrubber.js';
import { checkSettings, requireSettings, type Settings, secretFieldsOf, secretsIn } from './settings.js';
import { runTableRequest } from './storage/table-access.js';
import { tablePrefix } from './storage/tables.js';
import { type CallOrigin, describe, outputOf, record, supervise } from './supervision.js';

export interface TestResult {
  ok: boolean;
  message: string;
  durationMs: number;
}

/** Runs integrations' handlers for agents and business rules. */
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
    return supervise(this.host, installation, { ...origin, name }, () => invoke(this.pool, task, access));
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
    await record(this.host, installation, entries, null);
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
}
