import { describe, expect, test } from 'vitest';
import { hang } from '../../fakes/openai.js';
import { eventually, sharedWorld, textsSent } from '../../support/gateway.js';

const world = sharedWorld();
const GREETING = { type: 'exact', pattern: 'hola', response: '**Hola**, ¿cita?', buttons: ['Sí', 'No'] };
const CHANNEL = 'query ($id: ID!) { channel(channel: $id) { state reason webhookUrl } }';
const DISCONNECT = 'mutation ($id: ID!) { disconnectChannel(channel: $id) { state } }';
const CONNECT =
  'mutation ($agent: ID!, $token: String!) { connectTelegram(agent: $agent, botToken: $token) { id } }';

describe('a connected bot', () => {
  test("answers with a rule, takes a button's press, and formats the model's Markdown", async () => {
    const { agent, bot, channel } = await world.botWith({ rules: [GREETING] });
    world.provider.answer(() => '# Listo\n\nTe espero el *lunes* <3');
    expect(channel).toMatchObject({ state: 'CONNECTED', webhookUrl: bot.webhook.url });

    bot.deliver(bot.text(1, '¡Holá! 👋'));
    await textsSent(bot, 1, 1);
    expect(bot.calls.map(({ method }) => method)).not.toContain('sendChatAction');
    bot.deliver(bot.press(1, 'Sí'));
    await textsSent(bot, 1, 2);

    expect(bot.sent(1)).toMatchObject([
      { html: '<b>Hola</b>, ¿cita?', buttons: ['Sí', 'No'] },
      { html: '<b>Listo</b>\n\nTe espero el <i>lunes</i> &lt;3' },
    ]);
    expect(await world.root.runs(agent, 'inputMessage path')).toEqual([
      { inputMessage: '¡Holá! 👋', path: 'RULE' },
      { inputMessage: 'Sí', path: 'LLM' },
    ]);
  });

  test('keeps showing that it types while a model works', async () => {
    const { bot } = await world.botWith();
    world.provider.answer(hang);
    bot.deliver(bot.text(1, 'una pregunta'));
    await eventually(() =>
      expect(bot.calls.filter(({ method }) => method === 'sendChatAction').length).toBeGreaterThan(1),
    );
  });

  test("answers a message with no text politely, in the customer's language", async () => {
    const { bot } = await world.botWith();
    const from = { id: 1, is_bot: false, first_name: 'Ana', language_code: 'es-MX' };
    bot.deliver(bot.message(1, { from, sticker: { file_id: 'a', file_unique_id: 'a' } }));
    expect(await textsSent(bot, 1, 1)).toEqual(['Perdón, no pude leer eso. ¿Puedes escribir tu mensaje?']);
  });

  test('sends a long reply in parts, and after a 429 goes on from the part that failed', async () => {
    const paragraphs = ['a', 'b', 'c'].map((letter) => `${letter.repeat(9)} `.repeat(300).trim());
    const rule = { type: 'exact', pattern: 'long', response: paragraphs.join('\n\n'), buttons: ['More'] };
    const { bot } = await world.botWith({ rules: [rule] });
    const { call } = bot;
    bot.call = async (method, ...rest) => {
      const result = await call.call(bot, method, ...rest);
      if (method === 'sendMessage' && bot.calls.filter((made) => made.method === method).length === 1) {
        bot.failNext(method, {
          error_code: 429,
          description: 'Too Many Requests',
          parameters: { retry_after: 1 },
        });
      }
      return result;
    };
    bot.deliver(bot.text(1, 'long'));
    expect(await textsSent(bot, 1, 3)).toEqual(paragraphs);
    expect(bot.calls.filter(({ status }) => status === 429)).toHaveLength(1);
    expect(bot.sent(1).map(({ buttons }) => buttons)).toEqual([[], [], ['More']]);
  });

  test("shows a blocked chat's reply as failed, stays healthy, and sends it on a retry", async () => {
    const admin = await world.root.newTenant();
    const { bot, channel } = await world.botWith({ rules: [GREETING] }, admin);
    bot.failNext('sendMessage', { error_code: 403, description: 'Forbidden: bot was blocked by the user' });
    bot.deliver(bot.text(1, 'hola'));

    const failed = await eventually(async () => {
      const { failedDeliveries } = await admin.graphql(
        '{ failedDeliveries { nodes { id reason attempts run { inputMessage } } } }',
      );
      expect(failedDeliveries.nodes).toMatchObject([
        { reason: expect.stringContaining('blocked'), attempts: 1, run: { inputMessage: 'hola' } },
      ]);
      return failedDeliveries.nodes[0];
    });
    expect((await admin.graphql(CHANNEL, channel)).channel.state).toBe('CONNECTED');

    await admin.graphql('mutation ($id: ID!) { retryDelivery(delivery: $id) { failed } }', failed);
    expect(await textsSent(bot, 1, 1)).toEqual(['Hola, ¿cita?']);
  });

  test('gives a reply up after an hour, and lets the next one through', async () => {
    const admin = await world.root.newTenant();
    const { bot, channel } = await world.botWith({ rules: [GREETING], fallback_mode: 'message' }, admin);
    bot.failNext(
      'sendMessage',
      { error_code: 429, description: 'Too Many Requests', parameters: { retry_after: 600 } },
      { times: 2 },
    );
    await bot.post(bot.text(1, 'hola'));
    await bot.post(bot.text(1, 'something else'));
    const waiting = () =>
      world.gateway.sql('select attempts from outgoing where channel_id = $1 order by seq', [channel.id]);
    await eventually(async () => expect(await waiting()).toEqual([{ attempts: 1 }, { attempts: 0 }]));
    expect(bot.sent(1)).toEqual([]);

    await world.gateway.sql(
      `update outbox set queued_at = now() - interval '61 minutes', next_attempt_at = now()
       where source_id in (select source_id from outgoing where channel_id = $1)`,
      [channel.id],
    );
    expect(await textsSent(bot, 1, 1)).toEqual([expect.stringContaining("didn't understand")]);
    expect((await admin.graphql('{ failedDeliveries { totalCount } }')).failedDeliveries.totalCount).toBe(1);
  });

  test('keeps a group its session when it becomes a supergroup, and knows each author', async () => {
    const admin = await world.root.newTenant();
    const { agent, bot } = await world.botWith({ rules: [GREETING] }, admin);
    const by = (id) => ({ from: { id, is_bot: false, first_name: `User ${id}` } });
    await bot.post(bot.text(-5, 'hola', by(7)));
    await bot.post(bot.text(-5, `@${bot.username} hola`, by(7)));
    await textsSent(bot, -5, 1);
    for (const update of bot.migrate(-5, -1005)) await bot.post(update);
    await bot.post(bot.text(-1005, `@${bot.username} hola`, by(8)));
    await textsSent(bot, -1005, 1);

    const runs = await admin.runs(agent, 'contact { sender } session { externalRef turnCount }');
    const session = { externalRef: '-1005', turnCount: 2 };
    expect(runs).toEqual([
      { contact: { sender: '7' }, session },
      { contact: { sender: '8' }, session },
    ]);
  });

  test('refuses a webhook with the wrong secret, and stores nothing', async () => {
    const admin = await world.root.newTenant();
    const { bot } = await world.botWith({}, admin);
    const headers = { 'x-telegram-bot-api-secret-token': 'wrong' };
    const response = await fetch(bot.webhook.url, {
      method: 'POST',
      headers,
      body: JSON.stringify(bot.text(1, 'hola')),
    });
    expect(response.status).toBe(401);
    expect((await admin.graphql('{ messages { totalCount } }')).messages.totalCount).toBe(0);
  });
});

describe('connecting', () => {
  test('keeps the token out of the database and the log', async () => {
    const { bot, channel } = await world.botWith({ rules: [GREETING] });
    bot.revoke();
    await bot.post(bot.text(1, 'hola'));
    await eventually(async () =>
      expect((await world.root.graphql(CHANNEL, channel)).channel).toMatchObject({
        state: 'ERROR',
        reason: expect.stringMatching(/token/),
      }),
    );

    const stored = JSON.stringify(
      await world.gateway.sql(
        'select channels::text from channels union all select outgoing::text from outgoing',
      ),
    );
    expect(stored).toContain(channel.id);
    expect(stored + world.gateway.output).not.toContain(bot.token.split(':')[1]);
  });

  test('refuses a wrong token, and a bot that another agent has', async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent();
    const { bot } = await world.botWith();
    const wrong = await admin.graphqlError(CONNECT, {
      agent: agent.id,
      token: `${bot.id}:${'x'.repeat(35)}`,
    });
    const taken = await admin.graphqlError(CONNECT, { agent: agent.id, token: bot.token });
    expect([wrong.code, taken.code]).toEqual(['invalid_input', 'conflict']);
    expect((await admin.graphql('{ channels { totalCount } }')).channels.totalCount).toBe(0);
  });

  test('a disconnect stops the webhook, and connecting again keeps the channel', async () => {
    const { agent, bot, channel } = await world.botWith({ rules: [GREETING] });
    const { url } = bot.webhook;
    expect(await world.root.graphql(DISCONNECT, channel)).toEqual({
      disconnectChannel: { state: 'DISCONNECTED' },
    });
    expect(bot.webhook).toBeNull();
    expect((await fetch(url, { method: 'POST', body: '{}' })).status).toBe(404);

    expect(await world.root.connect(agent, bot)).toMatchObject({ id: channel.id, state: 'CONNECTED' });
    bot.deliver(bot.text(1, 'hola'));
    expect(await textsSent(bot, 1, 1)).toEqual(['Hola, ¿cita?']);
  });

  test('deleting an agent frees its bot, and leaves nothing of its conversations', async () => {
    const admin = await world.root.newTenant();
    const { agent, bot } = await world.botWith({ rules: [GREETING] }, admin);
    bot.deliver(bot.text(1, 'hola'));
    await textsSent(bot, 1, 1);
    await admin.graphql('mutation ($id: ID!) { deleteAgent(agent: $id) }', agent);

    expect(bot.webhook).toBeNull();
    const none = { totalCount: 0 };
    expect(
      await admin.graphql(
        '{ runs { totalCount } sessions { totalCount } messages { totalCount } channels { totalCount } }',
      ),
    ).toEqual({ runs: none, sessions: none, messages: none, channels: none });
    expect((await admin.connect(await admin.createAgent(), bot)).state).toBe('CONNECTED');
  });
});
