import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { texts } from '../channels/whatsapp/setup.js';
import { startWhatsApp } from '../fakes/baileys.js';
import { integration, SECRET, writeFiles } from '../features/integrations/setup.js';
import { Client } from '../support/client.js';
import { eventually, type Gateway, textsSent, World } from '../support/gateway.js';
import { createDatabase, hasServers, scratchFolder, USUAL_STORAGE } from '../support/storage.js';
import { type Answers, everyAnswer, losses } from './answers.js';
import { CHAT, conversationOf, FACT, fillQuietTenant, model, mutate, tell } from './fill.js';
import { ReleasedGateway, turno } from './processes.js';
import { BUILD_TIMEOUT, buildOf, CHECKOUT, RELEASES } from './releases.js';
import { schemaOf } from './surfaces.js';
import { fillBusyTenant, stopWithWorkDue } from './waiting-work.js';

const TAKE_NOTE = `
  await ctx.table('notes').insert({ text });
  const notes = await ctx.table('notes').find({}, { orderBy: { id: 'asc' } });
  return { said: notes.map(({ id }) => id) + (ctx.config.key === '${SECRET}' ? ' with the right key' : '') };`;

function integrationsFolder(): string {
  const folder = scratchFolder();
  const migration = { 'migrations/1.sql': 'create table notes (id serial primary key, text text)' };
  writeFiles({ ...integration('notes', TAKE_NOTE), ...migration }, join(folder, 'notes'));
  return folder;
}

async function emptyTables(gateway: Gateway): Promise<string[]> {
  const tables = await gateway.sql(`select format('%I.%I', schemaname, tablename) as name from pg_tables
    where schemaname not in ('pg_catalog', 'information_schema')`);
  const empty = tables.map(({ name }) => `select '${name}' as name where not exists (table ${name})`);
  return (await gateway.sql(empty.join(' union all '))).map(({ name }) => name);
}

const tokensOf = async (admin: Client) =>
  (await admin.graphql('{ tenant { tokensThisMonth } }')).tenant.tokensThisMonth;

const WAYS = [
  { way: 'its data folder', storage: 'embedded', backup: false },
  { way: 'its PostgreSQL database', storage: 'servers', backup: false },
  { way: 'its backup file', storage: USUAL_STORAGE, backup: true },
];

describe.for(RELEASES.flatMap(({ commit }) => WAYS.map((way) => ({ commit, ...way }))))(
  'the upgrade from $commit, with $way',
  ({ commit, storage, backup }) => {
    if (storage === 'servers' && !hasServers) return test.skip('needs PostgreSQL and Redis');

    const world = new World();
    let released: Gateway;
    let restored;
    let quiet: Awaited<ReturnType<typeof fillQuietTenant>>;
    let busy: Awaited<ReturnType<typeof fillBusyTenant>>;
    let answers: Answers;
    let spent: { month: number; tokens: number };
    let unused: string[];
    let sentBefore: number[];

    /** The settings of a first install. An embedded one makes its own database, root token and secret key. */
    function firstSettings() {
      if (storage === 'servers') return world.env;
      const { TURNO_ADMIN_TOKEN, TURNO_SECRET_KEY, ...env } = world.env;
      return backup ? world.env : { ...env, TURNO_DATA_DIR: scratchFolder() };
    }

    async function throughBackup(build: string, env) {
      const file = join(scratchFolder(), 'turno.backup');
      await turno(build, env, 'backup', file);
      if (storage === 'servers') restored = await createDatabase();
      const target = restored ? { DATABASE_URL: restored.url } : { TURNO_DATA_DIR: scratchFolder() };
      await turno(CHECKOUT, { ...env, ...target }, 'restore', file);
      return { ...env, ...target };
    }

    beforeAll(async () => {
      const build = await buildOf(commit);
      world.whatsapp = await startWhatsApp();
      const settings = { TURNO_ALLOW_PRIVATE_URLS: 'true', TURNO_INTEGRATIONS_DIR: integrationsFolder() };
      await world.open({ storage, model: false, start: false, env: { ...world.whatsapp.env, ...settings } });
      world.provider.answer(model);

      // Both builds serve at one address, so clients and webhooks made before the upgrade are used after it.
      const env = firstSettings();
      released = new ReleasedGateway(build, env, { demo: true });
      const { url } = await released.start();
      const token =
        env.TURNO_ADMIN_TOKEN ?? readFileSync(join(env.TURNO_DATA_DIR, 'admin-token'), 'utf8').trim();
      const root = new Client({ url }, token);

      quiet = await fillQuietTenant(root, released, world);
      busy = await fillBusyTenant(root, world);
      unused = await emptyTables(released);
      answers = await everyAnswer(await schemaOf(root), root.actingOn(quiet.admin));
      spent = { month: new Date().getUTCMonth(), tokens: await tokensOf(quiet.admin) };
      await stopWithWorkDue(released, busy);
      sentBefore = [
        busy.clinicBot.sent(CHAT.reminded).length,
        busy.bot.sent(CHAT.waiting).length,
        busy.slowBot.sent(CHAT.retrying).length,
      ];

      world.env = backup ? await throughBackup(build, env) : env;
      await world.process(world.env, { cli: ['serve', '--demo'], shipped: true }).start();
    }, BUILD_TIMEOUT);

    afterAll(async () => {
      await released?.kill();
      await world.close();
      await Promise.all([world.whatsapp?.close(), restored?.drop()]);
    });

    test('starts from data in every table, and from work that is not done', () => {
      expect(unused, 'Use the feature that fills each, in fill.ts').toEqual([]);
      expect(sentBefore).toEqual([1, 1, 0]);
    });

    test("the month's tokens still count against the budget", async ({ skip }) => {
      const tokens = await tokensOf(quiet.admin);
      skip(new Date().getUTCMonth() !== spent.month, 'A new month began meanwhile');
      expect(tokens).toBe(spent.tokens);
    });

    // The tests below it change the data.
    test('everything that the release answered is still answered', async () => {
      await eventually(async () => {
        const { channels } = await quiet.admin.graphql('{ channels { nodes { state } } }');
        expect(channels.nodes.filter(({ state }) => state !== 'CONNECTED')).toEqual([]);
      });
      expect(losses(answers.given, await answers.askAgain())).toEqual([]);
    });

    test('the half-made booking is finished by the button that was on the screen', async () => {
      const { bot, confirm, startsAt } = quiet.booking;
      expect((await tell(bot, CHAT.booking, confirm)).text).toContain('confirmada');
      const { bookings } = await quiet.admin.graphql('{ bookings { nodes { name status startsAt } } }');
      expect(bookings.nodes.filter(({ name }) => name === 'Ana Pérez')).toEqual([
        { name: 'Ana Pérez', status: 'CONFIRMED', startsAt },
      ]);
    });

    test('the waiting reminder leaves', async () => {
      expect((await textsSent(busy.clinicBot, CHAT.reminded, 2)).slice(1)).toEqual([
        expect.stringMatching(/10:00.*Ana López/s),
      ]);
    });

    test('a stored booking has a history, keeps its time to itself, and can be moved', async () => {
      const list = '{ bookings { nodes { id name startsAt attendance history { action party } } } }';
      const stored = (await quiet.admin.graphql(list)).bookings.nodes;
      const [eva, bo] = ['Eva', 'Bo'].map((name) => stored.find((booking) => booking.name === name));
      expect(eva).toMatchObject({ attendance: 'UNKNOWN', history: [{ action: 'CREATED', party: null }] });
      expect(bo.history.map(({ action }) => action)).toEqual(['CREATED', 'CANCELLED']);
      const again = `mutation { createBooking(input: { startsAt: "${eva.startsAt}", name: "Leo" }) { id } }`;
      expect((await quiet.admin.graphqlError(again)).message).toContain('already taken');
      const move = `mutation { moveBooking(booking: "${eva.id}", startsAt: "${bo.startsAt}") { id startsAt } }`;
      expect((await quiet.admin.graphql(move)).moveBooking).toEqual({ id: eva.id, startsAt: bo.startsAt });
    });

    test('the waiting message is answered, with the history before it', async () => {
      expect(await textsSent(busy.bot, CHAT.waiting, 2)).toEqual([
        'Heard I am Eva',
        'Heard Do you remember?',
      ]);
      const asked = world.provider.requests.map(({ body }) => JSON.stringify(body));
      expect(asked.find((body) => body.includes('Do you remember?'))).toContain('Heard I am Eva');
    });

    test('the reply that was to be tried again leaves', async () => {
      expect(await textsSent(busy.slowBot, CHAT.retrying, 1)).toEqual(['pong']);
    });

    test('the failed delivery leaves when it is retried', async () => {
      const { bot, failed } = quiet.telegram;
      expect(bot.sent(CHAT.blocked)).toEqual([]);
      await mutate(quiet.admin, `retryDelivery(delivery: "${failed}")`);
      expect(await textsSent(bot, CHAT.blocked, 1)).toEqual(['pong']);
    });

    test('the handed-off customer stays with a person until they are handed back', async () => {
      const { admin, agent, keys, telegram } = quiet;
      const conversation = await conversationOf(admin, CHAT.handedOff);
      const { conversations } = await admin.graphql(
        '{ conversations(waiting: true) { nodes { id unread } } }',
      );
      expect(conversations.nodes).toEqual([{ id: conversation, unread: 1 }]);
      await telegram.bot.post(telegram.bot.text(CHAT.handedOff, 'Anyone?'));
      await eventually(async () =>
        expect(await admin.runs(agent, 'inputMessage path')).toContainEqual({
          inputMessage: 'Anyone?',
          path: 'HUMAN',
        }),
      );
      await mutate(keys.operator, `sendReply(conversation: "${conversation}", text: "Yes")`);
      expect(await textsSent(telegram.bot, CHAT.handedOff, 2)).toEqual(['Calling', 'Yes']);
      await mutate(keys.operator, `handBack(conversation: "${conversation}")`);
      expect((await tell(telegram.bot, CHAT.handedOff, 'ping')).text).toBe('pong');
    });

    test('what was answered before is not answered again', async () => {
      const { bot, answered, press } = quiet.telegram;
      await bot.post(answered);
      expect((await tell(bot, CHAT.pressing, press)).text).toBe('pong');
      expect(await quiet.runOnce(quiet.admin)).toMatchObject(quiet.firstRun);
    });

    test('both kinds of WhatsApp number answer the same contacts, with no new pairing', async () => {
      const { customer, number, person } = quiet.whatsapp;
      const contacts = () => quiet.admin.graphql('{ contacts(externalType: WHATSAPP) { nodes { id } } }');
      const before = await contacts();
      await customer.say('ping', { key: { remoteJid: customer.lid } });
      expect((await texts(customer, 2)).slice(1)).toEqual(['pong']);
      expect(await number.post(number.press(person, 0))).toBe(200);
      await eventually(() =>
        expect(number.sent(person).map(({ text }) => text)).toEqual(['Pick one', 'pong']),
      );
      expect(await contacts()).toEqual(before);
    });

    test("the web visitor's token opens their history, and they can write", async () => {
      const stream = await quiet.visitor.listen();
      await stream.shows(['ping', 'pong', 'A person here']);
      await quiet.visitor.say('ping');
      await stream.shows(['ping', 'pong', 'A person here', 'ping', 'pong']);
    });

    test('each API key has the rights that it had', async () => {
      const { admin, agent, keys } = quiet;
      expect((await keys.run.run(agent, 'ping')).response).toBe('pong');
      for (const weak of [keys.run, keys.operator])
        expect((await weak.request('PATCH', `/v1/agents/${agent.id}`, {})).status).toBe(403);
      const revoked = new Client(admin.target, keys.revoked);
      expect((await revoked.request('GET', `/v1/agents/${agent.id}`)).status).toBe(401);
    });

    test('the integration has its secret and its table, and numbers new rows on from the old', async () => {
      expect((await quiet.admin.run(quiet.notes, 'note')).response).toBe('1,2 with the right key');
    });

    test("the tenant's provider is called with its key, the prompt, the memory and the document", async () => {
      const { response } = await quiet.admin.run(quiet.agent, 'Look it up', { external_ref: 'ana' });
      expect(response).toBe('Looked up');
      const { body } = world.provider.requests.findLast(({ body }) => body.messages.at(-1).role === 'tool');
      expect(body).toMatchObject({ model: 'own', max_tokens: 800 });
      for (const text of ['Núñez & Co', FACT, 'Mornings suit me', 'behind the bakery'])
        expect(JSON.stringify(body)).toContain(text);
    });

    test('the draft passes its checks and is published, and an old version is rolled back to', async () => {
      const { admin, agent } = quiet;
      expect((await admin.run(agent, 'draft')).path).toBe('llm');
      await mutate(admin, `publishAgent(agent: "${agent.id}")`);
      expect((await admin.run(agent, 'draft')).response).toBe('From the draft');
      await mutate(admin, `rollbackAgent(agent: "${agent.id}", version: 1)`);
      expect((await admin.run(agent, 'draft')).path).toBe('llm');
    });

    test('stored records are found by a search, whatever its accents and case', async () => {
      const found = async (entity: string, search: string) =>
        (
          await quiet.admin.graphql(
            `{ records(entity: "${entity}", search: "${search}") { nodes { data } } }`,
          )
        ).records.nodes.map(({ data }) => data.name);
      expect(await found('owners', 'NUNEZ')).toEqual(['Núñez']);
      expect(await found('pets', 'ñu')).toEqual(['Ñu 🐃']);
      expect(await found('owners', 'Ortiz')).toEqual([]);
    });

    test('records keep their unique keys, relations and business rules', async () => {
      const { admin, owner } = quiet;
      for (const call of [
        'createRecord(entity: "owners", data: { name: "nunez" }) { id }',
        `deleteRecord(entity: "owners", record: "${owner.id}")`,
      ])
        expect(await admin.graphqlError(`mutation { ${call} }`)).toMatchObject({ code: 'conflict' });
      const { id } = await mutate(admin, 'createRecord(entity: "pets", data: { name: "Rex" })');
      await eventually(async () => {
        const { record } = await admin.graphql(`{ record(entity: "pets", record: "${id}") { data } }`);
        expect(record.data).toMatchObject({ tag: 'Rex', calm: true });
      });
    });

    test('a contact from before is erased with all that they said', async () => {
      const { admin } = quiet;
      const [{ id }] = (await admin.graphql('{ contacts(sender: "ana") { nodes { id } } }')).contacts.nodes;
      const said = async () =>
        JSON.stringify(
          await admin.graphql(
            '{ messages(first: 100) { nodes { text } } runs(first: 100) { nodes { inputMessage } } memories { nodes { facts } } }',
          ),
        );
      expect(await said()).toContain('Mornings suit me');
      await mutate(admin, `eraseContact(contact: "${id}")`, '{ messages }');
      expect(await said()).not.toMatch(/mornings/i);
    });
  },
);
