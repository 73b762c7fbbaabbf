import { Readable } from 'node:stream';
import { type Caller, requireRole } from '../../../core/access/caller.js';
import { escapeFormulas } from '../../../core/csv/formulas.js';
import { csvLine, headerLine } from '../../../core/csv/lines.js';
import { eachPaced } from '../../../engine/pace.js';
import type { Database } from '../../../platform/database.js';
import { refusal } from '../../../platform/errors.js';
import { requireEntity } from '../definitions.js';
import type { Entity } from '../entities.js';
import type { Value } from '../entity-input.js';
import { unambiguousNumber } from '../numbers.js';
import type { RecordReader } from '../query.js';

const LINES_AT_A_TIME = 20;

function cellOf(value: Value | undefined): string {
  return typeof value === 'number' ? unambiguousNumber(value) : escapeFormulas(String(value ?? ''));
}

/** The use case that writes an entity's records as a CSV file. */
export class CsvExport {
  constructor(
    private readonly database: Database,
    private readonly reader: RecordReader,
  ) {}

  /** Oldest first. It is read as it is sent, so its size costs no memory. */
  async run(caller: Caller, entityName: string): Promise<Readable> {
    requireRole(caller, 'operator');
    const entity = await requireEntity(this.database.em(), caller.tenantId, entityName);
    return Readable.from(this.lines(entity), { objectMode: false });
  }

  private async *lines(entity: Entity): AsyncGenerator<string> {
    const keys = entity.fields.map(({ key }) => key);
    yield headerLine(['id', ...keys, 'contact_id', 'created_at']);
    for await (const batch of this.reader.batches(this.database.em(), { entity, viewer: 'staff' })) {
      // A field that was renamed meanwhile would come out blank, so the download is broken off.
      const { updatedAt } = await requireEntity(this.database.em(), entity.tenantId, entity.id);
      if (updatedAt.getTime() !== entity.updatedAt.getTime()) {
        throw refusal(
          'conflict',
          'entity_changed',
          '"{name}" was changed during the export. Ask for it again.',
          { name: entity.name },
        );
      }
      const lines: string[] = [];
      await eachPaced(batch, ({ id, data, contactId, createdAt }) => {
        const cells = [id, ...keys.map((key) => cellOf(data[key])), contactId, createdAt.toISOString()];
        lines.push(csvLine(cells));
      });
      for (let start = 0; start < lines.length; start += LINES_AT_A_TIME)
        yield lines.slice(start, start + LINES_AT_A_TIME).join('');
    }
  }
}
