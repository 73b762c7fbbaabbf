import { importResult, MAX_FILE_BYTES } from '../../core/csv/options.js';
import { importOptions } from '../../features/records/csv/options.js';
import { queryOf, type Route } from './route.js';

const params = { entity: "The entity's id, slug or name." };

export const RECORD_ROUTES: Route[] = [
  {
    name: 'importRecords',
    summary: 'Import a CSV file as records. With any fault, nothing is saved',
    method: 'POST',
    path: '/api/tenants/:slug/entities/:entity/import',
    status: 200,
    params,
    query: queryOf(importOptions.shape),
    upload: { mediaTypes: ['text/csv'], maxBytes: MAX_FILE_BYTES },
    response: importResult,
    handle: ({ use, caller, param, bytes, query }) =>
      use.csvImport.run(caller, param('entity'), bytes, query),
  },
  {
    name: 'exportRecords',
    summary: "Download an entity's records as a CSV file that can be imported again",
    method: 'GET',
    path: '/api/tenants/:slug/entities/:entity/export',
    status: 200,
    params,
    response: 'text/csv; charset=utf-8',
    handle: ({ use, caller, param }) => use.csvExport.run(caller, param('entity')),
  },
];
