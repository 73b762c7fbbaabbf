import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** A server on loopback that notes each request. `answer` gives `[status, body, headers]`, or a promise of that. */
export async function startReceiver(answer = (_request) => [200]) {
  const receiver = { requests: [], answer, url: '', close: () => server.close().closeAllConnections() };
  const server = createServer(async (request, response) => {
    const { method, headers } = request;
    const seen = { method, headers, url: new URL(request.url, receiver.url), body: await text(request) };
    receiver.requests.push(seen);
    const [status, body = '', more] = await receiver.answer(seen);
    response.writeHead(status, more).end(typeof body === 'string' ? body : JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  receiver.url = `http://127.0.0.1:${server.address().port}`;
  return receiver;
}
