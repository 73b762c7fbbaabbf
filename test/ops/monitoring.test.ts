import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { hang } from '../fakes/openai.js';
import { settled } from '../support/audit.js';
import { Client } from '../support/client.js';
import { eventually, sharedWorld } from '../support/gateway.js';

const world = sharedWorld();
const GREETING = { rules: [{ type: 'exact', pattern: 'hola', response: 'Hola', buttons: ['Sí'] }] };

describe('/openapi.json', () => {
  const document = () => new Client(world.gateway, null).rest('GET', '/openapi.json');
  const schemaOf = ({ content }) => z.fromJSONSchema(content['application/json'].schema);

  test('names and describes every operation and parameter', async () => {
    const { openapi, paths } = await document();
    const operations = Object.entries(paths).flatMap(([path, methods]) =>
      Object.values(methods).map((each) => ({ path, ...each })),
    );
    expect(openapi).toBe('3.1.0');
    expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
    for (const { path, summary, parameters } of operations) {
      const inPath = parameters.filter((parameter) => parameter.in === 'path').map(({ name }) => `{${name}}`);
      expect(inPath).toEqual(path.match(/\{\w+\}/g) ?? []);
      expect([summary, ...parameters.map(({ description }) => description)], path).not.toContain(undefined);
    }
  });

  test('describes what the routes really take and give', async () => {
    const { paths, components } = await document();
    const admin = await world.root.newTenant();
    const params = { slug: admin.tenant, id: 'desk', agent: 'desk', version: 1 };
    for (const [method, template, body] of [
      ['post', '/api/tenants/{slug}/agents-config', { name: 'Desk', ...GREETING }],
      ['post', '/api/tenants/{slug}/agents/{agent}/run', { message: 'hola' }],
      ['patch', '/v1/agents/{id}', { model: 'big', expected_version: 1 }],
      ['post', '/v1/agents/{id}/publish', {}],
      ['post', '/api/agents-config/{id}/rollback/{version}'],
      ['get', '/api/agents-config/{id}/versions'],
      ['get', '/v1/agents/{id}/versions/{version}'],
      ['get', '/v1/agents/{id}'],
    ]) {
      const { requestBody, responses } = paths[template][method];
      if (body) schemaOf(requestBody).parse(body);
      const response = await admin.request(
        method.toUpperCase(),
        template.replace(/\{(\w+)\}/g, (_, name) => params[name]),
        body,
      );
      schemaOf(responses[response.status]).parse(response.body);
    }
    schemaOf(components.responses.Error).parse(
      (await admin.request('PATCH', '/v1/agents/desk', { max_steps: 0 })).body,
    );
  });
});

test('/metrics has turns, latency, the queue, the oldest waiting message and channel health', async () => {
  const read = async () => {
    const lines = (await world.root.rest('GET', '/metrics')).matchAll(/^(turno_.*) (\S+)$/gm);
    return Object.fromEntries(Array.from(lines, ([, name, value]) => [name, Number(value)]));
  };
  const admin = await world.root.newTenant();
  const { bot, channel } = await world.botWith({}, admin);
  const up = `turno_channel_up{channel="${channel.id}",kind="telegram",name="${(await admin.graphql('{ channels { nodes { name } } }')).channels.nodes[0].name}"}`;
  bot.block(2);
  await bot.post(bot.text(1, 'Hello'));
  await bot.post(bot.text(2, 'Hello'));
  await settled(world.gateway);
  expect(await read()).toMatchObject({
    'turno_turns_total{path="llm",status="success"}': 2,
    'turno_turn_latency_seconds_count{path="llm"}': 2,
    'turno_tokens_total{direction="input"}': 20,
    turno_queue_depth: 0,
    turno_oldest_waiting_message_seconds: 0,
    turno_failed_replies: 1,
    [up]: 1,
  });

  const stuck = await world.botWith({}, admin);
  world.provider.answer(hang);
  for (const text of ['one', 'two', 'three']) await stuck.bot.post(stuck.bot.text(1, text));
  await world.gateway.sql("update messages set created_at = now() - interval '1 hour' where text = 'two'");
  const waiting = await read();
  expect(waiting.turno_queue_depth).toBe(3);
  expect(Math.round(waiting.turno_oldest_waiting_message_seconds / 3600)).toBe(1);

  world.provider.answer(() => 'Yes');
  bot.revoke();
  await bot.post(bot.text(1, 'Hello'));
  await eventually(async () => expect((await read())[up]).toBe(0));
});
