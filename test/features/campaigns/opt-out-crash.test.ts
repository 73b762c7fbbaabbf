import { expect, test } from 'vitest';
import { eventually, sharedWorld } from '../../support/gateway.js';
import { STOPPED, shop } from './setup.js';

const world = sharedWorld();
const sql = (text) => world.gateway.sql(text);

const RESUMED = expect.stringContaining('offers and news again');
const ASKING = {
  flow: {
    entry_node_id: 'ask',
    nodes: [
      {
        id: 'ask',
        type: 'ask',
        text: 'Which floor?',
        variable: 'said',
        expects: 'text',
        edges: [{ to: 'end', condition: { type: 'always' } }],
      },
      { id: 'end', type: 'say', text: 'Got {{said}}' },
    ],
  },
};

/**
 * Kills the process after the message's consent entry is stored and before its turn is, and gives what the next process
 * answers. Until the kill, a trigger fails every commit as a lock would, which makes the turn wait and try it again.
 */
async function sayAcrossCrash({ answered }, customer, text) {
  const [entries, got] = [(await customer.log()).length, customer.got().length];
  await sql(`
    create function refuse_run() returns trigger language plpgsql as
      'begin raise lock_not_available; end'`);
  await sql('create trigger refuse_run before insert on runs for each row execute function refuse_run()');
  await customer.write(text);
  await eventually(async () => expect(await customer.log()).toHaveLength(entries + 1));
  await world.gateway.kill();
  await world.gateway.start();
  expect([await sql('select from inbox'), customer.got().length]).toEqual([[{}], got]);
  await sql('drop function refuse_run cascade');
  await answered();
  expect(await customer.log()).toHaveLength(entries + 1);
  return customer.got().slice(got);
}

test('an opt-out at an open question is confirmed once after a crash, and is not taken for the answer', async () => {
  const business = await shop(world, ASKING);
  const ana = await business.customer();
  expect(await sayAcrossCrash(business, ana, 'STOP')).toEqual([STOPPED]);
  expect([await ana.granted(), await ana.say('third')]).toEqual([false, ['Got third']]);
});

test('a new consent is confirmed once after a crash', async () => {
  const business = await shop(world);
  const ana = await business.customer();
  await ana.say('STOP');
  expect(await sayAcrossCrash(business, ana, 'START')).toEqual([RESUMED]);
  expect(await ana.granted()).toBe(true);
});
