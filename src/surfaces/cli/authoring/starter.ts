import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { program } from 'commander';
import { messageOf } from '../../../platform/errors.js';
import { slug as slugShape } from '../../../platform/slug.js';

const HANDLER = `import { defineAction, type IntegrationContext, IntegrationError } from 'turno-gateway/sdk';

interface Config {
  base_url: string;
  api_key: string;
}

export default defineAction(async (ctx: IntegrationContext<Config>, input: { text: string }) => {
  const notes = ctx.table<{ call_key: string; contact_id: string | null; remote_id: string }>('notes');
  // A call can be repeated after a crash, with the same key.
  const [earlier] = await notes.find({ call_key: ctx.idempotencyKey });
  if (earlier) return { id: earlier.remote_id };

  const { base_url, api_key } = await ctx.getConfig();
  const response = await fetch(new URL('/notes', base_url), {
    method: 'POST',
    headers: {
      Authorization: \`Bearer \${api_key}\`,
      'Content-Type': 'application/json',
      'Idempotency-Key': ctx.idempotencyKey,
    },
    body: JSON.stringify({ text: input.text }),
    signal: ctx.signal,
  });
  if (!response.ok) {
    throw new IntegrationError('The service did not take the note.', {
      statusCode: response.status,
      retryable: response.status === 429 || response.status >= 500,
    });
  }

  const { id } = await response.json();
  await notes.insert({ call_key: ctx.idempotencyKey, contact_id: ctx.contactId, remote_id: id });
  return { id };
});
`;

const MIGRATION = `-- Each tenant gets its own copy. Rows with a contact_id are exported and erased with that contact.
create table notes (
  call_key text primary key,
  contact_id uuid,
  remote_id text not null,
  created_at timestamptz not null default now()
);
`;

function starterFiles(slug: string): Record<string, string> {
  const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
  const note = { tool: 'save-note', input: { text: 'Call back on Monday' } };
  return {
    'turno-integration.json': json({
      slug,
      name: slug,
      version: '0.1.0',
      description: 'Saves notes in an outside service.',
      configSchema: {
        type: 'object',
        properties: {
          base_url: { type: 'string', format: 'uri', description: "The service's address." },
          api_key: { type: 'string', format: 'secret', description: "The service's API key." },
        },
        required: ['base_url', 'api_key'],
      },
      tools: [
        {
          slug: 'save-note',
          name: 'Save Note',
          description: 'Saves a note about the customer.',
          handler: 'tools/save-note.ts',
          inputSchema: {
            type: 'object',
            properties: { text: { type: 'string', minLength: 1, maxLength: 2000 } },
            required: ['text'],
            additionalProperties: false,
          },
        },
      ],
    }),
    'turno-integration.test.json': json({
      config: { base_url: 'https://api.example.com', api_key: 'a-made-up-key' },
      cases: [
        { ...note, responses: [{ status: 201, body: { id: 'n1' } }], result: { id: 'n1' } },
        { ...note, responses: [{ status: 401 }], error: 'did not take the note' },
      ],
    }),
    'tools/save-note.ts': HANDLER,
    'migrations/001-notes.sql': MIGRATION,
  };
}

export function writeStarter(slug: string, folder = slug): void {
  const [fault] = slugShape.safeParse(slug).error?.issues ?? [];
  if (fault) program.error(`turno: The slug is not valid: ${fault.message}.`);
  try {
    if (existsSync(folder) && readdirSync(folder).length > 0) throw new Error('it is not empty');
    for (const [name, text] of Object.entries(starterFiles(slug))) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
  } catch (error) {
    program.error(`turno: Cannot write to ${folder}: ${messageOf(error)}. Name another folder.`);
  }
  console.log(`Wrote ${folder}. Test it with: turno integration test ${folder}`);
}
