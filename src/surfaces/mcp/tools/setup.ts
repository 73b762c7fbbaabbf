import { z } from 'zod';
import { applyInput, copyInput } from '../../../features/setup/setups.js';
import { action, type Tool } from '../tool.js';

export const setupTool: Tool = {
  name: 'setup',
  title: "A tenant's whole set-up as files, to keep in git or to start another tenant from",
  guide:
    'Preview first, and show the user the changes. Files that you leave out are left alone unless you allow "delete", so one changed file can be sent alone, with those that it names.',
  actions: {
    export: action({
      summary: "Agents, entities, the diary, documents and the rest, with no secret and no customer's data.",
      readOnly: true,
      takes: {
        under: z.string().optional().describe('Only the files whose path starts with this, such as agents/.'),
      },
      async run({ use, caller }, { under = '' }) {
        const { files, ...rest } = await use.setups.export(caller);
        return { files: files.filter(({ path }) => path.startsWith(under)), ...rest };
      },
    }),
    preview: action({
      summary: 'What apply would change. It runs the checks, and keeps nothing.',
      passes: applyInput.shape,
      run: ({ use, caller }, _own, input) => use.setups.apply(caller, input, { preview: true }),
    }),
    apply: action({
      summary: 'Makes the tenant match the files, all or nothing, and publishes their agents.',
      passes: applyInput.shape,
      run: ({ use, caller }, _own, input) => use.setups.apply(caller, input),
    }),
    preview_copy: action({
      summary: 'What copy would change.',
      passes: copyInput.shape,
      run: ({ use, caller }, _own, input) => use.setups.copy(caller, input, { preview: true }),
    }),
    copy: action({
      summary: "Applies another tenant's set-up to this one. It needs the root token.",
      passes: copyInput.shape,
      run: ({ use, caller }, _own, input) => use.setups.copy(caller, input),
    }),
  },
};
