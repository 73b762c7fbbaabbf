import { z } from 'zod';
import { PERMISSIONS, SETUP_KINDS } from '../../core/setup/part.js';
import { ACTIONS } from './changes.js';
import { setupFile } from './folder.js';

// The use cases' results are JSON as they are. These describe them for the OpenAPI document.

const problem = z.object({
  code: z.string(),
  params: z.record(z.string(), z.unknown()),
  message: z.string(),
});

export const exportedShape = z.object({
  files: z.array(setupFile),
  secrets: z.array(z.string()).describe('The names of the secrets that were left out.'),
  notes: z.array(problem.extend({ path: z.string() })),
});

export const planShape = z.object({
  applied: z.boolean().describe('False for a preview, and when nothing differs.'),
  changes: z.array(
    z.object({
      action: z.enum(ACTIONS).describe('"keep" is for what the files lack, unless "delete" is allowed.'),
      kind: z.enum(SETUP_KINDS),
      name: z.string(),
      fields: z.array(z.string()),
      diff: z.array(z.string()),
      effects: z.array(problem.extend({ needs: z.enum(PERMISSIONS).nullable() })),
    }),
  ),
  needs: z.array(z.enum(PERMISSIONS)).describe('What must yet be allowed for it to go ahead.'),
  secrets: z.array(z.string()).describe('The names of the secrets yet to be filled in.'),
  checks_passed: z.int(),
  digest: z.string().describe('Stands for these changes, as "expect".'),
});
