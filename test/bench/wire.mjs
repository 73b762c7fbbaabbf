// Just enough HTTP/1.1 for the driver and the fakes. They share their cores with the subject, so
// whatever node:http would spend on streams and header objects would come out of its figures.
import { once } from 'node:events';
import { createServer } from 'node:net';

/** Calls `onRequest(head, body, respond)` until the scope closes. Returns the server's URL. */
export async function serveJson(scope, onRequest) {
  const sockets = new Set();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
    // A client may reset a connection it has done with. A reply lost that way shows as a stall.
    socket.on('error', () => {});
    const respond = (value) => writeJson(socket, 'HTTP/1.1 200 OK', JSON.stringify(value));
    readMessages(socket, (head, body) => onRequest(head, body, respond));
  });

  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  scope.defer(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** Calls `onMessage(head, body)`, both strings, for each request or response that `socket` brings. */
export function readMessages(socket, onMessage) {
  let pending = Buffer.alloc(0);

  socket.on('data', (data) => {
    pending = pending.length === 0 ? data : Buffer.concat([pending, data]);

    for (;;) {
      const headEnd = pending.indexOf('\r\n\r\n');
      if (headEnd < 0) return;

      const head = pending.toString('latin1', 0, headEnd);
      const body = /^transfer-encoding: *chunked/im.test(head)
        ? chunkedBody(pending, headEnd + 4)
        : sizedBody(pending, headEnd + 4, Number(/^content-length: *(\d+)/im.exec(head)?.[1] ?? 0));
      if (!body) return;

      pending = pending.subarray(body.end);
      onMessage(head, body.text);
    }
  });
}

/** `head` is the start line and any headers of the caller's own, without a final line break. */
export function writeJson(socket, head, json) {
  const length = Buffer.byteLength(json);
  socket.write(`${head}\r\nContent-Type: application/json\r\nContent-Length: ${length}\r\n\r\n${json}`);
}

function sizedBody(buffer, start, length) {
  const end = start + length;
  return end <= buffer.length ? { text: buffer.toString('utf8', start, end), end } : undefined;
}

function chunkedBody(buffer, start) {
  const chunks = [];

  for (let end = start; ; ) {
    const sizeEnd = buffer.indexOf('\r\n', end);
    if (sizeEnd < 0) return undefined;

    const size = Number.parseInt(buffer.toString('latin1', end, sizeEnd), 16);
    if (Number.isNaN(size)) throw new Error('A chunked HTTP body has a chunk with no size.');

    end = sizeEnd + 2 + size + 2;
    if (end > buffer.length) return undefined;
    if (size === 0) return { text: Buffer.concat(chunks).toString(), end };
    chunks.push(buffer.subarray(sizeEnd + 2, end - 2));
  }
}
