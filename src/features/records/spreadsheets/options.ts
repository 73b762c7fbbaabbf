import { z } from 'zod';
import { FILE_OPTIONS } from '../../../core/imports/options.js';
import { timeZone } from '../../../platform/input.js';
import { entityInput } from '../entity-input.js';

export const importOptions = z
  .strictObject({
    ...FILE_OPTIONS,
    key: z
      .string()
      .max(300)
      .describe('A unique field, such as sku. A row changes the record that has its value there.'),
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

export const newTableOptions = importOptions.omit({ run_rules: true }).extend({
  name: entityInput.shape.name.describe('Of the new entity. Required.'),
  access: entityInput.shape.access.describe(
    'Required. "shared" shows the records to every customer, and "customer" only to staff and their owner.',
  ),
  key: z
    .string()
    .max(300)
    .describe('A column that is to be unique, so that later imports can update by it.')
    .optional(),
  column: FILE_OPTIONS.column
    .describe(
      '"CP:text" gives the column CP that type. "#3:" leaves the third column out. It can be repeated.',
    )
    .optional(),
});
