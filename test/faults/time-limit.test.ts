import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { TURN_LIMIT_MS } from '../../src/turns/turn-taker.js';
import { hang, lastUserText } from '../fakes/openai.js';
import { eventually, sharedWorld, textsSent } from '../support/gateway.js';
import { onPostgres } from '../support/machine.js';
import { USUAL_STORAGE } from '../support/storage.js';

const TOO_LONG = 'Sorry, this is taking longer than it should. Please try again in a moment.';
const hangsOnSlow = (body) =>
  lastUserText(body).startsWith('slow') ? hang() : `echo: ${lastUserText(body)}`;

describe('with the limit that ships', () => {
  const world = sharedWorld({ cli: ['serve'] });

  test('a turn whose model hangs ends at 60 s, while other conversations go on', {
    timeout: 120_000,
  }, async () => {
    const { agent, bot } = await world.botWith();
    world.provider.answer(hangsOnSlow);
    await bot.post(bot.text(1, 'slow'));
    await bot.post(bot.text(1, 'next'));
    await bot.post(bot.text(2, 'other'));
    expect(await textsSent(bot, 2, 1)).toEqual(['echo: other']);
    expect(bot.sent(1)).toEqual([]);

    expect(await textsSent(bot, 1, 2, 100_000)).toEqual([TOO_LONG, 'echo: next']);
    const [run] = (await world.root.runs(agent, 'inputMessage status durationMs')).filter(
      ({ inputMessage }) => inputMessage === 'slow',
    );
    expect(run.status).toBe('TIMEOUT');
    expect(TURN_LIMIT_MS).toBe(60_000);
    expect(run.durationMs).toBeGreaterThan(59_000);
  });
});

describe('with a short limit', () => {
  const world = sharedWorld({ turnLimitMs: 3000, testTools: true });

  test('an API message that cannot begin in time is withdrawn, and its key is free again', async () => {
    const agent = await world.root.createAgent();
    world.provider.answer(hangsOnSlow);
    const call = (message, headers?) =>
      world.root.request('POST', world.root.runPath(agent), { message, external_ref: 'ana' }, headers);

    const first = call('slow 1');
    await eventually(() => expect(lastUserText(world.provider.requests.at(-1).body)).toBe('slow 1'));
    // Half the limit, so that the second message begins well before its own wait is over, and the third well after.
    await sleep(1500);
    const second = call('slow 2');
    await eventually(async () => expect(await world.gateway.sql('select from inbox')).toHaveLength(2));
    const late = await call('late', { 'idempotency-key': 'k' });

    expect(late).toMatchObject({ status: 503, body: { error: { code: 'session_busy' } } });
    expect((await first).body).toMatchObject({ status: 'timeout', response: TOO_LONG });
    await second;
    expect((await call('again', { 'idempotency-key': 'k' })).body.response).toBe('echo: again');
    expect((await world.root.runs(agent)).map(({ inputMessage }) => inputMessage)).not.toContain('late');
  });

  test("a channel's message waits as long as it must", async () => {
    const { bot } = await world.botWith();
    world.provider.answer(hangsOnSlow);
    for (const text of ['slow 1', 'slow 2', 'patient']) await bot.post(bot.text(1, text));
    expect(await textsSent(bot, 1, 3)).toEqual([TOO_LONG, TOO_LONG, 'echo: patient']);
  });

  test.skipIf(USUAL_STORAGE === 'embedded')(
    'a turn whose apology the database does not take at first is not begun again, with a new limit',
    async () => {
      const { bot } = await world.botWith();
      world.provider.answer(hangsOnSlow);
      const calls = () =>
        world.provider.requests.filter(({ body }) => lastUserText(body) === 'slow and held');
      await bot.post(bot.text(1, 'slow and held'));
      await eventually(() => expect(calls()).toHaveLength(1));
      // It outlasts the limit, and then the 2 s that a commit waits for a row.
      await onPostgres('select from conversations for update; select pg_sleep(8)', world.database.url);
      expect(await textsSent(bot, 1, 1)).toEqual([TOO_LONG]);
      expect(calls()).toHaveLength(1);
    },
  );

  test('a tool that hangs is rolled back, and the customer is told of the write before it', async () => {
    const agent = await world.root.createAgent();
    const note = (input) => ({ name: 'save_note', arguments: input });
    world.provider.answer(() => ({ calls: [note({ text: 'kept' }), note({ text: 'lost', after: 'hang' })] }));
    const answer = await world.root.run(agent, 'two notes');
    expect(answer).toMatchObject({
      status: 'timeout',
      response: expect.stringMatching(/This part is done.*\n- Saved the note kept\.$/),
    });
    expect(await world.gateway.sql('select text from test_notes')).toEqual([{ text: 'kept' }]);
  });
});
