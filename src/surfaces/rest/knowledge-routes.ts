import type { Upload } from '../../features/knowledge/documents.js';
import { FORMATS } from '../../features/knowledge/entities.js';
import { documentJson, documentShape } from '../../features/knowledge/json.js';
import { MAX_FILE_MIB } from '../../features/knowledge/limits.js';
import { FORMAT_OF_MEDIA_TYPE } from '../../features/knowledge/reading/source.js';
import type { Call, Route } from './route.js';

function fileOf({ bytes, headers }: Call): Upload {
  return { bytes, contentType: headers['content-type'] };
}

const UPLOAD = {
  method: 'POST',
  upload: { mediaTypes: [...FORMAT_OF_MEDIA_TYPE.keys()], maxBytes: MAX_FILE_MIB * 2 ** 20 },
  query: {
    title: 'What the document is called. A new one may leave it out if the file has a title of its own.',
    language: 'es or en. Worked out for each passage if left out.',
    format: `One of ${FORMATS.join(', ')}. It overrules the Content-Type.`,
    sheet: 'For a workbook with several sheets: the name of one, or all.',
  },
  response: documentShape,
} satisfies Partial<Route>;

export const KNOWLEDGE_ROUTES: Route[] = [
  {
    ...UPLOAD,
    name: 'uploadDocument',
    summary: 'Add a text, Markdown, HTML, PDF, Word or Excel file to the knowledge that agents search',
    path: '/api/tenants/:slug/documents',
    status: 201,
    handle: async (call) => documentJson(await call.use.documents.add(call.caller, call.query, fileOf(call))),
  },
  {
    ...UPLOAD,
    name: 'replaceDocument',
    summary: "Put a file in place of a document's content",
    path: '/api/tenants/:slug/documents/:document',
    params: { document: "The document's id." },
    status: 200,
    handle: async (call) =>
      documentJson(
        await call.use.documents.replace(call.caller, call.param('document'), call.query, fileOf(call)),
      ),
  },
];
