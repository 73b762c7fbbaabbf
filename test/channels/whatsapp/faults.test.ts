import { describe, expect, test } from 'vitest';
import { eventually, ownWorld } from '../../support/gateway.js';
import { onPostgres } from '../../support/machine.js';
import { hasServers } from '../../support/storage.js';
import { connect, inputs, inState, newAgent, paired, texts, whatsappWorld } from './setup.js';

const echoOf = (customer, { id, text }) => customer.message(text, { key: { id, fromMe: true } });

describe('after a kill and a restart', () => {
  const world = whatsappWorld();

  test('the pairing, the keys, the buttons and its own messages are still known', async () => {
    const { admin, agent, id, phone, customer } = await paired(world);
    const key = Buffer.from('a private key of the session');
    await phone.peer.order('setKeys', {
      'pre-key': { 1: { private: key, public: key }, 2: { private: key, public: key } },
      'app-state-sync-key': { a: { keyData: key } },
      'a-later-kind': { a: 'kept' },
    });
    await phone.peer.order('setKeys', { 'pre-key': { 2: null } });
    await customer.say('menu');
    const [menu] = await texts(customer, 1);
    await eventually(async () => expect(await world.gateway.sql('select from outbox')).toEqual([]));
    const stored =
      JSON.stringify(await world.gateway.sql('select * from channel_store')) + world.gateway.output;
    for (const secret of [phone.device, key.toString('base64'), 'Pick one'])
      expect(stored).not.toContain(secret);

    const banned = await paired(world);
    await banned.phone.peer.close(403);
    await inState(banned.admin, banned.id, 'ERROR');

    await world.gateway.kill();
    await eventually(() => expect(phone.online).toBe(false));
    const [sent] = customer.received();
    await phone.deliver(echoOf(customer, sent), customer.message('2'));
    await world.gateway.start();

    expect(await texts(customer, 2)).toEqual([menu, 'echo: Precios']);
    expect(await inputs(admin, agent)).toEqual(['menu', 'Precios']);
    await inState(admin, id, 'CONNECTED');
    const keys = (type, ids) => phone.peer.order('getKeys', { type, ids });
    expect(await keys('pre-key', ['1', '2'])).toEqual({ 1: { private: key, public: key } });
    expect(await keys('app-state-sync-key', ['a'])).toEqual({ a: { keyData: key.toString('base64') } });
    expect(await keys('a-later-kind', ['a'])).toEqual({ a: 'kept' });
    expect(await phone.peer.order('getMessage', { id: sent.id })).toEqual({
      extendedTextMessage: { text: menu },
    });
    expect(await phone.peer.order('getMessage', { id: 'UNKNOWN' })).toBeUndefined();
    expect(banned.phone.logins).toHaveLength(1);
  });
});

test('with WhatsApp out of reach, the channel says to check the network', async () => {
  const { admin, agent } = await newAgent(await ownWorld());
  const { reason } = await inState(admin, await connect(admin, agent), 'ERROR');
  expect(reason).toContain('can reach web.whatsapp.com');
});

describe.skipIf(!hasServers)('on servers', () => {
  const world = whatsappWorld({ storage: 'servers' });

  test('messages that come while the database is away are stored in order when it returns', async () => {
    const { customer } = await paired(world);
    const { name } = world.database;
    await onPostgres(`alter database ${name} allow_connections false`);
    await onPostgres(`select pg_terminate_backend(pid) from pg_stat_activity where datname = '${name}'`);
    const said = ['one', 'two', 'three'];
    for (const text of said) await customer.say(text);
    await eventually(() => expect(world.gateway.output).toContain('Cannot read the channels'));
    await onPostgres(`alter database ${name} allow_connections true`);
    expect(await texts(customer, 3)).toEqual(said.map((text) => `echo: ${text}`));
  });

  test("one process holds the socket, sends the other's replies, and is replaced when it is killed", async () => {
    const { admin, id, phone, customer } = await paired(world);
    const holder = world.gateway;
    const other = await world.process().start();
    await customer.say('menu');
    await texts(customer, 1);

    // The process that stores a reply is the first to know of it, and so the one that sends it.
    const { conversations } = await admin.graphql('{ conversations { nodes { id } } }');
    const conversation = conversations.nodes[0].id;
    const replies = ['one', 'two', 'three'];
    for (const [index, text] of replies.entries()) {
      await admin
        .on(other)
        .graphql(`mutation { sendReply(conversation: "${conversation}", text: "${text}") { id } }`);
      await texts(customer, index + 2);
    }
    await admin.on(other).graphql(`mutation { handBack(conversation: "${conversation}") { id } }`);
    expect(customer.received().slice(1)).toMatchObject(
      replies.map((text) => ({ text, pid: holder.child.pid })),
    );
    expect(phone.logins).toHaveLength(1);
    await eventually(async () => expect(await other.sql('select from outbox')).toEqual([]));

    await holder.kill();
    await eventually(() => expect(phone.online).toBe(false));
    await phone.deliver(echoOf(customer, customer.received()[3]), customer.message('anyone?'));
    await texts(customer, 5);
    expect(customer.received()[4]).toMatchObject({ text: 'echo: anyone?', pid: other.child.pid });
    expect(phone).toMatchObject({ conflicts: 0, logins: { length: 2 } });

    // The process that is back holds no socket, so its disconnect must travel to the one that does.
    await holder.start();
    await admin.graphql(`mutation { disconnectChannel(channel: "${id}") { id } }`);
    expect(phone.device).toBeNull();
  });
});
