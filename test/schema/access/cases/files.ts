import { cases } from '../table.js';

export default cases({
  fixtures: (admin) =>
    admin.rest('POST', `/api/tenants/${admin.tenant}/files?name=hours.txt`, 'Open on Mondays.'),
  rows: {
    'Query.file': { role: 'operator', call: ({ id }) => `{ file(file: "${id}") { name url } }` },
    'Query.files': {
      role: 'operator',
      namesNothing: true,
      call: () => '{ files { totalCount nodes { id } } }',
    },
    'Query.fileStorage': {
      role: 'operator',
      namesNothing: true,
      call: () => '{ fileStorage { usedBytes } }',
    },
    'Mutation.fetchFileAgain': {
      role: 'operator',
      call: ({ id }) => `mutation { fetchFileAgain(file: "${id}") { status } }`,
    },
    'Mutation.deleteFile': { role: 'admin', call: ({ id }) => `mutation { deleteFile(file: "${id}") }` },
    'POST /api/tenants/{slug}/files': {
      role: 'run',
      namesNothing: true,
      call: () => ({
        body: 'Closed.',
        headers: { 'content-type': 'text/plain' },
        query: { name: 'new.txt' },
      }),
    },
    'GET /api/tenants/{slug}/files/{id}': { role: 'operator', call: ({ id }) => ({ params: { id } }) },
  },
  open: {
    run: {
      Reply: 'files location',
      File: 'id name mimeType size url status reason problem transcript description contactId createdAt',
      Location: 'latitude longitude name address',
      Problem: 'code params message',
    },
    operator: { TranscriptEntry: 'files location', FileStorage: 'usedBytes maxBytes' },
  },
});
