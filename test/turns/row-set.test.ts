import fc from 'fast-check';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { rowSet } from '../../src/turns/sql/row-set.js';
import { createDatabase, hasServers } from '../support/storage.js';

const awkward = [
  '"',
  '\\',
  '\\n',
  '\n',
  '\t',
  '\u0001',
  '\u2028',
  '{',
  '}',
  ',',
  ' ',
  'NULL',
  'null',
  'ñ',
  '😀',
  'u',
];
const text = fc.array(fc.constantFrom(...awkward), { maxLength: 4 }).map((parts) => parts.join(''));
const orMissing = (values) => fc.oneof(values, fc.constantFrom(null, undefined));
const row = fc.record({
  said: orMissing(text),
  count: orMissing(fc.integer()),
  yes: orMissing(fc.boolean()),
  data: orMissing(fc.record({ texts: fc.array(text, { maxLength: 2 }) })),
});

const rows = rowSet({
  said: ['text', ({ said }) => said],
  count: ['int', ({ count }) => count],
  yes: ['boolean', ({ yes }) => yes],
  data: ['jsonb', ({ data }) => data],
});

test.skipIf(!hasServers)("a batch's values reach PostgreSQL as they were, whatever they hold", async () => {
  const database = await createDatabase();
  const client = new pg.Client(database.url);
  await client.connect();
  onTestFinished(() => client.end().then(database.drop));

  await fc.assert(
    fc.asyncProperty(fc.array(row, { maxLength: 3 }), async (given) => {
      const read = await client.query(rows.select, rows.values(given));
      expect(read.rows).toEqual(
        given.map(({ said = null, count = null, yes = null, data = null }, index) => ({
          said,
          count,
          yes,
          data,
          ordinal: String(index + 1),
        })),
      );
    }),
    { seed: 20, numRuns: 500 },
  );
});
