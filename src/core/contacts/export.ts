import { Readable } from 'node:stream';
import type { Database } from '../../platform/database.js';
import { type Input, parseInput } from '../../platform/input.js';
import { findPage, MAX_PAGE_SIZE, nextCursor } from '../../platform/page.js';
import { type Caller, requireRole } from '../access/caller.js';
import { escapeFormulas } from '../csv/formulas.js';
import { csvLine, headerLine } from '../csv/lines.js';
import { momentCell, titleWithZone, type ZoneFinder } from '../imports/local-times.js';
import { exportOptions } from '../imports/options.js';
import { type Written, writeWorkbook } from '../workbooks/write.js';
import type { ConsentBook } from './consent-book.js';
import { Contact } from './entities.js';
import { type ContactJson, contactJson } from './json.js';
import { cardsOf } from './store.js';

type Exported = ContactJson & { granted?: boolean };

const COLUMNS: Record<string, (contact: Exported) => string | null> = {
  id: ({ id }) => id,
  name: ({ name }) => name,
  phone: ({ phone }) => phone,
  email: ({ email }) => email,
  language: ({ language }) => language,
  tags: ({ tags }) => tags.join(', '),
  notes: ({ notes }) => notes,
  consent: ({ granted }) => (granted === undefined ? null : granted ? 'yes' : 'no'),
  other_phones: ({ other_phones }) => other_phones.join(', '),
  identities: ({ identities }) => identities.map((one) => `${one.external_type}:${one.sender}`).join(', '),
  created_at: ({ created_at }) => created_at,
};

/** The use case that writes a tenant's contacts as a CSV file or a workbook. */
export class ContactExport {
  constructor(
    private readonly database: Database,
    private readonly zoneOf: ZoneFinder,
    private readonly consents: ConsentBook,
  ) {}

  /** Newest first. It is read as it is sent, so its size costs no memory. */
  async run(caller: Caller, input: Input<typeof exportOptions>): Promise<Readable> {
    requireRole(caller, 'operator');
    const { tenantId } = caller;
    const { format, timezone } = parseInput(exportOptions, input);
    if (format !== 'xlsx') return Readable.from(this.lines(tenantId), { objectMode: false });
    const zone = timezone ?? (await this.zoneOf(tenantId));
    const { id: _id, created_at: _created, ...texts } = COLUMNS;
    const titles = [...Object.keys(texts), titleWithZone('created_at', zone), 'id'];
    const cellsOf = (contact: Exported): Written[] => [
      ...Object.values(texts).map((cell) => cell(contact)),
      momentCell(contact.created_at, zone),
      contact.id,
    ];
    return writeWorkbook('contacts', titles, this.batches(tenantId), cellsOf);
  }

  private async *lines(tenantId: string): AsyncGenerator<string> {
    yield headerLine(Object.keys(COLUMNS));
    for await (const batch of this.batches(tenantId))
      yield batch
        .map((contact) => csvLine(Object.values(COLUMNS).map((cell) => escapeFormulas(cell(contact) ?? ''))))
        .join('');
  }

  private async *batches(tenantId: string): AsyncGenerator<Exported[]> {
    let after: string | null = null;
    do {
      const em = this.database.em();
      const page = await findPage(em, Contact, { tenantId }, { first: MAX_PAGE_SIZE, after });
      const contacts = page.edges.map(({ node }) => node);
      const standing = await this.consents.standing(
        em,
        tenantId,
        contacts.map(({ id }) => id),
      );
      yield (await cardsOf(em, contacts))
        .map(contactJson)
        .map((json) => ({ ...json, granted: standing.get(json.id) }));
      after = nextCursor(page);
    } while (after);
  }
}
