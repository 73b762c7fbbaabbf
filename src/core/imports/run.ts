import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';
import { invalidInput, TurnoError } from '../../platform/errors.js';
import { type ImportPreview, isSpareColumn } from '../../sdk/import-preview.js';
import type { Issue } from '../../sdk/problem.js';
import { type ImportFile, MAX_FAULTS, noHeader } from './import-file.js';
import type { FileOptions, ImportResult } from './options.js';
import { Outcome, shown } from './outcome.js';
import { textOf, unpack } from './table.js';

const SHOWN_COLUMNS = 300;
const SAMPLED_ROWS = 50;
const TRIAL_IS_OVER = new Error('A preview is rolled back');

/** One file on its way into one kind of thing. Both steps note their faults in `file`. */
export interface Importer {
  file: ImportFile<{ key: string }>;
  options: FileOptions;
  /** Reads the cells. It comes before the transaction, since the embedded database serves nobody else during one. */
  parse(): Promise<void>;
  /** Saves the sound rows even beside faulty ones, so that one answer names the faults of both steps. */
  write(em: EntityManager, outcome: Outcome, isTrial: boolean): Promise<void>;
  describe(): Pick<ImportPreview, 'fields' | 'decimal' | 'date_order'>;
}

/** All or nothing. */
export async function runImport(database: Database, importer: Importer): Promise<ImportResult> {
  const { file } = importer;
  if (file.columns.length === 0) throw noHeader(file.fields.keys);
  if (file.headerIssues.length > 0) throw invalidInput(file.headerIssues.slice(0, MAX_FAULTS));
  await importer.parse();
  const outcome = new Outcome();
  await database.transaction(async (em) => {
    await importer.write(em, outcome, false);
    if (file.rowIssues.length > 0) throw invalidInput(file.rowIssues);
  });
  const { cleared, ...result } = outcome.counts();
  return cleared > 0 ? { ...result, cleared } : result;
}

/** Makes the very same writes and rolls them back, so that it finds each fault that the import would. */
export async function previewImport(database: Database, importer: Importer): Promise<ImportPreview> {
  const { file, options } = importer;
  const outcome = new Outcome();
  const canRead = file.columns.length > 0 && file.headerIssues.every(isSpareColumn);
  let complete = false;
  try {
    if (canRead) {
      await importer.parse();
      await database.transaction(async (em) => {
        await importer.write(em, outcome, true);
        throw TRIAL_IS_OVER;
      });
    }
  } catch (error) {
    complete = error === TRIAL_IS_OVER;
    if (!complete && file.rowIssues.length < MAX_FAULTS) file.headerIssues.push(...issuesOf(error));
  }
  const { header, workbook } = file.table;
  const rowIssues = file.rowIssues.toSorted((a, b) => Number(a.params.row) - Number(b.params.row));
  const refused = new Set(rowIssues.map(({ params }) => Number(params.row)));
  return {
    format: workbook ? 'xlsx' : 'csv',
    encoding: workbook ? null : (options.encoding ?? 'utf-8'),
    sheet: workbook?.sheet ?? null,
    sheets: workbook?.sheets ?? [],
    header_row: header.number,
    columns: columnsOf(file),
    ...importer.describe(),
    ...outcome.counts(refused),
    refused_rows: [...refused],
    hidden_rows: file.data.hidden,
    heading_rows: file.data.headings,
    examples: outcome.examples(refused),
    issues: [...file.headerIssues.slice(0, MAX_FAULTS), ...rowIssues],
    complete,
  };
}

/** A refusal of the file as a whole, such as for a new entity's name. Any other error is thrown again. */
function issuesOf(error: unknown): Issue[] {
  if (!(error instanceof TurnoError) || !['invalid_input', 'conflict', 'too_large'].includes(error.code))
    throw error;
  return error.issues.length > 0 ? error.issues : [{ path: '', ...error.problem, message: error.message }];
}

/** Those with a title, and those with something in their first rows. */
function columnsOf({ table, data, columns }: Importer['file']): ImportPreview['columns'] {
  const sample = data.rows.slice(0, SAMPLED_ROWS).map(unpack);
  const length = Math.max(...[table.header, ...sample].map(({ cells }) => cells.length));
  return Array.from({ length: Math.min(length, SHOWN_COLUMNS) }, (_, index) => ({
    number: index + 1,
    title: shown(table.header.cells[index]?.trim() ?? ''),
    field: columns.find((column) => column.index === index)?.field.key ?? null,
    hidden: table.workbook?.hiddenColumns.has(index) ?? false,
    examples: [...new Set(sample.map((row) => textOf(row, { index })))]
      .filter(Boolean)
      .slice(0, 3)
      .map(shown),
  })).filter(({ title, examples }) => title || examples.length > 0);
}
