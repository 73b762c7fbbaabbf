import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildClientSchema, getIntrospectionQuery, parse, validate } from 'graphql';
import { expect, test } from 'vitest';
import { sharedWorld } from '../support/gateway.js';

const world = sharedWorld();
const APP = 'src/console/app';

/** Each `const NAME = gql(text, [FRAGMENTS])` of the console. One that is not assigned has no name. */
function documents() {
  return readdirSync(APP, { recursive: true })
    .filter((file) => /\.tsx?$/.test(file))
    .flatMap((file) => [
      ...readFileSync(join(APP, file), 'utf8').matchAll(
        /(?:const (\w+) = )?\bgql\(\s*`([^`$]*(?:\$\w[^`$]*)*)`(?:,\s*\[([^\]]*)\])?/g,
      ),
    ])
    .map(([, name, text, fragments = '']) => ({ name, text, fragments: fragments.match(/\w+/g) ?? [] }));
}

test('every operation of the console, with the fragments it is given, is valid against the served schema', async () => {
  const all = documents();
  const withFragments = ({ text, fragments }) => [
    text,
    ...fragments.flatMap((name) => withFragments(all.find((other) => other.name === name))),
  ];
  const schema = buildClientSchema(await world.root.graphql(getIntrospectionQuery()));
  const errors = all
    .filter(({ text }) => !text.startsWith('fragment'))
    .flatMap((operation) =>
      validate(schema, parse([...new Set(withFragments(operation))].join('\n'))).map(
        ({ message }) => `${operation.text.split(/[({]/)[0]}: ${message}`,
      ),
    );
  expect(errors).toEqual([]);
});

test('the operations that are validated are all that the served script holds', async () => {
  const page = await world.root.request('GET', '/console');
  const script = await world.root.request('GET', /<script [^>]*src="([^"]+)"/.exec(page.body)[1]);
  // A string that starts like an operation, named or not, or like a fragment.
  const start =
    /(?<=["'`]\s*)(?:(?:query|mutation|subscription)(?: \w+)?(?=\(\$| ?\{)|fragment \w+(?= on ))/g;
  const validated = documents().map(({ text }) => /^\w+ \w+/.exec(text)[0]);
  expect(validated.toSorted()).toEqual(script.body.match(start).toSorted());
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
