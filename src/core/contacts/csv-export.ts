import { Readable } from 'node:stream';
import type { Database } from '../../platform/database.js';
import { findPage, MAX_PAGE_SIZE } from '../../platform/page.js';
import { type Caller, requireRole } from '../access/caller.js';
import { escapeFormulas } from '../csv/formulas.js';
import { csvLine, headerLine } from '../csv/lines.js';
import { Contact } from './entities.js';
import { type ContactJson, contactJson } from './json.js';
import { cardsOf } from './store.js';

const COLUMNS: Record<string, (contact: ContactJson) => string | null> = {
  id: ({ id }) => id,
  name: ({ name }) => name,
  phone: ({ phone }) => phone,
  email: ({ email }) => email,
  language: ({ language }) => language,
  tags: ({ tags }) => tags.join(', '),
  notes: ({ notes }) => notes,
  other_phones: ({ other_phones }) => other_phones.join(', '),
  identities: ({ identities }) => identities.map((one) => `${one.external_type}:${one.sender}`).join(', '),
  created_at: ({ created_at }) => created_at,
};

/** The use case that writes a tenant's contacts as a CSV file. */
export class ContactExport {
  constructor(private readonly database: Database) {}

  /** Newest first. It is read as it is sent, so its size costs no memory. */
  async run(caller: Caller): Promise<Readable> {
    requireRole(caller, 'operator');
    return Readable.from(this.lines(caller.tenantId), { objectMode: false });
  }

  private async *lines(tenantId: string): AsyncGenerator<string> {
    yield headerLine(Object.keys(COLUMNS));
    let after: string | undefined;
    do {
      const em = this.database.em();
      const page = await findPage(em, Contact, { tenantId }, { first: MAX_PAGE_SIZE, after });
      const cards = await cardsOf(
        em,
        page.edges.map(({ node }) => node),
      );
      yield cards
        .map(contactJson)
        .map((contact) => csvLine(Object.values(COLUMNS).map((cell) => escapeFormulas(cell(contact) ?? ''))))
        .join('');
      after = page.hasNextPage ? page.edges.at(-1)?.cursor : undefined;
    } while (after);
  }
}
