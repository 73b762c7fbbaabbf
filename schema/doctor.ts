import type { Finding as FindingRow } from '../src/ops/doctor/findings.js';
import { builder } from './builder.js';

const FindingStatus = builder.enumType('FindingStatus', {
  description: 'How a check came out.',
  values: {
    OK: { value: 'ok', description: 'It works.' },
    WARNING: { value: 'warning', description: 'The gateway works, but perhaps not as it was meant to.' },
    FAILED: { value: 'failed', description: 'It needs mending.' },
    SKIPPED: { value: 'skipped', description: 'It could not be checked.' },
  } as const,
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
