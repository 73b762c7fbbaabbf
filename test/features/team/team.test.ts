import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startMailServer } from '../../fakes/mail.js';
import { storedRows } from '../../support/audit.js';
import { Client } from '../../support/client.js';
import { eventually, Gateway, ROOT_TOKEN, World } from '../../support/gateway.js';
import { joined, PASSWORD, Person } from '../../support/members.js';

const world = new World();
let mail;
/** A second process, where the storage allows one. */
let other;

beforeAll(async () => {
  mail = await startMailServer();
  const env = { SMTP_URL: mail.url, TURNO_TRUSTED_PROXIES: '127.0.0.1' };
  await world.open({ model: false, env });
  other = world.database ? await world.process().start() : world.gateway;
});
afterAll(() => Promise.all([world.close(), mail.close()]));

const RESET = 'mutation ($email: ID!) { createResetLink(member: $email) { url } }';
const REMOVE = 'mutation ($email: ID!) { removeMember(member: $email) { id } }';
const DEMOTE = 'mutation ($email: ID!) { setMemberRole(member: $email, role: OPERATOR) { id } }';
const resetLink = async (admin, { email }) => (await admin.graphql(RESET, { email })).createResetLink.url;
const statusOf = async (client, headers = {}) =>
  (await client.request('POST', '/graphql', { query: '{ tenant { id } }' }, headers)).status;
const elsewhere = ({ email, password }) => new Person(other, email, password);
const everything = async () => (await storedRows(world.gateway)).join('\n');

describe('accounts', () => {
  test("the start's link makes the server's owner, once, and only the root token can unseat them", async () => {
    const serving = world.process({}, { cli: ['serve'] });
    if (!world.database) await world.gateway.stop();
    const [link] = /http\S+\/console\/join#\S+/.exec((await serving.start()).output);
    await serving.stop();
    if (!world.database) await world.gateway.start();

    const [owner, rival] = [new Person(world.gateway), new Person(other)];
    expect((await owner.accept(link.replace(/first\.\d/, 'first.9'), { email: owner.email })).problem).toBe(
      'dead_link',
    );
    const answers = await Promise.all([owner, rival].map((one) => one.accept(link, { email: one.email })));
    expect(answers.map(({ problem, body }) => problem ?? body.login.role).sort()).toEqual([
      'dead_link',
      'root',
    ]);

    const winner = answers[0].problem ? rival : owner;
    const { email } = winner;
    const admin = await world.root.newKey('ADMIN');
    expect((await admin.graphqlError(RESET, { email })).problem.code).toBe('account_shared');
    expect((await admin.graphqlError(REMOVE, { email })).problem.code).toBe('owns_server');
    await world.root.graphql(DEMOTE, { email });
    expect((await winner.auth('me')).body.login.role).toBe('operator');
  });

  test('an invitation is mailed, works once, and leaves no secret stored', async () => {
    const admin = await world.root.newTenant();
    const person = new Person(world.gateway);
    const link = await person.invitedBy(admin);
    expect(mail.to(person.email)[0].text).toContain(link);
    expect(await everything()).not.toContain(link.split('#')[1]);
    expect((await person.accept(link, { password: 'short' })).body.error.issues).toMatchObject([
      { path: 'password' },
    ]);

    const { headers, body } = await person.accept(link);
    expect(headers.get('set-cookie')).toMatch(/; HttpOnly; SameSite=Strict$/);
    expect(body.login).toMatchObject({ role: 'operator', tenant: admin.tenant });
    expect((await elsewhere(person).accept(link)).problem).toBe('dead_link');
    const stored = await everything();
    for (const secret of [PASSWORD, person.headers.cookie.split('=')[1]])
      expect(stored).not.toContain(secret);

    const typed = {
      email: ` ${person.email.toUpperCase()} `,
      password: PASSWORD.normalize('NFD'),
      remembered: true,
    };
    const again = await elsewhere(person).auth('sign-in', typed, { origin: 'https://turno.example' });
    expect(again.headers.get('set-cookie')).toMatch(/; Secure; Max-Age=\d+$/);
  });

  test('a person has a role in each tenant, and the admin of one cannot take their account', async () => {
    const [first, second, third] = await Promise.all([1, 2, 3].map(() => world.root.newTenant()));
    const person = await joined(first);
    const madeEarlier = await resetLink(first, person);
    const link = await person.invitedBy(second, 'ADMIN');
    expect((await elsewhere(person).accept(link, { password: 'the inviter guesses' })).status).toBe(400);
    expect((await person.accept(link)).body.login.tenants).toHaveLength(2);

    const codeIn = async ({ tenant }) =>
      (
        await person.request(
          'POST',
          '/graphql',
          { query: '{ apiKeys { totalCount } }' },
          { 'x-tenant': tenant },
        )
      ).body.errors?.[0].extensions.code;
    expect(await Promise.all([first, second, third].map(codeIn))).toEqual([
      'forbidden',
      undefined,
      'not_found',
    ]);

    expect((await first.graphqlError(RESET, person)).problem.code).toBe('account_shared');
    expect((await elsewhere(person).accept(madeEarlier, { password: 'taken by an admin' })).problem).toBe(
      'dead_link',
    );
    expect((await person.signIn()).status).toBe(200);

    const env = { TURNO_URL: other.url, TURNO_TOKEN: ROOT_TOKEN };
    const cli = new Gateway(env, { cli: ['team', 'reset-password', person.email] }).launch();
    expect(await cli.exited, cli.output).toBe(0);
    expect(
      (await person.accept(/http\S+/.exec(cli.output)[0], { password: 'from the command line' })).status,
    ).toBe(200);
    expect((await person.signIn()).problem).toBe('wrong_password');
  });

  test('a forgotten password is reset by mail, which tells a stranger nothing', async () => {
    const person = await joined(await world.root.newTenant());
    const ask = (email) => new Person(other).auth('forgot', { email, language: 'es' });
    const [known, unknown] = [await ask(person.email), await ask('nobody@example.com')];
    expect([known.status, known.body]).toEqual([unknown.status, unknown.body]);
    await eventually(() => expect(mail.to(person.email)[1].subject).toBe('Tu contraseña de Turno'));
    const [link] = /http\S+/.exec(mail.to(person.email)[1].text);

    expect((await elsewhere(person).accept(link, { password: 'otra contraseña' })).status).toBe(200);
    expect(await statusOf(person)).toBe(401);
    expect((await person.accept(link)).problem).toBe('dead_link');
    expect(mail.to('nobody@example.com')).toEqual([]);
  });

  test('wrong passwords are limited across processes, without locking out another address', async () => {
    const person = await joined(await world.root.newTenant());
    const guess = (target, password) =>
      new Person(target).auth(
        'sign-in',
        { email: person.email, password },
        { 'x-forwarded-for': '192.0.2.7' },
      );
    const guesses = await Promise.all(
      Array.from({ length: 14 }, (_, n) => guess(n % 2 ? other : world.gateway, `guess ${n}`)),
    );
    expect(guesses.map(({ status }) => status).sort()).toEqual([
      ...Array(10).fill(401),
      ...Array(4).fill(429),
    ]);
    expect((await guess(other, PASSWORD)).problem).toBe('too_many_attempts');
    expect((await person.signIn()).status).toBe(200);
    await world.gateway.sql('update attempts set ends_at = now()');
    expect((await guess(other, PASSWORD)).status).toBe(200);
  });

  test('the last admin stays, and one who is demoted cannot come back by a link that they kept', async () => {
    const admin = await world.root.newTenant();
    const person = await joined(admin, 'ADMIN');
    expect((await person.graphqlError(REMOVE, person)).problem.code).toBe('last_admin');
    const spare = new Person(other);
    const kept = await spare.invitedBy(person, 'ADMIN');
    await admin.graphql(DEMOTE, person);
    expect((await spare.accept(kept)).problem).toBe('dead_link');
  });
});

describe('a login', () => {
  test.for([
    ['a sign-out', (person) => person.auth('sign-out')],
    ['a removal', (person, admin) => admin.graphql(REMOVE, person)],
    [
      'a new password',
      (person) => person.auth('password', { current: PASSWORD, password: 'otra contraseña' }),
    ],
  ])('ends in every process, with its streams, at %s', async ([, end]) => {
    const admin = await world.root.newTenant();
    const person = await joined(admin);
    const phone = elsewhere(person);
    await phone.signIn();
    const stream = await phone.subscribe('subscription { handoffs { id } }');
    expect(stream.ended, JSON.stringify(stream.results)).toBeDefined();
    let isOpen = true;
    stream.ended.then(() => {
      isOpen = false;
    });
    expect([await statusOf(phone), isOpen]).toEqual([200, true]);

    await end(person, admin);
    expect(await statusOf(phone)).toBe(401);
    await eventually(() => expect(isOpen).toBe(false));
  });

  test("counts only in the console's own requests, and ends with its key or when it is idle", async () => {
    const admin = await world.root.newTenant();
    const desk = new Person(world.gateway);
    expect(
      (await desk.auth('token', await admin.newKey('RUN').then(({ token }) => ({ token })))).problem,
    ).toBe('run_key');
    await desk.auth('token', { token: admin.token });
    expect(await statusOf(desk)).toBe(200);

    const form = new Client(world.gateway, null, admin.tenant, { cookie: desk.headers.cookie });
    expect([await statusOf(form), await statusOf(desk, { 'sec-fetch-site': 'same-site' })]).toEqual([
      401, 401,
    ]);
    expect((await form.request('POST', '/auth/sign-out')).status).toBe(403);
    const preflight = await form.request('OPTIONS', '/graphql', undefined, {
      origin: 'https://shop.example',
    });
    expect(preflight.headers.get('access-control-allow-origin')).toBeNull();

    const [{ id }] = (await admin.graphql('{ apiKeys { nodes { id } } }')).apiKeys.nodes.slice(-1);
    await admin.graphql(`mutation { revokeApiKey(key: "${id}") { id } }`);
    expect(await statusOf(desk)).toBe(401);

    await desk.auth('token', { token: ROOT_TOKEN });
    expect(await statusOf(desk)).toBe(200);
    await world.gateway.sql(
      "update logins set used_at = now() - interval '13 hours' where root_print is not null",
    );
    expect(await statusOf(desk)).toBe(401);
  });
});

test("the audit list has every surface's changes with their author, and no secret or customer", async () => {
  const admin = await world.root.newTenant();
  const person = await joined(admin, 'ADMIN', 'Owner');
  const agent = await person.rest('POST', `/api/tenants/${admin.tenant}/agents-config`, {
    name: 'Reception',
    system_prompt: 'Private',
  });
  await admin.run(agent, 'Hello');
  await person.graphqlError('mutation { createApiKey(name: " ", role: RUN) { apiKey } }');
  const { createApiKey } = await person.graphql(
    'mutation { createApiKey(name: "Site", role: RUN) { apiKey } }',
  );
  const params = {
    name: 'contacts',
    arguments: { action: 'create', name: 'Customer Núñez', phone: '+525512345678' },
  };
  await admin.rest('POST', '/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/call', params });
  await person.graphql(`mutation { deleteAgent(agent: "${agent.id}") }`);

  const list = async (search) =>
    (
      await admin.graphql(
        'query ($search: String) { auditEntries(search: $search) { nodes { author action subject } } }',
        { search },
      )
    ).auditEntries.nodes.map(Object.values);
  expect(await list()).toEqual([
    ['Owner', 'deleteAgent', 'Reception'],
    ['First admin key', 'contacts.create', null],
    ['Owner', 'createApiKey', 'Site'],
    ['Owner', 'createAgent', 'Reception'],
    ['Owner', 'joinTeam', 'Owner'],
    ['First admin key', 'inviteMember', person.email],
  ]);
  expect([(await list('recep')).length, await list('%')]).toEqual([2, []]);
  const stored = JSON.stringify(await world.gateway.sql('select * from audit_entries'));
  for (const text of [createApiKey.apiKey, 'Private', 'Núñez', '5512345678'])
    expect(stored).not.toContain(text);
});

test('a mutation happens once for its key, and its stored answer keeps no secret and goes with an erasure', async () => {
  const admin = await world.root.newTenant();
  const send = async (client, query, key) =>
    (await client.request('POST', '/graphql', { query }, { 'idempotency-key': key })).body;
  const CREATE = 'mutation { createApiKey(name: "Once", role: RUN) { apiKey } }';
  const [first, ...repeats] = await Promise.all(
    [admin, admin.on(other), admin].map((one) => send(one, CREATE, 'a')),
  );
  expect(repeats).toEqual([first, first]);
  expect(await everything()).not.toContain(first.data.createApiKey.apiKey);
  const problemOf = async (query) => (await send(admin, query, 'a')).errors[0].extensions.problem.code;
  expect(await problemOf(CREATE.replace('Once', 'Other'))).toBe('request_key_reused');
  expect(await send(await admin.newKey('OPERATOR'), CREATE, 'a')).toMatchObject({ data: null });

  const { createContact } = await admin.graphql(
    'mutation { createContact(input: { name: "Ana", phone: "+525512345678" }) { id } }',
  );
  await admin.graphql(`mutation { eraseContact(contact: "${createContact.id}") { runs } }`);
  expect(await problemOf(CREATE)).toBe('request_answer_lost');
  expect(await everything()).not.toContain(createContact.id);
  expect((await admin.graphql('{ apiKeys { totalCount } }')).apiKeys.totalCount).toBe(3);
});
