import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cloudWorld, TEMPLATE } from '../../channels/whatsapp-cloud/setup.js';
import { always, ask, flowOf, say, when } from '../../engine/flow/nodes.js';
import { dialogue } from '../../fakes/openai.js';
import { CREATE, DEFINE, field, UPDATE } from '../../features/records/setup.js';
import { settled } from '../../support/audit.js';
import { eventually, textsSent } from '../../support/gateway.js';
import { cliOf } from '../../surfaces/cli/turno.js';
import { connectWeb, Visitor } from '../../surfaces/web/visitor.js';

const { world, setUp } = cloudWorld();

const ENTRY = `id from author text serviceId fileNames delivery { status reason dismissed }
  quoted { id text } edits { text } referral { title } about { kind }`;
const SEND = `mutation ($input: SendMessageInput!) { sendMessage(input: $input) { ${ENTRY} } }`;
const SHIPPED = {
  name: 'shipped',
  language: 'es_MX',
  components: [
    { type: 'BODY', text: 'Tu pedido {{1}} va en camino.' },
    { type: 'BUTTONS', buttons: [{ type: 'QUICK_REPLY', text: 'Gracias' }] },
  ],
};
const shipped = (...parameters) => ({ name: 'shipped', language: 'es_MX', parameters });

function desk(admin, agent) {
  const contact = async () => (await admin.graphql('{ contacts { nodes { id } } }')).contacts.nodes[0].id;
  const input = async (given) => ({ input: { agent: agent.id, contact: await contact(), ...given } });
  const conversation = async () =>
    (await admin.graphql('{ conversations { nodes { id handoff { since } } } }')).conversations.nodes[0];
  return {
    contact,
    conversation,
    send: async (given) => (await admin.graphql(SEND, await input(given))).sendMessage,
    refusal: async (given) => admin.graphqlError(SEND, await input(given)),
    entry: async ({ id }) =>
      (await admin.graphql(`{ sentMessage(message: "${id}") { ${ENTRY} } }`)).sentMessage,
    transcript: async () =>
      (await admin.graphql(`{ transcript(conversation: "${(await conversation()).id}") { ${ENTRY} } }`))
        .transcript,
    act: (verb, { id }) => admin.graphql(`mutation { ${verb}Delivery(delivery: "${id}") { id } }`),
  };
}

async function onCloud(fields = {}, settings = {}) {
  world.provider.answer(() => 'Hello.');
  const made = await setUp(fields, settings, { templates: [SHIPPED, { name: 'notice', language: 'es_MX' }] });
  const { admin, agent, number, ana } = made;
  // Staff can store only a number that somebody could dial.
  ana.phone = `3461${ana.phone.slice(-7)}`;
  /** Gives the last thing that Ana has been sent, once everything is answered. */
  const post = async (...changes) => {
    expect(await number.post(...changes)).toBe(200);
    await settled(world.gateway);
    return number.sent(ana).at(-1);
  };
  return {
    ...made,
    ...desk(admin, agent),
    post,
    write: (body, more = {}) => post(number.message(ana, { type: 'text', text: { body }, ...more })),
    press: (message, index) => post(number.press(ana, index, message)),
    addAna: () => admin.graphql(`mutation { createContact(input: { phone: "+${ana.phone}" }) { id } }`),
  };
}

const seenByModel = () => dialogue(world.provider.requests.at(-1).body).map(({ content }) => content);

async function listen(admin, type) {
  const { tenant } = await admin.graphql('{ tenant { id } }');
  await world.gateway.sql(
    `insert into listeners (tenant_id, job_kind, id, type) values ($1, 'nobody', gen_random_uuid(), $2)`,
    [tenant.id, type],
  );
  return async () => {
    await world.gateway.sql(`delete from jobs where kind = 'nobody'`);
    const rows = await world.gateway.sql('select data from events where tenant_id = $1', [tenant.id]);
    return rows.map(({ data }) => data);
  };
}

describe('delivery', () => {
  test('reports move a message on and never back, in whatever order they come', async () => {
    const { number, ana, write, post, send, entry } = await onCloud();
    await write('hola');
    const reports = fc.array(fc.constantFrom('sent', 'delivered', 'read', 'failed'), {
      minLength: 1,
      maxLength: 4,
    });
    const RANKS = ['sent', 'failed', 'delivered', 'read'];
    await fc.assert(
      fc.asyncProperty(reports, async (statuses) => {
        const queued = await send({ text: 'Ready' });
        await settled(world.gateway);
        const left = number.sent(ana).at(-1);
        for (const status of statuses)
          await post(number.status(left, status, status === 'failed' ? 131026 : undefined));
        const furthest = RANKS.findLast((status) => statuses.includes(status));
        expect(await entry(queued)).toMatchObject({
          serviceId: left.id,
          delivery: { status: furthest.toUpperCase() },
        });
      }),
      { seed: 14, numRuns: 12, examples: [[['read', 'delivered', 'failed']], [['failed', 'delivered']]] },
    );
  });

  test('a receipt that overtakes the answer to the send is kept', async () => {
    const { number, ana, write, transcript } = await onCloud();
    const take = number.take.bind(number);
    let meanwhile;
    number.take = async (request) => {
      const answer = await take(request);
      if (request.status) return answer;
      for (const status of ['read', 'delivered'])
        await number.post(number.status(number.sent(ana)[0], status));
      meanwhile = (await transcript())[1].delivery.status;
      return answer;
    };
    await write('hola');
    expect([meanwhile, (await transcript())[1].delivery.status]).toEqual(['QUEUED', 'READ']);
  });

  test("the event of an operator's failed reply is erased with the customer", async () => {
    const { admin, number, write, sent, contact, conversation } = await onCloud();
    const failures = await listen(admin, 'message.failed');
    await write('hola');
    await admin.graphql(
      `mutation { sendReply(conversation: "${(await conversation()).id}", text: "Your results") { id } }`,
    );
    const [, reply] = await sent(2);
    await settled(world.gateway);
    await number.post(number.status(reply, 'failed', 131026));
    await eventually(async () => expect(await failures()).toMatchObject([{ text: 'Your results' }]));
    await admin.graphql(`mutation { eraseContact(contact: "${await contact()}") { runs } }`);
    expect(await failures()).toEqual([]);
  });

  test('what did not leave never looks sent: not to staff, a follower, a webhook or the model', async () => {
    const { admin, agent, number, say, write, failed, transcript, conversation, act } = await onCloud();
    await write('hola');
    const live = await admin.subscribe(
      `subscription { conversation(conversation: "${(await conversation()).id}") {
        entries { text delivery { status } } changed { text delivery { status } } } }`,
    );
    const followed = () =>
      live.results
        .flatMap(({ data: { conversation } }) => [...conversation.entries, ...conversation.changed])
        .findLast(({ text }) => text === 'Lost.')?.delivery.status;
    const events = await listen(admin, 'message.failed');
    world.provider.answer(() => 'Lost.');
    number.failNext(131026);
    await say('two');
    await failed(1);
    const lost = (await transcript()).at(-1);
    expect(lost).toMatchObject({ serviceId: null, delivery: { status: 'FAILED', dismissed: false } });
    expect(await events()).toMatchObject([
      { id: lost.id, agent_id: agent.id, text: 'Lost.', reason: lost.delivery.reason },
    ]);
    await eventually(() => expect(followed()).toBe('FAILED'));

    world.provider.answer(() => 'Hello.');
    await write('three');
    expect(seenByModel().join()).not.toContain('Lost.');

    await act('dismiss', lost);
    await failed(0);
    expect((await transcript()).at(-3).delivery).toMatchObject({ status: 'FAILED', dismissed: true });
    await act('retry', lost);
    await eventually(() => expect(followed()).toBe('SENT'));
    expect((await transcript()).at(-3).delivery).toEqual({ status: 'SENT', reason: null, dismissed: false });
  });
});

describe('writing first', () => {
  test('reaches a phone that has never written with a template, and the agent gets the answer', async () => {
    const { ana, sent, addAna, send, refusal, entry, press, conversation } = await onCloud();
    await addAna();
    expect(JSON.stringify(await refusal({ text: 'Hi' }))).toContain('takes only a template');
    expect(JSON.stringify(await refusal({ template: shipped() }))).toContain('takes 1 parameters');
    expect(JSON.stringify(await refusal({ template: { name: 'gone', language: 'es' } }))).toContain(
      'shipped (es_MX)',
    );

    const queued = await send({ contact: `+${ana.phone}`, text: 'Shipped', template: shipped('A-7') });
    const [template] = await sent(1);
    await settled(world.gateway);
    expect(await entry(queued)).toMatchObject({
      from: 'OPERATOR',
      text: 'Tu pedido A-7 va en camino.',
      delivery: { status: 'SENT' },
    });
    expect((await conversation()).handoff).toBeNull();
    expect((await press(template, 0)).text).toBe('Hello.');
    expect(seenByModel().slice(1)).toEqual(['Tu pedido A-7 va en camino.', 'Gracias']);

    await send({ text: 'Shipped', template: shipped('A-8') });
    expect((await sent(3))[2]).toMatchObject({ kind: 'text', text: 'Shipped' });
    expect((await send({ template: shipped('A-9') })).text).toBe('Tu pedido A-9 va en camino.');
    expect((await sent(4))[3].kind).toBe('template');
  });

  test("prefers a web visitor's phone to their web chat, unless only the chat takes the message or is named", async () => {
    const { admin, agent, ana, send, sent, contact } = await onCloud();
    const { path, channel } = await connectWeb(admin, agent);
    const visitor = await Visitor.arrive(world.gateway, path);
    const page = await visitor.listen();
    await visitor.say('hola');
    await page.shows(['hola', 'Hello.']);
    await admin.graphql(
      `mutation { updateContact(contact: "${await contact()}", input: { phone: "+${ana.phone}" }) { id } }`,
    );
    await send({ text: 'Shipped', template: shipped('A1') });
    expect(await sent(1)).toMatchObject([{ kind: 'template', text: 'A1' }]);
    await send({ text: 'Here', channel: channel.id });
    await send({ text: 'No template' });
    await page.shows(['hola', 'Hello.', 'Here', 'No template']);
  });

  test('what failed for a mistyped number is sent again to the corrected one', async () => {
    const { admin, ana, send, entry, act, sent, contact } = await onCloud();
    await admin.graphql('mutation { createContact(input: { phone: "+34699000111" }) { id } }');
    const message = await send({ template: shipped('A1') });
    await eventually(async () => expect((await entry(message)).delivery.status).toBe('FAILED'));
    await admin.graphql(
      `mutation { updateContact(contact: "${await contact()}", input: { phone: "+${ana.phone}" }) { id } }`,
    );
    await act('retry', message);
    expect(await sent(1)).toMatchObject([{ kind: 'template', text: 'A1' }]);
  });

  test('what waits in the queue follows a corrected number, and fails if the number is taken away', async () => {
    const { admin, ana, number, send, entry, sent, contact } = await onCloud();
    await admin.graphql('mutation { createContact(input: { phone: "+34699000111" }) { id } }');
    const queuedThenPhone = async (phone) => {
      number.failNext(131000);
      const message = await send({ template: shipped('A1') });
      const hold = `update outbox set next_attempt_at = now() + $2::interval
        where source_id = $1 and (select attempts from outgoing where source_id = $1) > 0 returning 1`;
      await eventually(async () =>
        expect(await world.gateway.sql(hold, [message.id, '1 hour'])).toHaveLength(1),
      );
      await admin.graphql(
        `mutation { updateContact(contact: "${await contact()}", input: { name: "Ana", phone: ${phone} }) { id } }`,
      );
      await world.gateway.sql(hold, [message.id, '0']);
      return message;
    };
    await queuedThenPhone(`"+${ana.phone}"`);
    expect(await sent(1)).toMatchObject([{ kind: 'template', text: 'A1' }]);

    const message = await queuedThenPhone('null');
    await eventually(async () =>
      expect((await entry(message)).delivery.reason).toContain('no longer has that phone'),
    );
    expect(number.sent(ana)).toHaveLength(1);
  });

  test('happens once for its key, also at the same moment and from the CLI', async () => {
    const { admin, agent, number, ana, write, contact } = await onCloud();
    await write('hola');
    const body = { agent: agent.slug, contact: await contact(), text: 'Once' };
    const post = (more = {}) =>
      admin.request(
        'POST',
        `/api/tenants/${admin.tenant}/messages`,
        { ...body, ...more },
        { 'idempotency-key': 'k' },
      );
    const answers = await Promise.all([post(), post(), post()]);
    expect(answers.map(({ status }) => status)).toEqual([201, 201, 201]);
    const again = await cliOf(admin).json([
      'messages',
      'send',
      body.agent,
      body.contact,
      'Once',
      '--key',
      'k',
    ]);
    expect(new Set([again.id, ...answers.map((answer) => answer.body.id)]).size).toBe(1);
    expect((await post({ text: 'Other' })).body.error.problem.code).toBe('idempotency_key_reused');
    await settled(world.gateway);
    expect(number.sent(ana).map(({ text }) => text)).toEqual(['Hello.', 'Once']);
  });

  test('says what would work where no channel can', async () => {
    const admin = await world.root.newTenant();
    const { agent, bot } = await world.botWith({ fallback_mode: 'message' }, admin);
    const { refusal, contact } = desk(admin, agent);
    const why = async (given) => JSON.stringify(await refusal(given));
    const addressed = { message_id: 1, from: { id: bot.id, is_bot: true, first_name: 'Bot' } };
    await bot.post(
      bot.text(-100, 'hola', { from: { id: 1, first_name: 'Ana' }, reply_to_message: addressed }),
    );
    await textsSent(bot, -100, 1);
    expect(await why({ text: 'Hi' })).toContain('Ask the contact to write to it first');
    expect(await why({})).toContain('nothing_to_send');
    expect(await why({ template: shipped('1') })).toContain('no_template_channel');

    await admin.run(agent, 'hola', { external_ref: 'crm-1' });
    expect(await why({ text: 'Hi' })).toContain('Give them a phone number');
    await admin.graphql(
      `mutation { updateContact(contact: "${await contact()}", input: { phone: "+34612345678" }) { id } }`,
    );
    expect(await why({ text: 'Hi' })).toContain('They can be reached on whatsapp');
  });

  test('a message whose channel has gone while it waited goes by the way that there is by then', async () => {
    const { admin, agent, ana, sent, send, contact, entry } = await onCloud({}, TEMPLATE);
    const bot = world.telegram.addBot();
    const channel = await admin.connect(agent, bot);
    await bot.post(bot.text(1, 'hola'));
    await textsSent(bot, 1, 1);
    await admin.graphql(
      `mutation { updateContact(contact: "${await contact()}", input: { phone: "+${ana.phone}" }) { id } }`,
    );
    bot.failNext('sendMessage', {
      error_code: 429,
      description: 'Too Many Requests',
      parameters: { retry_after: 600 },
    });
    const queued = await send({ text: 'Ready' });
    await eventually(async () =>
      expect((await entry(queued)).delivery).toMatchObject({ status: 'QUEUED', reason: expect.any(String) }),
    );
    await admin.graphql(`mutation { disconnectChannel(channel: "${channel.id}") { id } }`);
    await world.gateway.sql('update outbox set next_attempt_at = now()');
    expect(await sent(1)).toMatchObject([{ text: 'Ready' }]);
  });

  test("a business rule's template reaches a phone that has never written, with the record's values", async () => {
    const { admin, addAna, contact, sent, transcript } = await onCloud();
    await addAna();
    await admin.graphql(DEFINE, { input: { name: 'orders', access: 'CUSTOMER', fields: [field('code')] } });
    const actions = [{ type: 'SEND_MESSAGE', text: 'Order {{code}}.', template: shipped('{{code}}') }];
    await admin.graphql(
      'mutation ($input: BusinessRuleInput!) { createBusinessRule(input: $input) { id } }',
      {
        input: { entity: 'orders', name: 'Shipped', events: ['CREATE'], actions },
      },
    );
    await admin.graphql(CREATE, { entity: 'orders', data: { code: 'A_1' }, contact: await contact() });
    expect(await sent(1)).toMatchObject([{ kind: 'template', text: 'A_1' }]);
    await settled(world.gateway);
    expect(await transcript()).toMatchObject([{ text: expect.stringContaining('va en camino') }]);
  });

  test("a business rule gives dates and times in the customer's language and the agent's zone", async () => {
    const { admin, agent, write, contact, sent } = await onCloud();
    await admin.graphql(
      `mutation { updateAgent(agent: "${agent.id}", input: { timezone: "Asia/Tokyo" }, publish: true) { id } }`,
    );
    await write('hola');
    await admin.graphql(
      `mutation { updateContact(contact: "${await contact()}", input: { language: "es" }) { id } }`,
    );
    const fields = [field('at', 'DATETIME'), field('day', 'DATE')];
    await admin.graphql(DEFINE, { input: { name: 'visits', access: 'CUSTOMER', fields } });
    const actions = [{ type: 'SEND_MESSAGE', text: '{{at}} / {{day}}' }];
    await admin.graphql(
      'mutation ($input: BusinessRuleInput!) { createBusinessRule(input: $input) { id } }',
      {
        input: { entity: 'visits', name: 'Tell', events: ['CREATE'], actions },
      },
    );
    const data = { at: '2027-03-19T23:30:00Z', day: '2027-03-01' };
    await admin.graphql(CREATE, { entity: 'visits', data, contact: await contact() });
    expect((await sent(2))[1].text).toMatch(
      /^sábado, 20 de marzo de 2027\D+8:30 \/ lunes, 1 de marzo de 2027$/,
    );
  });

  test("a business rule tells a record's customer, with its values as plain text", async () => {
    const { admin, write, contact, sent, transcript } = await onCloud();
    await write('hola');
    await admin.graphql(DEFINE, {
      input: { name: 'orders', access: 'CUSTOMER', fields: [field('code'), field('status')] },
    });
    const RULE = 'mutation ($input: BusinessRuleInput!) { createBusinessRule(input: $input) { id } }';
    const rule = (action) => ({
      input: {
        entity: 'orders',
        name: 'Shipped',
        events: ['UPDATE'],
        watch: ['status'],
        actions: [{ type: 'SEND_MESSAGE', ...action }],
      },
    });
    expect(
      JSON.stringify(await admin.graphqlError(RULE, rule({ text: '{{kode}}', agent: 'nobody' }))),
    ).toMatch(/actions\[0\]\.text.*actions\[0\]\.agent/);
    await admin.graphql(RULE, rule({ text: 'Order {{code}} is {{status}}.', template: shipped('{{code}}') }));
    for (const owner of [undefined, await contact()]) {
      const { id } = (
        await admin.graphql(CREATE, {
          entity: 'orders',
          data: { code: '[A](http://a.test)' },
          contact: owner,
        })
      ).createRecord;
      await admin.graphql(UPDATE, { entity: 'orders', record: id, data: { status: 'shipped' } });
    }
    await settled(world.gateway);
    expect((await sent(2))[1].text).toBe('Order [A](http://a.test) is shipped.');
    expect((await transcript()).at(-1)).toMatchObject({ from: 'AGENT', about: { kind: 'record' } });
    const { nodes } = (await admin.graphql('{ ruleExecutions { nodes { status results { warning } } } }'))
      .ruleExecutions;
    expect(nodes).toEqual([
      { status: 'SUCCEEDED', results: [{ warning: null }] },
      { status: 'SUCCEEDED', results: [{ warning: expect.stringContaining('no customer') }] },
    ]);
  });
});

describe('what a message refers to', () => {
  test('reaches the model, then its history, the transcript and the event', async () => {
    const { admin, number, ana, write, post, transcript } = await onCloud();
    world.provider.answer(() => 'Blue chair, 40 euros.');
    const offer = await write('', {
      referral: { source_type: 'ad', source_id: '7', headline: 'Chairs on sale' },
    });
    expect(seenByModel().at(-1)).toContain('writes from an ad or a post: "Chairs on sale"');
    world.provider.answer(() => 'Noted.');
    await post(
      number.message(ana, {
        type: 'document',
        document: { id: '1', filename: 'room.pdf', caption: 'My room' },
      }),
    );
    await write('This one please', { context: { id: offer.id } });
    await write('thanks');
    expect(seenByModel().slice(2, 5)).toEqual([
      '[Attached: a file named "room.pdf"]\nMy room',
      'Noted.',
      '[In answer to an earlier message: "Blue chair, 40 euros."]\nThis one please',
    ]);
    const entries = await transcript();
    expect([entries[0].referral, entries[2].fileNames, entries[4].quoted]).toEqual([
      { title: 'Chairs on sale' },
      ['room.pdf'],
      { id: entries[1].id, text: 'Blue chair, 40 euros.' },
    ]);

    expect(await world.gateway.sql(`select from events where type = 'message.received'`)).toEqual([]);
    const events = await listen(admin, 'message.received');
    const change = number.text(ana, 'heard');
    for (const _ of ['first', 'again']) await number.post(change);
    expect(await events()).toMatchObject([{ text: 'heard', external_type: 'whatsapp' }]);
  });

  const pick = (to, label) => when(to, 'choice', 'eq', label);
  const SHOP = {
    fallback_mode: 'message',
    rules: [{ type: 'exact', pattern: 'Hours', response: 'Nine to five', buttons: ['Hours'] }],
    flow: flowOf(
      say('menu', [pick('tea', 'Tea'), pick('cake', 'Cake')], { buttons: ['Tea', 'Cake'] }),
      say('tea', [pick('tea_sold', 'Yes'), pick('menu', 'No')], { buttons: ['Yes', 'No'] }),
      say('cake', [pick('cake_sold', 'Yes'), pick('menu', 'No')], { buttons: ['Yes', 'No'] }),
      say('tea_sold', [], { text: 'Tea sold' }),
      say('cake_sold', [], { text: 'Cake sold' }),
    ),
  };
  const EXPIRED = expect.stringContaining('expired');
  const lastTexts = ({ number, ana }, count) =>
    number
      .sent(ana)
      .slice(-count)
      .map(({ text }) => text);

  test("an old question's yes does not answer a newer one, and the first menu works from anywhere", async () => {
    const shop = await onCloud(SHOP);
    const { write, press } = shop;
    const menu = await write('hola');
    const tea = await press(menu, 0);
    const cake = await press(menu, 1);
    expect([tea.text, cake.text]).toEqual(['tea', 'cake']);
    await press(tea, 0);
    expect(lastTexts(shop, 2)).toEqual([EXPIRED, 'cake']);
    await write('1', { context: { id: tea.id } });
    expect(lastTexts(shop, 2)).toEqual([EXPIRED, 'cake']);
    await write('1', { context: { id: 'wamid.forgotten' } });
    expect(lastTexts(shop, 2)).toEqual([EXPIRED, 'cake']);

    // Neither a rule's answer nor a message that nothing understood closes the question.
    const hours = await write('Hours');
    await write('hmm');
    expect((await press(hours, 0)).text).toBe('Nine to five');
    expect((await write('1', { context: { id: cake.id } })).text).toBe('Cake sold');
    expect((await press(cake, 0)).text).toEqual(EXPIRED);
  });

  test("a press after the session has ended is stale, and another customer's button is not theirs", async () => {
    const shop = await onCloud(SHOP);
    const { agent, number, write, press, post } = shop;
    const tea = await press(await write('hola'), 0);
    const ben = number.person();
    await post(number.press(ben, 0, tea));
    expect(number.sent(ben).map(({ text }) => text)).toEqual([EXPIRED]);
    await world.gateway.sql(
      `update sessions set last_message_at = now() - interval '9 days' where agent_id = $1`,
      [agent.id],
    );
    expect((await press(tea, 0)).text).toEqual(EXPIRED);
  });

  test("an ask node's buttons are a first menu only where the flow starts", async () => {
    const flow = flowOf(
      ask('drink', 'choice', [always('size')], { buttons: ['Tea', 'Coffee'] }),
      ask('size', 'choice', [always('name')], { buttons: ['Small', 'Large'] }),
      ask('name', 'text', [always('done')]),
      say('done', [], { text: '{{size}} {{drink}} for {{name}}' }),
    );
    const { write, press } = await onCloud({ flow });
    const drink = await write('hola');
    const size = await press(drink, 0);
    await press(size, 0);
    expect((await press(size, 1)).text).toEqual(EXPIRED);
    await press(await press(drink, 1), 1);
    expect((await write('Ana')).text).toBe('Large Coffee for Ana');
  });

  test("a press on staff's message does not answer the question that was asked after it", async () => {
    const { number, ana, write, press, send } = await onCloud(SHOP);
    const menu = await write('hola');
    await send({ text: 'Did your parcel come?', buttons: ['Yes'] });
    await settled(world.gateway);
    const parcel = number.sent(ana).at(-1);
    expect((await press(menu, 0)).text).toBe('tea');
    expect((await press(parcel, 0)).text).toBe('menu');
  });

  test('an edit is told to a model, answers no question of a flow, and is nothing when the text is the same', async () => {
    const edited = (bot, { message }, text) => {
      const { update_id } = bot.text(1, text);
      return { update_id, edited_message: { ...message, text, edit_date: message.date + update_id } };
    };
    const chat = async (fields) => {
      const admin = await world.root.newTenant();
      const { agent, bot } = await world.botWith(fields, admin);
      const post = async (update) => {
        await bot.post(update);
        await settled(world.gateway);
        return update;
      };
      return { bot, post, ...desk(admin, agent) };
    };
    world.provider.answer(() => 'Noted.');
    const model = await chat({});
    const first = await model.post(model.bot.text(1, 'number 12'));
    for (const text of ['number 12', 'number 21', 'number 21'])
      await model.post(edited(model.bot, first, text));
    expect(seenByModel().at(-1)).toMatch(/edited an earlier message, which said "number 12".*\nnumber 21$/);
    expect((await model.transcript()).filter(({ from }) => from === 'CUSTOMER')).toMatchObject([
      { text: 'number 12', edits: null },
      { text: 'number 21', edits: { text: 'number 12' } },
    ]);

    const { bot, post } = await chat(SHOP);
    const tea = await post(bot.text(1, 'Tea'));
    await post(edited(bot, tea, 'Yes'));
    expect(bot.sent(1).map(({ text }) => text)).toEqual([
      'tea',
      expect.stringContaining('saw your edit'),
      'tea',
    ]);
  });
});
