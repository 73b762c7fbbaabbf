import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildClientSchema, getIntrospectionQuery, parse, validate } from 'graphql';
import { expect, test } from 'vitest';
import { sharedWorld } from '../support/gateway.js';

const world = sharedWorld();
const APP = 'src/console/app';

test('every operation of the console is valid against the served schema', async () => {
  const source = readdirSync(APP, { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => readFileSync(join(APP, name), 'utf8'))
    .join('\n');
  const operations = Array.from(
    source.matchAll(/`((?:query|mutation|subscription) [^`]+)`/g),
    ([, text]) => text,
  );
  expect(operations).toHaveLength(source.match(/(?<!function )\bgql[<`]/g).length);

  const schema = buildClientSchema(await world.root.graphql(getIntrospectionQuery()));
  expect(
    operations.flatMap((text) =>
      validate(schema, parse(text)).map(({ message }) => `${text.split(/[({]/)[0]}: ${message}`),
    ),
  ).toEqual([]);
});

test('any address of the console serves the page under a strict policy, and its script is cached by ETag', async () => {
  const page = await world.root.request('GET', '/console/agents/reception/flow');
  expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(page.headers.get('content-security-policy')).not.toContain('unsafe');

  const [, path] = /<script [^>]*src="([^"]+)"/.exec(page.body);
  const { headers } = await world.root.request('GET', path);
  expect(headers.get('content-type')).toContain('javascript');
  expect(
    (await world.root.request('GET', path, undefined, { 'if-none-match': headers.get('etag') })).status,
  ).toBe(304);
});
