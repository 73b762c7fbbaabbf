import { expect, test } from 'vitest';
import { upkeep } from '../../src/platform/embedded/upkeep.js';
import { ownWorld } from '../support/gateway.js';

test('the embedded database gives back the room of deleted rows', async () => {
  const { gateway } = await ownWorld({ storage: 'embedded' });
  const size = async () =>
    (await gateway.sql(`select pg_relation_size('token_usage')::int as bytes`))[0].bytes;
  await gateway.sql(
    'insert into token_usage select gen_random_uuid(), current_date, gen_random_uuid(), 1 from generate_series(1, 5000)',
  );
  expect(await size()).toBeGreaterThan(100_000);
  await gateway.sql('delete from token_usage');
  await gateway.sql('select pg_stat_force_next_flush()');

  await upkeep({ query: (text) => gateway.sql(text) });
  expect(await size()).toBe(0);
});
