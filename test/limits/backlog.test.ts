import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connect } from '../channels/whatsapp-cloud/setup.js';
import { lastUserText } from '../fakes/openai.js';
import { settled } from '../support/audit.js';
import { gate } from '../support/gate.js';
import { eventually, sharedWorld } from '../support/gateway.js';
import { USUAL_STORAGE } from '../support/storage.js';

const BACKLOG = 1000;
/** Messages that one turn answers. */
const BURST = 20;
const TOLD = expect.stringContaining('wait a minute');
const RULES = [{ type: 'starts_with', pattern: 'hola', response: 'By rule' }];

const world = sharedWorld({ env: { TURNO_MESSAGES_PER_MINUTE: '100000' } });

/** The model keeps a turn that starts with one of these texts waiting, and with it its conversation, until its gate is opened. */
function slowTexts(...texts) {
  const gates = Object.fromEntries(texts.map((text) => [text, gate()]));
  const asked = new Set();
  world.provider.answer(async (body) => {
    const text = lastUserText(body);
    const [start] = text.split('\n');
    asked.add(start);
    await gates[start]?.passed;
    return `echo: ${text}`;
  });
  onTestFinished(() => {
    for (const { open } of Object.values(gates)) open();
  });
  return {
    reached: (text) => eventually(() => expect(asked).toContain(text)),
    open: (text) => gates[text].open(),
  };
}

/** The Cloud API, since one of its requests can carry a whole backlog. */
async function setUp() {
  const admin = await world.root.newTenant();
  const agent = await admin.createAgent({ rules: RULES, burst_window_ms: 1 });
  const number = world.meta.addNumber();
  await connect(admin, agent, number);
  const ana = number.person();
  return {
    number,
    async say(texts, person = ana) {
      expect(await number.post(...texts.map((text) => number.text(person, text)))).toBe(200);
    },
    sent: (person = ana) => number.sent(person).map(({ text }) => text),
    async throttled() {
      const { messages } = await admin.graphql('{ messages(throttled: true) { nodes { text } } }');
      return messages.nodes.map(({ text }) => text).sort();
    },
  };
}

const numbered = (count) => Array.from({ length: count }, (_, index) => `m${index}`);

test('past a full backlog messages are acknowledged and marked, and the contact is told once, after them all', async () => {
  const model = slowTexts('first', 'second');
  const { number, say, sent, throttled } = await setUp();
  const taken = ['first', ...numbered(BURST - 1), 'second', ...numbered(BACKLOG - BURST - 1)];
  await say(taken.slice(0, -1));
  await say([taken.at(-1), 'over 1', 'over 2']);
  await say(['over 3']);
  expect(await throttled()).toEqual(['over 1', 'over 2', 'over 3']);

  const luis = number.person();
  await say(['hola'], luis);
  await eventually(() => expect(sent(luis)).toEqual(['By rule']));

  // Taking messages again as soon as there is room would tell a contact who keeps writing again and again.
  model.open('first');
  await model.reached('second');
  await say(['over 4']);
  model.open('second');
  await settled(world.gateway);
  await say(['again']);
  await settled(world.gateway);

  const answered = sent().flatMap((text) => text.replace('echo: ', '').split('\n'));
  expect(answered).toEqual([...taken, TOLD, 'again']);
  expect(await throttled()).toEqual(['over 1', 'over 2', 'over 3', 'over 4']);
});

describe('with a backlog that is never worked off', () => {
  const dropBacklog = () => onTestFinished(() => world.gateway.sql('delete from inbox'));

  test('a conversation that begins with too many messages is held to the limit too', async () => {
    const model = slowTexts('first');
    dropBacklog();
    const { say, throttled } = await setUp();
    await say(['first', ...numbered(BACKLOG - 1), 'over 1', 'over 2']);
    await model.reached('first');
    expect(await throttled()).toEqual(['over 1', 'over 2']);
    expect(await world.gateway.sql('select count(*)::int from inbox')).toEqual([{ count: BACKLOG + 1 }]);
  });

  test.skipIf(USUAL_STORAGE !== 'servers')(
    'processes that accept at the same moment share the last place, and one notice',
    async () => {
      const model = slowTexts('first');
      dropBacklog();
      const { number, say, throttled } = await setUp();
      const luis = number.person();
      const gateways = [world.gateway, await world.process().start(), await world.process().start()];
      onTestFinished(() => Promise.all(gateways.slice(1).map((gateway) => gateway.kill())));
      await say(['first', ...numbered(BACKLOG - 2)], luis);
      await model.reached('first');

      // Every statement starts, and sees room for one, before any of them gets the row.
      const holder = new pg.Client(world.database.url);
      await holder.connect();
      onTestFinished(() => holder.end());
      await holder.query('begin; select from conversations for no key update');
      const { pathname } = new URL(number.webhookUrl);
      const posts = gateways.map(({ url }) => {
        number.webhookUrl = url + pathname;
        return say(['at once'], luis);
      });
      const blocked = "select from pg_stat_activity where datname = $1 and wait_event_type = 'Lock'";
      await eventually(async () =>
        expect(await world.gateway.sql(blocked, [world.database.name])).toHaveLength(gateways.length),
      );
      await holder.query('commit');
      await Promise.all(posts);

      expect(await throttled()).toEqual(['at once', 'at once']);
      expect(await world.gateway.sql('select count(*)::int from inbox')).toEqual([{ count: BACKLOG + 1 }]);
    },
  );

  test('an API caller is refused with nothing stored, and can send the same call once there is room', async () => {
    const model = slowTexts('first');
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent({ rules: RULES });
    const call = (message, external_ref = 'ana') =>
      admin.request('POST', admin.runPath(agent), { message, external_ref }, { 'idempotency-key': message });
    const first = call('first');
    await model.reached('first');
    // In place of that many more callers, each with a connection of its own.
    await world.gateway.sql(
      `with others as (insert into inbox (conversation_id, seq, message_id)
         select conversation_id, generate_series(2, $1::int), message_id from inbox returning conversation_id)
       update conversations set last_seq = $1 where id in (select conversation_id from others)`,
      [BACKLOG],
    );

    for (const message of ['hola', 'hola again']) {
      expect(await call(message)).toMatchObject({
        status: 503,
        body: { error: { code: 'session_busy', message: expect.stringContaining('1000 messages waiting') } },
      });
    }
    expect((await admin.graphql('{ messages { totalCount } }')).messages.totalCount).toBe(1);
    expect((await call('hola from Luis', 'luis')).body.response).toBe('By rule');

    await world.gateway.sql('delete from inbox where seq > 1');
    const again = call('hola');
    model.open('first');
    expect((await first).body.response).toBe('echo: first');
    expect((await again).body.response).toBe('By rule');
  });
});
