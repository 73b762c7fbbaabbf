import { Readable } from 'node:stream';
import { type Caller, requireRole } from '../../../core/access/caller.js';
import { escapeFormulas } from '../../../core/csv/formulas.js';
import { csvLine, headerLine } from '../../../core/csv/lines.js';
import { dateCell, momentCell, titleWithZone, type ZoneFinder } from '../../../core/imports/local-times.js';
import { exportOptions } from '../../../core/imports/options.js';
import { type Written, writeWorkbook } from '../../../core/workbooks/write.js';
import { eachPaced } from '../../../engine/pace.js';
import type { Database } from '../../../platform/database.js';
import { refusal } from '../../../platform/errors.js';
import { type Input, parseInput } from '../../../platform/input.js';
import { unambiguousNumber } from '../../../sdk/typed-number.js';
import { requireEntity } from '../definitions.js';
import type { Entity } from '../entities.js';
import type { Field, Value } from '../entity-input.js';
import type { RecordReader, StoredRecord } from '../query.js';
import { fieldsByHeader } from './columns.js';

const LINES_AT_A_TIME = 20;

function cellOf(value: Value | undefined): string {
  return typeof value === 'number' ? unambiguousNumber(value) : escapeFormulas(String(value ?? ''));
}

function workbookCell({ type }: Field, value: Value | undefined, zone: string): Written {
  if (value === undefined) return null;
  if (type === 'date') return dateCell(String(value));
  return type === 'datetime' ? momentCell(String(value), zone) : value;
}

/** The fields' labels, where an import would find the fields by them again, and then an export's own columns. */
function workbookTitles(fields: Field[], zone: string): string[] {
  const { fieldFor } = fieldsByHeader(fields);
  const titles = fields.map((field) => {
    const [label, key] = [field.label ?? field.key, field.key].map((title) =>
      field.type === 'datetime' ? titleWithZone(title, zone) : title,
    );
    return (label && fieldFor(label) === field ? label : key) ?? '';
  });
  return [...titles, titleWithZone('created_at', zone), 'contact_id', 'id'];
}

/** The use case that writes an entity's records as a CSV file or a workbook. */
export class RecordExport {
  constructor(
    private readonly database: Database,
    private readonly reader: RecordReader,
    private readonly zoneOf: ZoneFinder,
  ) {}

  /** Oldest first. It is read as it is sent, so its size costs no memory. */
  async run(caller: Caller, entityName: string, input: Input<typeof exportOptions>): Promise<Readable> {
    requireRole(caller, 'operator');
    const { format, timezone } = parseInput(exportOptions, input);
    const entity = await requireEntity(this.database.em(), caller.tenantId, entityName);
    if (format !== 'xlsx') return Readable.from(this.lines(entity), { objectMode: false });
    const zone = timezone ?? (await this.zoneOf(caller.tenantId));
    const cellsOf = ({ id, data, contactId, createdAt }: StoredRecord): Written[] => [
      ...entity.fields.map((field) => workbookCell(field, data[field.key], zone)),
      momentCell(createdAt.toISOString(), zone),
      contactId,
      id,
    ];
    return writeWorkbook(entity.name, workbookTitles(entity.fields, zone), this.batches(entity), cellsOf);
  }

  private async *lines(entity: Entity): AsyncGenerator<string> {
    const keys = entity.fields.map(({ key }) => key);
    yield headerLine(['id', ...keys, 'contact_id', 'created_at']);
    for await (const batch of this.batches(entity)) {
      const lines: string[] = [];
      await eachPaced(batch, ({ id, data, contactId, createdAt }) => {
        const cells = [id, ...keys.map((key) => cellOf(data[key])), contactId, createdAt.toISOString()];
        lines.push(csvLine(cells));
      });
      for (let start = 0; start < lines.length; start += LINES_AT_A_TIME)
        yield lines.slice(start, start + LINES_AT_A_TIME).join('');
    }
  }

  private async *batches(entity: Entity): AsyncGenerator<StoredRecord[]> {
    for await (const batch of this.reader.batches(this.database.em(), { entity, viewer: 'staff' })) {
      // A field that was renamed meanwhile would come out blank, so the download is broken off.
      const { updatedAt } = await requireEntity(this.database.em(), entity.tenantId, entity.id);
      if (updatedAt.getTime() !== entity.updatedAt.getTime()) {
        const text = '"{name}" was changed during the export. Ask for it again.';
        throw refusal('conflict', 'entity_changed', text, { name: entity.name });
      }
      yield batch;
    }
  }
}
