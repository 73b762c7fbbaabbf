import { z } from 'zod';
import { FILE_OPTIONS } from '../../../core/csv/options.js';
import { timeZone } from '../../../platform/input.js';

export const importOptions = z
  .strictObject({
    ...FILE_OPTIONS,
    decimal: z.enum(['point', 'comma']).describe('"point" or "comma": the decimal mark of every number.'),
    date_order: z.enum(['dmy', 'mdy']).describe('"dmy" or "mdy": the order of a date such as 01/02/2027.'),
    earliest_year: z.coerce
      .number<string>()
      .int()
      .min(1000)
      .max(9000)
      .describe('For years of two digits. With 1950, 27 is 2027 and 85 is 1985.'),
    timezone: timeZone.describe('The zone of times that have no offset, such as America/Mexico_City.'),
    run_rules: z.stringbool().describe('With "false", the import sets off no business rules.'),
  })
  .partial();
export type ImportOptions = z.infer<typeof importOptions>;
