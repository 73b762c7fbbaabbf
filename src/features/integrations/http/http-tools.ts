import { z } from 'zod';
import { type Caller, requireRole } from '../../../core/access/caller.js';
import { Tenant } from '../../../core/access/entities.js';
import { isCountry, readPhone } from '../../../engine/phone.js';
import type { Database } from '../../../platform/database.js';
import { invalidField } from '../../../platform/errors.js';
import { type Input, parseInput } from '../../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../../platform/page.js';
import { type HttpTool, IntegrationLog } from '../entities.js';
import type { HttpCalls, Trial } from './calls.js';
import { httpToolInput, httpToolPatch } from './input.js';
import type { HttpToolStore, ToolUsers } from './store.js';

const sample = z.string().trim().max(300).nullish();

export const trialInput = z.strictObject({
  arguments: z.unknown().optional().describe('A value for each parameter, by name.'),
  contact: z
    .strictObject({ id: sample, name: sample, phone: sample, email: sample })
    .nullish()
    .describe("What stands in for a customer's {{$contact.…}}."),
});

/** An admin makes, tries and changes the tenant's HTTP tools. */
export class HttpTools {
  constructor(
    private readonly database: Database,
    private readonly store: HttpToolStore,
    private readonly calls: HttpCalls,
  ) {}

  async list(caller: Caller): Promise<HttpTool[]> {
    requireRole(caller, 'admin');
    return this.store.list(this.database.em(), caller.tenantId);
  }

  async get(caller: Caller, name: string): Promise<HttpTool> {
    requireRole(caller, 'admin');
    return this.store.require(this.database.em(), caller.tenantId, name);
  }

  async usersOf(caller: Caller, tool: HttpTool): Promise<ToolUsers> {
    requireRole(caller, 'admin');
    return this.store.usersOf(this.database.em(), tool);
  }

  async create(caller: Caller, input: Input<typeof httpToolInput>): Promise<HttpTool> {
    requireRole(caller, 'admin');
    const checked = parseInput(httpToolInput, input);
    await this.store.checkUrl(checked.url);
    return this.database.transaction((em) => this.store.create(em, caller, checked));
  }

  /** What is left out stays, so a header need not be entered again, unless the URL has a new host. */
  async update(caller: Caller, name: string, input: Input<typeof httpToolPatch>): Promise<HttpTool> {
    requireRole(caller, 'admin');
    const patch = parseInput(httpToolPatch, input);
    if (patch.url) await this.store.checkUrl(patch.url);
    return this.database.transaction((em) => this.store.update(em, caller, name, patch));
  }

  async delete(caller: Caller, name: string): Promise<HttpTool> {
    requireRole(caller, 'admin');
    return this.database.transaction((em) => this.store.delete(em, caller, name));
  }

  /** Makes the real request, with sample values. */
  async test(caller: Caller, name: string, input: Input<typeof trialInput>): Promise<Trial> {
    const tool = await this.get(caller, name);
    const { arguments: given, contact } = parseInput(trialInput, input);
    const { country } = await this.database.em().findOneOrFail(Tenant, caller.tenantId);
    // In E.164, as a real call sends it.
    const phone = contact?.phone
      ? readPhone(contact.phone, country && isCountry(country) ? country : null)
      : null;
    if (contact?.phone && !phone)
      throw invalidField(
        'contact.phone',
        'bad_sample_phone',
        'must be a phone number, with its country code',
      );
    const known = {
      id: contact?.id ?? null,
      name: contact?.name ?? null,
      email: contact?.email ?? null,
      phone,
    };
    return this.calls.test(tool, given, known);
  }

  async logs(caller: Caller, name: string, page: PageRequest): Promise<Page<IntegrationLog>> {
    const { tenantId, id } = await this.get(caller, name);
    return findPage(this.database.em(), IntegrationLog, { tenantId, httpToolId: id }, page);
  }
}
