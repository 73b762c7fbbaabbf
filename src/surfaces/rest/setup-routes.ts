import { MAX_SETUP_MIB } from '../../core/setup/limits.js';
import { exportedShape, planShape } from '../../features/setup/json.js';
import { applyInput } from '../../features/setup/setups.js';
import { type Route, route } from './route.js';

/** Base64 and JSON's escapes make a body larger than its files. */
const APPLY = {
  method: 'POST',
  status: 200,
  maxBytes: 1.5 * MAX_SETUP_MIB * 2 ** 20,
  response: planShape,
} as const;

export const SETUP_ROUTES: Route[] = [
  {
    name: 'exportSetup',
    summary: "The tenant's set-up as files, with no secret and no customer's data",
    method: 'GET',
    path: '/api/tenants/:slug/setup',
    status: 200,
    response: exportedShape,
    handle: ({ use, caller }) => use.setups.export(caller),
  },
  route({
    ...APPLY,
    name: 'previewSetup',
    summary: 'Say what applying these files would change',
    path: '/api/tenants/:slug/setup/preview',
    body: applyInput,
    handle: ({ use, caller, body }) => use.setups.apply(caller, body, { preview: true }),
  }),
  route({
    ...APPLY,
    name: 'applySetup',
    summary: 'Make the tenant match these files, all or nothing',
    path: '/api/tenants/:slug/setup',
    body: applyInput,
    handle: ({ use, caller, body }) => use.setups.apply(caller, body),
  }),
];
