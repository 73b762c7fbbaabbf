import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import { tenantRow } from '../../platform/columns.js';
import type { Problem } from '../../sdk/problem.js';

export const FORMATS = ['text', 'markdown', 'html', 'pdf', 'docx', 'xlsx'] as const;
export type Format = (typeof FORMATS)[number];
/** The formats that are bytes, and no text. */
export type FileFormat = 'pdf' | 'docx' | 'xlsx';

export function isFileFormat(format: Format): format is FileFormat {
  return format === 'pdf' || format === 'docx' || format === 'xlsx';
}

/** A text that agents can search. Its passages are written and read in bulk, by the SQL of `passage-store.ts`. */
export const Document = defineEntity({
  name: 'Document',
  tableName: 'documents',
  properties: (p) => ({
    ...tenantRow,
    title: p.text(),
    format: p.text().$type<Format>(),
    language: p.text().nullable(),
    url: p.text().nullable(),
    content: p.text().lazy(true, false),
    /** The messages of `warnings`, as one text. */
    warning: p.text().nullable(),
    warnings: p.json<Problem[]>(),
    /** Which of a workbook's sheets were asked for. */
    sheet: p.text().nullable(),
    refreshHours: p.integer().nullable(),
    /** When its URL last gave a text. */
    fetchedAt: p.datetime().nullable(),
    /** Why the last refresh failed, if it did. */
    refreshProblem: p.json<Problem>().nullable(),
    passageCount: p.integer(),
    updatedAt: p.datetime(),
  }),
});
export type Document = InferEntity<typeof Document>;
