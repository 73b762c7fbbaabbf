import { expect, test } from 'vitest';
import { compileSchema } from '../../src/features/integrations/json-schema.js';
import { COSTLY, noise } from '../engine/noise.js';
import { business, field } from '../features/records/setup.js';
import { sharedWorld, textsSent } from '../support/gateway.js';

// Half of the 512 MB that the limits are meant for, so that smaller inputs show the same.
const world = sharedWorld({ model: false, env: { NODE_OPTIONS: '--max-old-space-size=256' } });

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const regex = (pattern) => ({ type: 'regex', pattern, response: 'Found' });
const APOLOGY = /couldn't answer just now/;

test('a message past the budget fails visibly, and others are answered meanwhile', async () => {
  const admin = await world.root.newTenant();
  const rules = times(15, () => regex(COSTLY));
  const { agent, bot } = await world.botWith({ rules, burst_window_ms: 100 }, admin);
  await bot.post(bot.text(1, noise(16_000)));
  expect((await admin.run(agent, 'room 101')).response).toBe('Found');
  expect(bot.sent(1)).toEqual([]);

  expect(await textsSent(bot, 1, 1, 80_000)).toEqual([expect.stringMatching(APOLOGY)]);
  expect(await admin.runs(agent, 'status reasonCode reason')).toContainEqual({
    status: 'ERROR',
    reasonCode: 'MATCH_LIMIT',
    reason: expect.stringMatching(/limit of work at rules\[\d+]/),
  });
});

test('150 regexes whose states never repeat fit in the heap, on long messages and on short ones', async () => {
  const admin = await world.root.newTenant();
  const rules = times(150, (n) => regex(`\\b(cita|turno|x${n})\\b.{0,100}\\d{4}\\b`));
  const agent = await admin.createAgent({ rules, fallback_mode: 'message' });
  const words = ['cita', 'turno', 'a', 'de'];
  expect((await admin.run(agent, noise(16_000, words))).response).toMatch(APOLOGY);
  for (let seed = 1; seed <= 7; seed++)
    expect((await admin.run(agent, noise(250, words, seed))).path).toBe('fallback');
  expect((await admin.run(agent, 'mi turno es el 1234')).response).toBe('Found');
});

test('a regex that is slow to compile works, or is refused with its reason', async () => {
  const admin = await world.root.newTenant();
  const agent = await admin.createAgent({ rules: [regex(`^${'[а-龥]'.repeat(6)}$`)] });
  expect((await admin.run(agent, 'Привет')).response).toBe('Found');
  await expect(admin.createAgent({ rules: [regex('a{1000}'.repeat(10))] })).rejects.toThrow(/too complex/);
});

// Indexing its 1,500,000 cells for search takes the embedded database half a minute of processor time.
test('a file of 100 columns is imported within the heap', { timeout: 270_000 }, async () => {
  const { define, upload, list } = await business(world);
  const keys = times(100, (n) => `c${n}`);
  await define(
    'wide',
    keys.map((key) => field(key)),
  );
  const rows = times(15_000, (n) => times(100, (m) => 100 + ((n + m) % 900)));
  expect((await upload('wide', [keys, ...rows].join('\n'))).body).toEqual({
    created: 15_000,
    updated: 0,
    unchanged: 0,
  });
  expect((await list('wide', { first: 1 })).nodes[0].data.c99).toBe(String(rows.at(-1)[99]));
});

test('rows far apart in a file swap a unique value, point at each other, and clash', async () => {
  const { define, upload, download } = await business(world);
  await define('parts', [
    field('sku', 'TEXT', { unique: true }),
    field('fits', 'RELATION', { entity: 'parts' }),
  ]);
  await upload('parts', ['sku', ...times(450, (n) => `s${n}`)].join('\n'));
  const read = async () =>
    (await download('parts'))
      .trim()
      .split('\r\n')
      .slice(1)
      .map((line) => line.split(',').slice(0, 3));
  const rows = await read();
  const [first, last] = [rows[0], rows.at(-1)];
  [first[1], first[2], last[1], last[2]] = [last[1], last[0], first[1], first[1]];
  const file = () => ['id,sku,fits', ...rows].join('\n');
  expect((await upload('parts', file())).body).toEqual({ created: 0, updated: 2, unchanged: 448 });
  // A name means the record that had it before the import.
  last[2] = first[0];
  expect(await read()).toEqual(rows);

  first[1] = 'same';
  last[1] = 'same';
  expect((await upload('parts', file())).body.error.message).toMatch(
    /row 451.*must be unique, and row 2 has it/,
  );
});

test("a schema's pattern that backtracks for ever is stopped, and still checks other values", () => {
  const check = compileSchema({ type: 'string', pattern: '^(?=a)(a+)+$' });
  expect(check(`${'a'.repeat(60)}!`)).toEqual([
    { path: '', code: 'slow_schema', params: {}, message: expect.stringMatching(/takes too long/) },
  ]);
  expect(check('aaa')).toEqual([]);
  expect(check('b')).toEqual([
    {
      path: '',
      code: 'schema_mismatch',
      params: { keyword: 'pattern' },
      message: expect.stringMatching(/must match pattern/),
    },
  ]);
});
