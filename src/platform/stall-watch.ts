import type { Socket } from 'node:net';
import type { Client } from 'pg';
import type { PreparedPool } from './prepared-pool.js';

const IS_WORKING = `
  select from pg_stat_activity where pid = $1 and state = 'active' and wait_event_type is distinct from 'Client'`;

/**
 * Closes the connection when a statement on it gets no answer, so that it fails as an outage. The ORM would wait
 * for ever, and a turn with it, still holding its lock. A migration may rightly take long, so the server is asked
 * over another connection whether it is still at work.
 */
export async function watchForStall(client: Client, stallMs: number, witness: PreparedPool): Promise<void> {
  // The driver's types leave this flag out, and call its socket a stream.
  const waiting = (): boolean => !(client as Client & { readyForQuery: boolean }).readyForQuery;
  const socket = client.connection.stream as Socket;
  let pid: number | undefined;

  socket.setTimeout(stallMs).on('timeout', async () => {
    if (!waiting()) return;
    const { bytesRead } = socket;
    const working = await witness.query(IS_WORKING, [pid]).catch(() => []);
    if (working.length === 0 && socket.bytesRead === bytesRead) socket.destroy();
    else socket.setTimeout(stallMs);
  });
  const { rows } = await client.query<{ pid: number }>('select pg_backend_pid() as pid');
  pid = rows[0]?.pid;
}
