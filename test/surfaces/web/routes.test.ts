import { randomUUID } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { hang, lastUserText } from '../../fakes/openai.js';
import { storedRows } from '../../support/audit.js';
import { Client } from '../../support/client.js';
import { eventually, sharedWorld } from '../../support/gateway.js';
import { hasServers } from '../../support/storage.js';
import { CONNECT, connectWeb, newChat, operatorSays, Visitor } from './visitor.js';

// Addresses for documentation. They are only ever a header's text.
const from = (address) => ({ 'x-forwarded-for': address });
const call = (gateway, method, path, headers = {}) =>
  new Client(gateway, null).request(method, path, method === 'POST' ? {} : undefined, headers);

describe('with one process, behind a trusted proxy', () => {
  const world = sharedWorld({ env: { TURNO_TRUSTED_PROXIES: '127.0.0.1' } });
  const arrive = (path, headers?) => Visitor.arrive(world.gateway, path, headers);
  const statusOf = async (...args) => (await call(world.gateway, ...args)).status;

  test('serves the widget in under 20 KB gzipped, and lets browsers keep it', async () => {
    const { body, headers } = await call(world.gateway, 'GET', '/widget.js');
    expect(body).toContain('attachShadow');
    expect(gzipSync(body).length).toBeLessThan(20_000);
    expect(headers.get('content-encoding')).toBe('gzip');
    expect(await statusOf('GET', '/widget.js', { 'if-none-match': headers.get('etag') })).toBe(304);
  });

  test('is off until an admin turns it on, and keeps its visitors while it is off again', async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent();
    const path = `/chat/${admin.tenant}/${agent.slug}`;
    const state = () => admin.graphql(`{ webChat(agent: "${agent.slug}") { pageUrl } }`);
    expect([await statusOf('GET', path), await statusOf('POST', `${path}/visitors`)]).toEqual([404, 404]);
    expect(await statusOf('GET', '/chat/%00/%00')).toBe(404);
    expect(await state()).toEqual({ webChat: null });

    const { channel } = await connectWeb(admin, agent);
    expect(channel.state).toBe('CONNECTED');
    expect(await state()).toEqual({ webChat: { pageUrl: `${world.gateway.url}${path}` } });
    const visitor = await arrive(path);
    const stream = await visitor.listen();
    await visitor.say('hi');
    await stream.shows(['hi', 'echo: hi']);

    await admin.graphql(`mutation { disconnectChannel(channel: "${channel.id}") { state } }`);
    expect((await visitor.post({ text: 'still there?' })).status).toBe(404);
    await stream.ended;
    await connectWeb(admin, agent);
    await (await visitor.listen()).shows(['hi', 'echo: hi']);
  });

  test('changes only the settings that are given, and saves none when one is wrong', async () => {
    const { admin, agent } = await newChat(
      world,
      {},
      { title: 'Ours', allowedOrigins: ['HTTPS://Clínica.example:443/'] },
    );
    const input = {
      title: 'New',
      color: 'red;',
      allowedOrigins: ['https://a.example/shop', 'https://a;b.example'],
    };
    const { code, issues } = await admin.graphqlError(CONNECT, { agent: agent.id, input });
    expect(code).toBe('invalid_input');
    expect(issues.map(({ path }) => path)).toEqual(['allowed_origins[0]', 'allowed_origins[1]', 'color']);
    expect(await connectWeb(admin, agent, { color: '#0f766e' })).toMatchObject({
      title: 'Ours',
      color: '#0f766e',
      allowedOrigins: ['https://xn--clnica-4va.example'],
    });
    expect(await connectWeb(admin, agent, { title: null })).toMatchObject({ title: null, color: '#0f766e' });
  });

  test('answers the allowed origins and its own, on every call', async () => {
    const { admin, agent, path } = await newChat(world, {}, { allowedOrigins: ['https://a.example'] });
    const { token } = await arrive(path);
    const asks = (origin) => statusOf('GET', `${path}/appearance`, { origin });
    for (const origin of ['https://a.example', world.gateway.url]) expect(await asks(origin)).toBe(200);
    for (const origin of ['http://a.example', 'https://a.example.org', 'null']) {
      const visitor = new Visitor(world.gateway, path, token, { origin });
      const answers = [await visitor.post({ text: 'hi' }), await visitor.listen()].map(
        ({ status }) => status,
      );
      expect([...answers, await statusOf('POST', `${path}/visitors`, { origin })]).toEqual([403, 403, 403]);
    }
    const { headers } = await call(world.gateway, 'GET', path);
    expect(headers.get('content-security-policy')).toMatch(/frame-ancestors 'self' https:\/\/a.example$/);
    await connectWeb(admin, agent, { allowedOrigins: ['*'] });
    expect(await asks('https://b.example')).toBe(200);
  });

  test('takes only a token that it issued for this chat', async () => {
    const [{ admin, path }, elsewhere] = [await newChat(world), await newChat(world)];
    const [own, neighbour] = [await arrive(path), await arrive(path)];
    const [id] = neighbour.token.split('.');
    const wrong = [
      null,
      id,
      `${id}.${own.token.split('.')[1]}`,
      (await arrive(elsewhere.path)).token,
      admin.token,
    ];
    for (const token of wrong) {
      const visitor = new Visitor(world.gateway, path, token);
      expect([(await visitor.post({ text: 'hi' })).status, (await visitor.listen()).status]).toEqual([
        401, 401,
      ]);
    }
    expect((await new Client(world.gateway, own.token).request('POST', '/graphql', {})).status).toBe(401);
  });

  test('keeps two visitors apart, even when they use one key', async () => {
    const { path } = await newChat(world);
    const key = randomUUID();
    for (const text of ['mine', 'yours']) {
      const visitor = await arrive(path);
      await visitor.say(text, { key });
      const stream = await visitor.listen();
      await stream.shows([text, `echo: ${text}`]);
      expect(stream.entries()[0].key).toBe(key);
    }
  });

  test('refuses a bad message, and names the cause', async () => {
    const { admin, path } = await newChat(world);
    const visitor = await arrive(path);
    for (const [message, cause] of [
      [{ text: '  ' }, 'text: must not be blank'],
      [{ text: 'a'.repeat(16_385) }, 'text: '],
      [{ text: 'hi', key: 'a:b' }, 'key: must be'],
      [{ text: 'hi', sender: 'someone' }, 'sender: is not a known field'],
      [{ text: 'a'.repeat(200_000) }, 'The body is over'],
    ]) {
      expect((await visitor.post(message)).body.error.message).toContain(cause);
    }
    expect(
      (await new Client(world.gateway, visitor.token).request('POST', `${path}/messages`, '{')).status,
    ).toBe(400);
    expect((await admin.graphql('{ conversations { totalCount } }')).conversations.totalCount).toBe(0);
  });

  test("carries each entry once, and never a failure's cause or an operator's key", async () => {
    const { admin, path } = await newChat(world);
    const visitor = await arrive(path);
    const stream = await visitor.listen();
    world.provider.answer(() => ({ status: 400, error: 'A provider secret' }));
    await visitor.say('hi');
    await stream.shows(['hi', expect.any(String)]);

    world.provider.answer(hang);
    await visitor.say('hello?');
    await eventually(() => expect(stream.events('state').at(-1).answering).toBe(stream.entries()[2].id));
    await operatorSays(await admin.newKey('OPERATOR'), 'Here I am');
    world.provider.answer((body) => `echo: ${lastUserText(body)}`);
    await stream.shows(['hi', expect.any(String), 'hello?', 'Here I am']);
    expect(stream.events('state').at(-1)).toMatchObject({ answering: null, answered_by: 'person' });
    expect(stream.events('state').flatMap(({ entries }) => entries)).toHaveLength(4);
    expect(stream.raw()).not.toMatch(/provider secret|A key|reason|steps/);
  });

  test("a press means what its own entry offered, and another visitor's entry offers nothing", async () => {
    const rules = [
      { type: 'exact', pattern: 'menu', response: 'Pick', buttons: ['Tea', 'Cake'] },
      { type: 'exact', pattern: 'Cake', response: 'One cake' },
    ];
    const { path } = await newChat(world, { rules });
    const [visitor, other] = [await arrive(path), await arrive(path)];
    const [stream, others] = [await visitor.listen(), await other.listen()];
    await visitor.say('menu');
    await stream.shows(['menu', 'Pick']);
    const { id } = stream
      .events('state')
      .flatMap(({ entries }) => entries)
      .find(({ text }) => text === 'Pick');
    const press = { pressed_button: true, button: { entry: id, index: 1 } };
    await visitor.say('Tea', press);
    await stream.shows(['menu', 'Pick', 'Cake', 'One cake']);
    await other.say('Tea', press);
    await others.shows(['Tea', expect.stringContaining('expired')]);
  });

  test('finds an entry that no event told of, and says when the agent is paused', async () => {
    const { admin, agent, path } = await newChat(world);
    const visitor = await arrive(path);
    const stream = await visitor.listen();
    await visitor.say('hi');
    await stream.shows(['hi', 'echo: hi']);
    await admin.rest('PATCH', `/v1/agents/${agent.id}`, { status: 'paused' });
    await world.gateway.sql(
      `insert into outgoing (source_id, position, tenant_id, conversation_id, seq, kind, status, reply)
       select gen_random_uuid(), 0, tenant_id, id, last_seq, 'notice', 'sent', '{"text": "Unannounced", "buttons": []}' from conversations where agent_id = $1`,
      [agent.id],
    );
    await stream.shows(['hi', 'echo: hi', 'Unannounced']);
    expect(stream.events('state').at(-1).answered_by).toBe('nobody');
  });

  test('limits new visitors for each address, without storing it, until the hour is over', async () => {
    const { path } = await newChat(world, {}, { addressVisitorsPerHour: 1 });
    const ask = (address) => call(world.gateway, 'POST', `${path}/visitors`, from(address));
    const statuses = [];
    const addresses = [
      '192.0.2.1',
      '192.0.2.2',
      '::ffff:192.0.2.1',
      '2001:db8::1',
      '2001:DB8:0:0:1::2',
      '2001:db8:0:1::1',
    ];
    for (const address of addresses) statuses.push((await ask(address)).status);
    expect(statuses).toEqual([201, 201, 429, 201, 429, 201]);

    const { body, headers } = await ask('192.0.2.1');
    expect(body.error.code).toBe('rate_limited');
    expect(Number(headers.get('retry-after'))).toBeGreaterThan(3000);
    expect(headers.get('access-control-allow-origin')).toBe('*');
    expect((await storedRows(world.gateway)).join()).not.toContain('192.0.2.');
    await world.gateway.sql('update web_counts set ends_at = now()');
    expect((await ask('192.0.2.1')).status).toBe(201);
  });

  test('limits messages for each visitor and each address', async () => {
    const { path } = await newChat(world, {}, { visitorMessagesPerMinute: 2, addressMessagesPerMinute: 3 });
    const [one, two] = [await arrive(path, from('192.0.2.1')), await arrive(path, from('192.0.2.1'))];
    const statuses = [];
    for (const visitor of [one, one, one, two, two, await arrive(path, from('192.0.2.2'))]) {
      statuses.push((await visitor.post({ text: 'hi' })).status);
    }
    expect(statuses).toEqual([202, 202, 429, 202, 429, 202]);
  });

  test('limits open streams, and gives a closed one its place back', async () => {
    const { path } = await newChat(world, {}, { visitorStreams: 1, addressStreams: 2 });
    const [one, two, three] = [await arrive(path), await arrive(path), await arrive(path)];
    const streams = [await one.listen(), await one.listen(), await two.listen(), await three.listen()];
    expect(streams.map(({ status }) => status)).toEqual([200, 429, 200, 429]);
    streams[0].close();
    await eventually(async () => expect((await three.listen()).status).toBe(200));
  });
});

describe.skipIf(!hasServers)('with two processes and no trusted proxy', () => {
  const world = sharedWorld({ storage: 'servers' });
  let other;
  beforeAll(async () => {
    other = await world.process().start();
  });

  test('counts across both, whatever address a caller claims', async () => {
    const { path } = await newChat(world, {}, { addressVisitorsPerHour: 1 });
    expect((await call(world.gateway, 'POST', `${path}/visitors`, from('192.0.2.1'))).status).toBe(201);
    expect((await call(other, 'POST', `${path}/visitors`, from('192.0.2.2'))).status).toBe(429);
  });

  test('streams a first message and its draft from the other process, and ends the stream on a stop', async () => {
    const { admin, agent, path } = await newChat(world);
    const visitor = await Visitor.arrive(world.gateway, path);
    const stream = await visitor.on(other).listen();
    let release;
    const until = new Promise((resolve) => {
      release = resolve;
    });
    world.provider.answer(async () => {
      await stream.shows(['hi']);
      return { text: '<think></think>Half and the rest', hold: { after: 'Half', until } };
    });
    const { key } = await visitor.say('hi');
    await visitor.on(other).say('hi', { key });
    await eventually(() => expect(stream.events('draft').at(-1)?.text).toBe('Half'));
    release();
    await stream.shows(['hi', 'Half and the rest']);
    expect(await admin.runs(agent)).toHaveLength(1);

    expect(await other.stop()).toBe(0);
    await stream.ended;
  });
});
