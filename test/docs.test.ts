import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildSchema, parse, validate } from 'graphql';
import { expect, test } from 'vitest';
import { sharedWorld } from './support/gateway.js';

const world = sharedWorld();
const schema = buildSchema(readFileSync('schema/schema.graphql', 'utf8'));
const pages = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const examplesOf = (page) =>
  Array.from(readFileSync(page, 'utf8').matchAll(/```graphql\n(.*?)```/gs), ([, example]) => example);

/** Their examples need an account on an outside service, so they are checked against the schema, and not run. */
const NEED_AN_ACCOUNT = ['README.md', 'docs/telegram.md', 'docs/whatsapp.md', 'docs/whatsapp-cloud.md'];

test.for(pages.filter((page) => examplesOf(page).length > 0))(
  'the examples of %s work in their order',
  async (page) => {
    const admin = await world.root.newTenant();
    await admin.createAgent({ name: 'Demo' });
    for (const example of examplesOf(page)) {
      expect(validate(schema, parse(example))).toEqual([]);
      if (!NEED_AN_ACCOUNT.includes(page)) await admin.graphql(example);
    }
  },
);

test.for(pages)('the links of %s lead somewhere', (page) => {
  const targets = Array.from(
    readFileSync(page, 'utf8').matchAll(/\]\((?!https?:|#)([^)#]+)/g),
    ([, target]) => target,
  );
  expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([]);
});
