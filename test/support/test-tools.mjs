import { z } from 'zod';
import { refusal } from '../../dist/src/platform/errors.js';

/** Tools of each kind, given to every agent. */
export function testTools(database) {
  const tools = [
    {
      name: 'save_note',
      description: 'Saves a note.',
      reaches: 'database',
      input: z.strictObject({
        text: z.string(),
        after: z.enum(['refuse', 'crash', 'hang', 'die']).optional(),
      }),
      async run({ text, after }, { contactId }, em) {
        await database().query('insert into test_notes values ($1, $2)', [contactId, text], em);
        if (after === 'refuse') throw refusal('conflict', 'note_refused', 'That note is not allowed.');
        if (after === 'crash') throw new Error('secret detail of a crash');
        if (after === 'die') process.kill(process.pid, 'SIGKILL');
        if (after === 'hang') await new Promise(() => {});
        return { result: { saved: text }, receipt: `Saved the note ${text}.` };
      },
    },
    {
      name: 'integration:test:call',
      description: "Posts to the test's own server, and gives its answer.",
      reaches: 'outside',
      input: z.strictObject({ port: z.int() }),
      async run({ port }, { idempotencyKey, signal }) {
        const response = await fetch(`http://127.0.0.1:${port}`, {
          method: 'POST',
          body: idempotencyKey,
          signal,
        });
        return { result: { answer: await response.text() } };
      },
    },
    {
      name: 'echo',
      description: 'Gives its arguments back.',
      reaches: 'outside',
      input: z.looseObject({}),
      run: async (input, { staff }) => ({ result: { ...input, staff } }),
    },
  ];
  return { tools: async () => tools };
}
