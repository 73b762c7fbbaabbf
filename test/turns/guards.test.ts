import { describe, expect, test } from 'vitest';
import { call, calls, flowOf, onResult, say, set, stage, when } from '../engine/flow/nodes.js';
import { addResource, book, bookingsOf, day, ZONE } from '../features/scheduling/setup.js';
import { eventually, sharedWorld, textsSent } from '../support/gateway.js';
import { newChat, Visitor } from '../surfaces/web/visitor.js';

const world = sharedWorld();
const at = (time, ahead = 2) => `${day(ahead)}T${time}`;
const booking = (time = '10:00', fields = {}) => call('create_booking', { starts_at: at(time), ...fields });
const lastRequest = () => world.provider.requests.at(-1).body;
const offered = () => lastRequest().tools.map((tool) => tool.function);
const noteOf = ({ messages }) => messages.find(({ content }) => content?.startsWith('<server-note>')).content;
const bookingId = (body) => /[\da-f-]{36}/.exec(noteOf(body))[0];

const CREATE_ENTITY = 'mutation ($input: EntityInput!) { defineEntity(input: $input) { id } }';
const ORDERS = {
  name: 'Orders',
  access: 'CUSTOMER',
  fields: [
    { key: 'item', type: 'TEXT', label: 'Item' },
    { key: 'state', type: 'TEXT', staffOnly: true, default: 'new' },
  ],
};

/** `send` takes the message and then the model's answers, all of which must be asked for. */
async function clinic(fields = {}, entities = []) {
  const admin = await world.root.newTenant();
  await addResource(admin);
  for (const input of entities) await admin.graphql(CREATE_ENTITY, { input });
  const guarded = { schedules_enabled: true, confirm_writes: true, check_claims: true, timezone: ZONE };
  const agent = await admin.createAgent({ ...guarded, ...fields });
  async function send(text, ...answers) {
    const before = world.provider.requests.length;
    const expected = answers.length;
    world.provider.answer((body) => {
      const answer = answers.shift() ?? 'Unscripted';
      return typeof answer === 'function' ? answer(body) : answer;
    });
    const { response } = await admin.run(agent, text, { external_ref: 'ana' });
    expect(world.provider.requests.length - before).toBe(expected);
    return response;
  }
  const diary = async () =>
    (await bookingsOf(admin))
      .filter(({ status }) => status === 'CONFIRMED')
      .map(({ startsAt }) =>
        new Date(startsAt).toLocaleTimeString('en-GB', { timeZone: ZONE, timeStyle: 'short' }),
      );
  const lastRun = async () => (await admin.runs(agent, 'reasonCode steps { type warning }')).at(-1);
  const booked = async () => {
    await send('book me in', calls(booking()));
    await send('yes');
  };
  return { admin, agent, send, diary, lastRun, booked };
}

describe('confirm_writes', () => {
  test("books, moves and cancels once, on a yes, in Turno's words and the customer's language", async () => {
    const { send, diary, lastRun } = await clinic();
    const asked = await send('quiero un turno para mi hija', {
      text: '¡Reservado!',
      ...calls(booking('10:00', { name: 'Sol' })),
    });
    expect(asked).toMatch(/^Voy a reservar .* 10:00 .*Sol.*¿Lo hago\?$/s);
    expect((await lastRun()).steps.at(-1).warning).toContain('proposal');
    expect(await diary()).toEqual([]);
    expect(await send('sii dale')).toMatch(/^Tu reserva .* está confirmada/);
    await send('si', 'Hasta pronto');
    expect(await diary()).toEqual(['10:00']);

    const move = (body) =>
      calls(call('move_booking', { booking_id: bookingId(body), starts_at: at('15:00') }));
    expect(await send('mejor a la tarde', move)).toMatch(/10:00.*15:00/s);
    await send('Sí');
    expect(await diary()).toEqual(['15:00']);

    const cancel = (body) => calls(call('cancel_booking', { booking_id: bookingId(body) }));
    expect(await send('no sé si voy a poder llegar', cancel)).toContain('Voy a cancelar');
    expect(await diary()).toEqual(['15:00']);
    expect(await send('si, cancelalo')).toContain('cancelada');
    expect(await diary()).toEqual([]);
  });

  test('anything but a plain yes drops the proposal, and a later yes does not bring it back', async () => {
    const { send, diary } = await clinic({
      rules: [{ type: 'exact', pattern: ['hours', 'ok'], response: '9 to 5' }],
    });
    for (const other of ['no', 'yes but at 11', 'yes, how much is it?', 'yes cancel it', 'maybe']) {
      await send('book me in', calls(booking()));
      await send(other, 'I see');
      await send('yes', 'To what?');
    }
    await send('book me in', calls(booking()));
    expect(await send('hours')).toBe('9 to 5');
    await send('yes', 'To what?');
    expect(await diary()).toEqual([]);

    await send('book me in', calls(booking()));
    expect(await send('ok')).toContain('is confirmed');
  });

  test("a yes after a person's message answers that person", async () => {
    const { admin, agent, diary } = await clinic();
    const bot = world.telegram.addBot();
    await admin.connect(agent, bot);
    world.provider.answer(({ messages }) =>
      messages.at(-1).content === 'yes' ? 'To what?' : calls(booking()),
    );
    await bot.post(bot.text(7, 'book me in'));
    await textsSent(bot, 7, 1);
    const { contacts } = await admin.graphql('{ contacts { nodes { id } } }');
    await admin.graphql('mutation ($input: SendMessageInput!) { sendMessage(input: $input) { text } }', {
      input: { agent: agent.id, contact: contacts.nodes[0].id, text: 'May we call you?' },
    });
    await textsSent(bot, 7, 2);
    await bot.post(bot.text(7, 'yes'));
    expect((await textsSent(bot, 7, 3))[2]).toBe('To what?');
    expect(await diary()).toEqual([]);
  });

  test('a yes that was sent before the question is asked again', async () => {
    const { admin, agent, diary } = await clinic();
    const bot = world.telegram.addBot();
    await admin.connect(agent, bot);
    world.provider.answer(async () => {
      await bot.post(bot.text(7, 'ok'));
      await eventually(async () =>
        expect((await admin.graphql('{ messages { nodes { id } } }')).messages.nodes).toHaveLength(2),
      );
      return calls(booking());
    });
    await bot.post(bot.text(7, 'book me in'));
    const [first, second] = await textsSent(bot, 7, 2);
    expect(second).toBe(first);
    expect(await diary()).toEqual([]);
    await bot.post(bot.text(7, 'ok'));
    expect((await textsSent(bot, 7, 3))[2]).toContain('is confirmed');
  });

  test('asks only about what can be done, and says so when the time goes before the yes', async () => {
    const { admin, send, diary, booked } = await clinic();
    await booked();
    await book(admin, at('11:00'));
    const halfAMove = (body) =>
      calls(call('cancel_booking', { booking_id: bookingId(body) }), booking('11:00'));
    expect(await send('make it 11', halfAMove, 'That time is taken.')).toBe('That time is taken.');
    await send('yes', 'To what?');

    await send('another at 12', calls(booking('12:00')));
    await book(admin, at('12:00'));
    expect(await send('yes')).toContain('someone has just taken');
    expect((await diary()).sort()).toEqual(['10:00', '11:00', '12:00']);
  });

  test('an order that the model saves twice is saved once', async () => {
    const { admin, send } = await clinic({ tools_scope: { orders: ['create'] } }, [ORDERS]);
    const order = call('create_orders', { item: '2 *red* caps' });
    expect(await send('two caps', calls(order, order))).toBe(
      'I am about to save this in Orders:\n- Item: 2 \\*red\\* caps\n\nShall I go ahead?',
    );
    expect(await send('yes please')).toContain('I saved');
    expect(await send('ok thanks', calls(order), 'Your order has been placed.')).toBe(
      'Your order has been placed.',
    );
    expect(await send('the same again', calls(order))).toContain('a second one');
    expect(
      (await admin.graphql('{ records(entity: "orders") { nodes { id } } }')).records.nodes,
    ).toHaveLength(1);
  });

  test('a stage follows the result only once the write is done', async () => {
    const flow = flowOf(
      stage('talk', [onResult('bye', { tool: 'create_booking', status: 'success' })], {
        tools: ['create_booking'],
      }),
      say('bye', [], { text: 'Until {{create_booking.label}}' }),
    );
    const { send, diary } = await clinic({ flow });
    expect(await send('book me in', calls(booking()))).toMatch(/go ahead\?$/);
    expect(await send('yes')).toMatch(/is confirmed\.\s+Until .*10:00/);
    expect(await diary()).toEqual(['10:00']);
  });
});

describe('check_claims', () => {
  test('a false reply is tried once more, then replaced, and the run shows it', async () => {
    const { send, lastRun } = await clinic();
    expect(await send('book me in', "You're booked!", 'Which day?')).toBe('Which day?');
    expect(lastRequest().messages.at(-1).content).toContain('has not seen your last reply');
    expect(await lastRun()).toMatchObject({ reasonCode: null });

    expect(await send('un turno para el lunes', 'Listo, quedó reservado.', '¡Listo!')).toMatch(
      /^Todavía no hice eso/,
    );
    const { reasonCode, steps } = await lastRun();
    expect(reasonCode).toBe('REPLY_HELD');
    expect(steps.filter(({ warning }) => warning?.startsWith('Held back'))).toHaveLength(2);
  });

  test('holds a claim against the diary', async () => {
    const { admin, send } = await clinic({ confirm_writes: false });
    await book(admin, at('11:00'));
    expect(await send('at 11', calls(booking('11:00')), 'It is booked.', 'That is taken.')).toBe(
      'That is taken.',
    );
    const wrongTime = 'Your appointment is booked for 3 pm.';
    expect(await send('at 10', calls(booking()), wrongTime, wrongTime)).toMatch(/^Your booking for .* 10:00/);

    for (const [message, reply] of [
      ['is it confirmed?', 'Yes, your appointment is confirmed.'],
      ['when is it?', 'You are booked for 10:00.'],
      ['thanks', 'See you at 10 am!'],
    ])
      expect(await send(message, reply)).toBe(reply);
    for (const [message, reply] of [
      ['book another at 4 pm', 'Done, it is booked.'],
      ['move it to 4 pm', 'I have moved your appointment.'],
      ['cancel it', 'Your appointment has been cancelled.'],
      ['cancel my appointment', 'Done!'],
    ])
      expect(await send(message, reply, reply)).toMatch(/^I have not .*- .*10:00/s);

    const cancel = (body) => calls(call('cancel_booking', { booking_id: bookingId(body) }));
    expect(await send('cancel it', cancel, 'Cancelled.')).toBe('Cancelled.');
    expect(await send('is it gone?', 'Yes, it is cancelled.')).toBe('Yes, it is cancelled.');
    expect(await send('sure?', 'Your appointment is confirmed.', 'It is gone.')).toBe('It is gone.');
  });

  test('a price must come from somewhere', async () => {
    const { send, lastRun } = await clinic({ system_prompt: 'A cleaning costs $40.' });
    expect(await send('price?', 'Two cleanings come to $80.')).toBe('Two cleanings come to $80.');
    expect(await send('and an implant?', 'It is $900.', 'About 850 dollars.')).toContain(
      "don't know that price",
    );
    expect(await lastRun()).toMatchObject({ reasonCode: 'NO_ANSWER' });
  });

  test('the web chat is shown no part of a reply before it has passed', async () => {
    const { path } = await newChat(world, { check_claims: true });
    const visitor = await Visitor.arrive(world.gateway, path);
    const stream = await visitor.listen();
    const answers = ['It costs $99 today.', 'Let me ask.'];
    world.provider.answer(() => answers.shift());
    await visitor.say('price?');
    await stream.shows(['price?', 'Let me ask.']);
    expect(stream.raw()).not.toContain('It costs');
  });

  test('words beside a handoff are checked too', async () => {
    const { send } = await clinic({ handoff_enabled: true });
    const reply = await send('help', {
      text: 'I cancelled it. Take care.',
      ...calls(call('handoff_to_human')),
    });
    expect(reply).toMatch(/^Take care\.\s+I've asked a person/);
  });
});

test('the menu takes over from a provider that is down, and not from one that refused a request', async () => {
  const flow = flowOf(stage('talk', [when('menu', 'model_available', 'eq', false)]), say('menu'));
  const { send, lastRun } = await clinic({ flow });
  expect(await send('one', { status: 400, error: 'Filtered' })).toBe('menu');
  expect(await send('two', 'Hello')).toBe('Hello');
  expect(await send('three', { status: 401, error: 'Revoked' })).toBe('menu');
  expect(await lastRun()).toMatchObject({ reasonCode: 'PROVIDER_ERROR' });
  expect(await send('four')).toBe('menu');
});

describe('a request', () => {
  test('has the bookings as they are now, and no result that is out of date or sent already', async () => {
    const flow = flowOf(
      stage('talk', [], { tools: ['query_available_slots', 'query_bookings', 'create_booking'] }),
    );
    const { admin, send } = await clinic({ flow });
    const count = (text) => JSON.stringify(lastRequest()).split(text).length - 1;
    await send('any time?', calls(call('query_available_slots', { from: day(2), to: day(2) })), 'Many');
    const { messages, tools } = lastRequest();
    expect(count(at('13:00'))).toBe(1);
    await send('at 10', calls(booking()));
    expect(count(at('13:00'))).toBe(1);
    await send('yes');
    await send('mine?', calls(call('query_bookings')), 'One');
    expect(count(at('13:00'))).toBe(0);

    const [{ id }] = await bookingsOf(admin, 'id');
    await admin.graphql(`mutation { moveBooking(booking: "${id}", startsAt: "${at('16:00')}") { id } }`);
    await send('and now?', 'Later');
    const results = lastRequest().messages.filter(({ role }) => role === 'tool');
    expect(JSON.stringify(results)).not.toContain('10:00');
    expect(noteOf(lastRequest())).toContain(at('16:00'));
    expect([lastRequest().messages[0], lastRequest().tools]).toEqual([messages[0], tools]);
  });

  test('leaves out staff-only fields, and the tools of an entity with no records', async () => {
    const scope = { schedules_enabled: false, tools_scope: { orders: ['query', 'create', 'update'] } };
    const { admin, agent, send } = await clinic(scope, [ORDERS]);
    await send('a cap', calls(call('create_orders', { item: 'cap' })));
    expect(offered()).toMatchObject([{ name: 'create_orders' }]);
    expect(Object.keys(offered()[0].parameters.properties)).toEqual(['item']);
    await send('yes');
    await send('hi', 'Hello');
    expect(offered().map(({ name }) => name)).toEqual(['query_orders', 'create_orders', 'update_orders']);
    await admin.run(agent, 'hi', { staff: true });
    expect(Object.keys(offered()[1].parameters.properties)).toEqual(['item', 'state']);
  });
});

describe('learning from use', () => {
  const UNANSWERED =
    'query ($only: Boolean) { unansweredMessages(unknownOnly: $only) { text count unknown similar } }';

  test('lists what a flow and a model did not know, grouped by likeness', async () => {
    const flow = flowOf(
      set('start', {}, [
        when('lost', 'reply', 'contains', 'park'),
        when('hours', 'reply', 'contains', 'hours'),
        when('talk', 'model_available', 'eq', true),
      ]),
      say('lost', [], {
        text: 'No tengo una respuesta para eso. Prueba con otras palabras o elige una opción.',
      }),
      say('hours'),
      stage('talk'),
    );
    const { admin, send } = await clinic({ flow });
    for (const text of ['do you have parking?', 'Do you have parking', 'is there any parking', 'hours'])
      await send(text);
    await send('hello', 'Hi!');
    await send('¿hacen implantes?', 'Lo siento, no tengo esa información.');

    const parking = {
      text: expect.stringMatching(/^do you have parking/i),
      count: 3,
      unknown: 3,
      similar: ['is there any parking'],
    };
    const unknown = [parking, { text: '¿hacen implantes?', count: 1, unknown: 1, similar: [] }];
    expect((await admin.graphql(UNANSWERED, { only: true })).unansweredMessages).toEqual(unknown);
    expect((await admin.graphql(UNANSWERED)).unansweredMessages).toMatchObject([
      ...unknown,
      { text: 'hello', unknown: 0 },
    ]);
  });

  test("one step writes an answer or adds an example, and publishes no one else's draft", async () => {
    const { admin, agent, send } = await clinic({
      fallback_mode: 'message',
      fallback_messages: { en: 'Pardon?' },
    });
    const teach = async (field, args) =>
      (
        await admin.graphql(
          `mutation { ${field}(agent: "${agent.id}", ${args}) { config { intents { name examples } rules { response } } } }`,
        )
      )[field].config;

    await teach('answerMessage', 'message: "Is there parking?", response: "Behind."');
    expect(await send('hi, do you have parking')).toBe('Behind.');
    expect(await send('where do I leave my car')).toBe('Pardon?');
    await teach('addIntentExample', 'intent: "is-there-parking", message: "where do I leave my car"');
    expect(await send('where can i leave the car?')).toBe('Behind.');

    await admin.rest('PATCH', `/v1/agents/${agent.id}`, { system_prompt: 'Half written' });
    expect(await teach('answerMessage', 'message: "is there parking", response: "In front."')).toEqual({
      intents: [{ name: 'is-there-parking', examples: ['Is there parking?', 'where do I leave my car'] }],
      rules: [{ response: 'In front.' }],
    });
    expect(await send('is there parking')).toBe('Behind.');
    const { body } = await admin.request('PATCH', `/v1/agents/${agent.id}`, { intents: [] });
    expect(body.error.issues).toMatchObject([{ path: 'rules[0].pattern', code: 'unknown_intent' }]);
  });

  test("an intent's last example is not taken from it, and the refusal names the intent", async () => {
    const { admin, agent, send } = await clinic({ fallback_mode: 'message' });
    const teaching = (field, args) => `mutation { ${field}(agent: "${agent.id}", ${args}) { id } }`;
    await admin.graphql(teaching('answerMessage', 'message: "is there parking?", response: "Behind."'));
    const move = teaching('addIntentExample', 'intent: "access", message: "is there parking?"');
    const absorb = teaching(
      'answerMessage',
      'message: "car", similar: ["Is there parking"], response: "No."',
    );
    for (const refused of [move, absorb])
      expect((await admin.graphqlError(refused)).message).toContain('"is-there-parking" with no example');
    expect(await send('is there parking?')).toBe('Behind.');

    await admin.graphql(
      teaching('addIntentExample', 'intent: "is-there-parking", message: "where do I park"'),
    );
    await admin.graphql(move);
  });

  test('intents too many for the event loop are learned in a thread', async () => {
    const word = (seed) => (seed * 2_654_435_761).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
    const intents = Array.from({ length: 40 }, (_, topic) => ({
      name: `topic ${topic}`,
      examples: Array.from(
        { length: 60 },
        (_, row) => `${word(topic + 1)} ${word(topic + 100)} ${word(row + 200)}`,
      ),
    }));
    const { send } = await clinic({
      intents,
      rules: [{ type: 'intent', pattern: ['topic 8'], response: 'Eight' }],
    });
    expect(await send(`${word(108)} ${word(9)}`)).toBe('Eight');
    expect(await send(`${word(107)} ${word(8)}`, 'Other')).toBe('Other');
  });
});
