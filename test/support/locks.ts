import pg from 'pg';
import { onTestFinished } from 'vitest';

/** Takes a lock in a session of its own, and returns what lets it go. */
export async function holdLock(world, statement) {
  const locker = new pg.Client(world.database.url).on('error', () => {});
  onTestFinished(() => locker.end());
  await locker.connect();
  await locker.query(`begin; ${statement}`);
  return () => locker.query('rollback');
}
