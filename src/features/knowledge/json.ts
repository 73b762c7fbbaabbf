import { z } from 'zod';
import { type Document, FORMATS } from './entities.js';

/** A document as REST, MCP and the CLI show it, without its content. */
export const documentShape = z.object({
  id: z.uuid(),
  title: z.string(),
  format: z.enum(FORMATS),
  language: z.string().nullable(),
  url: z.string().nullable(),
  passage_count: z.int(),
  warning: z.string().nullable(),
  sheet: z.string().nullable(),
  refresh_hours: z.int().nullable(),
  fetched_at: z.iso.datetime().nullable(),
  refresh_error: z.string().nullable(),
  created_at: z.iso.datetime(),
  updated_at: z.iso.datetime(),
});
export type DocumentJson = z.infer<typeof documentShape>;

export function documentJson(document: Document): DocumentJson {
  return {
    id: document.id,
    title: document.title,
    format: document.format,
    language: document.language ?? null,
    url: document.url ?? null,
    passage_count: document.passageCount,
    warning: document.warning ?? null,
    sheet: document.sheet ?? null,
    refresh_hours: document.refreshHours ?? null,
    fetched_at: document.fetchedAt?.toISOString() ?? null,
    refresh_error: document.refreshProblem?.message ?? null,
    created_at: document.createdAt.toISOString(),
    updated_at: document.updatedAt.toISOString(),
  };
}
