import { describe, expect, test } from 'vitest';
import { Client } from '../support/client.js';
import { sharedWorld } from '../support/gateway.js';

const world = sharedWorld();
const PROBLEM = { code: expect.stringMatching(/^[a-z_]+$/), params: expect.any(Object) };
const AGENTS = '/api/tenants/default/agents-config';
const SECRET = 'sk-hunter2';
const nested = (levels, inner = '1') => `${'['.repeat(levels)}${inner}${']'.repeat(levels)}`;
const repeated = (count, text) => Array.from({ length: count }, (_, index) => text(index)).join(' ');
const post = (body) => world.root.request('POST', '/graphql', body);

describe('REST', () => {
  test.for([
    ['broken JSON', 400, 'invalid_input', `{"name": ${SECRET}}`],
    ['a list for a body', 400, 'invalid_input', '[]'],
    ['null for a body', 400, 'invalid_input', 'null'],
    ['no body', 400, 'invalid_input', undefined],
    ['a name that is only NUL', 400, 'invalid_input', { name: '\0' }],
    ['deep nesting', 413, 'too_large', `{"name": "A", "rules": ${nested(200_000)}}`],
    ['a huge body', 413, 'too_large', { name: 'x'.repeat(2 * 2 ** 20) }],
  ])('refuses %s', async ([, status, code, body]) => {
    const response = await world.root.request('POST', AGENTS, body);
    expect(response.body).toEqual({
      error: { code, message: expect.any(String), problem: PROBLEM, issues: expect.any(Array) },
    });
    expect(response.status).toBe(status);
    expect(response.body.error.message).not.toContain('hunter2');
  });

  test.for([
    ['/nowhere', 404, 'not_found'],
    ['/v1/agents/%00', 404, 'not_found'],
    ["/v1/agents/'%20or%201=1", 404, 'not_found'],
    [`/v1/agents/${'a'.repeat(500)}`, 400, 'invalid_input'],
    ['/v1/agents/%E0%A4%A', 400, 'invalid_input'],
  ])('answers GET %s in the same shape', async ([path, status, code]) => {
    expect(await world.root.request('GET', path)).toMatchObject({
      status,
      body: { error: { code, issues: [] } },
    });
  });

  test('stores text without the NUL and half characters that PostgreSQL refuses', async () => {
    const agent = await world.root.createAgent({ name: 'A\0B', system_prompt: "x\0\ud83d ? $1 ' \\" });
    expect(await world.root.rest('GET', `/v1/agents/${agent.id}`)).toMatchObject({
      name: 'AB',
      config: { system_prompt: "x\ufffd ? $1 ' \\" },
    });
  });
});

test('REST and GraphQL name every fault of an input, by the same paths', async () => {
  const rest = await world.root.request('POST', AGENTS, {
    name: ' ',
    max_steps: 0,
    rules: [{ type: 'regex', pattern: ['(?=a)'], response: 'x' }],
  });
  const graphql = await world.root.graphqlError(
    'mutation { createAgent(input: { name: " ", maxSteps: 0, rules: [{ type: REGEX, pattern: "(?=a)", response: "x" }] }) { id } }',
  );
  expect(graphql).toEqual(rest.body.error);
  expect(graphql.issues.map(({ path }) => path).sort()).toEqual(['max_steps', 'name', 'rules[0].pattern']);
});

describe('GraphQL', () => {
  const PROVIDER = 'mutation ($input: ProviderInput!) { createProvider(input: $input) { id } }';
  const provider = { name: 'Own', baseUrl: 'x', chatModel: 'own', apiKey: SECRET };
  const withProvider = (input) => ({ query: PROVIDER, variables: { input } });

  test.for([
    ['broken JSON', `{"query": ${SECRET}}`],
    ['no query', {}],
    ['a query that is no text', { query: 7 }],
    ['null for a body', 'null'],
    ['a batch', [{ query: '{ __typename }' }]],
    ['a syntax error', { query: `mutation { connectTelegram(agent: "a" "${SECRET}") { id } }` }],
    ['an unknown field', { query: '{ nothing }' }],
    ['an unknown operation', { query: 'query A { __typename }', operationName: 'B' }],
    ['a subscription', { query: 'subscription { nothing }' }],
    ['a fragment cycle', { query: '{ ...A } fragment A on Query { ...A }' }],
    ['variables that are no object', { query: '{ __typename }', variables: SECRET }],
    ['an unknown field beside a secret', withProvider({ ...provider, colour: 'red' })],
    ['a missing field beside a secret', withProvider({ apiKey: SECRET })],
    ['a secret of the wrong type', withProvider({ ...provider, apiKey: [SECRET] })],
    ['a secret in place of an object', withProvider(SECRET)],
    [
      'an inline secret of the wrong type',
      { query: `mutation { connectTelegram(agent: "a", botToken: ["${SECRET}"]) { id } }` },
    ],
    [
      'an inline object in a list',
      { query: `mutation { createProvider(input: [{ apiKey: "${SECRET}" }]) { id } }` },
    ],
    ['a date that is none', { query: '{ runs(from: "2027-02-30") { totalCount } }' }],
    ['a date past the year 9999', { query: '{ runs(to: "9999-12-31T23:59:59-12:00") { totalCount } }' }],
  ])('refuses %s as invalid_input, and quotes no secret', async ([, request]) => {
    const { status, body } = await post(request);
    expect(body.errors[0].extensions).toEqual({
      code: 'invalid_input',
      problem: PROBLEM,
      issues: expect.any(Array),
    });
    expect(status).toBeLessThan(500);
    expect(JSON.stringify(body) + world.gateway.output).not.toContain('hunter2');
  });

  test('names the place of a fault in a variable', async () => {
    expect(await world.root.graphqlError(PROVIDER, { input: { ...provider, chatModel: 7 } })).toMatchObject({
      issues: [{ path: 'input.chatModel', message: expect.stringContaining('String') }],
    });
  });

  test('stops at the twentieth fault of a variable', async () => {
    const unknown = Object.fromEntries(Array.from({ length: 10_000 }, (_, index) => [`k${index}`, 1]));
    const { issues } = await world.root.graphqlError(PROVIDER, { input: { ...provider, ...unknown } });
    expect(issues).toHaveLength(20);
  });

  test('takes NUL in any argument as a name that matches nothing', async () => {
    const variables = { text: 'a\0b' };
    for (const field of ['agent', 'run', 'session', 'contact', 'channel']) {
      const error = await world.root.graphqlError(
        `query ($text: ID!) { ${field}(${field}: $text) { id } }`,
        variables,
      );
      expect(error.code, field).toBe('not_found');
    }
    expect(
      await world.root.graphql('query ($text: String) { contacts(sender: $text) { totalCount } }', variables),
    ).toEqual({
      contacts: { totalCount: 0 },
    });
  });

  test('answers a caller with no key 401, also for introspection', async () => {
    const response = await new Client(world.gateway, null).request('POST', '/graphql', {
      query: '{ __schema { types { name } } }',
    });
    expect(response).toMatchObject({
      status: 401,
      body: { errors: [{ extensions: { code: 'unauthorized' } }] },
    });
  });

  test('runs a query from a GET, but no mutation', async () => {
    const get = (query) => world.root.request('GET', `/graphql?${new URLSearchParams({ query })}`);
    expect((await get('{ tenant { slug } }')).body).toEqual({ data: { tenant: { slug: 'default' } } });
    expect((await get('mutation { createAgent(input: { name: "A" }) { id } }')).status).toBe(405);
  });

  test("keeps an unexpected failure's details for the log", async () => {
    await world.gateway.sql('alter table prompt_templates rename to moved_away');
    const error = await world.root.graphqlError('{ promptTemplates { totalCount } }');
    await world.gateway.sql('alter table moved_away rename to prompt_templates');
    expect(error).toEqual({
      code: 'internal',
      problem: { code: 'internal', params: {} },
      issues: [],
      message: expect.not.stringContaining('prompt_templates'),
    });
  });
});

describe('the limits on a query', () => {
  const RENDER = (values) => `{ renderPromptTemplate(template: "a", values: ${values}) }`;
  const doubling = (type, leaf) =>
    `${repeated(40, (n) => `fragment F${n} on ${type} { ...F${n + 1} ...F${n + 1} }`)} fragment F40 on ${type} { ${leaf} }`;

  test.for([
    [
      'depth',
      `{ runs(first: 1) { nodes { ${'undelivered { run { '.repeat(4)} id ${'} } '.repeat(4)} } } }`,
      'levels deep',
    ],
    ['cost', '{ agents(first: 100) { nodes { versions { config { rules { response } } } } } }', 'costs over'],
    [
      'cost, by a default',
      'query ($n: Int = 100) { agents(first: $n) { nodes { versions { config { rules { response } } } } } }',
      'costs over',
    ],
    ['cost, by aliases', `{ ${repeated(60, (n) => `a${n}: tenant { id }`)} }`, 'costs over'],
    ['cost, by fragments that double', `{ ...F0 } ${doubling('Query', '__typename')}`, 'costs over'],
    ['selections', `{ tenant { ${'id '.repeat(600)} } }`, 'selects over'],
    ['tokens', RENDER(`[${'1 '.repeat(31_000)}]`), 'tokens'],
    ['nesting of a literal', RENDER(nested(14_000)), 'nested'],
    ['nesting of selections', `${'{ a '.repeat(9000)}${'}'.repeat(9000)}`, ''],
  ])('refuse its %s', async ([, query, reason]) => {
    expect(await world.root.graphqlError(query)).toMatchObject({
      code: 'too_large',
      message: expect.stringContaining(reason),
    });
  });

  test('refuse fragments that double inside introspection', async () => {
    const error = await world.root.graphqlError(
      `{ __schema { ...F0 } } ${doubling('__Schema', 'description')}`,
    );
    expect(error.code).toBe('too_large');
  });

  test('refuse a huge body and deeply nested variables', async () => {
    expect(await post({ query: 'x'.repeat(2 * 2 ** 20) })).toMatchObject({
      status: 413,
      body: { errors: [{ extensions: { code: 'too_large' } }] },
    });
    const query = 'mutation ($v: JSON) { createAgent(input: { name: "A", toolsScope: $v }) { id } }';
    const { body } = await post(
      `{"query": ${JSON.stringify(query)}, "variables": {"v": ${nested(200_000)}}}`,
    );
    expect(body.errors[0].extensions.code).toBe('too_large');
  });

  test('stop a mutation before any of it runs', async () => {
    const admin = await world.root.newTenant();
    const query = `mutation { ${repeated(60, (n) => `a${n}: createAgent(input: { name: "A" }) { id }`)} }`;
    expect((await admin.graphqlError(query)).code).toBe('too_large');
    expect(await admin.graphql('{ agents { totalCount } }')).toEqual({ agents: { totalCount: 0 } });
  });

  test('let a full page of runs with their steps through', async () => {
    const steps =
      'steps { type durationMs ok model text tokens { input output } tool arguments result warning error }';
    const run = `id path status inputMessage outputMessage agent { name } contact { name } undelivered { reason } ${steps}`;
    const { runs } = await world.root.graphql(`{ runs(first: 100) { totalCount nodes { ${run} } } }`);
    expect(runs.totalCount).toBe(0);
  });
});
