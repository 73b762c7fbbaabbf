import { readFileSync } from 'node:fs';
import {
  buildClientSchema,
  buildSchema,
  getIntrospectionQuery,
  lexicographicSortSchema,
  parse,
  printSchema,
} from 'graphql';
import { expect, test } from 'vitest';
import { EXAMPLES } from '../../schema/server/examples.js';
import { sharedWorld } from '../support/gateway.js';

const world = sharedWorld();
const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const introspect = () =>
  world.root.graphql(
    getIntrospectionQuery({
      specifiedByUrl: true,
      directiveIsRepeatable: true,
      schemaDescription: true,
      inputValueDeprecation: true,
      oneOf: true,
    }),
  );

test('every type, field, argument and enum value has a description', async () => {
  const { __schema } = await introspect();
  const undescribed = (parent, { name, description, fields, args, inputFields, enumValues }) => [
    ...(description?.trim() ? [] : [parent + name]),
    ...[fields, args, inputFields, enumValues]
      .flatMap((parts) => parts ?? [])
      .flatMap((part) => undescribed(`${parent}${name}.`, part)),
  ];
  const own = __schema.types.filter(({ name }) => !name.startsWith('__'));
  expect(own.map(({ name }) => name)).toContain('Agent');
  expect(own.flatMap((type) => undescribed('', type))).toEqual([]);
});

test('schema/schema.graphql is what is served (`npm run schema` writes it)', async () => {
  const printed = (schema) => printSchema(lexicographicSortSchema(schema));
  expect(printed(buildSchema(read('schema/schema.graphql')))).toBe(
    printed(buildClientSchema(await introspect())),
  );
});

test("the playground's examples work in their order", async () => {
  const admin = await world.root.newTenant();
  for (const { name } of parse(EXAMPLES).definitions) {
    const { body } = await admin.request('POST', '/graphql', { query: EXAMPLES, operationName: name.value });
    expect(body, name.value).toEqual({ data: expect.any(Object) });
  }
});
