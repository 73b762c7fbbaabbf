import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildSchema, parse, validate } from 'graphql';
import { describe, expect, test } from 'vitest';
import { call, calls, exit } from './engine/flow/nodes.js';
import { customer } from './features/presets/setup.js';
import { addResource, bookingsOf, day } from './features/scheduling/setup.js';
import { ownWorld, sharedWorld } from './support/gateway.js';

const world = sharedWorld();
const schema = buildSchema(readFileSync('schema/schema.graphql', 'utf8'));
const pages = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const blocksOf = (page, language) =>
  Array.from(readFileSync(page, 'utf8').matchAll(/```(\w+)\n(.*?)```/gs))
    .filter(([, kind]) => kind === language)
    .map(([, , block]) => block);
const examplesOf = (page) => blocksOf(page, 'graphql');
const flowsOf = (page) =>
  blocksOf(page, 'json')
    .filter((block) => block.includes('entry_node_id'))
    .map((block) => JSON.parse(block));

/** Their examples need an account on an outside service, so they are checked against the schema, and not run. */
const NEED_AN_ACCOUNT = [
  'docs/messages.md',
  'docs/telegram.md',
  'docs/whatsapp.md',
  'docs/whatsapp-cloud.md',
];

test.for(pages.filter((page) => examplesOf(page).length > 0))(
  'the examples of %s work in their order',
  async (page) => {
    const admin = await world.root.newTenant();
    await admin.createAgent({ name: 'Demo' });
    for (const example of examplesOf(page)) {
      expect(validate(schema, parse(example))).toEqual([]);
      if (!NEED_AN_ACCOUNT.includes(page)) await admin.graphql(example);
    }
  },
);

describe('the flows of the manual', () => {
  const [stages, form] = flowsOf('docs/flows.md');

  async function clinic() {
    const admin = await world.root.newTenant();
    await addResource(admin);
    return admin;
  }

  async function saved(flow) {
    const admin = await clinic();
    const { id } = await admin.createAgent({ schedules_enabled: true, handoff_enabled: true });
    const agent = await admin.rest('PATCH', `/v1/agents/${id}`, { flow, publish: true });
    return { admin, agent, say: customer(admin, agent) };
  }

  test.for(pages.flatMap((page) => flowsOf(page).map((flow) => [page, flow.entry_node_id, flow])))(
    'that of %s which starts at %s is saved with no warning',
    async ([, , flow]) => {
      expect((await saved(flow)).agent).toMatchObject({ config: { flow }, warnings: [] });
    },
  );

  test('the one with buttons books a slot', async () => {
    const admin = await clinic();
    const { createAgent: agent } = await admin.graphql(examplesOf('docs/flows.md')[0]);
    expect(agent.config.flowWarnings).toEqual([]);

    const say = customer(admin, agent);
    const label = (await say('Hi')).buttons.at(-1);
    expect(await say(label)).toMatchObject({ response: `See you on ${label}.`, total_tokens: 0 });
    expect(await bookingsOf(admin, 'status')).toEqual([{ status: 'CONFIRMED' }]);
  });

  test('the one with stages qualifies, books, says goodbye and fetches a person', async () => {
    const { admin, say } = await saved(stages);
    const answers = [
      calls(call('set_variables', { reason: 'a toothache' }), exit('book')),
      'Is ten fine?',
      calls(call('create_booking', { starts_at: `${day(3)}T10:00` })),
      calls(exit('person')),
    ];
    world.provider.answer(() => answers.shift());

    expect((await say('My tooth hurts. Can I come?')).response).toBe('Is ten fine?');
    expect(world.provider.requests.at(-1).body.messages[0].content).toContain('Book a time for a toothache.');
    expect((await say('Yes')).response).toMatch(/^See you on .*10:00/);
    expect(await bookingsOf(admin, 'status')).toEqual([{ status: 'CONFIRMED' }]);
    expect((await say('Is anyone there?')).response).toContain('a person');
    expect((await say('Hello?')).path).toBe('human');
  });

  test('the one with a named group keeps the name alone', async () => {
    const { say } = await saved(form);
    expect((await say('Hi', 'My name is Zoë Núñez')).response).toBe('Hello, Zoë Núñez.');
  });
});

test("the demo holds the README's conversation", async () => {
  const { root } = await ownWorld({ model: false, cli: ['serve', '--demo'] });
  const say = customer(root, { slug: 'demo' });
  // The README shows no bold type, and the date of next Monday moves.
  const plain = (text) =>
    text
      .replaceAll('**', '')
      .replace(/(Mon|Monday), \w+ \d+/g, '$1')
      .replace(/\s+/g, ' ')
      .trim();
  const turns = blocksOf('README.md', 'text')[0]
    .split(/^Customer/m)
    .slice(1);
  for (const [message, reply] of turns.map((turn) => turn.split(/^Turno/m)))
    expect(plain((await say(message.trim())).response)).toBe(plain(reply));
  expect(await bookingsOf(root, 'name')).toEqual([{ name: 'Tomás Vega' }]);
});

const linksOf = (page) =>
  Array.from(
    readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
    ([, target, anchor]) => ({
      path: target ? join(dirname(page), target) : page,
      anchor,
    }),
  );
const anchorsOf = (page) =>
  Array.from(readFileSync(page, 'utf8').matchAll(/^#+ (.+)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

test.for(pages)('the links of %s lead to a file, and to a heading that it has', (page) => {
  expect(
    linksOf(page).filter(
      ({ path, anchor }) => !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor)),
    ),
  ).toEqual([]);
});

test('the README links to every page', () => {
  const linked = linksOf('README.md').map(({ path }) => path);
  expect(pages.filter((page) => page !== 'README.md' && !linked.includes(page))).toEqual([]);
});
