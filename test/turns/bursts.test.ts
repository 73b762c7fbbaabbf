import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, expect, test } from 'vitest';
import { hang, lastUserText } from '../fakes/openai.js';
import { imagesIn } from '../fakes/openai-media.js';
import { eventually, sharedWorld, textsSent } from '../support/gateway.js';

const world = sharedWorld({ testTools: true });
const WINDOW = { burst_window_ms: 1500 };
const GROUP = -100;
const echo = (body) => `echo: ${lastUserText(body)}`;

beforeEach(() => world.provider.answer(echo));

async function newBot(fields) {
  const admin = await world.root.newTenant();
  const { agent, bot } = await world.botWith(fields, admin);
  const write = async (...texts) => {
    for (const text of texts) await bot.post(bot.text(1, text));
  };
  return { admin, agent, bot, write };
}

function albumItem(bot, album, caption?) {
  const file = bot.files.add(Buffer.from('ffd8ff00', 'hex'));
  return bot.message(1, { photo: [{ ...file, width: 90, height: 90 }], media_group_id: album, caption });
}

test('three quick messages get one answer that has seen them all, and each shows that run', async () => {
  const { admin, agent, bot, write } = await newBot(WINDOW);
  await write('una pregunta', 'sobre limpiezas', 'abren el sábado?');
  await textsSent(bot, 1, 1);
  await write('gracias');

  expect(await textsSent(bot, 1, 2)).toEqual([
    'echo: una pregunta\nsobre limpiezas\nabren el sábado?',
    'echo: gracias',
  ]);
  const [burst, thanks] = await admin.runs(agent, 'id');
  const { messages } = await admin.graphql('{ messages { nodes { run { id } } } }');
  expect(messages.nodes.map(({ run }) => run)).toEqual([thanks, burst, burst, burst]);
});

test("a rule's message in the middle is answered in its place", async () => {
  const { bot, write } = await newBot({
    ...WINDOW,
    rules: [{ type: 'exact', pattern: 'precio', response: '100' }],
  });
  await write('a', 'b', 'precio', 'c', 'd');
  expect(await textsSent(bot, 1, 3)).toEqual(['echo: a\nb', '100', 'echo: c\nd']);
});

test('with no window, each message is a turn', async () => {
  const { bot, write } = await newBot({});
  await write('a', 'b');
  expect(await textsSent(bot, 1, 2)).toEqual(['echo: a', 'echo: b']);
});

test("the answers to a flow's questions are not merged", async () => {
  const condition = { type: 'variable', name: 'reply', operator: 'exists' };
  const nodes = [
    { id: 'name', type: 'say', text: 'Name?', edges: [{ to: 'city', condition }] },
    { id: 'city', type: 'say', text: 'City, {{reply}}?', edges: [{ to: 'bye', condition }] },
    { id: 'bye', type: 'say', text: 'See you in {{reply}}' },
  ];
  const { bot, write } = await newBot({ ...WINDOW, flow: { entry_node_id: 'name', nodes } });
  await write('hola');
  await textsSent(bot, 1, 1);
  await write('Ana', 'Lima');
  expect(await textsSent(bot, 1, 3)).toEqual(['Name?', 'City, Ana?', 'See you in Lima']);
});

test("a button's press is a turn of its own", async () => {
  const rules = [{ type: 'exact', pattern: 'menu', response: 'Elige', buttons: ['Uno'] }];
  const { bot, write } = await newBot({ ...WINDOW, rules });
  await write('menu');
  await textsSent(bot, 1, 1);
  const press = bot.press(1, 'Uno');
  await write('a');
  await bot.post(press);
  await write('b');
  expect(await textsSent(bot, 1, 4)).toEqual(['Elige', 'echo: a', 'echo: Uno', 'echo: b']);
});

test("in a group, one author's messages are never merged with another's", async () => {
  const { bot } = await newBot(WINDOW);
  for (const [id, text] of [
    [1, 'a'],
    [1, 'b'],
    [2, 'c'],
    [1, 'd'],
  ]) {
    await bot.post(bot.text(GROUP, `@${bot.username} ${text}`, { from: { id, first_name: 'Someone' } }));
  }
  expect(await textsSent(bot, GROUP, 3)).toEqual(['echo: a\nb', 'echo: c', 'echo: d']);
});

test('an album is one turn with every caption and image, even with no window', async () => {
  const { bot, write } = await newBot({});
  world.provider.answer((body) => `${imagesIn(body).length}: ${lastUserText(body)}`);
  for (const [album, caption] of [['1', 'antes'], ['1'], ['1', 'después'], ['2', 'otro'], ['2']]) {
    await bot.post(albumItem(bot, album, caption));
  }
  await write('fin');
  expect(await textsSent(bot, 1, 3)).toEqual(['3: antes\ndespués', '2: otro', '0: fin']);
});

test('an album stays one turn when a text arrives between its items', async () => {
  const { bot, write } = await newBot({});
  world.provider.answer((body) => `${imagesIn(body).length}: ${lastUserText(body)}`);
  await bot.post(albumItem(bot, '1', 'antes'));
  await write('mira');
  await sleep(600);
  await bot.post(albumItem(bot, '1', 'después'));
  expect(await textsSent(bot, 1, 1)).toEqual(['2: antes\nmira\ndespués']);
});

test('a customer who never pauses is still answered, and nothing is left out', async () => {
  const { bot, write } = await newBot({ burst_window_ms: 800 });
  const written = [];
  // Fewer than a burst may hold, so that only the time limit can end it.
  while (bot.sent(1).length === 0 && written.length < 18) {
    written.push(`m${written.length}`);
    await write(written.at(-1));
    await sleep(450);
  }
  expect(written.length).toBeLessThan(18);
  await eventually(() => expect(bot.sent(1).flatMap(({ text }) => text.match(/m\d+/g))).toEqual(written));
});

test('a kill in a merged turn that has run a tool loses and repeats nothing', async () => {
  const { admin, agent, bot, write } = await newBot(WINDOW);
  const saving = (then) => (body) => {
    if (body.messages.at(-1).role === 'tool') return then(body);
    return { calls: [{ name: 'save_note', arguments: { text: lastUserText(body) } }] };
  };
  const notes = () => world.gateway.sql('select text from test_notes order by text');
  world.provider.answer(saving(hang));
  await write('a', 'b');
  await eventually(() => expect(world.provider.requests.at(-1).body.messages.at(-1).role).toBe('tool'));
  await write('c');
  // As if it had come within the window: only what the turn recorded now keeps it out.
  await world.gateway.sql(`update messages set created_at = now() where text in ('a', 'b', 'c')`);

  await world.gateway.kill();
  world.provider.answer(saving(echo));
  await world.gateway.start();

  expect(await textsSent(bot, 1, 2, 45_000)).toEqual(['echo: a\nb', 'echo: c']);
  expect(await notes()).toEqual([{ text: 'a\nb' }, { text: 'c' }]);
  expect(await admin.runs(agent, 'inputMessage')).toEqual([{ inputMessage: 'a\nb' }, { inputMessage: 'c' }]);
}, 90_000);
