import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { business, field } from '../features/records/setup.js';
import { sharedWorld } from '../support/gateway.js';
import { newChat } from '../surfaces/web/visitor.js';

const MIB = 2 ** 20;
const world = sharedWorld();

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const rule = (fields = {}) => ({ type: 'exact', pattern: 'hi', response: 'Hello', ...fields });
const say = (id, fields = {}) => ({ id, type: 'say', text: 'Hello', ...fields });
const onReply = (value) => ({ type: 'variable', name: 'reply', operator: 'eq', value: `${value}` });
const flow = (nodes, fields = {}) => ({ flow: { entry_node_id: 'n0', nodes, ...fields } });
const intentWith = (examples) => ({ intents: [{ name: 'prices', examples }] });
const nested = (levels) => (levels === 0 ? 'a' : [nested(levels - 1)]);

describe('an agent takes the most that is allowed, and one more is refused with nothing saved', () => {
  test.for([
    ['rules', 500, (count) => ({ rules: times(count, () => rule()) }), 'invalid_input', /^rules: .*500/],
    [
      'patterns of a rule',
      100,
      (count) => ({ rules: [rule({ pattern: times(count, String) })] }),
      'invalid_input',
      /^rules\[0]\.pattern: .*100/,
    ],
    [
      'regexes',
      500,
      (count) => ({
        rules: [
          ...times(4, () => rule({ type: 'regex', pattern: times(100, String) })),
          ...times(count - 450, () => rule({ type: 'regex' })),
          rule({ type: 'regex', pattern: times(50, String) }),
        ],
      }),
      'invalid_input',
      /^rules: .*500 regexes/,
    ],
    [
      'characters of a response',
      20_000,
      (count) => ({ rules: [rule({ response: 'a'.repeat(count) })] }),
      'invalid_input',
      /^rules\[0]\.response: .*20000/,
    ],
    [
      'characters of a prompt',
      100_000,
      (count) => ({ system_prompt: 'a'.repeat(count) }),
      'invalid_input',
      /^system_prompt: .*100000/,
    ],
    [
      'intents',
      200,
      (count) => ({ intents: times(count, (n) => ({ name: `${n}`, examples: [`example ${n}`] })) }),
      'invalid_input',
      /^intents: .*200/,
    ],
    [
      'examples of an intent',
      200,
      (count) => intentWith(times(count, String)),
      'invalid_input',
      /^intents\[0]\.examples: .*200/,
    ],
    [
      'characters of an example',
      1000,
      (count) => intentWith(['a'.repeat(count)]),
      'invalid_input',
      /^intents\[0]\.examples\[0]: .*1000/,
    ],
    [
      'characters of all examples',
      1_000_000,
      (count) => ({
        intents: times(Math.ceil(count / 1e5), (n) => ({
          name: `${n}`,
          examples: 'a'.repeat(Math.min(1e5, count - n * 1e5)).match(/.{1,1000}/g),
        })),
      }),
      'invalid_input',
      /^intents: .*1000000 characters/,
    ],
    [
      'flow nodes',
      200,
      (count) => flow(times(count, (index) => say(`n${index}`))),
      'invalid_flow',
      /^flow\.nodes: .*200/,
    ],
    [
      'global nodes',
      50,
      (count) =>
        flow([say('n0')], {
          global_nodes: times(count, (index) => say(`g${index}`, { global_condition: onReply(index) })),
        }),
      'invalid_flow',
      /^flow\.global_nodes: .*50/,
    ],
    [
      'edges of a node',
      50,
      (count) =>
        flow([
          say('n0', { edges: times(count, (index) => ({ to: 'n1', condition: onReply(index) })) }),
          say('n1'),
        ]),
      'invalid_flow',
      /^flow\.nodes\[0]\.edges: .*50/,
    ],
    [
      'levels of JSON',
      32,
      // The body, the flow, its nodes, the node and its variables are five levels.
      (count) => flow([{ id: 'n0', type: 'set_variables', variables: { deep: nested(count - 5) } }]),
      'too_large',
      /32 levels/,
    ],
  ])('%s', async ([, most, fields, code, cause]) => {
    const admin = await world.root.newTenant();
    const path = `/api/tenants/${admin.tenant}/agents-config`;
    const { body } = await admin.request('POST', path, { name: 'Over', ...fields(most + 1) });
    expect(body.error).toMatchObject({ code, message: expect.stringMatching(cause) });

    await admin.createAgent({ name: 'Within', ...fields(most) });
    expect((await admin.graphql('{ agents { nodes { name } } }')).agents.nodes).toEqual([{ name: 'Within' }]);
  });
});

test('a body that announces a byte too many is refused before any of it is sent', async () => {
  const { admin, define } = await business(world);
  await define('parts', [field('sku')]);
  const chat = await newChat(world);
  const ofTenant = `/api/tenants/${admin.tenant}`;

  for (const [path, type, bytes] of [
    [`${ofTenant}/agents-config`, 'application/json', 2 * MIB],
    ['/graphql', 'application/json', 2 * MIB],
    ['/mcp', 'application/json', 2 * MIB],
    [`${ofTenant}/entities/parts/import`, 'text/csv', 20 * MIB],
    [`${ofTenant}/documents?title=Prices`, 'text/plain', 20 * MIB],
    [`${chat.path}/messages`, 'application/json', MIB / 8],
  ]) {
    const headers = {
      authorization: `Bearer ${admin.token}`,
      'content-type': type,
      'content-length': bytes + 1,
    };
    const call = request(world.gateway.url + path, { method: 'POST', headers });
    call.flushHeaders();
    const [response] = await once(call, 'response');
    const answer = JSON.stringify(await json(response));
    call.destroy();
    expect(response.statusCode, path).toBe(413);
    expect(answer).toContain('"code":"too_large"');
    expect(answer).toContain(`The body is over ${bytes / MIB} MiB.`);
  }
});
