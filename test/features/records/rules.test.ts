import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { hang, lastUserText } from '../../fakes/openai.js';
import { gate } from '../../support/gate.js';
import { eventually, sharedWorld } from '../../support/gateway.js';
import { business, CHANGE, field } from './setup.js';

const world = sharedWorld();
const ADD = 'mutation ($input: BusinessRuleInput!) { createBusinessRule(input: $input) { id } }';
const SWITCH_OFF = 'mutation ($id: ID!) { updateBusinessRule(rule: $id, input: { enabled: false }) { id } }';
const RETRY = 'mutation ($id: ID!) { retryRuleExecution(execution: $id) { status } }';
const LOG =
  '{ ruleExecutions { nodes { id rule { name } event status error results { field value tokens } } } }';
const CLASSIFY = { type: 'AI_CALL', promptTemplate: 'classifier', field: 'category' };
const set = (key, value) => ({ type: 'SET_FIELD', field: key, value });

async function helpdesk() {
  const desk = await business(world);
  const { admin } = desk;
  await desk.define(
    'tickets',
    [
      field('descripcion'),
      field('category', 'SELECT', { options: ['Billing', 'Technical'] }),
      field('trail'),
      field('priority', 'NUMBER'),
    ],
    { access: 'CUSTOMER' },
  );
  await admin.graphql(
    'mutation { createPromptTemplate(input: { name: "classifier", prompt: "Classify the following message: {{descripcion}}" }) { id } }',
  );
  const log = async () => (await admin.graphql(LOG)).ruleExecutions.nodes.reverse();
  const from = world.provider.requests.length;
  return {
    ...desk,
    log,
    asked: () => world.provider.requests.slice(from).map(({ body }) => lastUserText(body)),
    rule: async (input) =>
      (await admin.graphql(ADD, { input: { entity: 'tickets', name: 'A rule', ...input } }))
        .createBusinessRule,
    finished: () =>
      eventually(async () => {
        const executions = await log();
        expect(executions.map(({ status }) => status)).not.toContain('PENDING');
        return executions;
      }),
  };
}

test('the classifier template fills a field, and another rule goes on from there', async () => {
  const { rule, create, rows, finished, asked } = await helpdesk();
  await rule({ name: 'Classify', actions: [CLASSIFY, set('trail', 'Filed under {{category}}')] });
  await rule({
    name: 'Hurry',
    conditions: [{ field: 'category', value: 'billing' }],
    actions: [set('priority', 1)],
  });
  world.provider.answer(() => '**billing**.');
  await create('tickets', { descripcion: 'Me cobraron {{id}} dos veces' });

  expect(await finished()).toMatchObject([
    {
      rule: { name: 'Classify' },
      event: 'CREATE',
      status: 'SUCCEEDED',
      results: [{ value: 'Billing', tokens: 15 }, { field: 'trail' }],
    },
    { rule: { name: 'Hurry' }, event: 'UPDATE', status: 'SUCCEEDED' },
  ]);
  expect(asked()).toEqual(['Classify the following message: Me cobraron {{id}} dos veces']);
  expect(await rows('tickets')).toMatchObject([
    { category: 'Billing', trail: 'Filed under Billing', priority: 1 },
  ]);
});

test('rules that set each other off run once each', async () => {
  const { rule, create, rows, finished } = await helpdesk();
  await rule({ actions: [set('trail', '{{trail}}a')] });
  await rule({ events: ['UPDATE'], actions: [set('trail', '{{trail}}b')] });
  await create('tickets', { trail: '>' });
  expect(await finished()).toHaveLength(2);
  expect(await rows('tickets')).toMatchObject([{ trail: '>ab' }]);
});

test('an update counts only if a watched field changes and the conditions hold', async () => {
  const { rule, create, update, log } = await helpdesk();
  await rule({
    events: ['UPDATE'],
    watch: ['priority'],
    conditions: [{ field: 'priority', op: 'GTE', value: 5 }],
    actions: [set('trail', 'seen')],
  });
  const { id } = await create('tickets', { priority: 9 });
  for (const data of [{ descripcion: 'x' }, { priority: 9 }, { priority: 1 }])
    await update('tickets', id, data);
  expect(await log()).toEqual([]);
  await update('tickets', id, { priority: 10 });
  expect(await log()).toHaveLength(1);
});

test("a tool's write and an import set rules off, and a refused one does not", async () => {
  const { admin, rule, call, upload, finished } = await helpdesk();
  await rule({ actions: [set('priority', 3)] });
  await call(await admin.createAgent({ tools_scope: { tickets: ['create'] } }), 'ana', 'create_tickets');
  await upload('tickets', 'descripcion\none\ntwo');
  await upload('tickets', 'descripcion\nquiet', 'run_rules=false');
  await upload('tickets', 'descripcion,priority\nfine,1\nfaulty,high');
  expect(await finished()).toHaveLength(3);
});

test('an answer that does not fit fails the execution, which can go on from that action', async () => {
  const { admin, rule, create, rows, finished, asked } = await helpdesk();
  await rule({ actions: [set('trail', '{{trail}}a'), CLASSIFY, set('priority', 1)] });
  world.provider.answer(() => 'Weather');
  await create('tickets', { descripcion: 'x' });
  const [failed] = await finished();
  expect(failed).toMatchObject({
    status: 'FAILED',
    error: expect.stringContaining('"Weather" is not one of'),
  });
  expect(asked()).toHaveLength(2);
  expect(await rows('tickets')).toMatchObject([{ trail: 'a', category: null, priority: null }]);

  world.provider.answer(() => 'Technical');
  await admin.graphql(RETRY, { id: failed.id });
  expect(await finished()).toMatchObject([{ status: 'SUCCEEDED', error: null }]);
  expect(await rows('tickets')).toMatchObject([{ trail: 'a', category: 'Technical', priority: 1 }]);
});

test('a retry starts no second run beside one that is under way', async () => {
  const { admin, rule, create, log, finished, asked } = await helpdesk();
  await rule({ events: ['CREATE'], actions: [CLASSIFY] });
  const model = gate();
  world.provider.answer(() => model.passed.then(() => 'Billing'));
  await create('tickets', { descripcion: 'first' });
  await eventually(() => expect(asked()).toHaveLength(1));
  await admin.graphql(RETRY, { id: (await log())[0].id });

  // Jobs are taken in order, so a second run would begin no later than this one.
  await create('tickets', { descripcion: 'second' });
  await eventually(() => expect(asked().join()).toContain('second'));
  model.open();
  await finished();
  expect(asked()).toHaveLength(2);
});

test("a model's answer counts against the daily budget of the record's contact", async () => {
  const { admin, rule, create, finished, contactId } = await helpdesk();
  await admin.run(await admin.createAgent({ fallback_mode: 'silent' }), 'Hi', { external_ref: 'ana' });
  await admin.graphql('mutation { updateTenant(input: { contactDailyTokenBudget: 15 }) { id } }');
  await rule({ events: ['CREATE'], actions: [CLASSIFY] });
  world.provider.answer(() => 'Billing');
  const ana = await contactId('ana');
  for (const owner of [ana, ana, null]) {
    await create('tickets', { descripcion: 'x' }, owner);
    await finished();
  }
  expect(await finished()).toMatchObject([
    { status: 'SUCCEEDED' },
    { status: 'FAILED', error: 'The contact has used 15 tokens today, and its budget is 15.' },
    { status: 'SUCCEEDED' },
  ]);
});

test("a provider's failure is logged and tried again later, unless the rule is switched off", async () => {
  const { admin, rule, create, log, finished } = await helpdesk();
  const { id } = await rule({ actions: [CLASSIFY] });
  world.provider.answer(() => ({ status: 400, error: 'Not today.' }));
  await create('tickets', { descripcion: 'x' });
  await eventually(async () =>
    expect(await log()).toMatchObject([{ status: 'PENDING', error: expect.stringContaining('Not today') }]),
  );
  await admin.graphql(SWITCH_OFF, { id });
  expect(await finished()).toMatchObject([{ status: 'CANCELLED' }]);
});

test('an answer about text that has changed meanwhile is not stored', async () => {
  const { rule, create, update, rows, finished } = await helpdesk();
  await rule({ events: ['CREATE'], actions: [CLASSIFY] });
  const ticket = create('tickets', { descripcion: 'invoice' });
  world.provider.answer(async (body) => {
    if (!lastUserText(body).includes('invoice')) return 'Technical';
    await update('tickets', (await ticket).id, { descripcion: 'crash' });
    return 'Billing';
  });
  await ticket;
  await finished();
  expect(await rows('tickets')).toMatchObject([{ category: 'Technical' }]);
});

test('a rule that cannot work is refused, and so is a change of its entity that would break it', async () => {
  const { admin, rule } = await helpdesk();
  await admin.graphql(
    'mutation { createPromptTemplate(input: { name: "other", prompt: "{{body}}" }) { id } }',
  );
  const actions = [
    { ...CLASSIFY, promptTemplate: 'nothing' },
    { ...CLASSIFY, promptTemplate: 'other' },
    set('priority', 'high'),
    set('colour', 1),
  ];
  const input = {
    entity: 'tickets',
    name: 'Bad',
    watch: ['x'],
    conditions: [{ field: 'priority', value: 'x' }],
    actions,
  };
  expect((await admin.graphqlError(ADD, { input })).issues.map(({ path }) => path)).toEqual([
    'watch[0]',
    'conditions[0].value',
    'actions[0].prompt_template',
    'actions[1].prompt_template',
    'actions[2].value',
    'actions[3].field',
  ]);

  const { id } = await rule({ actions: [CLASSIFY] });
  const drop = { entity: 'tickets', input: { dropFields: ['descripcion'] } };
  expect((await admin.graphqlError(CHANGE, drop)).message).toContain(
    'The business rule "A rule" would not work',
  );
  await admin.graphql(SWITCH_OFF, { id });
  await admin.graphql(CHANGE, drop);
});

test('a killed process leaves an execution that goes on without repeating a finished action', async () => {
  const { rule, create, rows, finished, asked } = await helpdesk();
  await rule({ actions: [set('trail', '{{trail}}a'), CLASSIFY, set('trail', '{{trail}}b')] });
  world.provider.answer(hang);
  await create('tickets', { descripcion: 'x' });
  await eventually(() => expect(asked()).toHaveLength(1));
  await world.gateway.kill();

  world.provider.answer(() => 'Billing');
  await world.gateway.start();
  await world.gateway.sql('update jobs set run_at = now()');
  expect(await finished()).toMatchObject([{ status: 'SUCCEEDED' }]);
  expect(await rows('tickets')).toMatchObject([{ trail: 'ab', category: 'Billing' }]);
});

test("the manual's example classifies its ticket", async () => {
  const { admin, rows } = await business(world);
  const manual = await readFile(new URL('../../../docs/records.md', import.meta.url), 'utf8');
  world.provider.answer(() => 'Billing');
  await admin.graphql(/```graphql\n(.*?)```/s.exec(manual)[1]);
  await eventually(async () => expect(await rows('tickets')).toMatchObject([{ category: 'billing' }]));
});

test("retention takes old executions out of the log, but none of a write's that still has one to finish", async () => {
  const [tidy, keeping] = [await helpdesk(), await helpdesk()];
  await keeping.rule({ actions: [set('priority', 1)] });
  await keeping.create('tickets', {});
  await keeping.finished();

  await tidy.rule({ name: 'Quick', events: ['CREATE'], actions: [set('priority', 1)] });
  const conditions = [{ field: 'descripcion', value: 'slow' }];
  await tidy.rule({ name: 'Slow', events: ['CREATE'], conditions, actions: [CLASSIFY] });
  world.provider.answer(hang);
  for (const descripcion of ['old', 'slow']) await tidy.create('tickets', { descripcion });
  const states = async () => (await tidy.log()).map(({ rule, status }) => `${rule.name} ${status}`).sort();
  await eventually(async () =>
    expect(await states()).toEqual(['Quick SUCCEEDED', 'Quick SUCCEEDED', 'Slow PENDING']),
  );
  const [old] = await tidy.log();
  await world.gateway.sql("update rule_executions set created_at = created_at - interval '31 days'");
  await tidy.create('tickets', { descripcion: 'recent' });
  await tidy.admin.graphql('mutation { updateTenant(input: { retentionDays: 30 }) { id } }');

  await world.gateway.stop();
  await world.gateway.start();
  await eventually(async () =>
    expect(await states()).toEqual(['Quick SUCCEEDED', 'Quick SUCCEEDED', 'Slow PENDING']),
  );
  expect((await tidy.log()).map(({ id }) => id)).not.toContain(old.id);
  expect(await tidy.rows('tickets')).toHaveLength(3);
  expect(await keeping.log()).toHaveLength(1);
});
