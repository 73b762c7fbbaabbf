// Loaded into the gateway. It answers each message with the longest piece of work and the largest heap since the last.
import { existsSync, readFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const OWN_TIME = '/proc/thread-self/schedstat';
/** The main thread's processor time where Linux tells it, so that a busy machine does not count. */
const now = existsSync(OWN_TIME)
  ? () => Number.parseInt(readFileSync(OWN_TIME, 'utf8'), 10) / 1e6
  : () => performance.now();

if (isMainThread) {
  let last = now();
  let most = { ms: 0, heap: 0 };
  const look = () => {
    most = { ms: Math.max(most.ms, now() - last), heap: Math.max(most.heap, process.memoryUsage().heapUsed) };
    last = now();
  };
  setInterval(look, 5).unref();
  process.on('disconnect', () => process.exit(1));
  process.on('message', () => {
    look();
    process.send(most);
    most = { ms: 0, heap: 0 };
  });
}
