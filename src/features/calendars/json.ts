import type { Calendar } from './entities.js';

export function calendarJson({ id, resourceId, kind, name, error, readAt }: Calendar): object {
  return { id, resource_id: resourceId, kind, name, last_error: error ?? null, read_at: readAt };
}
