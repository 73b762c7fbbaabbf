import type { Command } from 'commander';
import type { ImportResult } from '../../core/csv/options.js';
import type { Api } from './api.js';
import { queryOf, repeated } from './command.js';
import { readBytes } from './input.js';
import { progress, uploadProgress } from './output.js';

/** The flags that every CSV import has. */
export interface FileFlags {
  encoding?: string;
  ignore?: string[];
  footerRows?: string;
}

export function withFileFlags(command: Command): Command {
  return command
    .option('--encoding <name>', 'such as windows-1252 or utf-16; UTF-8 if left out')
    .option('--ignore <header>', 'a column to leave out; repeat it for several', repeated)
    .option('--footer-rows <number>', 'rows to leave out at the end, such as totals');
}

/** Uploads a file to an import route, and gives the result with the line that tells it. */
export async function importCsv(
  api: Api,
  { path, file }: { path: string; file: string },
  { encoding, ignore, footerRows }: FileFlags,
  options: Record<string, string | undefined>,
): Promise<[ImportResult, string]> {
  const query = queryOf({ encoding, ignore, footer_rows: footerRows, ...options });
  const bytes = await readBytes(file);
  const onProgress = uploadProgress(file, bytes);
  const result = await api.upload<ImportResult>(`${path}${query}`, { bytes, type: 'text/csv', onProgress });
  progress('');
  return [result, `Created ${result.created}, updated ${result.updated}, unchanged ${result.unchanged}.`];
}
