import type { Command } from 'commander';
import type { ImportResult } from '../../core/imports/options.js';
import type { ImportPreview, RowChange } from '../../sdk/import-preview.js';
import type { Api } from './api.js';
import { queryOf, repeated } from './command.js';
import { Failure } from './failure.js';
import { readBytes, writeOutput } from './input.js';
import { progress, uploadProgress } from './output.js';

/** The flags that every import has. */
export interface FileFlags {
  encoding?: string;
  sheet?: string;
  headerRow?: string;
  ignore?: string[];
  column?: string[];
  footerRows?: string;
  skipRows?: string;
  skipHidden?: boolean;
  preview?: boolean;
}

/** `column` describes the flag of that name. */
export function withFileFlags(
  command: Command,
  column = 'such as PVP:price, to read that column as that field',
): Command {
  return command
    .option('--preview', 'say what would be added, changed and refused, and save nothing')
    .option('--encoding <name>', 'such as windows-1252 or utf-16; UTF-8 if left out')
    .option('--sheet <name>', 'of a workbook that has several')
    .option('--header-row <number>', 'it is looked for if left out')
    .option('--ignore <header>', 'a column to leave out; repeat it for several', repeated)
    .option('--column <choice>', `${column}; repeat it for several`, repeated)
    .option('--footer-rows <number>', 'rows to leave out at the end, such as totals')
    .option('--skip-rows <numbers>', 'rows to leave out, such as 3,17')
    .option('--skip-hidden', "leave out a workbook's hidden and crossed-out rows");
}

/** Uploads a file to an import route or its preview, and gives the result with the text that tells it. */
export async function importFile(
  api: Api,
  { path, file }: { path: string; file: string },
  flags: FileFlags,
  options: Record<string, string | undefined>,
): Promise<[ImportResult, string]> {
  const { encoding, sheet, ignore, column, preview } = flags;
  const rows = {
    header_row: flags.headerRow,
    footer_rows: flags.footerRows,
    skip_rows: flags.skipRows,
    skip_hidden: flags.skipHidden?.toString(),
  };
  const query = queryOf({ encoding, sheet, ignore, column, ...rows, ...options });
  const bytes = await readBytes(file);
  const body = { bytes, type: 'application/octet-stream', onProgress: uploadProgress(file, bytes) };
  const send = <Answer>(to: string): Promise<Answer> =>
    api.upload<Answer>(to + query, body).finally(() => progress(''));
  if (preview) {
    const found = await send<ImportPreview>(`${path}/preview`);
    return [found, previewText(found)];
  }
  const result = await send<ImportResult>(path);
  return [
    result,
    `Created ${result.created}, updated ${result.updated}, unchanged ${result.unchanged}.${warningsText(result)}`,
  ];
}

function warningsText({
  cleared,
  kept_withdrawn: kept,
  hidden_rows: hidden,
}: Partial<ImportPreview>): string {
  return [
    cleared ? ` Saved values that blank cells erase: ${cleared}.` : '',
    hidden ? ` Rows that are hidden or crossed out, and that only --skip-hidden leaves out: ${hidden}.` : '',
    kept ? ` Consent stays withdrawn for ${kept}, though the file says yes.` : '',
  ].join('');
}

function previewText({ columns, fields, examples, issues, ...counts }: ImportPreview): string {
  const typeOf = (key: string): string | undefined => fields.find((field) => field.key === key)?.type;
  const changeText = ({ row, name, values }: RowChange): string =>
    `row ${row}, ${name}: ${values.map(({ field, before, after }) => `${field} ${JSON.stringify(before)} -> ${JSON.stringify(after)}`).join(', ')}`;
  const stopped = counts.complete ? '' : ' It stopped at these faults, so the counts are short.';
  return [
    ...columns.map(
      ({ number, title, field }) =>
        `#${number} ${title}: ${field ? `${field} (${typeOf(field)})` : 'left out'}`,
    ),
    ...examples.updated.map(changeText),
    ...issues.map(({ path, message }) => (path ? `${path}: ${message}` : message)),
    `Would create ${counts.created}, update ${counts.updated}, leave ${counts.unchanged} unchanged and refuse ${counts.refused_rows.length}.${warningsText(counts)}${stopped} Nothing was saved.`,
  ].join('\n');
}

/** The flags that every export has. */
export interface ExportFlags {
  output?: string;
  format?: string;
  timezone?: string;
}

export function withExportFlags(command: Command): Command {
  return command
    .option('-o, --output <file>', 'a file, in place of standard output')
    .option('--format <format>', 'csv or xlsx; csv unless the file ends in .xlsx')
    .option('--timezone <zone>', "of a workbook's times; the diary's if left out, or else UTC");
}

/** Saves what an export route gives. */
export async function exportFile(
  api: Api,
  path: string,
  { output, timezone, ...flags }: ExportFlags,
): Promise<void> {
  const format = flags.format ?? (/\.xlsx$/i.test(output ?? '') ? 'xlsx' : undefined);
  if (format === 'xlsx' && (output ?? '-') === '-' && process.stdout.isTTY)
    throw new Failure('usage', 'A workbook cannot be shown here. Name a file with -o.');
  writeOutput(output, await api.send('GET', path + queryOf({ format, timezone })));
}
