// The processor time that a trial's parts use, from Linux's /proc. PostgreSQL must run on this machine, and serve nothing else.
import { readFileSync } from 'node:fs';
import { query } from './postgres.mjs';

const MS_A_TICK = 10;

/** The fields after a process's name. One that has just ended has none. */
function statOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').map(Number);
  } catch {
    return [];
  }
}

/** Its own time, and that of its children who have ended. */
const msOf = (pid) =>
  MS_A_TICK *
  statOf(pid)
    .slice(11, 15)
    .reduce((sum, ticks) => sum + ticks, 0);

/** Gives what `work` gives, with the milliseconds that these processes and the whole of PostgreSQL used meanwhile. */
export async function withProcessorTime(pids, databaseUrl, work) {
  const [{ pid }] = await query(
    databaseUrl,
    "select pid from pg_stat_activity where backend_type = 'checkpointer'",
  );
  const server = statOf(pid)[1];
  const backends = () => readFileSync(`/proc/${server}/task/${server}/children`, 'utf8').trim().split(' ');
  const read = () =>
    [pids, [server, ...backends()]].map((group) => group.reduce((sum, one) => sum + msOf(one), 0));

  const before = read();
  const result = await work();
  const [turnoMs, postgresMs] = read().map((ms, index) => ms - before[index]);
  return { ...result, turnoMs, postgresMs };
}
