import { describe, expect, onTestFinished, test } from 'vitest';
import { Limits } from '../../src/features/web-chat/limits.js';
import { Cipher } from '../../src/platform/cipher.js';
import { Client, unique } from '../support/client.js';
import { eventually, sharedWorld } from '../support/gateway.js';

const world = sharedWorld();

describe('subscriptions', () => {
  const [OF_KEY, OF_TENANT, OF_PROCESS] = [50, 200, 500];
  const HANDOFFS = 'subscription { handoffs { id } }';

  /** A tenant with one conversation handed off, so that a subscription which is let in has something to say. */
  async function newTenant() {
    const admin = await world.root.newTenant();
    const rules = [{ type: 'exact', pattern: 'person', response: 'Calling', action: { type: 'handoff' } }];
    const { bot } = await world.botWith({ rules }, admin);
    await bot.post(bot.text(1, 'person'));
    const conversation = await eventually(async () => {
      const { conversations } = await admin.graphql('{ conversations(handedOff: true) { nodes { id } } }');
      expect(conversations.nodes).toHaveLength(1);
      return conversations.nodes[0].id;
    });
    async function newKey() {
      const create = 'mutation ($name: String!) { createApiKey(name: $name, role: OPERATOR) { apiKey } }';
      const { createApiKey } = await admin.graphql(create, { name: unique('key') });
      return new Client(world.gateway, createApiKey.apiKey, admin.tenant);
    }
    return { newKey, conversation };
  }

  /** Its first event has come: `refusal` is the error in it, if any. */
  async function open(key, query = HANDOFFS) {
    const stream = await key.subscribe(query);
    onTestFinished(stream.close);
    await eventually(() => expect(stream.results).not.toEqual([]));
    const [error] = stream.results[0].errors ?? [];
    return { ...stream, refusal: error && `${error.extensions.code}: ${error.message}` };
  }

  async function fill(key) {
    const streams = await Promise.all(Array.from({ length: OF_KEY }, () => open(key)));
    expect(streams.filter(({ refusal }) => refusal)).toEqual([]);
    return streams;
  }

  test("are refused past a key's share, of either kind, until one is closed", async () => {
    const { newKey, conversation } = await newTenant();
    const key = await newKey();
    const following = `subscription { conversation(conversation: "${conversation}") { entries { id } } }`;
    const streams = await fill(key);

    for (const query of [HANDOFFS, following]) {
      const { refusal, ended } = await open(key, query);
      expect(refusal).toBe('rate_limited: This key already has 50 subscriptions open. Close one.');
      await ended;
    }
    expect(await key.graphql('{ conversations { totalCount } }')).toEqual({
      conversations: { totalCount: 1 },
    });
    expect((await open(await newKey())).refusal).toBeUndefined();

    streams[0].close();
    await eventually(async () => expect((await open(key, following)).refusal).toBeUndefined());
    expect((await open(key)).refusal).toContain('This key');
  });

  test('take no place when they never become a stream', async () => {
    const key = await (await newTenant()).newKey();
    expect(
      await key.request('POST', '/graphql', { query: HANDOFFS }, { accept: 'application/json' }),
    ).toMatchObject({
      body: {
        errors: [
          {
            message: 'A subscription needs the header "Accept: text/event-stream".',
            extensions: { code: 'invalid_input' },
          },
        ],
      },
    });
    const unknown = await open(key, 'subscription { handoffs(agent: "nobody") { id } }');
    expect(unknown.refusal).toContain('not_found');
    await fill(key);
  });

  test("are refused past a tenant's share, and past the process's", async () => {
    const [first, second, third] = [await newTenant(), await newTenant(), await newTenant()];
    const fillTenant = async ({ newKey }, count) => {
      for (let opened = 0; opened < count; opened += OF_KEY) await fill(await newKey());
    };
    const late = await first.newKey();
    await fillTenant(first, OF_TENANT);
    expect((await open(late)).refusal).toContain('rate_limited: This tenant already has 200');

    await fillTenant(second, OF_TENANT);
    await fillTenant(third, OF_PROCESS - 2 * OF_TENANT);
    expect((await open(await third.newKey())).refusal).toContain(
      'rate_limited: This process already has 500',
    );
  });
});

test("a process refuses a visitor's stream past 5,000, whatever the chats allow", async () => {
  const { tenant } = await world.root.graphql('{ tenant { id } }');
  const limits = new Limits(
    { query: (text, values) => world.gateway.sql(text, values) },
    new Cipher('a key'),
  );
  const settings = { visitor_streams: 1_000_000, address_streams: 1_000_000 };
  const open = (channelId) =>
    limits.stream({
      site: { tenantId: tenant.id, channelId, settings },
      visitor: 'ana',
      address: '127.0.0.1',
    });

  const releases = [];
  for (let chat = 0; chat < 5000; chat += 50) {
    releases.push(
      ...(await Promise.all(Array.from({ length: 50 }, (_, more) => open(`chat ${chat + more}`)))),
    );
  }
  await expect(open('another chat')).rejects.toMatchObject({
    code: 'rate_limited',
    message: 'This process has too many open streams. Try again in 10 s.',
  });
  releases[0]();
  await expect(open('another chat')).resolves.toBeTypeOf('function');
});
