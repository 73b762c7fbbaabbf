import { describe, expect, test } from 'vitest';
import { eventually } from '../../support/gateway.js';
import { cloudWorld, connect, TEMPLATE } from './setup.js';

const { world, setUp } = cloudWorld();

const labels = (count) => Array.from({ length: count }, (_, index) => `Hora ${index + 1}`);
const menu = (buttons, response = '**Elige**') => ({
  rules: [{ type: 'exact', pattern: 'menu', response, buttons }],
});

describe('buttons', () => {
  test('too long for a title go in a list, and a press is the whole label', async () => {
    const long = ['Limpieza dental profunda con flúor', 'Limpieza dental profunda sin flúor'];
    const { number, ana, say, sent, inputs } = await setUp(menu(long));
    await say('menu');
    const [{ kind, text, choices }] = await sent(1);
    expect([kind, text]).toEqual(['list', '*Elige*']);
    expect(choices[1]).toMatchObject({ title: '2. Limpieza dental prof…', description: long[1] });

    await number.post(number.press(ana, 1));
    expect(await inputs(2)).toEqual(['menu', long[1]]);
  });

  test('past ten are numbered, and a number counts for that customer until the next reply', async () => {
    const { number, say, sent } = await setUp(menu(labels(11)));
    const luis = number.person();
    await say('menu');
    expect((await sent(1))[0].text).toMatch(/^\*Elige\*\n\n1\. Hora 1\n.*\n11\. Hora 11$/s);

    await say('11', luis);
    expect((await sent(1, luis))[0].text).toBe('echo: 11');
    await say(' 11. ');
    expect((await sent(2))[1].text).toBe('echo: Hora 11');
    await say('11');
    expect((await sent(3))[2].text).toBe('echo: 11');
    await say('menu');
    await sent(4);
    await say('12');
    expect((await sent(5))[4].text).toBe('echo: 12');
    await say('menu');
    await sent(6);
    await say('2️⃣');
    expect((await sent(7))[6].text).toBe('echo: Hora 2');
  });

  test('follow a text that leaves them no room, which a retry does not repeat', async () => {
    const { number, say, sent } = await setUp(menu(labels(2), 'a'.repeat(4090)));
    number.failNext(null, 131000);
    await say('menu');
    expect((await sent(2)).map(({ text }) => text)).toEqual(['a'.repeat(4090), '1. Hora 1\n2. Hora 2']);
  });
});

describe('a refused send', () => {
  test.each([130429, 80007, 131000, { status: 502 }])('is tried again after %j', async (failure) => {
    const { number, say, sent } = await setUp();
    number.failNext(failure);
    await say('hola');
    await sent(1);
    expect(number.attempts).toHaveLength(2);
  });

  test.each([131026, 131030, 131009, 131051, 999])(
    'fails at once after %i, and holds up no other',
    async (code) => {
      const { number, say, sent, failed, health } = await setUp();
      number.failNext(code);
      await say('uno');
      await say('dos');
      expect(await sent(1)).toMatchObject([{ text: 'echo: dos' }]);
      expect((await failed(1))[0].reason).toContain(`${code}: Details of ${code}`);
      expect((await health()).state).toBe('CONNECTED');
    },
  );

  test.each([
    ['5491155550000', '541155550000'],
    ['5215555550000', '525555550000'],
  ])("goes to %s as a test number's list has it", async (phone, listedAs) => {
    const { number, say, sent } = await setUp();
    const person = number.person({ phone, listedAs });
    number.allowList = [listedAs];
    await say('hola', person);
    await sent(1, person);
    expect(number.attempts.map(({ to }) => to)).toEqual([phone, listedAs]);
  });
});

describe('a failure that Meta reports later', () => {
  test('is listed once, can be retried, and is listed again only if the retry fails', async () => {
    const { number, say, sent, failed, retry } = await setUp();
    await say('hola');
    const report = number.status((await sent(1))[0], 'failed', 131026);
    await Promise.all([number.post(report), number.post(report)]);
    const [delivery] = await failed(1);
    expect(delivery).toMatchObject({
      reply: { text: 'echo: hola' },
      reason: expect.stringContaining('131026'),
    });

    await retry(delivery);
    const [, again] = await sent(2);
    await number.post(report);
    await failed(0);
    await number.post(number.status(again, 'failed', 131026));
    await failed(1);
  });

  test('is kept when it overtakes the answer to the send, also on a retry', async () => {
    const { channel, number, say, failed, retry } = await setUp();
    const stored = () =>
      world.gateway.sql('select status, sent_whole from outgoing where channel_id = $1', [channel.id]);
    number.undeliverable = true;
    await say('hola');

    for (const attempts of [1, 2, 3]) {
      await eventually(async () => {
        expect(number.attempts).toHaveLength(attempts);
        expect(await stored()).toEqual([{ status: 'failed', sent_whole: true }]);
      });
      await retry((await failed(1))[0]);
    }
  });

  test('lists a long reply once, and its retry starts from the first part', async () => {
    const parts = ['a', 'b'].map((letter) => letter.repeat(3000));
    const { number, say, sent, failed, retry } = await setUp(menu([], parts.join('\n\n')));
    number.failNext(null, 131026);
    await say('menu');
    await failed(1);
    await number.post(number.status((await sent(1))[0], 'failed', 131026));
    await retry((await failed(1))[0]);
    expect((await sent(3)).map(({ text }) => text)).toEqual([parts[0], ...parts]);
  });

  test("reaches no other channel's reply", async () => {
    const [ours, theirs] = [await setUp(), await setUp()];
    const sibling = world.meta.addNumber();
    await connect(theirs.admin, theirs.agent, sibling);
    await theirs.say('hola');
    const [reply] = await theirs.sent(1);

    for (const number of [ours.number, sibling]) {
      expect(await number.post(number.status(reply, 'failed', 131026))).toBe(200);
    }
    await ours.failed(0);
    await theirs.failed(0);
  });

  test('alerts the admin when the whole number is affected', async () => {
    const { number, say, sent, health } = await setUp();
    await say('hola');
    await number.post(number.status((await sent(1))[0], 'failed', 131042));
    await eventually(async () => expect((await health()).reason).toContain('payment method'));
  });
});

describe('the 24-hour window', () => {
  /** A customer who wrote that many hours ago, and a way for an operator to write to them. */
  async function silentFor(hours, settings = {}) {
    const line = await setUp({}, settings);
    const { admin, channel, ana } = line;
    await line.say('hola');
    await line.sent(1);
    ana.heardAt -= hours * 3_600_000;
    const [{ id }] = await world.gateway.sql(
      `update messages set created_at = created_at - make_interval(hours => $2) where channel_id = $1
       returning conversation_id as id`,
      [channel.id, hours],
    );
    const query = 'mutation ($id: ID!, $text: String!) { sendReply(conversation: $id, text: $text) { id } }';
    return { ...line, write: (text) => admin.graphql(query, { id, text }) };
  }

  test.each([
    [23, { kind: 'text', text: 'Tu cita:\n\n*lunes*' }],
    [25, { kind: 'template', text: 'Tu cita: *lunes*' }],
  ])('after %i hours sends %j', async (hours, expected) => {
    const { number, write, sent } = await silentFor(hours, TEMPLATE);
    await write('Tu cita:\n\n**lunes**');
    expect((await sent(2))[1]).toMatchObject(expected);
    expect(number.attempts).toHaveLength(2);
  });

  test('fails visibly with no template, and the retry works once there is one', async () => {
    const { admin, agent, number, write, sent, failed, retry } = await silentFor(25);
    await write('Tu cita');
    const [delivery] = await failed(1);
    expect(delivery.reason).toContain('Connect the number again with templateName');
    expect(number.attempts).toHaveLength(1);

    await connect(admin, agent, number, TEMPLATE);
    await retry(delivery);
    expect((await sent(2))[1]).toMatchObject({ kind: 'template', text: 'Tu cita' });
  });

  test.each([
    [TEMPLATE, 'a'.repeat(1025), 'at most 1024 characters'],
    [{ ...TEMPLATE, templateLanguage: 'en' }, 'Tu cita', 'Check that the template is approved'],
  ])('says why a template cannot carry the message (%#)', async (template, text, reason) => {
    const { write, failed } = await silentFor(25, template);
    await write(text);
    expect((await failed(1))[0].reason).toContain(reason);
  });

  test('turns to the template when Meta refuses a message that Turno thought in time', async () => {
    const { ana, write, sent } = await silentFor(0, TEMPLATE);
    ana.heardAt = 0;
    await write('Tu cita');
    expect((await sent(2))[1].kind).toBe('template');
  });

  test('retries with the template when Meta says so late, until the customer writes again', async () => {
    const { number, ana, say, write, sent, failed, retry } = await silentFor(1, TEMPLATE);
    ana.heardAt = 0;
    number.failsLate = true;
    await write('Tu cita');
    await retry((await failed(1))[0]);
    expect((await sent(2))[1]).toMatchObject({ kind: 'template', text: 'Tu cita' });

    await say('gracias');
    await write('De nada');
    await eventually(() =>
      expect(number.sent(ana)).toContainEqual(expect.objectContaining({ kind: 'text', text: 'De nada' })),
    );
  });
});
