import { z } from 'zod';
import type { ImportPreview } from '../../sdk/import-preview.js';
import { importResult } from './options.js';

const value = z.union([z.string(), z.number(), z.boolean()]).nullable();
const changes = z.array(
  z.object({
    row: z.int(),
    name: z.string(),
    values: z.array(z.object({ field: z.string(), before: value, after: value })),
  }),
);

/** A preview, for the OpenAPI document. */
export const previewShape: z.ZodType<ImportPreview> = importResult.extend({
  format: z.enum(['csv', 'xlsx']),
  encoding: z.string().nullable(),
  sheet: z.string().nullable(),
  sheets: z.array(z.string()),
  header_row: z.int(),
  decimal: z.enum(['point', 'comma']).nullable(),
  date_order: z.enum(['dmy', 'mdy']).nullable(),
  columns: z.array(
    z.object({
      number: z.int(),
      title: z.string(),
      field: z.string().nullable(),
      hidden: z.boolean(),
      examples: z.array(z.string()),
    }),
  ),
  fields: z.array(
    z.object({ key: z.string(), label: z.string().nullable(), type: z.string(), unique: z.boolean() }),
  ),
  cleared: z.int(),
  refused_rows: z.array(z.int()),
  hidden_rows: z.int(),
  heading_rows: z.int(),
  examples: z.object({ created: changes, updated: changes }),
  issues: z.array(
    z.object({
      path: z.string(),
      code: z.string(),
      params: z.record(z.string(), z.union([value, z.array(z.union([z.string(), z.number()]))])),
      message: z.string(),
    }),
  ),
  complete: z.boolean(),
});
