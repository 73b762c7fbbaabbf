import { z } from 'zod';

export const MAX_FILE_BYTES = 20 * 1024 * 1024;
export const MAX_ROWS = 50_000;

/** The options that every CSV import has. */
export const FILE_OPTIONS = {
  encoding: z.string().max(40).describe('Such as windows-1252 or utf-16. UTF-8 if left out.'),
  ignore: z
    .union([z.string(), z.array(z.string())])
    .describe('The header of a column to leave out. For several, repeat it in a URL or give a list.'),
  footer_rows: z.coerce
    .number<string>()
    .int()
    .min(0)
    .describe('How many rows to leave out at the end, such as totals.'),
};

/** How many rows a CSV import added, changed, and left as they were. */
export const importResult = z.object({ created: z.int(), updated: z.int(), unchanged: z.int() });
export type ImportResult = z.infer<typeof importResult>;
