import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Gateway } from '../../support/gateway.js';
import { scratchFolder } from '../../support/storage.js';

export const SECRET = 'sk/Live+9f8e7d6c5b4a';

export function writeFiles(files, folder = scratchFolder()) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return folder;
}

/** The files of an integration with one tool, `run`, whose handler has this body. */
export const integration = (slug, body, manifest = {}, tool = {}) => ({
  'turno-integration.json': {
    slug,
    name: slug,
    version: '1.0.0',
    configSchema: {
      type: 'object',
      properties: { key: { type: 'string', format: 'secret' }, url: { type: 'string' } },
    },
    tools: [
      {
        slug: 'run',
        name: 'Run',
        description: 'Runs.',
        handler: 'run.ts',
        inputSchema: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
        ...tool,
      },
    ],
    ...manifest,
  },
  'run.ts': `import { defineAction, IntegrationError } from 'turno-gateway/sdk';
    export default defineAction(async (ctx, { text }: { text: string }) => { ${body} });`,
});

export async function turno(cli, env = {}) {
  const command = new Gateway(env, { cli }).launch();
  return { code: await command.exited, output: command.output };
}
