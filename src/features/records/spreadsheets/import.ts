import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { type Caller, requireRole } from '../../../core/access/caller.js';
import { lockTenant } from '../../../core/access/tenants.js';
import { countryOf } from '../../../core/contacts/find-contact.js';
import { ImportFile } from '../../../core/imports/import-file.js';
import { type ImportResult, importResult } from '../../../core/imports/options.js';
import type { Upload } from '../../../core/imports/read-table.js';
import { type Importer, previewImport, runImport } from '../../../core/imports/run.js';
import { textOf, unpack } from '../../../core/imports/table.js';
import type { ReaderPool } from '../../../core/reading/reader-pool.js';
import { localeOf } from '../../../core/workbooks/locale.js';
import type { Database } from '../../../platform/database.js';
import { refusal } from '../../../platform/errors.js';
import { type Input, parseInput } from '../../../platform/input.js';
import type { ImportPreview } from '../../../sdk/import-preview.js';
import { refuseIfView } from '../bookings-view.js';
import { defineEntity, lockEntityForWrite, requireEntity } from '../definitions.js';
import type { Entity } from '../entities.js';
import type { Field } from '../entity-input.js';
import { ParsedRows, parseRows } from './cells.js';
import { checkRequired, fieldsByHeader, keyField, OWN_COLUMNS, type RecordsFile } from './columns.js';
import { openAsNewTable } from './new-table.js';
import { type ImportOptions, importOptions, newTableOptions } from './options.js';
import { type RecordParts, RowSaver } from './row-saver.js';

export const newTableResult = importResult.extend({ id: z.string(), slug: z.string(), name: z.string() });

type Options = Input<typeof importOptions>;
type TableOptions = Partial<Input<typeof newTableOptions>>;

/** The use cases that save the rows of a CSV file or a workbook as records, and that say what doing so would change. */
export class RecordImport {
  constructor(
    private readonly database: Database,
    private readonly readers: ReaderPool,
    private readonly parts: RecordParts,
  ) {}

  /** All or nothing. A row changes the record that has its key or its id; any other row is a new one. */
  async run(caller: Caller, entityName: string, bytes: Buffer, input: Options): Promise<ImportResult> {
    return runImport(this.database, await this.open(caller, entityName, bytes, input));
  }

  async preview(caller: Caller, entityName: string, bytes: Buffer, input: Options): Promise<ImportPreview> {
    const importer = await this.open(caller, entityName, bytes, input);
    return withWrittenNames(importer.file, await previewImport(this.database, importer));
  }

  /** Defines an entity with a field for each column, and fills it. With any fault there is no entity either. */
  async runAsTable(
    caller: Caller,
    bytes: Buffer,
    input: TableOptions,
  ): Promise<z.infer<typeof newTableResult>> {
    const made = { id: '', slug: '', name: '' };
    const note = ({ id, slug, name }: Entity): void => void Object.assign(made, { id, slug, name });
    const result = await runImport(this.database, await this.openAsTable(caller, bytes, input, note));
    return { ...made, ...result };
  }

  async previewAsTable(caller: Caller, bytes: Buffer, input: TableOptions): Promise<ImportPreview> {
    return previewImport(this.database, await this.openAsTable(caller, bytes, input));
  }

  private async open(
    caller: Caller,
    entityName: string,
    bytes: Buffer,
    input: Options,
  ): Promise<Importer & { file: RecordsFile }> {
    requireRole(caller, 'operator');
    const options = parseInput(importOptions, input);
    const entity = await requireEntity(this.database.em(), caller.tenantId, entityName);
    refuseIfView(entity);
    const file = await ImportFile.open(
      await this.upload(caller, bytes, options),
      fieldsByHeader(entity.fields),
    );
    return this.importer(file, entity.fields, options, async (em) => {
      const { updatedAt } = await lockEntityForWrite(em, entity.tenantId, entity.id);
      if (updatedAt.getTime() !== entity.updatedAt.getTime()) {
        const text = '"{name}" was changed while the file was read. Send it again.';
        throw refusal('conflict', 'entity_changed', text, { name: entity.name });
      }
      // Two imports that bring one id or key would both take it for new.
      await this.database.query('select pg_advisory_xact_lock(hashtextextended($1, 0))', [entity.id], em);
      return entity;
    });
  }

  private async openAsTable(
    caller: Caller,
    bytes: Buffer,
    input: TableOptions,
    onDefined?: (entity: Entity) => void,
  ): Promise<Importer> {
    requireRole(caller, 'admin');
    const { name, access, ...options } = parseInput(newTableOptions, input);
    const file = await openAsNewTable(await this.upload(caller, bytes, options), options.key);
    const fields = file.columns.map(({ field }) => field);
    return this.importer(file, fields, options, async (em) => {
      await lockTenant(em, caller.tenantId);
      const entity = await defineEntity(em, caller.tenantId, { name, access, fields });
      onDefined?.(entity);
      return entity;
    });
  }

  private async upload({ tenantId }: Caller, bytes: Buffer, options: ImportOptions): Promise<Upload> {
    const locale = localeOf(await countryOf(this.database.em(), tenantId));
    return { readers: this.readers, bytes, options, locale };
  }

  /** `lock` gives the entity, in the transaction that writes its records. */
  private importer(
    file: RecordsFile,
    fields: Field[],
    options: ImportOptions,
    lock: (em: EntityManager) => Promise<Entity>,
  ): Importer & { file: RecordsFile } {
    const key = options.key ? keyField(fields, options.key) : undefined;
    checkRequired(file, fields, key);
    const rows = new ParsedRows(file.columns);
    return {
      file,
      options,
      parse: () => parseRows(file, options, rows),
      write: async (em, outcome, isTrial) => {
        const saver = new RowSaver(this.parts, em, await lock(em), file, key, outcome);
        await saver.save(rows, { events: !isTrial, rules: !isTrial && (options.run_rules ?? true) });
      },
      describe: () => ({
        fields: [...fields, ...OWN_COLUMNS.filter((own) => file.columnOf(own.key))].map(
          ({ key, label = null, type, unique }) => ({ key, label, type, unique }),
        ),
        decimal: options.decimal ?? rows.notation.decimal ?? null,
        date_order: options.date_order ?? rows.notation.date_order ?? null,
      }),
    };
  }
}

/** In the examples, a related record or a file is named as the row names it, and not by its id. */
function withWrittenNames(file: RecordsFile, preview: ImportPreview): ImportPreview {
  for (const { row, values } of Object.values(preview.examples).flat()) {
    const packed = file.data.rows.find(({ number }) => number === row);
    for (const value of values) {
      const column = file.columnOf(value.field);
      const isNamed = column?.field.type === 'relation' || column?.field.type === 'file';
      if (packed && isNamed && value.after) value.after = textOf(unpack(packed), column);
    }
  }
  return preview;
}
