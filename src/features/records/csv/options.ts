import { z } from 'zod';
import { timeZone } from '../../../platform/input.js';

export const MAX_FILE_BYTES = 20 * 1024 * 1024;
export const MAX_ROWS = 50_000;

export const importOptions = z
  .strictObject({
    encoding: z.string().max(40).describe('Such as windows-1252 or utf-16. UTF-8 if left out.'),
    decimal: z.enum(['point', 'comma']).describe('"point" or "comma": the decimal mark of every number.'),
    date_order: z.enum(['dmy', 'mdy']).describe('"dmy" or "mdy": the order of a date such as 01/02/2027.'),
    earliest_year: z.coerce
      .number<string>()
      .int()
      .min(1000)
      .max(9000)
      .describe('For years of two digits. With 1950, 27 is 2027 and 85 is 1985.'),
    timezone: timeZone.describe('The zone of times that have no offset, such as America/Mexico_City.'),
    ignore: z
      .union([z.string(), z.array(z.string())])
      .describe('The header of a column to leave out. For several, repeat it in a URL or give a list.'),
    footer_rows: z.coerce
      .number<string>()
      .int()
      .min(0)
      .describe('How many rows to leave out at the end, such as totals.'),
    run_rules: z.stringbool().describe('With "false", the import sets off no business rules.'),
  })
  .partial();
export type ImportOptions = z.infer<typeof importOptions>;
