import { z } from 'zod';
import { FILE_STATUSES, type StoredFile } from '../../core/files/entities.js';

export const fileShape = z.object({
  id: z.uuid(),
  name: z.string(),
  mime_type: z.string(),
  size: z.int().describe('In bytes.'),
  status: z.enum(FILE_STATUSES),
  reason: z.string().nullable().describe('Why it was not kept, or not transcribed.'),
  url: z.string().nullable().describe('Opens it with no token, for at least an hour.'),
  description: z.string().nullable(),
  contact_id: z.uuid().nullable(),
  transcript: z.string().nullable(),
  created_at: z.iso.datetime(),
});
export type FileJson = z.infer<typeof fileShape>;

export function fileJson(file: StoredFile, links: { url(file: StoredFile): string | null }): FileJson {
  const { id, name, size, status } = file;
  return {
    id,
    name,
    mime_type: file.mimeType,
    size,
    status,
    reason: file.problem?.message ?? null,
    url: links.url(file),
    description: file.description ?? null,
    contact_id: file.contactId ?? null,
    transcript: file.transcript ?? null,
    created_at: file.createdAt.toISOString(),
  };
}
