import { once } from 'node:events';
import { connect } from 'node:net';
import { freePort, startChild } from './child.mjs';

/** Starts a Redis that writes nothing to disk, and returns its URL. */
export async function startRedis(scope) {
  const port = await freePort();
  const settings = { bind: '127.0.0.1', port, save: '', appendonly: 'no', loglevel: 'warning' };
  const args = Object.entries(settings).flatMap(([key, value]) => [`--${key}`, String(value)]);

  startChild(scope, { name: 'redis', command: 'redis-server', args, folder: scope.folder() });
  await scope.waitFor('Redis to listen', () => isListening(port));

  return `redis://127.0.0.1:${port}`;
}

async function isListening(port) {
  const socket = connect(port, '127.0.0.1');
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
