import { randomUUID } from 'node:crypto';
import { findContact } from '../../../core/contacts/find-contact.js';
import { verifiedPhoneOf } from '../../../core/contacts/proofs.js';
import type { FeatureNeeds } from '../../../core/feature.js';
import { FILL_IN } from '../../../core/setup/hidden.js';
import { refusal } from '../../../platform/errors.js';
import { Stopwatch } from '../../../platform/stopwatch.js';
import type { Problem } from '../../../sdk/problem.js';
import { HTTP_PREFIX, HttpTool, httpToolName } from '../entities.js';
import type { LogEntry } from '../logs.js';
import { type CallOrigin, record, supervise } from '../supervision.js';
import { type KnownContact, valuesFor } from './arguments.js';
import { exchange, type Outgoing } from './exchange.js';
import { requireHeaders, secretsOf } from './headers.js';
import { fillRequest, keysIn, parseTemplate } from './request.js';

/** What an admin sees of one request that they tried. */
export interface Trial {
  ok: boolean;
  problem: Problem | null;
  url: string;
  body: string | null;
  status: number | null;
  response: unknown;
  result: unknown;
  durationMs: number;
}

/** Calls HTTP tools for agents and business rules. */
export class HttpCalls {
  constructor(
    private readonly needs: Pick<FeatureNeeds, 'database' | 'cipher' | 'outbound' | 'eventLog' | 'log'>,
  ) {}

  /** `name` is `http:<slug>`. A `TurnoError` holds what a model may read. */
  async call(name: string, given: unknown, origin: CallOrigin): Promise<unknown> {
    const slug = name.slice(HTTP_PREFIX.length);
    // Read for each call, since the breaker may have opened since the turn listed its tools.
    const tool = await this.needs.database
      .em()
      .findOne(HttpTool, { tenantId: origin.tenantId, slug, status: 'active' });
    if (!tool) throw refusal('conflict', 'http_tool_off', 'The tool {name} is switched off.', { name });
    const outgoing = this.prepare(tool, given, await this.contactOf(origin), origin);
    return supervise(this.needs, tool, { ...origin, name }, async () => {
      const { result, fault } = await exchange(this.needs.outbound, outgoing);
      const failure = fault && { ...fault, message: fault.problem.message, foreseen: true };
      return { result, failure, timedOut: false, lines: [] };
    });
  }

  /** Makes the real request once, also while the tool is off. The breaker does not count it. */
  async test(tool: HttpTool, given: unknown, contact: KnownContact): Promise<Trial> {
    const origin = { idempotencyKey: randomUUID(), signal: new AbortController().signal };
    const outgoing = this.prepare(tool, given, contact, origin);
    const watch = new Stopwatch();
    const {
      status = null,
      response = null,
      result = null,
      fault,
    } = await exchange(this.needs.outbound, outgoing);
    const durationMs = watch.elapsedMs;
    const entry: LogEntry = {
      event: 'test',
      level: fault ? 'error' : 'info',
      tool: httpToolName(tool),
      message: fault?.problem.message ?? 'Succeeded.',
      durationMs,
    };
    await record(this.needs, tool, [entry], null);
    const { url, body } = outgoing;
    return { ok: !fault, problem: fault?.problem ?? null, url, body, status, response, result, durationMs };
  }

  private prepare(
    tool: HttpTool,
    given: unknown,
    contact: KnownContact,
    { idempotencyKey, signal }: Pick<CallOrigin, 'idempotencyKey' | 'signal'>,
  ): Outgoing {
    const headers = requireHeaders(this.needs.cipher, tool);
    // A service may accept the mark, and file an order under it.
    if (`${tool.url} ${tool.body}`.includes(FILL_IN)) {
      const text = 'It was not called: its address or its body still says "{mark}".';
      throw refusal('conflict', 'http_tool_unfilled', text, { mark: FILL_IN });
    }
    const template = parseTemplate(tool);
    const request = fillRequest(template, valuesFor(tool, given, contact));
    const secrets = [...secretsOf(headers), ...keysIn(template)];
    return { ...request, tool, headers, secrets, idempotencyKey, signal };
  }

  private async contactOf({ tenantId, contactId }: CallOrigin): Promise<KnownContact> {
    const em = this.needs.database.em();
    const contact = contactId ? await findContact(em, tenantId, contactId) : null;
    return {
      id: contact?.id ?? null,
      name: contact?.name ?? null,
      phone: contact ? await verifiedPhoneOf(em, contact) : null,
      email: contact?.email ?? null,
    };
  }
}
