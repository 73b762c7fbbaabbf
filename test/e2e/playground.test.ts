import { Kind, parse } from 'graphql';
import { expect, test } from 'vitest';
import { EXAMPLES } from '../../schema/server/examples.js';
import { sharedWorld } from '../support/gateway.js';

const world = sharedWorld({ model: false });

test('its example operations work from top to bottom', async () => {
  const admin = await world.root.newTenant();
  const names = parse(EXAMPLES)
    .definitions.filter(({ kind }) => kind === Kind.OPERATION_DEFINITION)
    .map(({ name }) => name.value);
  const results = {};
  for (const operationName of names) {
    const { data, errors } = await admin.rest('POST', '/graphql', { query: EXAMPLES, operationName });
    expect(errors).toBeUndefined();
    Object.assign(results, data);
  }
  expect(results).toMatchObject({
    testAgent: { path: 'RULE' },
    runAgent: { path: 'RULE' },
    runs: { totalCount: 1 },
  });
});
