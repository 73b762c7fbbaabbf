import { cases } from '../table.js';

const MANIFEST = { path: 'turno.json', text: '{"format": 1}' };
const FILES = `[{ path: "${MANIFEST.path}", text: ${JSON.stringify(MANIFEST.text)} }]`;
const own = { role: 'admin', namesNothing: true } as const;

export default cases({
  async fixtures(admin) {
    await admin.createAgent();
    return { tenant: admin.tenant };
  },
  rows: {
    'Query.setup': { ...own, call: () => '{ setup { files { path } } }' },
    'Mutation.previewSetup': {
      ...own,
      call: () => `mutation { previewSetup(files: ${FILES}) { changes { name } } }`,
    },
    'Mutation.applySetup': {
      ...own,
      call: () => `mutation { applySetup(files: ${FILES}) { changes { name } } }`,
    },
    'Mutation.previewSetupCopy': {
      role: 'admin',
      call: ({ tenant }) => `mutation { previewSetupCopy(from: "${tenant}") { applied } }`,
    },
    'Mutation.copySetup': {
      role: 'admin',
      call: ({ tenant }) => `mutation { copySetup(from: "${tenant}") { applied } }`,
    },
    'GET /api/tenants/{slug}/setup': { ...own, call: () => ({}) },
    'POST /api/tenants/{slug}/setup': { ...own, call: () => ({ body: { files: [MANIFEST] } }) },
    'POST /api/tenants/{slug}/setup/preview': { ...own, call: () => ({ body: { files: [MANIFEST] } }) },
  },
});
