import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** Stands between a gateway and the server at this URL. */
export async function startFaultyProxy(url) {
  const target = new URL(url);
  const sockets = new Set();
  let state = 'open';

  const server = createServer({ noDelay: true }, (client) => {
    if (state === 'cut') return client.destroy();
    const upstream = connect({ port: Number(target.port || 5432), host: target.hostname, noDelay: true });
    for (const [socket, other] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(socket);
      socket
        .on('error', () => {})
        .on('data', (bytes) => other.write(bytes))
        .on('close', () => {
          sockets.delete(socket);
          other.destroy();
        });
      if (state === 'stalled') socket.pause();
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const cut = () => {
    state = 'cut';
    for (const socket of sockets) socket.destroy();
  };
  /** The connections that are open now go silent, as after a failover. New ones work. */
  const silence = () => {
    for (const socket of sockets) socket.pause();
  };
  return {
    url: Object.assign(new URL(url), { host: `127.0.0.1:${server.address().port}` }).href,
    cut,
    silence,
    /** Holds every byte back, and hands it on late when mended. */
    stall() {
      state = 'stalled';
      silence();
    },
    mend() {
      state = 'open';
      for (const socket of sockets) socket.resume();
    },
    close() {
      cut();
      server.close();
    },
  };
}
