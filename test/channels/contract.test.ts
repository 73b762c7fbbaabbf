import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { lastUserText, offeredName } from '../fakes/openai.js';
import { eventually, World } from '../support/gateway.js';
import { provesItsCapabilities } from './capabilities.js';

// Every channel passes this suite. A driver in ./drivers plays the channel's customers:
//
//   name, externalType          as GraphQL shows it
//   pushes                      whether it can be written to unasked
//   can                         its network's capabilities, each of which ./capabilities.ts then tries
//   maxLength?                  the longest text that the service takes in one message
//   start?()                    starts its fake before the gateway; gives { env, close, ...anything }
//   connect({ world, admin, agent, service })  connects the agent, and gives { customer(), failNextSend?() }
//
// `customer()` gives a new person, or a promise of one:
//
//   say(text)                   resolves once the message is acknowledged, to what `sayAgain` needs
//   sayAgain(said)              delivers that same message again
//   press(label)                presses a button of the last reply
//   sendUnreadable?()           sends something with no text, such as a sticker
//   received()                  the replies so far, as { text, buttons }, or a promise of them
const drivers = Object.values(import.meta.glob('./drivers/*.ts', { eager: true, import: 'default' }));

const world = new World();
const services = new Map();

beforeAll(async () => {
  for (const driver of drivers) services.set(driver, await driver.start?.());
  const env = Object.assign({}, ...[...services.values()].map((service) => service?.env));
  await world.open({ env, testTools: true });
});
afterAll(async () => {
  await world.close();
  for (const service of services.values()) await service?.close();
});

const RULES = [
  { type: 'exact', pattern: 'menu', response: 'Pick one', buttons: ['Horarios', 'Precios'] },
  { type: 'exact', pattern: 'precios', response: 'Prices are on request' },
  { type: 'exact', pattern: 'person', response: 'Calling someone', action: { type: 'handoff' } },
];

async function newAgent(fields = {}, tenant = world.root.newTenant()) {
  const admin = await tenant;
  const agent = await admin.createAgent({ rules: RULES, ...fields });
  return {
    admin,
    agent,
    connect: (driver) => driver.connect({ world, admin, agent, service: services.get(driver) }),
  };
}

async function setUp(driver, fields = {}, tenant?) {
  const { admin, agent, connect } = await newAgent(fields, tenant);
  const line = await connect(driver);
  return { admin, agent, line, customer: await line.customer() };
}

function replies(customer, count) {
  return eventually(async () => {
    const received = await customer.received();
    expect(received.length).toBeGreaterThanOrEqual(count);
    return received;
  });
}

const texts = async (customer, count) => (await replies(customer, count)).map(({ text }) => text);

describe.each(drivers)('$name', (driver) => {
  test("answers each customer's messages in order, and theirs alone", async () => {
    const { admin, agent, line, customer } = await setUp(driver);
    const customers = [customer, await line.customer()];
    const said = (index) => [1, 2, 3, 4, 5].map((number) => `customer ${index} message ${number}`);
    await Promise.all(
      customers.map(async (one, index) => {
        for (const text of said(index)) await one.say(text);
      }),
    );
    for (const [index, one] of customers.entries()) {
      expect(await texts(one, 5)).toEqual(said(index).map((text) => `echo: ${text}`));
    }
    const runs = await admin.runs(agent, 'session { id externalType }');
    expect(new Set(runs.map(({ session }) => session.id)).size).toBe(2);
    expect(new Set(runs.map(({ session }) => session.externalType))).toEqual(new Set([driver.externalType]));
  });

  describe('capabilities', () => provesItsCapabilities(driver, { world, setUp, replies }));

  test('handles a redelivered message once', async () => {
    const { admin, agent, customer } = await setUp(driver);
    const said = await customer.say('once');
    await customer.sayAgain(said);
    await replies(customer, 1);
    await customer.sayAgain(said);
    await customer.say('last');
    expect(await texts(customer, 2)).toEqual(['echo: once', 'echo: last']);
    expect(await admin.runs(agent)).toHaveLength(2);
  });

  test('offers buttons, and takes a press as its label', async () => {
    const { admin, agent, customer } = await setUp(driver);
    await customer.say('menu');
    expect(await replies(customer, 1)).toEqual([{ text: 'Pick one', buttons: ['Horarios', 'Precios'] }]);
    await customer.press('Precios');
    expect((await texts(customer, 2))[1]).toBe('Prices are on request');
    expect((await admin.runs(agent))[1].inputMessage).toBe('Precios');
  });

  test('takes NUL, half an emoji, markup and SQL as ordinary text', async () => {
    const { admin, agent, customer } = await setUp(driver, { fallback_mode: 'message' });
    await customer.say(`a\0b \ud83d <b>ñ</b> '); -- ? $1 {{reply}} \\ 👨‍👩‍👧`);
    await replies(customer, 1);
    expect((await admin.runs(agent))[0].inputMessage).toBe(
      `ab \ufffd <b>ñ</b> '); -- ? $1 {{reply}} \\ 👨‍👩‍👧`,
    );
  });

  test("takes NUL and half an emoji from a model, and from a tool's result", async () => {
    const { admin, agent, customer } = await setUp(driver);
    const tool = createServer((_, response) => response.end('tool\0 😀')).listen(0, '127.0.0.1');
    await once(tool, 'listening');
    onTestFinished(() => {
      tool.close();
      world.provider.answer((body) => `echo: ${lastUserText(body)}`);
    });
    world.provider.answer((body) => {
      const results = body.messages.filter(({ role }) => role === 'tool');
      if (results.length > 0) return `model\0 \ud83d ${JSON.parse(results[0].content).answer}`;
      return {
        text: '\0',
        calls: [
          { name: offeredName(body, 'call'), arguments: { port: tool.address().port } },
          { name: 'save_note', arguments: { text: 'a\0\ud83d' }, id: 'call\0\ud83d' },
          { name: 'no\0such\ud83d', arguments: '{"\0\ud83d' },
        ],
      };
    });

    // The second turn reads the first one's steps back, as its history.
    for (const count of [1, 2]) {
      await customer.say('hola');
      expect((await texts(customer, count)).at(-1)).toBe('model \ufffd tool 😀');
    }
    expect((await admin.runs(agent)).map(({ status }) => status)).toEqual(['SUCCESS', 'SUCCESS']);
  });

  test('takes a press of a long label of emoji as that label', async () => {
    const label = `a${'😀'.repeat(49)}`;
    const rules = [{ type: 'exact', pattern: 'menu', response: 'Pick one', buttons: [label] }];
    const { customer } = await setUp(driver, { rules });
    await customer.say('menu');
    const [shown] = (await replies(customer, 1))[0].buttons;
    expect(shown).toMatch(/^a(😀)+…?$/u);
    await customer.press(shown);
    expect((await texts(customer, 2))[1]).toBe(`echo: ${label}`);
  });

  test('cuts and marks an overlong message, or refuses it where its sender can be told', async () => {
    const { admin, customer } = await setUp(driver, { fallback_mode: 'message' });
    const longest = `${'a'.repeat(16_382)}😀`;
    const start = 'a'.repeat(16_383);
    const cuts = driver.maxLength !== undefined;
    await customer.say(longest);
    if (cuts) await customer.say(`${start}😀`);
    else await expect(customer.say(`${start}😀`)).rejects.toThrow('16384 characters');
    await customer.say('next');
    await replies(customer, cuts ? 3 : 2);

    const { all, cut } = await admin.graphql(
      '{ all: messages { nodes { text truncated } } cut: messages(truncated: true) { totalCount } }',
    );
    expect(all.nodes.reverse()).toEqual([
      { text: longest, truncated: false },
      ...(cuts ? [{ text: start, truncated: true }] : []),
      { text: 'next', truncated: false },
    ]);
    expect(cut.totalCount).toBe(cuts ? 1 : 0);
  });

  test('never splits a reply inside an emoji', async () => {
    const family = '👨‍👩‍👧';
    const response = `a${family.repeat(1200)}`;
    const { customer } = await setUp(driver, { rules: [{ type: 'exact', pattern: 'long', response }] });
    await customer.say('long');
    await eventually(async () => expect((await texts(customer, 1)).join('')).toBe(response));
    for (const part of await texts(customer, 1)) expect(part.replaceAll(family, '')).toMatch(/^a?$/);
  });

  test('delivers a long reply whole, in parts that the service takes', async () => {
    const words = Array.from({ length: 1500 }, (_, index) => `w${index}😀`);
    const { customer } = await setUp(driver, {
      rules: [{ type: 'exact', pattern: 'long', response: words.join(' ') }],
    });
    await customer.say('long');
    const parts = await eventually(async () => {
      const sent = await texts(customer, 1);
      expect(sent.join(' ').split(/\s+/)).toEqual(words);
      return sent;
    });
    expect(parts.length > 1).toBe(driver.maxLength !== undefined);
  });

  test('forgets what was said when the contact is erased, and answers them as a stranger', async () => {
    const { admin, customer } = await setUp(driver);
    await customer.say('menu');
    await replies(customer, 1);
    const { contacts, tenant } = await admin.graphql('{ contacts { nodes { id } } tenant { id } }');
    await admin.graphql('mutation ($id: ID!) { eraseContact(contact: $id) { runs } }', contacts.nodes[0]);
    const kept = `select alias from contact_aliases where tenant_id = $1
      union all select key from channel_store where tenant_id = $1 and key ~ '^(sent|address|buttons)'`;
    expect(await world.gateway.sql(kept, [tenant.id])).toEqual([]);

    await customer.say('back');
    await eventually(async () => expect((await texts(customer, 1)).at(-1)).toBe('echo: back'));
  });

  test('answers what it cannot read politely', async ({ skip }) => {
    const { customer } = await setUp(driver);
    skip(!customer.sendUnreadable, 'this channel carries only text');
    await customer.sendUnreadable();
    expect(await texts(customer, 1)).toEqual([expect.stringContaining('Could you type your message?')]);
  });

  test('sends a refused reply again, with the next one behind it', async ({ skip }) => {
    const { line, customer } = await setUp(driver);
    skip(!line.failNextSend, 'this channel has no service that could refuse');
    await line.failNextSend();
    await customer.say('first');
    await customer.say('second');
    expect(await texts(customer, 2)).toEqual(['echo: first', 'echo: second']);
  });
});

test('one agent holds conversations on every channel at once, with a handoff on each that can push', async () => {
  const { admin, agent, connect } = await newAgent();
  const customers = [];
  for (const driver of drivers)
    customers.push({ driver, customer: await (await connect(driver)).customer() });
  const pushing = customers.filter(({ driver }) => driver.pushes).map(({ customer }) => customer);
  const onAll = (people, work) => Promise.all(people.map(work));

  await onAll(customers, async ({ driver, customer }) => {
    await customer.say(`from ${driver.name}`);
    expect(await texts(customer, 1)).toEqual([`echo: from ${driver.name}`]);
  });
  await onAll(pushing, async (customer) => {
    await customer.say('person');
    await replies(customer, 2);
    await customer.say('anyone there?');
  });
  await eventually(async () =>
    expect((await admin.runs(agent)).filter(({ path }) => path === 'HUMAN')).toHaveLength(pushing.length),
  );

  const { conversations } = await admin.graphql('{ conversations(handedOff: true) { nodes { id } } }');
  expect(conversations.nodes).toHaveLength(pushing.length);
  for (const { id } of conversations.nodes) {
    await admin.graphql(
      'mutation ($id: ID!) { sendReply(conversation: $id, text: "Here I am") { id } handBack(conversation: $id) { id } }',
      { id },
    );
  }
  await onAll(pushing, async (customer) => {
    await replies(customer, 3);
    await customer.say('thanks');
    expect((await texts(customer, 4)).slice(1)).toEqual(['Calling someone', 'Here I am', 'echo: thanks']);
  });
});
