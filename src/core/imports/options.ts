import { z } from 'zod';
import { says, timeZone } from '../../platform/input.js';

export const MAX_FILE_BYTES = 20 * 1024 * 1024;
export const MAX_ROWS = 50_000;

export const MEDIA_TYPES = {
  csv: 'text/csv',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
};

const oneOrSeveral = z.union([z.string(), z.array(z.string())]);

/** The options that every import has. */
export const FILE_OPTIONS = {
  encoding: z.string().max(40).describe('Of a CSV file, such as windows-1252 or utf-16. UTF-8 if left out.'),
  sheet: z.string().max(100).describe('Of a workbook that has several: its name, or its number from 1.'),
  header_row: z.coerce
    .number<string>()
    .int()
    .min(1)
    .max(1000)
    .describe("The header's row. It is looked for if left out."),
  ignore: oneOrSeveral.describe(
    'The header of a column to leave out. For several, repeat it in a URL or give a list.',
  ),
  column: oneOrSeveral.describe(
    '"PVP:price" reads the column PVP as the field price. "#3:" leaves the third column out. It can be repeated.',
  ),
  footer_rows: z.coerce
    .number<string>()
    .int()
    .min(0)
    .describe('How many rows to leave out at the end, such as totals.'),
  skip_rows: z
    .string()
    .max(10_000)
    .regex(/^\d+(, ?\d+)*$/, says('bad_row_list', 'must be row numbers, such as 3,17'))
    .describe('Rows to leave out, such as 3,17.'),
  skip_hidden: z
    .stringbool()
    .describe('With "true", the hidden and crossed-out rows of a workbook are left out.'),
};
export type FileOptions = Partial<z.output<z.ZodObject<typeof FILE_OPTIONS>>>;

export const exportOptions = z
  .object({
    format: z.enum(['csv', 'xlsx']).describe('"csv" or "xlsx". CSV if left out.'),
    timezone: timeZone.describe(
      "Of a workbook's times. If left out, that of the diary's first resource, or else UTC.",
    ),
  })
  .partial();

/** How many rows an import added, changed, and left as they were. */
export const importResult = z.object({
  created: z.int(),
  updated: z.int(),
  unchanged: z.int(),
  cleared: z.int().optional().describe('How many saved values blank cells erased, if any.'),
  kept_withdrawn: z
    .int()
    .optional()
    .describe('Contacts whose withdrawal of consent stands, though the file says yes.'),
});
export type ImportResult = z.infer<typeof importResult>;
