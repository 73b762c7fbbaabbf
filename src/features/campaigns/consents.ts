import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import type { Contact } from '../../core/contacts/entities.js';
import { requireContact } from '../../core/contacts/find-contact.js';
import type { Database } from '../../platform/database.js';
import { filledText, type Input, parseInput } from '../../platform/input.js';
import { type ConsentLog, MAX_SOURCE_LENGTH } from './consent-log.js';
import type { ConsentEntry } from './entities.js';

export const consentInput = z.strictObject({
  contact: z.string().describe("The contact's id, phone, email or name."),
  granted: z.boolean().describe('False withdraws it.'),
  source: filledText(MAX_SOURCE_LENGTH).describe('What they agreed to and how, such as "Form at the desk".'),
});

/** Staff reading and recording consent. */
export class Consents {
  constructor(
    private readonly database: Database,
    private readonly log: ConsentLog,
  ) {}

  async set(caller: Caller, input: Input<typeof consentInput>): Promise<Contact> {
    requireRole(caller, 'operator');
    const { contact: name, ...choice } = parseInput(consentInput, input);
    return this.database.transaction(async (em) => {
      const contact = await requireContact(em, caller.tenantId, name);
      await this.log.record(em, caller.tenantId, [
        { ...choice, contactId: contact.id, via: 'staff', author: caller.name },
      ]);
      return contact;
    });
  }

  /** Newest first, so a contact's first entry is what stands. */
  async entries(caller: Caller, contactIds: readonly string[]): Promise<ConsentEntry[]> {
    requireRole(caller, 'operator');
    return this.log.entries(this.database.em(), caller.tenantId, contactIds);
  }
}
