import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from 'redis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { lastUserText } from '../fakes/openai.js';
import { business, field } from '../features/records/setup.js';
import { gate } from '../support/gate.js';
import { eventually, ownWorld, sharedWorld, textsSent } from '../support/gateway.js';
import { holdLock } from '../support/locks.js';
import { makeReadOnly, makeWritable } from '../support/read-only.js';
import { dataFolder, freePort, hasServers, scratchFolder } from '../support/storage.js';

const NOTE = { calls: [{ name: 'save_note', arguments: { text: 'milk' } }] };
/** What the fake provider charges for a call. */
const TOKENS = 15;

const readiness = async (world) => (await world.root.request('GET', '/readyz')).body;
const becomes = (world, state) => eventually(async () => expect(await readiness(world)).toMatchObject(state));
const spent = async (admin) => (await admin.graphql('{ tenant { tokensThisMonth } }')).tenant.tokensThisMonth;
const logged = (world, text) => world.gateway.output.split('\n').filter((line) => line.includes(text));

describe.skipIf(!hasServers)('on servers', () => {
  const world = sharedWorld({ storage: 'servers', testTools: true, turnLimitMs: 5000 });
  const callsAfter = (from) => world.provider.requests.length - from;

  test('while the database is read-only no paid call is repeated, every token counts, and it is said once', async () => {
    const { admin, define, create, rows } = await business(world);
    const { bot } = await world.botWith({}, admin);
    await define('tickets', [field('text'), field('summary')]);
    await admin.graphql(`mutation {
      createPromptTemplate(input: { name: "sum", prompt: "{{text}}" }) { id }
      createBusinessRule(input: { entity: "tickets", name: "Sum up", events: [CREATE],
        actions: [{ type: AI_CALL, promptTemplate: "sum", field: "summary" }] }) { id } }`);
    const model = gate();
    world.provider.answer(async (body) => {
      await model.passed;
      return lastUserText(body) === 'note' && body.messages.at(-1).role !== 'tool' ? NOTE : 'Done';
    });
    const from = world.provider.requests.length;
    const chats = Array.from({ length: 10 }, (_, index) => index + 1);
    await create('tickets', { text: 'a ticket' });
    await eventually(() => expect(callsAfter(from)).toBe(1));
    for (const chat of chats) await bot.post(bot.text(chat, chat === 1 ? 'note' : 'hello'));
    await eventually(() => expect(callsAfter(from)).toBe(11));

    await makeReadOnly(world.database);
    onTestFinished(() => makeWritable(world.database));
    model.open();
    await becomes(world, { status: 'unavailable', database: false, reason: 'The database is read-only.' });
    expect(await bot.post(bot.text(11, 'refused'))).toBe(503);
    // Longer than a turn may take, and than several sweeps.
    await sleep(5500);
    await makeWritable(world.database);

    for (const chat of chats) expect(await textsSent(bot, chat, 1)).toEqual(['Done']);
    await eventually(async () => expect(await rows('tickets')).toMatchObject([{ summary: 'Done' }]));
    await becomes(world, { status: 'ok' });
    expect(callsAfter(from)).toBe(12);
    await eventually(async () => expect(await spent(admin)).toBe(12 * TOKENS));
    expect(logged(world, 'read-only')).toHaveLength(1);
    expect(logged(world, 'The database works again')).not.toEqual([]);
  });

  test("a turn's limit spans its attempts at a locked row, and its run says so", async () => {
    const agent = await world.root.createAgent();
    world.provider.answer(() => NOTE);
    await holdLock(world, 'lock table test_notes');
    const from = world.provider.requests.length;

    expect(await world.root.run(agent, 'note')).toMatchObject({ status: 'timeout' });
    expect(callsAfter(from)).toBe(1);
    const [run] = await world.root.runs(agent, 'durationMs steps { error durationMs }');
    expect(run.durationMs).toBeGreaterThanOrEqual(5000);
    expect(run.steps[1].error).toContain('locked by another session');
    expect(run.steps[1].durationMs).toBeGreaterThan(2000);
  });

  test('a locked table is an outage, and the turn that waited for it is not paid for twice', async () => {
    const { bot } = await world.botWith();
    const model = gate();
    world.provider.answer(() => model.passed.then(() => 'Done'));
    const from = world.provider.requests.length;
    await bot.post(bot.text(1, 'hello'));
    await eventually(() => expect(callsAfter(from)).toBe(1));
    const unlock = await holdLock(world, 'lock table runs');
    model.open();
    await becomes(world, { status: 'unavailable', reason: expect.stringContaining('locked') });
    await unlock();
    expect(await textsSent(bot, 1, 1)).toEqual(['Done']);
    expect(callsAfter(from)).toBe(1);
  });

  test('an answer is kept although Redis lost its lock meanwhile', async () => {
    const { bot } = await world.botWith();
    const model = gate();
    world.provider.answer(() => model.passed.then(() => 'Done'));
    const from = world.provider.requests.length;
    await bot.post(bot.text(1, 'hello'));
    await eventually(() => expect(callsAfter(from)).toBe(1));
    const redis = await createClient({ url: world.redis.url }).connect();
    onTestFinished(() => redis.destroy());
    await redis.sendCommand(['REPLICAOF', '127.0.0.1', String(await freePort())]);
    await becomes(world, { status: 'degraded', reason: expect.stringMatching(/read-only|replica/i) });
    model.open();
    await redis.sendCommand(['REPLICAOF', 'NO', 'ONE']);
    expect(await textsSent(bot, 1, 1)).toEqual(['Done']);
    expect(callsAfter(from)).toBe(1);
  });
});

describe('on either storage', () => {
  const world = sharedWorld();

  test('the tokens of a turn that was overtaken are counted too', async () => {
    const admin = await world.root.newTenant();
    const { bot } = await world.botWith({}, admin);
    const model = gate();
    world.provider.answer(() => model.passed.then(() => 'Done'));
    await bot.post(bot.text(1, 'hello'));
    await eventually(() => expect(world.provider.requests).toHaveLength(1));
    await world.gateway.sql('update conversations set revision = revision + 1');
    model.open();
    await textsSent(bot, 1, 1);
    expect(await spent(admin)).toBe(2 * TOKENS);
  });

  test.for([
    ['forward', 3_600_000],
    ['back', -3_600_000],
  ])('a call is answered, and timed truly, while the clock jumps an hour %s', async ([, jumpMs]) => {
    const agent = await world.root.createAgent();
    world.provider.answer(async () => {
      await world.gateway.jumpClock(jumpMs);
      // The caller looks for its run each second.
      await sleep(1200);
      return 'Done';
    });
    expect(await world.root.run(agent, 'hello')).toMatchObject({ status: 'success', response: 'Done' });
    const [run] = await world.root.runs(agent, 'durationMs steps { durationMs }');
    for (const { durationMs } of [run, ...run.steps])
      expect(durationMs).toSatisfy((ms) => ms > 1000 && ms < 60_000);
  });
});

test('a full disk under the embedded database is an outage with its cause, which ends when there is room', async ({
  skip,
}) => {
  const disk = scratchFolder();
  const { status } = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=100m', 'turno-test', disk]);
  skip(status !== 0 && !process.env.CI, 'Mounting a small disk needs root.');
  onTestFinished(() => void execFileSync('umount', ['--lazy', disk]));
  cpSync(await dataFolder(), disk, { recursive: true });
  const world = await ownWorld({ storage: 'embedded', env: { TURNO_DATA_DIR: disk } });
  const { bot } = await world.botWith({ fallback_mode: 'message' });

  const ballast = join(disk, 'ballast');
  expect(() => writeFileSync(ballast, Buffer.alloc(100 * 2 ** 20))).toThrow('ENOSPC');
  const update = bot.text(1, randomBytes(6000).toString('hex'));
  expect(await bot.post(update)).toBe(503);
  expect(await readiness(world)).toMatchObject({
    status: 'unavailable',
    reason: "The database's disk is full.",
  });

  rmSync(ballast);
  await becomes(world, { status: 'ok' });
  expect(await bot.post(update)).toBe(200);
  await textsSent(bot, 1, 1);
  expect(logged(world, 'disk is full')).toHaveLength(1);
});
