import { readdirSync, readFileSync } from 'node:fs';
import { buildSchema, parse, validate } from 'graphql';
import { expect, test } from 'vitest';
import { PAGE_INFO } from '../../../src/surfaces/cli/graphql.js';

const schema = buildSchema(readFileSync('schema/schema.graphql', 'utf8'));
const sources = ['src/surfaces/cli', 'src/app/commands']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => readFileSync(file, 'utf8'));

/** Each operation, with its file's constants filled in. One with `${verb}` is given for each verb of its loop. */
function operationsIn(source) {
  const constants = { PAGE_INFO };
  for (const [, name, text] of source.matchAll(/const (\w+) =\s+['`]([^'`]*)['`];/g)) constants[name] = text;
  return [...source.matchAll(/['`]((?:query|mutation|\{ result:) [^'`]*)/g)].flatMap((found) => {
    const fill = (values) => found[1].replace(/\$\{(\w+)\}/g, (_, name) => values[name]);
    if (!found[1].includes('{verb}')) return fill(constants);
    const loop = source.slice(source.lastIndexOf('for (const [verb', found.index), found.index);
    return [...loop.matchAll(/^ +\['(\w+)',/gm)].map(([, verb]) => fill({ ...constants, verb }));
  });
}

const errorsOf = (operation) => validate(schema, parse(operation)).map(({ message }) => message);

test('every operation of the CLI is valid against the schema', () => {
  const operations = sources.flatMap(operationsIn);
  // Every call sends an operation of its own, so fewer than the calls means that some were not found.
  expect(operations.length).toBeGreaterThanOrEqual(sources.join('').match(/\.(graphql|list)\(/g).length);
  expect(operations.filter((operation) => operation.includes('uninstallIntegration'))).toHaveLength(1);
  expect(operations.flatMap(errorsOf)).toEqual([]);
});

test('a field that the schema lacks is found, in a constant too', () => {
  const source = `const JOB = 'id gone'; api.list(\`{ result: failedJobs { nodes { \${JOB} } } }\`)`;
  expect(operationsIn(source).flatMap(errorsOf)).toEqual([expect.stringContaining('"gone"')]);
});

test('the CLI imports only types from gql.tada, which an installed copy does not have', () => {
  const imports = sources.flatMap((source) => source.match(/^.* from 'gql\.tada';$/gm) ?? []);
  expect(imports).toEqual([expect.stringMatching(/^import type /)]);
});
