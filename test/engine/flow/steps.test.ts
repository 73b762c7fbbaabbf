import { describe, expect, test } from 'vitest';
import { MatchBudget } from '../../../src/engine/budget.js';
import { holds } from '../../../src/engine/flow/conditions.js';
import { chat, FALLBACK, offered, TOOLS } from './chat.js';
import { always, flowOf, is, onResult, say, set, tool, when } from './nodes.js';

const MENU = flowOf(
  say('menu', [when('tea', 'choice', 'eq', 'Tea'), when('coffee', 'reply', 'eq', 'Café')], {
    buttons: ['Tea', 'Café'],
  }),
  say('tea'),
  say('coffee'),
);
const rule = (pattern) => ({ type: 'exact', pattern, response: `rule ${pattern}` });

describe('steps', () => {
  test('go straight on, and one with no edges ends the flow, which restarts with its variables', async () => {
    const { send } = chat(
      flowOf(
        say('a', [always('b')], { text: 'Last: {{last}}.' }),
        set('b', { last: '{{reply}}' }, [always('c')]),
        tool('c', 'echo', { text: '{{last}}' }),
      ),
    );
    expect(await send('{{one}}')).toMatchObject({
      texts: ['Last: .'],
      warnings: ['{{last}} has no value.'],
      nodes: ['a', 'b', 'c'],
      at: null,
      path: 'flow',
    });
    expect(await send('two')).toMatchObject({
      texts: ['Last: {{one}}.'],
      ran: [{ input: { text: 'two' } }],
      warnings: [],
    });
  });

  test.each([
    [{ fail: true }, 'failed'],
    [{ items: [] }, 'none'],
    [{ items: [1] }, 'some'],
  ])('a tool_result tells %j apart', async (input, expected) => {
    const edges = [
      always('some'),
      onResult('failed', { status: 'error' }),
      onResult('none', { path: 'items.length', value: 0 }),
    ];
    const { send } = chat(flowOf(tool('a', 'echo', input, edges), say('failed'), say('none'), say('some')));
    expect((await send('hi')).texts).toEqual([expected]);
  });

  test('where no edge holds it stays, does not run again, and the fallback answers until one does', async () => {
    const { send } = chat(flowOf(tool('a', 'echo', {}, [when('b', 'reply', 'eq', 'go')]), say('b')), {
      fallback_mode: 'llm',
    });
    expect(await send('hi')).toMatchObject({
      texts: [],
      at: 'a',
      warnings: ['The flow said nothing in this turn.'],
    });
    const turn = await send('what?', 'I can help');
    expect(turn).toMatchObject({ texts: ['I can help'], at: 'a', ran: [] });
    expect(offered(turn.requests[0])).toEqual(TOOLS);
    expect(await send('go')).toMatchObject({ texts: ['b'], ran: [] });
  });

  test('a turn may enter 50 nodes, and a cycle ends there with max_steps', async () => {
    const line = Array.from({ length: 50 }, (_, index) =>
      say(`n${index}`, index < 49 ? [always(`n${index + 1}`)] : []),
    );
    expect((await chat(flowOf(...line)).send('hi')).status).toBe('success');
    const turn = await chat(flowOf(say('a', [when('a', 'x', 'not_exists')]))).send('hi');
    expect(turn).toMatchObject({ status: 'max_steps', at: null, texts: [expect.stringContaining('Sorry')] });
    expect(turn.nodes).toHaveLength(50);
  });

  test('a variable that keeps growing is unset, and many copies of one are cut short', async () => {
    const growing = chat(flowOf(set('a', { x: ['{{x}}', '{{x}}'] }, [when('a', 'x', 'exists')])));
    expect((await growing.send('hi')).warnings).toContain(
      'x would be over 100000 characters, so it was unset.',
    );
    const copies = chat(flowOf(tool('a', 'echo', { all: Array(2000).fill('{{reply}}') })));
    const { ran } = await copies.send('x'.repeat(10_000));
    expect(ran[0].input.all.filter(Boolean)).toHaveLength(50);
  });
});

describe('a question', () => {
  test('waits, gives the fallback for what it does not know, and takes a typed label as a press', async () => {
    const { send } = chat(MENU);
    expect((await send('hi')).replies).toEqual([{ text: 'menu', buttons: ['Tea', 'Café'] }]);
    expect(await send('milk')).toMatchObject({ texts: [FALLBACK], path: 'fallback', at: 'menu' });
    expect((await send('¡TEA!')).texts).toEqual(['tea']);
  });

  test('tries always only on the next message, and one message answers one question', async () => {
    const { send } = chat(
      flowOf(
        say('a', [always('b'), when('c', 'reply', 'eq', 'c')]),
        say('b', [when('c', 'reply', 'exists')]),
        say('c'),
      ),
    );
    expect((await send('c')).texts).toEqual(['a']);
    expect((await send('x')).texts).toEqual(['b']);
    expect((await send('x')).texts).toEqual(['c']);
  });

  test('is skipped when it is the first, and the entering message is one of its buttons', async () => {
    expect((await chat(MENU).send('cafe')).texts).toEqual(['coffee']);
    const ask = (id, to) => say(id, [when(to, 'choice', 'exists')], { buttons: ['Yes'] });
    const { send } = chat(flowOf(say('hello', [always('a')]), ask('a', 'b'), ask('b', 'c'), say('c')));
    expect((await send('Yes')).texts).toEqual(['hello', 'b']);
  });

  test('offers the items of a list, and choice is the item for that message alone', async () => {
    const items = [
      { label: 'Monday', id: 1 },
      { label: 'Monday', id: 2 },
    ];
    const { send } = chat(
      flowOf(
        tool('find', 'echo', { items }, [always('ask')]),
        say('ask', [when('book', 'choice.id', 'exists')], { buttons: '{{echo.items}}' }),
        tool('book', 'other', { id: '{{choice.id}}' }, [always('more')]),
        say('more', [when('stale', 'choice', 'exists'), always('fresh')]),
        say('stale'),
        say('fresh'),
      ),
    );
    expect((await send('hi')).replies[0].buttons).toEqual(['Monday', 'Monday (2)']);
    expect((await send('Monday (2)')).ran[0].input).toEqual({ id: 2 });
    expect((await send('Monday')).texts).toEqual(['fresh']);
  });
});

describe('rules', () => {
  test('leave the flow where it is, and are passed over for a button that the node offered', async () => {
    const { send } = chat(MENU, { rules: [rule('hola'), rule('tea')] });
    expect(await send('Tea')).toMatchObject({ texts: ['rule tea'], at: null });
    await send('hi');
    expect(await send('hola')).toMatchObject({ texts: ['rule hola'], at: 'menu' });
    expect((await send('Tea')).texts).toEqual(['tea']);
  });

  test('are passed over for every message at a node with skip_rules', async () => {
    const { send } = chat(flowOf(say('a', [when('b', 'reply', 'exists')], { skip_rules: true }), say('b')), {
      rules: [rule('hola')],
    });
    await send('hi');
    expect((await send('hola')).texts).toEqual(['b']);
  });
});

test.each([
  ['¡Sí!', 'eq', 'si', true],
  ['no', 'eq', ['si', 'NO'], true],
  ['sino', 'eq', 'si', false],
  ['18.0', 'eq', 18, true],
  ['1️⃣', 'eq', 1, true],
  ['-18', 'eq', 18, false],
  [undefined, 'neq', 'a', true],
  ['9', 'gte', 18, false],
  ['¡18! 🎉', 'gte', 18, true],
  ['18', 'gt', 18, false],
  ['1,5', 'lt', 2, true],
  ['1,234', 'lt', 2, false],
  ['many', 'lte', 2, false],
  [undefined, 'lt', 2, false],
  ['2027-03-21T09:00:00-06:00', 'gt', '2027-03-20', true],
  ['Dos CITAS hoy', 'contains', ['cita', 'hoy'], true],
  ['felicitaciones', 'contains', 'cita', false],
  [['Red', 'blue'], 'contains', ['red', 'blue'], true],
  [['Red'], 'contains', ['red', 'blue'], false],
  ['ÁB12', 'matches', '^ab\\d+$', true],
  [undefined, 'matches', '.*', false],
  [0, 'exists', undefined, true],
  [false, 'exists', undefined, true],
  ['', 'not_exists', undefined, true],
])('%j %s %j is %s', async (actual, operator, value, expected) => {
  const budget = new MatchBudget();
  expect(await budget.run(holds(is('x', operator, value), { x: actual }, [], budget))).toBe(expected);
});
