import { UNKNOWN_TYPE } from '../../core/files/file-type.js';
import { MAX_FILE_BYTES } from '../../core/files/store.js';
import { uploadInput } from '../../features/files/files.js';
import { fileJson, fileShape } from '../../features/files/json.js';
import { Download } from './download.js';
import type { Route } from './route.js';
import { queryOf } from './route.js';

export const FILE_ROUTES: Route[] = [
  {
    name: 'uploadFile',
    summary: "Store a file, to send it, to put it in a record, or to attach it to a customer's message",
    method: 'POST',
    path: '/api/tenants/:slug/files',
    status: 201,
    query: queryOf(uploadInput.shape),
    upload: { mediaTypes: [UNKNOWN_TYPE], maxBytes: MAX_FILE_BYTES },
    response: fileShape,
    async handle({ use, caller, query, headers, bytes }) {
      const file = await use.files.upload(caller, query, { bytes, statedType: headers['content-type'] });
      return fileJson(file, use.files);
    },
  },
  {
    name: 'downloadFile',
    summary: "Read a file's bytes",
    method: 'GET',
    path: '/api/tenants/:slug/files/:id',
    params: { id: "The file's id or name." },
    status: 200,
    response: UNKNOWN_TYPE,
    handle: async ({ use, caller, param, headers }) =>
      new Download(use.files, await use.files.open(caller, param('id')), headers.range),
  },
];
