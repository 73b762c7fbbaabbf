import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { lastUserText } from '../fakes/openai.js';
import { business, field } from '../features/records/setup.js';
import { gate } from '../support/gate.js';
import { eventually, sharedWorld } from '../support/gateway.js';
import { hasServers } from '../support/storage.js';
import { cliOf } from '../surfaces/cli/turno.js';

describe.skipIf(!hasServers)('database connections', () => {
  const world = sharedWorld({ storage: 'servers', testTools: true, turnLimitMs: 3000 });

  test("a tenant whose tools hold its share leaves room for another, and its turns' wait is not held against them", async () => {
    const [busy, quiet] = [await world.root.newTenant(), await world.root.newTenant()];
    const { agent, bot } = await world.botWith({}, busy);
    const rule = await quiet.createAgent({ rules: [{ type: 'exact', pattern: 'hi', response: 'Hello' }] });
    // Sixteen writes of a second each take longer than a turn may, even five at a time.
    await world.gateway.sql(`
      create function slowly() returns trigger language plpgsql as 'begin perform pg_sleep(1); return new; end';
      create trigger slowly before insert on test_notes for each row execute function slowly()`);
    const asked = gate();
    world.provider.answer(async (body) => {
      if (body.messages.at(-1).role === 'tool') return 'Noted';
      if (world.provider.requests.length === 16) asked.open();
      await asked.passed;
      return { calls: [{ name: 'save_note', arguments: { text: 'milk' } }] };
    });
    await Promise.all(Array.from({ length: 16 }, (_, chat) => bot.post(bot.text(chat + 1, 'note'))));
    await asked.passed;

    const writing = async () =>
      (
        await world.gateway.sql(
          `select from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'`,
        )
      ).length;
    await eventually(async () => expect(await writing()).toBeGreaterThan(0));
    expect(await writing()).toBeLessThanOrEqual(5);
    expect((await quiet.run(rule, 'hi')).response).toBe('Hello');
    expect((await world.gateway.sql('select from test_notes')).length).toBeLessThan(10);

    await eventually(async () => expect(await busy.runs(agent)).toHaveLength(16));
    const runs = await busy.runs(agent, 'status durationMs');
    expect(runs.filter(({ status }) => status !== 'SUCCESS')).toEqual([]);
    expect(Math.max(...runs.map(({ durationMs }) => durationMs))).toBeGreaterThan(3000);
  });
});

describe('jobs', () => {
  const world = sharedWorld();
  const FAILED = '{ failedJobs { nodes { id kind reason } } }';

  async function helpdesk() {
    const desk = await business(world);
    await desk.define('tickets', [field('text'), field('summary')]);
    await desk.admin.graphql(`mutation {
      createPromptTemplate(input: { name: "sum", prompt: "{{text}}" }) { id }
      createBusinessRule(input: { entity: "tickets", name: "Sum up", events: [CREATE],
        actions: [{ type: AI_CALL, promptTemplate: "sum", field: "summary" }] }) { id } }`);
    return {
      ...desk,
      load: (text, count) => desk.upload('tickets', `text\n${`${text}\n`.repeat(count)}`),
      summed: () =>
        eventually(async () => expect(await desk.rows('tickets')).toMatchObject([{ summary: 'Short' }])),
      failed: async () => (await desk.admin.graphql(FAILED)).failedJobs.nodes,
    };
  }

  const skipToAttempt = (attempt) =>
    world.gateway.sql('update jobs set attempts = $1, run_at = now() where claim is null returning 1', [
      attempt - 1,
    ]);

  test("a tenant's rule runs while another's 2,000 wait on the model", async () => {
    const [busy, quiet] = [await helpdesk(), await helpdesk()];
    const model = gate();
    world.provider.answer((body) =>
      lastUserText(body) === 'busy' ? model.passed.then(() => 'Long') : 'Short',
    );
    await busy.load('busy', 2000);
    await eventually(() => expect(world.provider.requests.length).toBeGreaterThan(3));
    await quiet.create('tickets', { text: 'quiet' });
    await quiet.summed();

    await world.gateway.sql('delete from jobs');
    model.open();
  });

  test('no more than eight of a kind run at once, though many end together', async () => {
    const desks = await Promise.all(Array.from({ length: 8 }, helpdesk));
    let [running, most, done] = [0, 0, 0];
    const full = gate();
    world.provider.answer(async () => {
      most = Math.max(most, ++running);
      if (most === 8) full.open();
      await full.passed;
      await sleep(50 - (Date.now() % 50));
      [running, done] = [running - 1, done + 1];
      return 'Short';
    });
    await Promise.all(desks.map((desk) => desk.load('ticket', 10)));
    await eventually(() => expect(done).toBe(80));
    expect(most).toBe(8);
    await eventually(async () => expect(await world.gateway.sql('select from jobs')).toEqual([]));
  });

  test('an exhausted job is listed with its cause, and a retry does its work', async () => {
    const { admin, create, failed, summed } = await helpdesk();
    world.provider.answer(() => ({ status: 400, error: 'Not today.' }));
    await create('tickets', { text: 'x' });
    await eventually(async () => expect(await skipToAttempt(5)).toHaveLength(1));
    await eventually(async () => expect(await failed()).toHaveLength(1));
    const [job] = await failed();
    expect(job).toMatchObject({ kind: 'business_rule', reason: expect.stringContaining('Not today.') });
    expect(await world.root.rest('GET', '/metrics')).toContain('turno_failed_jobs 1');

    world.provider.answer(() => 'Short');
    const cli = cliOf(admin);
    expect(await cli.run(['jobs', 'list'])).toContain(job.id);
    await cli.run(['jobs', 'retry', job.id]);
    await summed();
    expect(await failed()).toEqual([]);
  });

  test('a job whose statement is always too slow uses up its attempts', async () => {
    const { create, failed } = await helpdesk();
    await world.gateway.sql(`create function too_slow() returns trigger language plpgsql
      as $$ begin raise exception 'canceling statement' using errcode = '57014'; end $$`);
    await world.gateway.sql(
      'create trigger too_slow before update on rule_executions execute function too_slow()',
    );
    onTestFinished(() => world.gateway.sql('drop function too_slow cascade'));
    world.provider.answer(() => ({ status: 400, error: 'Not today.' }));
    await create('tickets', { text: 'x' });
    await eventually(async () => expect(await skipToAttempt(5)).toHaveLength(1));
    await eventually(async () => expect(await failed()).toHaveLength(1));
    await world.gateway.sql('delete from jobs');
  });

  test('a job whose last attempt never ended is listed, and not run again', async () => {
    const { create, failed } = await helpdesk();
    world.provider.answer(() => ({ status: 400, error: 'Not today.' }));
    await create('tickets', { text: 'x' });
    await eventually(async () => expect(await skipToAttempt(6)).toHaveLength(1));
    await eventually(async () =>
      expect(await failed()).toMatchObject([{ reason: expect.stringContaining('process ended') }]),
    );
  });
});
