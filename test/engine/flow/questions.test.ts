import { expect, test } from 'vitest';
import { inspectFlow } from '../../../src/core/agents/flow-input.js';
import { toMermaid } from '../../../src/engine/flow/mermaid.js';
import { chat, stored } from './chat.js';
import { always, anywhere, ask, flowOf, is, say, set, when } from './nodes.js';

const SIZES = { buttons: ['Small', 'Large'] };
const PHOTO = { text: '', attachments: [{ kind: 'image', mimeType: 'image/png' }] };

// The clock of these turns stands at Thursday, 1 January 1970.
test.each([
  ['name', 'how much is it?', 'my name is Ann Lee', 'Ann Lee'],
  ['number', 'a few', 'three please', 3],
  ['date', 'next week', 'pasado mañana', '1970-01-03'],
  ['time', 'in the morning', 'a las 4 y media de la tarde', '16:30'],
  ['yes_no', 'yes, but how much is it?', 'nope', false],
  ['email', 'ann at home', 'it is ann@example.com', 'ann@example.com'],
  ['phone', '12', '+34 600 123 456', '+34600123456'],
  ['choice', 'medium', 'the second one', 'Large'],
  ['file', 'here it comes', PHOTO, { kind: 'image', type: 'image/png' }],
])(
  'a question for a %s asks again after "%s", and keeps the answer',
  async (expects, wrong, right, value) => {
    const { send } = chat(
      flowOf(ask('q', expects, [always('done')], expects === 'choice' ? SIZES : {}), say('done')),
    );
    expect((await send('hello')).texts).toEqual(['q']);
    const again = await send(wrong);
    expect(again).toMatchObject({ at: 'q', texts: [expect.stringMatching(/.\n\nq$/)] });
    expect(again.state.variables).toEqual({});
    expect(await send(right)).toMatchObject({ texts: ['done'], state: { variables: { q: value } } });
  },
);

test('what is no answer leaves only by an edge that looks for it', async () => {
  const edges = [when('back', 'reply', 'eq', 'Back'), when('done', 'reply', 'exists')];
  const { send } = chat(
    flowOf(ask('q', 'name', edges, { buttons: ['Back'], retry_text: 'Pardon.' }), say('back'), say('done')),
  );
  await send('hello');
  expect((await send('1234')).replies).toEqual([{ text: 'Pardon.\n\nq', buttons: ['Back'] }]);
  const left = await send('Back');
  expect([left.texts, left.state.variables]).toEqual([['back'], {}]);
});

const form = (target) =>
  flowOf(
    ask('first', 'text', [always('second')]),
    ask('second', 'text', [always('done')]),
    say('done'),
    anywhere(is('reply', 'eq', 'cancel'), say('left', target ? [always(target)] : [])),
  );

test('a global "cancel" that goes to $end is not followed by the question, and the next message answers none', async () => {
  const { send } = chat(form('$end'));
  await send('hello');
  await send('one');
  expect(await send('cancel')).toMatchObject({ texts: ['left'], at: null });
  const next = await send('hello again');
  expect([next.texts, next.state.variables]).toEqual([['first'], { first: 'one' }]);
});

test('$restart forgets the answers and asks the first question, and a plain global node asks the open one', async () => {
  for (const [target, question, variables] of [
    ['$restart', 'first', {}],
    [undefined, 'second', { first: 'one' }],
  ]) {
    const { send } = chat(form(target));
    await send('hello');
    await send('one');
    const { texts, state } = await send('cancel');
    expect([texts, state.variables, state.detour]).toEqual([['left', question], variables, null]);
  }
});

test('a global node that steps in before $restart is followed by it', async () => {
  const { send } = chat(
    flowOf(ask('q', 'text', [always('$restart')]), anywhere(is('q', 'exists'), say('noted'))),
  );
  await send('hello');
  expect((await send('one')).texts).toEqual(['noted', 'q']);
});

test('an intent makes a question of a message, and enters a global node each time', async () => {
  const intents = [
    { name: 'hours', examples: ['when do you open', 'what are your opening hours', 'are you open today'] },
    { name: 'refund', examples: ['I want my money back', 'give me a refund', 'can I get a refund'] },
  ];
  const { send } = chat(
    flowOf(
      say('menu', [{ to: 'refund', condition: { type: 'intent', name: 'refund' } }]),
      say('refund'),
      anywhere({ type: 'intent', name: 'hours' }, say('hours')),
    ),
    { intents },
  );
  expect((await send('zzz')).at).toBe('menu');
  for (const text of ['when do you open?', 'what are your hours'])
    expect((await send(text)).texts).toEqual(['hours', 'menu']);
  expect((await send('I want a refund')).texts).toEqual(['refund']);
});

test('the faults of the new nodes and edges are named, and their drawing has no missing node', () => {
  const faults = (...nodes) => inspectFlow(stored(flowOf(...nodes)), []).faults.map(({ code }) => code);
  expect(faults(ask('q', 'choice'))).toEqual(['choice_without_buttons']);
  expect(faults(ask('reply', 'text'))).toEqual(['reserved_variable']);
  expect(faults(set('a', {}, [always('$restart')]))).toEqual(['endless_cycle']);
  expect(faults(say('a', [{ to: '$end', condition: { type: 'intent', name: 'x' } }]))).toEqual([
    'unknown_intent',
  ]);
  for (const target of ['$end', '$restart']) expect(toMermaid(form(target))).not.toContain('missing');
});
