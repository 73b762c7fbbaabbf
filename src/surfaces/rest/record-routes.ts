import { importResult } from '../../core/imports/options.js';
import { newTableResult } from '../../features/records/spreadsheets/import.js';
import { importOptions, newTableOptions } from '../../features/records/spreadsheets/options.js';
import type { Route } from './route.js';
import { EXPORT, importRoutes } from './spreadsheet-routes.js';

const path = '/api/tenants/:slug/entities';
const params = { entity: "The entity's id, slug or name." };

export const RECORD_ROUTES: Route[] = [
  ...importRoutes({
    name: 'importRecords',
    summary: 'Import a CSV file or an .xlsx workbook as records. With any fault, nothing is saved',
    path: `${path}/:entity/import`,
    status: 200,
    params,
    options: importOptions,
    response: importResult,
    handle: ({ use, caller, param, bytes, query }) =>
      use.recordImport.run(caller, param('entity'), bytes, query),
    preview: ({ use, caller, param, bytes, query }) =>
      use.recordImport.preview(caller, param('entity'), bytes, query),
  }),
  ...importRoutes({
    name: 'importEntity',
    summary: 'Make a new entity of a CSV file or an .xlsx workbook, with a field for each column',
    path: `${path}/import`,
    status: 201,
    options: newTableOptions,
    response: newTableResult,
    handle: ({ use, caller, bytes, query }) => use.recordImport.runAsTable(caller, bytes, query),
    preview: ({ use, caller, bytes, query }) => use.recordImport.previewAsTable(caller, bytes, query),
  }),
  {
    ...EXPORT,
    name: 'exportRecords',
    summary: "Download an entity's records as a CSV file or a workbook that can be imported again",
    path: `${path}/:entity/export`,
    params,
    handle: ({ use, caller, param, query }) => use.recordExport.run(caller, param('entity'), query),
  },
];
