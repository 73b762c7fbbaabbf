import type { Finding as FindingRow } from '../src/ops/doctor/findings.js';
import { builder, enumOf } from './builder.js';

const FindingStatus = enumOf<FindingRow['status']>('FindingStatus', 'How a check came out.', {
  ok: 'It works.',
  warning: 'The gateway works, but perhaps not as it was meant to.',
  failed: 'It needs mending.',
  skipped: 'It could not be checked.',
});

const Finding = builder.objectRef<FindingRow>('Finding').implement({
  description: 'The result of one check of the server.',
  fields: (t) => ({
    check: t.exposeString('check', { description: 'What was checked, such as clock or public_url.' }),
    status: t.expose('status', { type: FindingStatus, description: 'How it came out.' }),
    message: t.exposeString('message', { description: 'What was found, and what to do about it.' }),
  }),
});

builder.mutationField('testServer', (t) =>
  t.field({
    type: [Finding],
    description:
      "Checks the gateway's clock, zone, public URL and own provider, and names its storage. It needs the root token.",
    resolve: (_, __, { use, caller }) => use.serverChecks.run(caller),
  }),
);
