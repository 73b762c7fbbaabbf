import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import { tenantRow } from '../../platform/columns.js';

export const FORMATS = ['text', 'markdown', 'html', 'pdf'] as const;
export type Format = (typeof FORMATS)[number];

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
    warning: p.text().nullable(),
    passageCount: p.integer(),
    updatedAt: p.datetime(),
  }),
});
export type Document = InferEntity<typeof Document>;
