import type { z } from 'zod';
import { exportOptions, MAX_FILE_BYTES, MEDIA_TYPES } from '../../core/imports/options.js';
import { previewShape } from '../../core/imports/preview-shape.js';
import { queryOf, type Route } from './route.js';

/** What every export route has. */
export const EXPORT = {
  method: 'GET',
  status: 200,
  query: queryOf(exportOptions.shape),
  response: `${MEDIA_TYPES.csv}; charset=utf-8`,
  formats: { xlsx: MEDIA_TYPES.xlsx },
} satisfies Partial<Route>;

/** An import route, and under it `/preview`, which takes the same file and options. */
export function importRoutes({
  options,
  preview,
  ...route
}: Omit<Route, 'method' | 'query' | 'upload'> & { options: z.ZodObject; preview: Route['handle'] }): Route[] {
  const upload = { mediaTypes: Object.values(MEDIA_TYPES), maxBytes: MAX_FILE_BYTES };
  const real: Route = { ...route, method: 'POST', query: queryOf(options.shape), upload };
  return [
    real,
    {
      ...real,
      name: `preview${route.name.replace(/^./, (letter) => letter.toUpperCase())}`,
      summary: `Say what ${route.name} would add, change and refuse. Nothing is saved`,
      path: `${route.path}/preview`,
      status: 200,
      response: previewShape,
      handle: preview,
    },
  ];
}
