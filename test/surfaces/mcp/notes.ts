import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../support/storage.js';

const MANIFEST = {
  slug: 'notes',
  name: 'Notes',
  version: '1.0.0',
  description: 'Takes notes.',
  configSchema: {
    type: 'object',
    properties: { key: { type: 'string', format: 'secret' }, deskName: { type: 'string' } },
    required: ['key'],
  },
  tools: [
    {
      slug: 'take',
      name: 'Take',
      description: 'Takes one.',
      handler: 'take.ts',
      inputSchema: { type: 'object' },
    },
  ],
};

const HANDLER = `import { defineAction } from 'turno-gateway/sdk';
export default defineAction(async (ctx) => ({ desk: (await ctx.getConfig()).deskName }));`;

/** A folder of integrations with one, `notes`, which has a secret and calls nothing. */
export function notesFolder() {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'notes'));
  writeFileSync(join(folder, 'notes/turno-integration.json'), JSON.stringify(MANIFEST));
  writeFileSync(join(folder, 'notes/take.ts'), HANDLER);
  return folder;
}
